"""A trained recipe, and how it labels sentences."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, repeat, tee
from pathlib import Path
from typing import Any, overload

from srlfw.data.language import Language
from srlfw.data.sentence import Layer, Sentence, Sentences
from srlfw.errors import SrlfwError
from srlfw.files import PathLike
from srlfw.parallel import collection_paused, map_threads
from srlfw.pipeline import storage
from srlfw.pipeline.inputs import Input, InputPolicy, as_sentences, raw_sentence, sentence_of
from srlfw.pipeline.recipe import Recipe
from srlfw.plugins.local import LOCAL_VERSION
from srlfw.plugins.registry import Registry
from srlfw.scoring.calibration import Calibration, keep_confident
from srlfw.stages.batching import batches
from srlfw.stages.stage import Context
from srlfw.text.conventions import Conventions
from srlfw.text.dictionary import Dictionary, read_terms
from srlfw.text.marks import marks_set_aside
from srlfw.text.splitting import Splitter

MODEL_FILE = "model.srlfw"
_HOW_TO_GIVE_PLUGINS = (
    "\nA model never loads a local file by itself. If you trust the file, name it with --plugin FILE, "
    "or in Python with srlfw.load(path, plugins=[FILE])."
)


class Model:
    """Safe to share between threads."""

    def __init__(
        self,
        content: Mapping[str, Any],
        registry: Registry,
        terms: Iterable[str] = (),
        watch: Callable[..., None] | None = None,
    ) -> None:
        self.content = content
        self.registry = registry
        self.recipe = Recipe.from_table(content["recipe"], registry, "the model's recipe")
        self.calibration = Calibration(*content["calibration"]) if "calibration" in content else None
        language = registry.create(Language, content["language"])
        self.context = Context(
            language, content["frames"], wants_confidence=self.calibration is not None, watch=watch
        )
        self.predictors = {
            name: stage.load(content["stages"][name], self.context.within(name))
            for name, stage in self.recipe.stages.items()
        }
        self.terms = list(terms)
        self._dictionary = Dictionary(self.terms, self.context.language) if self.terms else None
        self._conventions: Conventions | None = content.get("conventions")
        self._split = self._conventions and Splitter(
            self._conventions, self.context.language, self._dictionary
        )
        self._usual_policy = self._policy((), ())

    def __repr__(self) -> str:
        return f"<srlfw.Model {self.recipe.name}, trained on {self.content['corpus']['name']}>"

    def save(self, path: PathLike) -> None:
        storage.save(self.content, Path(path))

    @overload
    def __call__(self, text: str, /) -> Sentences: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(
        self,
        words: Sequence[str],
        /,
        *,
        pos: Sequence[str] | None = ...,
        predicates: Iterable[int] | None = ...,
    ) -> Sentence: ...
    @overload
    def __call__(self, stream: Iterator[Input], /) -> Iterator[Sentence]: ...
    def __call__(self, given: Any, /, *, pos: Any = None, predicates: Any = None) -> Any:
        """Label a text, which gives its sentences; the words of one sentence; or a stream, like `label`."""
        if isinstance(given, list | tuple) and all(isinstance(word, str) for word in given):
            return next(self.label([sentence_of(given, pos, predicates)]))
        if pos is not None or predicates is not None:
            raise SrlfwError("`pos` and `predicates` go with a list of words")
        if isinstance(given, str):
            return Sentences(self.label([raw_sentence(given)] if given.strip() else []))
        return self.label(given)

    def label(
        self,
        sentences: Iterable[Input],
        *,
        keep: Collection[Layer] = (),
        replace: Collection[Layer] = (),
        min_confidence: float = 0,
        jobs: int = 1,
        on_error: Callable[[Sentence, SrlfwError], None] | None = None,
    ) -> Iterator[Sentence]:
        """Stream labeled copies of sentences, lists of words or texts. A text may give several, or none.

        Words, tags and predicates that a sentence has are kept, and the other layers that the model
        predicts are replaced. `keep` and `replace` name layers to treat the other way. With `on_error`,
        a sentence that the model cannot take is handed to it, and the rest go on. Arguments whose
        confidence is under `min_confidence` are left out.
        """
        policy = self._policy(keep, replace) if keep or replace else self._usual_policy
        pairs = self._prepared(as_sentences(sentences), policy, on_error)
        if self.recipe.stand_ins:
            pairs, again = tee(pairs)
        labeled = self.complete((prepared for prepared, _ in pairs), jobs)
        if self.recipe.stand_ins:
            labeled = map(self._restore_stand_ins, labeled, (original for _, original in again))
        return map(partial(keep_confident, least=min_confidence), labeled) if min_confidence else labeled

    def prepare(self, sentences: Iterable[Input]) -> Iterator[Sentence]:
        """The sentences as `label` hands them to `complete`."""
        return (prepared for prepared, _ in self._prepared(as_sentences(sentences), self._usual_policy, None))

    def _policy(self, keep: Collection[Layer], replace: Collection[Layer]) -> InputPolicy:
        return InputPolicy(self.recipe, self.context.language, self.content["tags"], keep, replace)

    def _prepared(
        self,
        sentences: Iterable[Sentence],
        policy: InputPolicy,
        on_error: Callable[[Sentence, SrlfwError], None] | None,
    ) -> Iterator[tuple[Sentence, Sentence]]:
        """Each sentence as the stages are to get it, and what it had."""
        for sentence in sentences:
            try:
                prepared = policy.prepare(sentence)
            except SrlfwError as error:
                if on_error is None:
                    raise
                on_error(sentence, error)
                continue
            if self._split and not prepared.has("words"):
                yield from zip(self._split(prepared), repeat(prepared))
            else:
                yield prepared, sentence

    def _restore_stand_ins(self, labeled: Sentence, original: Sentence) -> Sentence:
        for layer in self.recipe.stand_ins:
            setattr(labeled, layer, getattr(original, layer))
        return labeled

    def complete(self, sentences: Iterable[Sentence], jobs: int = 1) -> Iterator[Sentence]:
        """Write into each sentence the layers that it lacks and the model predicts. No text is split."""
        return chain.from_iterable(map_threads(self._complete_batch, batches(sentences), jobs))

    @collection_paused()
    def _complete_batch(self, sentences: list[Sentence]) -> list[Sentence]:
        names = list(self.recipe.stages)
        if self._conventions is None:
            return self._run(names, sentences)
        raw = self._run(names[:1], [s for s in sentences if not s.has("words")])  # all else needs words
        if self._dictionary:
            for sentence in raw:
                self._dictionary.impose(sentence)
        with marks_set_aside(sentences, self._conventions["marks"], self.context.language) as bare:
            self._run(names[1:], bare)
        return sentences

    def _run(self, names: Iterable[str], sentences: list[Sentence]) -> list[Sentence]:
        batch = None
        for name in names:
            stage = self.recipe.stages[name]
            lacking = [s for s in sentences if not (s.has(stage.gives) and all(map(s.has, stage.fills)))]
            if not lacking:
                continue
            # Stages share a batch, and so its columns, while they work on the same words.
            if batch is None or not _same(batch.sentences, lacking):
                batch = self.context.batch(lacking)
            self.predictors[name].predict(batch)
            if stage.gives == "arguments" and self.calibration:
                self.calibration.apply(
                    [a for p in batch.props for a in p.args or () if a.confidence is not None]
                )
            if stage.gives == "words" or stage.fills:
                batch = None
        return sentences


def _same(first: Sequence[Sentence], second: Sequence[Sentence]) -> bool:
    return len(first) == len(second) and all(a is b for a, b in zip(first, second, strict=True))


def model_file(path: PathLike) -> Path:
    return Path(path, MODEL_FILE) if Path(path).is_dir() else Path(path)


def load(
    path: PathLike,
    *,
    dictionary: PathLike | Iterable[str] = (),
    plugins: Iterable[PathLike] = (),
    registry: Registry | None = None,
) -> Model:
    """Open a model file, or the model of a run's folder. Only the Python files in `plugins` are run.

    `dictionary` is terms to keep whole in raw text, or a file that has one on each line.
    """
    file = model_file(path)
    if not file.exists():
        raise SrlfwError(f"there is no model at {file}; `srlfw run RECIPE` trains one, and says where it is")
    content, terms = storage.load(file), read_terms(dictionary)
    if terms and not content.get("conventions"):
        raise SrlfwError(f"{file} does not cut text into words, so it has no use for a dictionary")
    registry = (registry or Registry()).with_files(plugins)
    try:
        return Model(content, registry, terms)
    except SrlfwError as error:
        used = ", ".join(f"{name} {version}" for name, version in content["plugins"].items())
        advice = _HOW_TO_GIVE_PLUGINS if LOCAL_VERSION in used else ""
        raise SrlfwError(f"{file}: {error}\nIt was trained with these plugins: {used}{advice}") from None
