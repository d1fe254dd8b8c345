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
"""How labels relate: each unit's stands alone, they form a chain, or they label runs of units."""

State: TypeAlias = dict[str, Any]
"""What training leaves: nested dicts and lists of arrays, bytes and JSON values. A model stores it."""

FORBIDDEN = np.float32(-1e30)
"""A score that loses to any real one, yet stays finite in sums."""
LAST_RESORT = np.float32(-1e3)
"""The score of a label that is to be chosen only if nothing else is allowed."""


@dataclass(frozen=True)
class Grammar:
    """Which sequences of labels are well formed.

    Attributes:
        first: For each label, whether it may begin a sequence.
        follows: For each two labels, whether the second may come right after the first.
        last: For each label, whether it may end a sequence.
    """

    first: Bools
    follows: Bools
    last: Bools

    @staticmethod
    def free(labels: int) -> "Grammar":
        """The grammar that allows any sequence of this many `labels`."""
        return Grammar(np.ones(labels, bool), np.ones((labels, labels), bool), np.ones(labels, bool))


@dataclass(frozen=True)
class Examples:
    """Units to learn from or to score.

    Attributes:
        features: Their features.
        units: The units, for a learner that reads the words themselves or the predicate's place.
        structure: Whether they are `independent`, a `chain`, or the parts of `segments`.
        labels: The names of the labels. One that a strategy requires may have no example.
        grammar: Which sequences of labels are well formed.
        allowed: The labels that each unit may take, of shape [units, labels]. Under `segments`, these are the
            labels of a segment that starts or ends there.
        segments: The candidate segments, under that structure.
    """

    features: Features
    units: Units
    structure: Structure
    labels: Sequence[str]
    grammar: Grammar
    allowed: Bools
    segments: Segments | None = None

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
        return self.allowed.sum(axis=1, dtype=np.int32) > (self.structure != "segments")


@dataclass(frozen=True)
class Scores:
    """A sequence's score is the sum of its emissions and transitions. Higher is better.

    Scores should be on about the scale of log probabilities: confidence starts from them.

    Attributes:
        emissions: Each unit's score for each label, of shape [units, labels].
        transitions: The score of each label after each other, of shape [labels, labels], or None.
    """

    emissions: Floats
    transitions: Floats | None = None


@dataclass(frozen=True)
class StepScores:
    """Scores that depend on the labels before, which the core asks for step by step in a beam search.

    Attributes:
        step: `step(units, previous)` gives scores of shape [len(units), labels]. `previous` has the shape
            [len(units), history], with the nearest label first. The number of labels stands for "before the
            sequence".
        history: How many earlier labels a score depends on.
        beam: How many hypotheses the search keeps.
    """

    step: Callable[[Ints, Ints], Floats]
    history: int
    beam: int


class SegmentScores(NamedTuple):
    """A segment from unit i to unit j with label k scores first[i, k] + whole[i..j] + last[j, k].

    Attributes:
        first: The score of starting a segment, of shape [units, labels].
        last: The score of ending one, of the same shape.
        joined: For each unit, what is added if a segment starts there right after another.
        whole: The score of each candidate segment, whatever its label.
    """

    first: Floats
    last: Floats
    joined: Floats
    whole: Floats


AnyScores: TypeAlias = Scores | StepScores | SegmentScores
"""What a scorer may return."""
Scorer: TypeAlias = Callable[[Examples], AnyScores]
"""A trained learner: a function from examples to their scores."""


@dataclass(frozen=True)
class LearnerContext:
    """What a learner may use besides its data.

    Attributes:
        seed: The seed for all random choices.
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


Training = LearnerContext
"""Another name for `LearnerContext`."""


class Learner(Component):
    """Learns to score labels from features. `fit` returns plain data, and `load` makes a scorer of it.

    Attributes:
        structures: The structures that it can learn.
        slowness: About how many times as long as a linear model it takes to label.
    """

    kind = "learner"
    structures: ClassVar[frozenset[Structure]] = frozenset({"independent", "chain"})
    slowness: ClassVar[int] = 1

    @property
    def meaning_of_effects(self) -> str:
        """What `explain` says of the effects that it shows, which it finds by taking each feature away."""
        return "no feature has a weight of its own; an effect is what removing it from every unit changes"

    def refusal(self, structure: Structure) -> str | None:
        """Why this learner, with these options, cannot learn `structure`, or None if it can."""
        if structure in self.structures:
            return None
        return f"it learns only these structures: {', '.join(sorted(self.structures))}"

    def cannot_continue(self) -> str | None:
        """Why `fit` cannot go on from `context.earlier`, or None if it can."""
        return f"the learner {self.name} can only start from nothing"

    def fit(self, examples: Examples, answers: Ints, context: LearnerContext) -> State:
        """Learn from labeled units, and return arrays, bytes and JSON values in dicts and lists.

        There are examples of at least two labels, except when training goes on from a model. Then the earlier
        labels keep their numbers, and new ones follow.

        Args:
            examples: The units and their features.
            answers: Each unit's right label, as a number among `examples.labels`. Under `segments`, each
                right segment has a row of its first unit, its last unit and its label.
            context: The seed and the like.
        """
        raise NotImplementedError

    def load(self, state: State) -> Scorer:
        """Make a scorer of the `state` that `fit` returned. It must be safe to call from several threads."""
        raise NotImplementedError


def previous_labels(answers: Ints, offsets: Ints, history: int, labels: int) -> Ints:
    """The `previous` of `StepScores` along the right path, for training.

    Args:
        answers: Each unit's right label.
        offsets: Where each sequence begins.
        history: How many earlier labels to give.
        labels: The number of labels.
    """
    place = np.arange(len(answers)) - offsets[:-1].repeat(np.diff(offsets))
    back = np.arange(1, history + 1)
    earlier = answers.take(np.arange(len(answers))[:, None] - back, mode="clip")
    return np.where(place[:, None] >= back, earlier, labels)
