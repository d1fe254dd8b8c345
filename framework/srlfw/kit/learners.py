"""The contract of a learner, checked on a toy task under each structure that it takes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple, get_args

import numpy as np

from srlfw.arrays import Ints
from srlfw.features.batch import Batch
from srlfw.features.table import Features
from srlfw.features.units import Units
from srlfw.kit.common import reloaded, require
from srlfw.kit.fixtures import Fixtures
from srlfw.learning.decoding import Labeling
from srlfw.learning.learner import (
    Examples,
    Grammar,
    Learner,
    LearnerContext,
    Scorer,
    Scores,
    SegmentScores,
    State,
    Structure,
)
from srlfw.learning.segments import Segments
from srlfw.learning.tagging import spans_of, tag_grammar
from srlfw.plugins.registry import Entry
from srlfw.sentences.sentence import Sentence
from srlfw.text.language import Language

MIN_ACCURACY = 0.9
TAGS = ["B-X", "B-Y", "B-Z", "I-X", "O"]  # Z has no example, as a label that a strategy insists on
PHRASES = [("a b", "B-X I-X"), ("a", "B-X"), ("c", "B-Y"), ("d", "O"), ("e", "O")]


class _ToyLanguage(Language):
    name = "toy"


class Task(NamedTuple):
    """A toy task, in which each word always has the same tag."""

    examples: Examples
    answers: Ints

    @staticmethod
    def random(structure: Structure, seed: int, sentences: int) -> "Task":
        draws = np.random.default_rng(seed).integers(len(PHRASES), size=(sentences, 4))
        words, tags = ([" ".join(PHRASES[n][side] for n in row).split() for row in draws] for side in (0, 1))
        path = np.array([TAGS.index(tag) for row in tags for tag in row])
        if structure == "segments":
            first, last, labels = spans_of(path, TAGS)
            path = np.stack([first, last, ["XYZ".index(label) for label in labels]], axis=1)
        return Task(_examples(words, structure), path)

    def accuracy(self, scorer: Scorer) -> float:
        path = Labeling(self.examples, scorer(self.examples)).path
        if path.ndim == 1:
            return float((path == self.answers).mean())
        return 2 * len({*map(tuple, path)} & {*map(tuple, self.answers)}) / (len(path) + len(self.answers))


def _examples(texts: list[list[str]], structure: Structure) -> Examples:
    units = Units.of_words(Batch([Sentence(words) for words in texts], _ToyLanguage(), {}))

    def describe(units: Units) -> Features:
        columns = [units.word(units.start + at) for at in (0, -1)] + [units.word(units.end)]
        return Features.of(["first", "before", "after"], columns, len(units))

    labels = list("XYZ") if structure == "segments" else TAGS
    grammar = tag_grammar(TAGS, "iob2") if structure == "chain" else Grammar.free(len(labels))
    allowed = np.ones((len(units), len(labels)), bool)
    segments = Segments.within(units, allowed[:, 0], 3, describe) if structure == "segments" else None
    return Examples(describe(units), units, structure, labels, grammar, allowed, segments)


class Case(NamedTuple):
    """A learner, trained on the toy task."""

    learner: Learner
    train: Task
    test: Task
    state: State

    def fit_again(self, answers: Ints | None = None) -> State:
        return self.learner.fit(
            self.train.examples, self.train.answers if answers is None else answers, LearnerContext(1)
        )

    def numbers(self, state: State) -> list[float]:
        """The labels and probabilities that the state gives the test sentences."""
        labeling = Labeling(self.test.examples, self.learner.load(state)(self.test.examples))
        return [*labeling.path.ravel().tolist(), *labeling.probabilities().tolist()]


def cases(entry: Entry, fixtures: Fixtures) -> Iterator[Case]:
    for learner, structure in product(fixtures.configured(entry.thing), get_args(Structure)):
        if not learner.refusal(structure):
            case = Case(learner, Task.random(structure, 0, 120), Task.random(structure, 1, 30), {})
            yield case._replace(state=case.fit_again())


def learns_a_toy_task(case: Case) -> None:
    accuracy = case.test.accuracy(case.learner.load(case.state))
    require(
        accuracy >= MIN_ACCURACY, f"it got {accuracy:.0%} right, though each word always has the same label"
    )


def respects_constraints(case: Case) -> None:
    examples = case.test.examples
    examples = replace(examples, allowed=examples.allowed & (np.arange(len(examples.labels)) != 0))
    labeling = _checked_labeling(case, examples)
    require(
        examples.labels[0] not in labeling.names(), "its scores are so large that they outweigh a constraint"
    )


def repeats_under_a_seed(case: Case) -> None:
    same = case.numbers(case.fit_again()) == case.numbers(case.state)
    require(same, "two fits with one seed differ; draw all that is random from `context.seed`")


def survives_saving_and_loading(case: Case) -> None:
    before, state, other = case.numbers(case.state), reloaded(case.state), case.train.answers.copy()
    labels = other if other.ndim == 1 else other[:, 2]
    labels[labels < 2] ^= 1
    case.fit_again(other)  # which shows up anything that `fit` keeps outside its state
    require(case.numbers(state) == before, "its scores differ once its state has been saved and loaded")


def copes_with_empty_and_unseen_input(case: Case) -> None:
    _checked_labeling(case, _examples([[], ["new"], [], ["never", "seen"], []], case.test.examples.structure))


def _checked_labeling(case: Case, examples: Examples) -> Labeling:
    scores, (units, labels) = case.learner.load(case.state)(examples), examples.allowed.shape
    if isinstance(scores, SegmentScores):
        arrays = list(
            zip(scores, [(units, labels)] * 2 + [(units,), (examples.candidates.offsets[-1],)], strict=True)
        )
    elif isinstance(scores, Scores):
        arrays = [(scores.emissions, (units, labels))]
        arrays += [] if scores.transitions is None else [(scores.transitions, (labels, labels))]
    else:
        arrays = [(scores.step(np.arange(units), np.full((units, scores.history), labels)), (units, labels))]
    for array, shape in arrays:
        require(array.shape == shape, f"it gave scores of shape {array.shape}, where {shape} is due")
        require(np.isfinite(array).all(), "it gave a score that is infinite or not a number")
    return Labeling(examples, scores)


CHECKS: list[Callable[[Case], None]] = [
    learns_a_toy_task,
    respects_constraints,
    repeats_under_a_seed,
    survives_saving_and_loading,
    copes_with_empty_and_unseen_input,
]
