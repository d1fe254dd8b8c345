"""The contract of a learner. It knows no linguistics: it turns features into scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np

from srlfw.arrays import Bools, Floats, Ints
from srlfw.features.table import Features
from srlfw.features.units import Units
from srlfw.learning.segments import Segments
from srlfw.plugins.component import Component
from srlfw.reporting import Reporter

Structure: TypeAlias = Literal["independent", "chain", "segments"]

State: TypeAlias = dict[str, Any]
"""What training leaves: nested dicts and lists of arrays, bytes and JSON values. A model stores it."""

FORBIDDEN = np.float32(-1e30)  # a score that loses to any real one, yet stays finite in sums
LAST_RESORT = np.float32(-1e3)  # for a label that is to be chosen only if nothing else is allowed


@dataclass(frozen=True)
class Grammar:
    """Which label sequences are well formed."""

    first: Bools  # [labels]: may begin a sequence
    follows: Bools  # [labels, labels]: the second may come right after the first
    last: Bools  # [labels]: may end a sequence

    @staticmethod
    def free(labels: int) -> "Grammar":
        return Grammar(np.ones(labels, bool), np.ones((labels, labels), bool), np.ones(labels, bool))


@dataclass(frozen=True)
class Examples:
    """Units to learn from or to score."""

    features: Features
    units: Units  # for a learner that reads the words themselves, or the predicate's place
    structure: Structure
    labels: Sequence[str]  # a label that a strategy insists on may have no example
    grammar: Grammar
    allowed: Bools  # [units, labels]
    segments: Segments | None = None  # under that structure, where `allowed` speaks of a segment's edges

    @property
    def candidates(self) -> Segments:
        assert self.segments is not None
        return self.segments

    @property
    def offsets(self) -> Ints:
        """Where each sequence of units begins."""
        return self.units.offsets

    @cached_property
    def undecided(self) -> Bools:
        """The units that have a choice of label. Scores of the others do not matter."""
        return np.count_nonzero(self.allowed, axis=1) > (self.structure != "segments")


@dataclass(frozen=True)
class Scores:
    """A sequence's score is the sum of its emissions and transitions. Higher is better.

    Scores should be on about the scale of log probabilities: confidence starts from them.
    """

    emissions: Floats  # [units, labels]
    transitions: Floats | None = None  # [labels, labels]


@dataclass(frozen=True)
class StepScores:
    """Scores that depend on the labels before, which the core asks for step by step under a beam.

    `step(units, previous)` gives [len(units), labels]. `previous` is [len(units), history], the
    nearest label first, with the number of labels standing for "before the sequence".
    """

    step: Callable[[Ints, Ints], Floats]
    history: int
    beam: int


class SegmentScores(NamedTuple):
    """A segment from unit i to unit j with label k scores first[i, k] + whole[i..j] + last[j, k]."""

    first: Floats  # [units, labels]
    last: Floats  # [units, labels]
    joined: Floats  # [units]: added where a segment starts here, right after another
    whole: Floats  # [candidates]


AnyScores: TypeAlias = Scores | StepScores | SegmentScores
Scorer: TypeAlias = Callable[[Examples], AnyScores]


@dataclass(frozen=True)
class LearnerContext:
    """What a learner may use besides its data.

    Attributes:
        seed: What all that is random must start from.
        reporter: Where notes and progress go.
        description: What to call the training in a progress bar.
        earlier: The state to go on training from, or None to start from nothing.
        jobs: How many cores the learner may use.
    """

    seed: int = 0
    reporter: Reporter = Reporter()  # noqa: RUF009 - it holds no state
    description: str = "Training"
    earlier: State | None = None
    jobs: int = 1


Training = LearnerContext  # the name under which learners of plugin API 1 import it


class Learner(Component):
    """`fit` returns plain data and `load` makes a scorer of it, so what is scored is what is saved."""

    kind = "learner"
    structures: ClassVar[frozenset[Structure]] = frozenset({"independent", "chain"})
    slowness: ClassVar[int] = 1  # as a stage's

    @property
    def meaning_of_effects(self) -> str:
        """What `explain` can honestly say of the change in a lead when it takes a feature away."""
        return "no feature has a weight of its own; an effect is what removing it from every unit changes"

    def refusal(self, structure: Structure) -> str | None:
        """Why this learner, with these options, cannot run under a structure."""
        if structure in self.structures:
            return None
        return f"it learns only these structures: {', '.join(sorted(self.structures))}"

    def cannot_continue(self) -> str | None:
        """Why `fit` cannot go on from `context.earlier`, or None if it can."""
        return f"the learner {self.name} can only start from nothing"

    def fit(self, examples: Examples, answers: Ints, context: LearnerContext) -> State:
        """Learn from each unit's right label. There are examples of two labels at least.

        When training goes on, one label may have them all. Earlier labels keep their numbers, and new
        ones follow.

        Under segments, `answers` is [segments, 3]: each right one's first unit, last unit and label.
        """
        raise NotImplementedError

    def load(self, state: State) -> Scorer:
        """The scorer must be safe to call from several threads."""
        raise NotImplementedError


def previous_labels(answers: Ints, offsets: Ints, history: int, labels: int) -> Ints:
    """The `previous` of `StepScores` along the right path, for training."""
    place = np.arange(len(answers)) - offsets[:-1].repeat(np.diff(offsets))
    back = np.arange(1, history + 1)
    earlier = answers.take(np.arange(len(answers))[:, None] - back, mode="clip")
    return np.where(place[:, None] >= back, earlier, labels)
