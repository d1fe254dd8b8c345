"""Models with a degree-2 polynomial kernel, whose training time is linear in the corpus."""

import numpy as np

from srlfw import Examples, Features, Ints, LearnerContext, Scores, State, StepScores
from srlfw.arrays import Floats, Hashes
from srlfw.features import feature_hashes
from srlfw.kernels import Vocabulary
from srlfw.learning import AnyScores, previous_labels
from srlfw_svm.continuing import MARGIN, NEW_LABEL, update_values
from srlfw_svm.dual import fit_classifiers
from srlfw_svm.margins import SHARPNESS, margins_to_scores
from srlfw_svm.pairs import CONSTANT, SPARE, most_features, pairs_of, score_units
from srlfw_svm.schedule import Schedule
from srlfw_svm.segments import edge_outputs, fit_segments, output_count, segment_scores
from srlfw_svm.sequence import fit_sequences

MIN_TABLE_BITS = 20
PAIRS_PER_WEIGHT = 8  # most pairs recur, so the table can be smaller than their number


def label_codes(labels: int, multiclass: str) -> Floats:
    """[labels, classifiers]: the side, +1 or -1, that a label takes in a classifier, or 0 for neither."""
    own = np.eye(labels, dtype=np.float32)
    if multiclass == "one_vs_all":
        return 2 * own - 1
    first, second = np.triu_indices(labels, 1)
    return np.ascontiguousarray(own[:, first] - own[:, second])


def history_hashes(previous: Ints, labels: int, original: int) -> Hashes:
    """The previous labels as features.

    "Before the sequence" keeps the number that it had when there were only the `original` labels.
    """
    numbers = np.array([*range(original), *range(original + 1, labels + 1), original])
    labels_by_place = numbers[previous] + (np.arange(previous.shape[1]) << 32)
    return feature_hashes("previous label", labels_by_place.astype(np.uint64))


class PairModel:
    """The table of weights on pairs of features, while it is trained.

    One that goes on from an `earlier` state keeps every feature: the rare ones let a correction stay local.
    """

    def __init__(
        self, examples: Examples, earlier: State | None, min_count: int, max_bits: int,
        history: int = 0, multiclass: str = "one_vs_all", weight_bits: int = 16,
    ) -> None:  # fmt: skip
        # A correction's small steps would be lost in 8 bits.
        self.weight_type = np.int8 if weight_bits == 8 and not earlier else np.int16
        self.examples, self.history, self.earlier = examples, history, earlier
        features, labels = examples.features, len(examples.labels)
        if earlier:
            self.vocabulary = Vocabulary(np.union1d(earlier["features"], features.hashes))
            self.bits, self.original = earlier["bits"], _original_labels(earlier)
        else:
            self.vocabulary = Vocabulary.of(features, min_count)
            width = most_features(features, history)
            wanted = len(features) * (width * (width + 1) // 2) // PAIRS_PER_WEIGHT
            self.bits, self.original = min(max_bits, max(MIN_TABLE_BITS, wanted.bit_length())), labels
        self.pairs = pairs_of(features, _known_values(features, self.vocabulary), history, self.bits)
        self.codes = label_codes(labels, multiclass)
        self.edges = edge_outputs(labels, self.original)
        self.outputs = output_count(self.edges) if examples.structure == "segments" else self.codes.shape[1]
        self.table = np.zeros((1 << self.bits) + self.outputs + SPARE, np.float32)
        self.margin = MARGIN if earlier else 1  # weights are trained in units of it
        if earlier:
            self.table[: len(earlier["table"])] = earlier["table"] * np.float32(earlier["scale"] / MARGIN)
            bias = self.table[int(CONSTANT) ** 2 % 2**64 >> (64 - self.bits) :]
            bias[earlier["outputs"] : self.outputs] += NEW_LABEL / MARGIN

    def fit_units(self, answers: Ints, c: float, epochs: int, context: LearnerContext) -> State:
        """Train with a margin around each unit's label."""
        examples, labels = self.examples, len(self.examples.labels)
        previous = previous_labels(answers, examples.offsets, self.history, labels)
        extra = history_hashes(previous, labels, self.original)
        fit_classifiers(self.table, self.pairs, extra, self.codes, examples, answers, c, epochs, context)
        return self._state()

    def fit_sequences(self, answers: Ints, schedule: Schedule, context: LearnerContext) -> State:
        """Train with a margin around each whole sequence."""
        # The kernel is divided by a typical unit's K(x, x), so that `c` suits any number of templates.
        squares = np.einsum("i,i", self.pairs.values, self.pairs.values, dtype=float)
        typical = float(1 + squares / len(self.examples.units)) ** 2
        updates = self.pairs
        if self.earlier:
            updates = updates._replace(values=update_values(self.examples.features))
        common = self.pairs, updates, self.examples, answers, typical, schedule, context
        if self.examples.structure == "segments":
            fit_segments(self.table, self.edges, *common)
            return self._state()
        transitions = np.zeros((len(self.codes), len(self.codes)), np.float32)
        if self.earlier:
            transitions[: self.earlier["labels"], : self.earlier["labels"]] = (
                self.earlier["transitions"] / MARGIN
            )
        return self._state(fit_sequences(self.table, transitions, *common) * self.margin)

    def _state(self, transitions: Floats | None = None) -> State:
        table = self.table
        scale = float(max(table.max(), -table.min())) / np.iinfo(self.weight_type).max or 1.0
        table /= scale
        return {
            "features": self.vocabulary.hashes,
            "table": np.rint(table, out=table).astype(self.weight_type),  # smaller, so fewer cache misses
            "scale": scale * self.margin,
            "bits": self.bits,
            "outputs": self.outputs,
            "labels": len(self.examples.labels),
            "original_labels": self.original,
            "history": self.history,
            "transitions": transitions,
        }


def _known_values(features: Features, vocabulary: Vocabulary) -> Floats:
    """The features' values, with 0 for those that the vocabulary lacks."""
    return features.values * (vocabulary.numbers(features.hashes) >= 0)


def _original_labels(state: State) -> int:
    """How many labels the first training had. Those that came later have their outputs at the end."""
    return state.get("original_labels") or state["labels"]


class PolynomialScorer:
    """Scores units by the state that a `PairModel` left."""

    def __init__(self, state: State, multiclass: str = "one_vs_all", beam: int = 1) -> None:
        self._state, self._multiclass, self._beam = state, multiclass, beam
        self._vocabulary = Vocabulary(state["features"])
        self._codes = label_codes(state["labels"], multiclass)
        self._labels = state["labels"], _original_labels(state)
        self._edges = edge_outputs(*self._labels)
        self._transitions = None if state["transitions"] is None else SHARPNESS * state["transitions"]

    def __call__(self, examples: Examples) -> AnyScores:
        history, undecided, features = self._state["history"], examples.undecided, examples.features
        pairs = pairs_of(features, _known_values(features, self._vocabulary), history, self._state["bits"])

        def decide(units: Ints, extra: Hashes) -> Floats:
            values = np.empty((len(units), self._state["outputs"]), np.float32)
            score_units(self._state["table"], pairs, units, extra, values)
            values *= self._state["scale"]
            return values

        own = np.zeros((len(undecided), self._state["outputs"]), np.float32)
        own[undecided] = decide(undecided.nonzero()[0], np.empty((len(own), 0), np.uint64))
        if examples.structure == "segments":
            return segment_scores(
                self._state["table"], self._state["scale"], pairs.shift, own, self._edges, examples
            )
        if not history:
            return Scores(SHARPNESS * self._by_label(own), self._transitions)

        def step(units: Ints, previous: Ints) -> Floats:
            extra = history_hashes(previous, *self._labels)
            scores = margins_to_scores(self._by_label(own[units] + decide(units, extra)))
            scores[~undecided[units]] = 0
            return scores

        return StepScores(step, history, self._beam)

    def _by_label(self, values: Floats) -> Floats:
        if self._multiclass == "one_vs_all":
            return values
        return np.sign(values) @ self._codes.T / np.float32(2)  # votes, less a constant
