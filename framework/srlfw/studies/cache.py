"""A study's cache, and the training of stages through it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from time import process_time
from typing import Any, get_type_hints

import msgspec
from filelock import FileLock

from srlfw import storage
from srlfw.errors import SrlfwError
from srlfw.learning.learner import State
from srlfw.sentences.sentence import Sentence
from srlfw.stages.stage import Context, Stage
from srlfw.studies.keys import SENTENCE_FIELDS, Code, Keys, digest_sentences


@dataclass
class Cache:
    """A folder of entries. Each is whole or absent, so a study can be killed at any moment."""

    folder: Path
    keys: Keys
    timer: Callable[[], float] = process_time
    code: Code = field(default_factory=dict)  # what made the entries that have been read
    _saved_seconds: float = 0
    _requests: int = 0

    def path(self, key: str) -> Path:
        return self.folder / f"{key}.zip"

    def get(self, key: str) -> dict[str, Any] | None:
        """The entry, unless it is absent, damaged or made by other code."""
        try:
            entry = storage.load(self.path(key))
        except (FileNotFoundError, SrlfwError):
            return None
        if self.keys.changed(entry["code"]):
            return None
        self.code |= entry["code"]
        return entry

    def put(self, key: str, entry: dict[str, Any]) -> None:
        storage.save(entry | {"code": self.code | self.keys.loaded()}, self.path(key))

    def clock(self) -> float:
        """CPU seconds as they would have passed with no cache: a reused entry adds what it first took."""
        return self.timer() + self._saved_seconds

    @contextmanager
    def untimed(self) -> Iterator[None]:
        """Leave the block's time off the clock."""
        began = self.timer()
        yield
        self._saved_seconds -= self.timer() - began

    def remember(self, key: str, make: Callable[[], Any]) -> Any:
        """What `make` returns. One process makes it, and others that need it meanwhile wait."""
        began = self.clock()
        self._requests = requests = self._requests + 1
        with FileLock(self.folder / f".{key}.lock"):
            if (entry := self.get(key)) is None:
                started = self.clock()
                entry = {"value": make(), "seconds": self.clock() - started}
                if self._requests == requests:  # a stage that holds stages is stored as those
                    self.put(key, entry)
        self._saved_seconds += began + entry["seconds"] - self.clock()
        return entry["value"]


@dataclass(frozen=True, kw_only=True)
class CachingContext(Context):
    """The context of a study's stages, which are trained once for all the tasks that share them."""

    cache: Cache
    prefix: Callable[[Stage], str]  # how the keys of a stage's entries begin
    trained: dict[str, int]  # is filled with the number of sentences that each stage learns from

    def fit(self, stage: Stage, inputs: Sequence[Sentence], gold: Sequence[Sentence]) -> State:
        if stage.learns_from:
            self.trained[self.name] = len(gold)
        with self.cache.untimed():
            key = self._key(stage, gold, inputs)
        return self.cache.remember(key, lambda: stage.fit(inputs, gold, self))

    def annotate(
        self, work: Callable[[Context], None], targets: Sequence[Sentence], stage: Stage,
        inputs: Sequence[Sentence], gold: Sequence[Sentence], folds: int,
    ) -> None:  # fmt: skip
        def columns() -> dict[str, bytes]:
            values = {key: [getattr(s, key) for s in targets] for key in SENTENCE_FIELDS}
            values["extra"] = [s.only(stage.outputs).extra for s in targets]  # the rest is not in the key
            return {key: msgspec.json.encode(column) for key, column in values.items()}

        def changed_columns() -> dict[str, bytes]:
            before = columns()
            work(self)
            return dict(columns().items() - before.items())

        with self.cache.untimed():
            key, types = f"{self._key(stage, gold, inputs, targets)}-{folds}", get_type_hints(Sentence)
        for name, column in self.cache.remember(key, changed_columns).items():
            values = msgspec.json.decode(column, type=list[types[name]])  # type: ignore[valid-type]
            for sentence, value in zip(targets, values, strict=True):
                setattr(sentence, name, sentence.extra | value if name == "extra" else value)

    def _key(self, stage: Stage, gold: Sequence[Sentence], *shown: Sequence[Sentence]) -> str:
        """Layers that the stage does not read are left out, so that recipes which differ in them share it."""
        read = self.layers.with_bases({"words", *stage.outputs, *stage.inputs, *self.layers.sparse})
        unread = [layer for layer in self.layers if layer not in read]
        data = [digest_sentences(sentence.without(unread) for sentence in sentences) for sentences in shown]
        data += [digest_sentences(gold), storage.content_key(self.frames, self.earlier).hex()]
        layers = [self.layers[layer] for layer in sorted(read)]
        return f"{self.prefix(stage)}-{self.cache.keys.of(stage, self.language, self.seed, layers, data)}"
