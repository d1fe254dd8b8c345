"""The steps that label a batch of sentences. Each writes into the sentences, and most wrap another step."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

from srlfw.parallel import collection_paused
from srlfw.pipeline.recipe import Recipe
from srlfw.scoring.calibration import Calibration
from srlfw.sentences.corrections import fit_words
from srlfw.sentences.layers import Layers
from srlfw.sentences.sentence import Sentence
from srlfw.stages.fitting import predict_batch
from srlfw.stages.stage import Context, Predictor, Stage
from srlfw.text.clauses import clauses_of, cut_into_clauses
from srlfw.text.conventions import Conventions
from srlfw.text.dictionary import Dictionary
from srlfw.text.marks import marks_hidden, unknown_marks, without_marks
from srlfw.text.splitting import Splitter

Step: TypeAlias = Callable[[list[Sentence]], None]


@dataclass(frozen=True)
class RunStages:
    """Runs each stage on the sentences that lack one of its layers."""

    stages: Mapping[str, Stage]
    predictors: Mapping[str, Predictor]
    context: Context
    calibration: Calibration | None

    def __call__(self, sentences: list[Sentence]) -> None:
        batch = None
        for name, stage in self.stages.items():
            outputs = stage.outputs
            if not (lacking := [sentence for sentence in sentences if not sentence.has_all(outputs)]):
                continue
            # Stages share a batch, and so its columns, while they work on the same sentences.
            if batch is None or list(map(id, batch.sentences)) != list(map(id, lacking)):
                batch = self.context.batch(lacking)
            new = [s for s in lacking if not s.has("arguments")] if "arguments" in outputs else []
            predict_batch(self.predictors[name], outputs, batch)
            if self.calibration and new:
                args = (arg for s in new for prop in s.props or () for arg in prop.args or ())
                self.calibration.apply([arg for arg in args if arg.confidence is not None])
            if "words" in outputs or len(outputs) > 1:  # it may have changed what the columns hold
                batch = None


@dataclass(frozen=True)
class FindWords:
    """Cuts raw text into words and keeps the user's terms whole, before the `later` step."""

    find: RunStages
    later: Step
    dictionary: Dictionary | None
    marks: str
    context: Context

    def __call__(self, sentences: list[Sentence]) -> None:
        self.find(raw := [sentence for sentence in sentences if not sentence.has("words")])
        # A stage that gave more than words gives it again if the later step is to see other words.
        hidden = unknown_marks(raw, self.marks, self.context.language)
        others = [layer for stage in self.find.stages.values() for layer in stage.outputs - {"words"}]
        for sentence in raw:
            words = sentence.words
            if self.dictionary:
                self.dictionary.impose(sentence)
            if sentence.words != words or not hidden.isdisjoint(words):
                for layer in others:
                    self.context.layers[layer].set(sentence, None)
        self.later(sentences)


@dataclass(frozen=True)
class FitWords:
    """Finds words for sentences whose spans came by characters, and cuts them to fit, before `later`."""

    find: Step
    later: Step

    def __call__(self, sentences: list[Sentence]) -> None:
        fit_words(sentences, self.find)
        self.later(sentences)


@dataclass(frozen=True)
class HideMarks:
    """Hides from the `inner` step any punctuation and emoji that are not among the corpus's `marks`."""

    inner: Step
    marks: str
    context: Context

    def __call__(self, sentences: list[Sentence]) -> None:
        with marks_hidden(sentences, self.marks, self.context.language, self.context.layers) as bare:
            self.inner(bare)


@dataclass(frozen=True)
class ByClause:
    """Gives the `inner` step, which was trained on clauses, one clause at a time."""

    inner: Step
    splitter: Splitter
    layers: Layers

    def __call__(self, sentences: list[Sentence]) -> None:
        with cut_into_clauses(sentences, self.splitter, self.layers) as clauses:
            self.inner(clauses)


@dataclass(frozen=True)
class HideStandIns:
    """Lets the `inner` step make up the `hidden` layers, and then gives back what the input had of them."""

    inner: Step
    hidden: Collection[str]
    layers: Layers

    def __call__(self, sentences: list[Sentence]) -> None:
        own = [
            (layer, s, layer.get(s)) for layer in map(self.layers.__getitem__, self.hidden) for s in sentences
        ]
        for layer, sentence, _ in own:
            layer.set(sentence, None)
        self.inner(sentences)
        for layer, sentence, value in own:
            layer.set(sentence, value)


def as_stages_see(
    sentences: Sequence[Sentence], recipe: Recipe, conventions: Conventions | None, context: Context
) -> list[Sentence]:
    """Annotated sentences in the form that the steps hand to the stages, which is the form to train on."""
    if not conventions:
        return list(sentences)
    if by_clause := _goes_by_clause(recipe, conventions):
        splitter = Splitter(conventions, context.language, None)
        sentences = [clause for s in sentences for clause in clauses_of(s, splitter, context.layers)]
    if by_clause or "words" in recipe.predicts:
        sentences = without_marks(sentences, conventions["marks"], context.language, context.layers)
    return [sentence for sentence in sentences if sentence.words]


def _goes_by_clause(recipe: Recipe, conventions: Conventions) -> bool:
    return conventions["clauses"] and "arguments" in recipe.predicts


class Pipeline:
    """A model's steps: `split` cuts raw text into sentences, and `run` labels a batch of them."""

    def __init__(
        self,
        recipe: Recipe,
        predictors: Mapping[str, Predictor],
        context: Context,
        calibration: Calibration | None,
        conventions: Conventions | None,
        terms: Collection[str],
    ) -> None:
        step: Step = RunStages(recipe.stages, predictors, context, calibration)
        self._splitter = None
        if conventions:
            dictionary = Dictionary(terms, context.language) if terms else None
            dotted = [word for predictor in predictors.values() for word in predictor.abbreviations()]
            splitter = Splitter(conventions, context.language, dictionary, dotted)
            reads_text = "words" in recipe.predicts
            by_clause = _goes_by_clause(recipe, conventions)
            if reads_text or by_clause:
                step = HideMarks(step, conventions["marks"], context)
            if reads_text:
                first = dict(islice(recipe.stages.items(), 1))  # all the others need words
                find = RunStages(first, predictors, context, calibration)
                step = FindWords(find, step, dictionary, conventions["marks"], context)
                self._splitter = splitter
            if by_clause:
                step = ByClause(step, splitter, context.layers)
            if reads_text:
                step = FitWords(find, step)
        self._step = HideStandIns(step, recipe.stand_ins, context.layers) if recipe.stand_ins else step

    def split(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            if self._splitter and not sentence.has("words"):
                yield from self._splitter(sentence)
            else:
                yield sentence

    @collection_paused()
    def run(self, sentences: list[Sentence]) -> list[Sentence]:
        self._step(sentences)
        return sentences
