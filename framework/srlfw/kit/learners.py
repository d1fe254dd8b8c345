"""The contract of a learner, checked on a toy task under each structure that it takes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from srlfw.arrays import Ints
from srlfw.features.batch import Batch
from srlfw.features.table import Features
from srlfw.features.units import Units
from srlfw.kit.bench import require, stored, tables_of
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
from srlfw.plugins.registry import Registry
from srlfw.sentences.sentence import Sentence
from srlfw.text.language import Language

MIN_ACCURACY = 0.9
TAGS = ["B-X", "B-Y", "B-Z", "I-X", "O"]  # Z has no example, as a label that a strategy insists on
PHRASES = [("a b", "B-X I-X"), ("a", "B-X"), ("c", "B-Y"), ("d", "O"), ("e", "O")]


class _ToyLanguage(Language):
    name = "toy"


class Task(NamedTuple):
    """Each word tells its own tag."""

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


class Trial(NamedTuple):
    """A learner, trained on the toy task."""

    learner: Learner
    taught: Task
    fresh: Task
    state: State

    def fit_again(self, answers: Ints | None = None) -> State:
        return self.learner.fit(
            self.taught.examples, self.taught.answers if answers is None else answers, LearnerContext(1)
        )

    def numbers(self, state: State) -> list[float]:
        """All that decoding makes of the state's scores."""
        labeling = Labeling(self.fresh.examples, self.learner.load(state)(self.fresh.examples))
        return [*labeling.path.ravel().tolist(), *labeling.probabilities().tolist()]


def trials(thing: type[Learner], registry: Registry, scratch: Path) -> Iterator[Trial]:
    for table, structure in product(tables_of(thing, scratch), get_args(Structure)):
        learner = registry.create(Learner, table)
        if not learner.refusal(structure):
            trial = Trial(learner, Task.random(structure, 0, 120), Task.random(structure, 1, 30), {})
            yield trial._replace(state=trial.fit_again())


def learns_a_toy_task(trial: Trial) -> None:
    accuracy = trial.fresh.accuracy(trial.learner.load(trial.state))
    require(accuracy >= MIN_ACCURACY, f"it got {accuracy:.0%} right, where each word tells its own label")


def respects_constraints(trial: Trial) -> None:
    examples = trial.fresh.examples
    examples = replace(examples, allowed=examples.allowed & (np.arange(len(examples.labels)) != 0))
    labeling = _checked_labeling(trial, examples)
    require(
        examples.labels[0] not in labeling.names(), "its scores are so large that they outweigh a constraint"
    )


def repeats_under_a_seed(trial: Trial) -> None:
    same = trial.numbers(trial.fit_again()) == trial.numbers(trial.state)
    require(same, "two fits with one seed differ; draw all that is random from `training.seed`")


def survives_saving_and_loading(trial: Trial) -> None:
    before, state, other = trial.numbers(trial.state), stored(trial.state), trial.taught.answers.copy()
    labels = other if other.ndim == 1 else other[:, 2]
    labels[labels < 2] ^= 1
    trial.fit_again(other)  # which shows up anything that `fit` keeps outside its state
    require(trial.numbers(state) == before, "its scores differ once its state has been saved and loaded")


def copes_with_empty_and_unseen_input(trial: Trial) -> None:
    _checked_labeling(
        trial, _examples([[], ["new"], [], ["never", "seen"], []], trial.fresh.examples.structure)
    )


def _checked_labeling(trial: Trial, examples: Examples) -> Labeling:
    scores, (units, labels) = trial.learner.load(trial.state)(examples), examples.allowed.shape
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


CHECKS: list[Callable[[Trial], None]] = [
    learns_a_toy_task,
    respects_constraints,
    repeats_under_a_seed,
    survives_saving_and_loading,
    copes_with_empty_and_unseen_input,
]
