"""Training a stage once for all the cells that share it, and charging each of them its cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, get_type_hints

import msgspec

from srlfw.learning.learner import State
from srlfw.sentences.sentence import Sentence
from srlfw.stages.stage import Context, Stage
from srlfw.studies.fingerprints import SENTENCE_FIELDS, Fingerprints, digest, digest_sentences
from srlfw.studies.shelf import Shelf


class StageCache:
    """Serves one cell, in one thread."""

    def __init__(self, shelf: Shelf, fingerprints: Fingerprints, timer: Callable[[], float]) -> None:
        self._shelf = shelf
        self._fingerprints = fingerprints
        self._timer = timer
        self._correction = 0.0
        self._requests = 0

    def clock(self) -> float:
        """CPU seconds as they would have passed with no cache: a reused stage adds what it first took."""
        return self._timer() + self._correction

    def fit(
        self, stage: Stage, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context
    ) -> State:
        return self._remember(
            lambda: stage.fit(inputs, gold, context), lambda: self._key(stage, context, gold, [inputs])
        )

    def annotate(
        self,
        work: Callable[[Context], None],
        targets: Sequence[Sentence],
        stage: Stage,
        inputs: Sequence[Sentence],
        gold: Sequence[Sentence],
        context: Context,
        *settings: object,
    ) -> None:
        def changed_columns() -> dict[str, bytes]:
            before = _columns(targets)
            work(context)
            return {name: column for name, column in _columns(targets).items() if column != before[name]}

        columns = self._remember(
            changed_columns, lambda: self._key(stage, context, gold, [inputs, targets], settings)
        )
        types = get_type_hints(Sentence)
        for name, column in columns.items():
            values = msgspec.json.decode(column, type=list[types[name]])  # type: ignore[valid-type]
            for sentence, value in zip(targets, values, strict=True):
                setattr(sentence, name, value)

    def _remember(self, make: Callable[[], dict[str, Any]], find_key: Callable[[], str]) -> dict[str, Any]:
        began = self.clock()
        self._requests += 1
        key = find_key()
        if (entry := self._shelf.get(key)) is None:
            with self._shelf.claim(key):
                entry = self._shelf.get(key) or self._make(key, make)
        self._correction += began + entry["seconds"] - self.clock()
        return entry["value"]

    def _make(self, key: str, make: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        began, requests = self.clock(), self._requests
        entry = {"value": make(), "seconds": self.clock() - began}
        if self._requests == requests:  # a stage that holds stages is kept as those, not a second time
            self._shelf.put(key, entry)
        return entry

    def _key(
        self,
        stage: Stage,
        context: Context,
        gold: Sequence[Sentence],
        shown: list[Sequence[Sentence]],
        settings: Sequence[object] = (),
    ) -> str:
        """Layers that the stage does not read are left out, so that recipes which differ in them share it."""
        read = {"words", *stage.outputs, *stage.inputs}
        read |= {below for layer in read for below in context.layers[layer].rests_on}
        unread = [layer for layer in context.layers if layer not in read]
        data = [digest_sentences(sentence.without(unread) for sentence in sentences) for sentences in shown]
        data += [digest_sentences(gold), digest(context.frames)]
        return "stage-" + self._fingerprints.of(stage, context.language, context.seed, data, settings)[0]


@dataclass(frozen=True, kw_only=True)
class CachingContext(Context):
    """The context of a study's stages, whose training goes through its cache."""

    cache: StageCache

    def fit(self, stage: Stage, inputs: Sequence[Sentence], gold: Sequence[Sentence]) -> State:
        return self.cache.fit(stage, inputs, gold, self)

    def annotate(
        self,
        work: Callable[[Context], None],
        targets: Sequence[Sentence],
        stage: Stage,
        inputs: Sequence[Sentence],
        gold: Sequence[Sentence],
        folds: int,
    ) -> None:
        self.cache.annotate(work, targets, stage, inputs, gold, self, folds)


def _columns(sentences: Sequence[Sentence]) -> dict[str, bytes]:
    return {name: msgspec.json.encode([getattr(s, name) for s in sentences]) for name in SENTENCE_FIELDS}
