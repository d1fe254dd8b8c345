"""A trained recipe, and how it labels sentences."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from srlfw import storage
from srlfw.errors import SrlfwError
from srlfw.files import PathLike
from srlfw.parallel import map_threads
from srlfw.pipeline.inputs import Input, InputPolicy, as_sentences, raw_sentence, refuse_texts, sentence_of
from srlfw.pipeline.pins import check_pins
from srlfw.pipeline.ready import LoadedFile, model_file
from srlfw.pipeline.recipe import Recipe
from srlfw.pipeline.steps import Pipeline
from srlfw.plugins.local import LOCAL_VERSION
from srlfw.plugins.registry import Registry
from srlfw.reporting import Reporter
from srlfw.scoring.calibration import Calibration, keep_confident
from srlfw.sentences.sentence import Sentence, Sentences
from srlfw.stages.batching import batches
from srlfw.stages.stage import Context
from srlfw.tables.dataframes import labeled_frame
from srlfw.tables.rows import role_columns
from srlfw.text.dictionary import read_terms
from srlfw.text.frames import Glossary
from srlfw.text.language import Language
from srlfw.text.scripts import ScriptCheck, scripts_of

if TYPE_CHECKING:
    from pandas import DataFrame

_HOW_TO_GIVE_PLUGINS = (
    "\nA model never loads a local file by itself. If you trust the file, name it with --plugin FILE, "
    "or in Python with srlfw.load(path, plugins=[FILE])."
)


class Model:
    """A trained recipe, which labels sentences. It is safe to share between threads.

    The pickle of a loaded model holds its name and path, and each process that gets one loads it once.

    Attributes:
        recipe: The recipe, as it was trained.
        file: The file that it was loaded from, if it was.
    """

    file: LoadedFile | None = None

    def __init__(
        self,
        content: Mapping[str, Any],
        registry: Registry,
        terms: Iterable[str] = (),
        watch: Callable[..., None] | None = None,
        reporter: Reporter | None = None,
    ) -> None:
        self.content = content
        self.registry = registry
        self.terms = list(terms)
        self.glossary: Glossary = content.get("glossary", {})
        has_vectors = "probes" in content  # a model of format 1 has none, even after it is saved anew
        self.recipe = Recipe.from_table(content["recipe"], registry, "the model's recipe", has_vectors)
        self.calibration = Calibration(*content["calibration"]) if "calibration" in content else None
        self.context = Context(
            registry.create(Language, content["language"]), content["frames"], layers=registry.layers,
            wants_confidence=self.calibration is not None, watch=watch, reporter=reporter or Reporter(),
        )  # fmt: skip
        self.predictors = {
            name: stage.load(content["stages"][name], self.context.within(name))
            for name, stage in self.recipe.stages.items()
        }
        self._pipeline = Pipeline(
            self.recipe, self.predictors, self.context, self.calibration, content["conventions"], self.terms
        )
        self._usual_policy = self._policy((), ())

    def __repr__(self) -> str:
        return f"<srlfw.Model {self.recipe.name}, trained on {self.content['corpus']['name']}>"

    def __reduce__(self) -> tuple[Any, ...]:
        from srlfw.pipeline.pickling import LazyModel, Pickled

        return LazyModel, (Pickled.of(self),)

    def self_contained(self) -> Model:
        """The same model, whose pickle holds all of it, for workers that cannot reach its file."""
        from srlfw.pipeline.pickling import LazyModel, Pickled

        return LazyModel(Pickled.of(self, whole=True))

    @cached_property
    def scripts(self) -> list[str]:
        """The names of the scripts that it was trained on. An older model shows them by its predicates."""
        recorded = (self.content["conventions"] or {}).get("scripts")
        return recorded or scripts_of(list(self.content["frames"])) or list(self.context.language.scripts)

    def save(self, path: PathLike) -> None:
        """Write the model to the file `path`."""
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
        """Label one text, the words of one sentence, or a stream.

        Args:
            given: A text, which gives a list of sentences; a list of words, which gives one sentence; or an
                iterator, which goes to `label`.
            pos: The tags of a list of words.
            predicates: The numbers of the predicates among a list of words.
        """
        if isinstance(given, list | tuple) and all(isinstance(word, str) for word in given):
            if pos is None and predicates is None and "words" in self.recipe.predicts:
                refuse_texts(given, partial(self.label, any_script=True))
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
        keep: Collection[str] = (),
        replace: Collection[str] = (),
        min_confidence: float = 0,
        any_script: bool = False,
        jobs: int = 1,
        on_error: Callable[[Sentence, SrlfwError], None] | None = None,
    ) -> Iterator[Sentence]:
        """Stream labeled copies of sentences, lists of words or texts. A text may give several, or none.

        Words, tags and predicates that a sentence has are kept, and the other layers that the model predicts
        are replaced.

        Args:
            sentences: What to label.
            keep: Further layers of the input to keep.
            replace: Further layers to predict anew.
            min_confidence: Less confident arguments are left out.
            any_script: Whether to label input that is mostly in none of the model's `scripts`.
            jobs: How many threads to use.
            on_error: Is called with each sentence that the model cannot take, and the error, so that the rest
                go on.
        """
        policy = self._policy(keep, replace) if keep or replace else self._usual_policy
        inputs = as_sentences(sentences) if any_script else self._in_own_script(sentences)
        labeled = self.complete(self._pipeline.split(policy.accepted(inputs, on_error)), jobs)
        return map(partial(keep_confident, least=min_confidence), labeled) if min_confidence else labeled

    @property
    def roles(self) -> list[str]:
        """The roles that the model can give, as a table's columns spell and order them."""
        roles = (role for predictor in self.predictors.values() for role in predictor.roles())
        return role_columns(roles, self.context.language)

    def table(
        self,
        texts: Any,
        column: Hashable = "text",
        *,
        markers: bool = True,
        min_confidence: float = 0,
        any_script: bool = False,
    ) -> DataFrame:
        """A pandas DataFrame with a row for each proposition, and for each sentence that has none.

        Args:
            texts: A DataFrame, whose index and other columns are kept, or any texts or `Sentence`s.
            column: The DataFrame's column that holds the texts.
            markers: Whether core arguments keep markers such as 被, 把 and "by".
            min_confidence: Less confident arguments are left out.
            any_script: Whether to label texts that are mostly in none of the model's `scripts`.
        """
        label = partial(self.label, min_confidence=min_confidence, any_script=any_script)
        return labeled_frame(texts, column, label, self.roles, self.context.language, markers)

    def prepare(self, sentences: Iterable[Input]) -> Iterator[tuple[Sentence, Sentence]]:
        """The `sentences` as `label` hands them to `complete`, each after the input that it came from."""
        for given in self._in_own_script(sentences):
            for prepared in self._pipeline.split([self._usual_policy.prepare(given)]):
                yield given, prepared

    def complete(self, sentences: Iterable[Sentence], jobs: int = 1) -> Iterator[Sentence]:
        """Write into `sentences` the layers that they lack, in `jobs` threads. No text is split."""
        return chain.from_iterable(map_threads(self._pipeline.run, batches(sentences), jobs))

    def _in_own_script(self, inputs: Iterable[Input]) -> Iterator[Sentence]:
        """A list is judged whole, and a stream by what has come of it."""
        sentences = as_sentences(inputs)
        parts = map(list, [sentences]) if isinstance(inputs, Sequence) else batches(sentences)
        return ScriptCheck(self.scripts).checked(parts)

    def _policy(self, keep: Collection[str], replace: Collection[str]) -> InputPolicy:
        return InputPolicy(self.recipe, self.context, self.content["tags"], keep, replace)


def read_content(file: Path, registry: Registry) -> dict[str, Any]:
    """What a model file holds. The plugins bring that of an older format up to date."""
    content, version = storage.load_with_version(file)
    for migrate in registry.migrations if version < storage.FORMAT_VERSION else ():
        migrate(content, version)
    return content


def load(
    path: PathLike,
    *,
    dictionary: PathLike | Iterable[str] = (),
    plugins: Iterable[PathLike] = (),
    registry: Registry | None = None,
    reporter: Reporter | None = None,
) -> Model:
    """Open a model.

    Args:
        path: A model file, a run's folder, or the name of a ready model or a Hugging Face repository.
        dictionary: Terms to keep whole in raw text, or a file that has one on each line.
        plugins: Python files that the model needs. No other code is run.
        registry: The plugins to use; by default, all that are installed.
        reporter: Hears the progress of what a model's first use must prepare.
    """
    registry = (registry or Registry()).with_files(plugins)
    file = model_file(path, registry)
    status = file.stat()
    content, terms = read_content(file, registry), read_terms(dictionary)
    try:
        model = Model(content, registry, terms, reporter=reporter)
        check_pins(content, model.recipe, model.context, registry)
    except SrlfwError as error:
        used = ", ".join(f"{name} {version}" for name, version in content["plugins"].items())
        local = {name for name, version in content["plugins"].items() if version.startswith(LOCAL_VERSION)}
        advice = _HOW_TO_GIVE_PLUGINS if local - {plugin.path.name for plugin in registry.files} else ""
        raise SrlfwError(f"{file}: {error}\nIt was trained with these plugins: {used}{advice}") from None
    if terms and "words" not in model.recipe.predicts:
        raise SrlfwError(f"{file} does not cut text into words, so it has no use for a dictionary")
    model.file = LoadedFile(str(path), file.absolute(), status, content)
    return model


def opened(
    model: PathLike | Model, registry: Registry | None = None, reporter: Reporter | None = None
) -> Model:
    """The model itself, or the one at that path or of that name."""
    return model if isinstance(model, Model) else load(model, registry=registry, reporter=reporter)
