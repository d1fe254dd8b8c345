"""Models with a degree-2 polynomial kernel, whose training time is linear in the corpus."""

import numpy as np

from srlfw import Examples, Ints, LearnerContext, Scores, State, StepScores
from srlfw.arrays import Floats, Hashes
from srlfw.features import feature_hashes
from srlfw.kernels import Vocabulary
from srlfw.learning import AnyScores, previous_labels
from srlfw_svm.dual import fit_classifiers
from srlfw_svm.margins import SHARPNESS, margins_to_scores
from srlfw_svm.pairs import LANES, most_pairs, pairs_of, score_units
from srlfw_svm.schedule import Schedule
from srlfw_svm.segments import fit_segments, segment_outputs, segment_scores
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


def history_hashes(previous: Ints) -> Hashes:
    """The previous labels as features."""
    labels_by_place = previous + (np.arange(previous.shape[1]) << 32)
    return feature_hashes("previous label", labels_by_place.astype(np.uint64))


class PairModel:
    """The table of weights on pairs of features, while it is trained."""

    def __init__(
        self,
        examples: Examples,
        min_count: int,
        max_bits: int,
        history: int = 0,
        multiclass: str = "one_vs_all",
    ) -> None:
        self.examples, self.history = examples, history
        self.vocabulary = Vocabulary.of(examples.features, min_count)
        features = self.vocabulary.filter(examples.features)
        wanted = len(features) * most_pairs(features, history) // PAIRS_PER_WEIGHT
        self.bits = min(max_bits, max(MIN_TABLE_BITS, wanted.bit_length()))
        self.pairs = pairs_of(features, history, self.bits)
        self.codes = label_codes(len(examples.labels), multiclass)
        is_segments = examples.structure == "segments"
        self.outputs = segment_outputs(len(examples.labels)) if is_segments else self.codes.shape[1]
        self.table = np.zeros((1 << self.bits) + self.outputs + LANES, np.float32)

    def fit_units(self, answers: Ints, c: float, epochs: int, context: LearnerContext) -> State:
        """Train with a margin around each unit's label."""
        examples = self.examples
        extra = history_hashes(previous_labels(answers, examples.offsets, self.history, len(examples.labels)))
        fit_classifiers(self.table, self.pairs, extra, self.codes, examples, answers, c, epochs, context)
        return self._state()

    def fit_sequences(self, answers: Ints, schedule: Schedule, context: LearnerContext) -> State:
        """Train with a margin around each whole sequence."""
        # The kernel is divided by a typical unit's K(x, x), so that `c` suits any number of templates.
        typical = float(1 + np.square(self.pairs.values).sum(dtype=float) / len(self.examples.units)) ** 2
        fit = fit_segments if self.examples.structure == "segments" else fit_sequences
        return self._state(fit(self.table, self.pairs, self.examples, answers, typical, schedule, context))

    def _state(self, transitions: Floats | None = None) -> State:
        table = self.table
        scale = float(max(table.max(), -table.min())) / np.iinfo(np.int16).max or 1.0
        table /= scale
        return {
            "features": self.vocabulary.hashes,
            "table": np.rint(table, out=table).astype(np.int16),  # half the size, and so of the cache misses
            "scale": scale,
            "bits": self.bits,
            "outputs": self.outputs,
            "labels": len(self.examples.labels),
            "history": self.history,
            "transitions": transitions,
        }


class PolynomialScorer:
    """Scores units by the state that a `PairModel` left."""

    def __init__(self, state: State, multiclass: str = "one_vs_all", beam: int = 1) -> None:
        self._state, self._multiclass, self._beam = state, multiclass, beam
        self._vocabulary = Vocabulary(state["features"])
        self._codes = label_codes(state["labels"], multiclass)

    def __call__(self, examples: Examples) -> AnyScores:
        history, undecided = self._state["history"], examples.undecided
        pairs = pairs_of(self._vocabulary.filter(examples.features), history, self._state["bits"])

        def decide(units: Ints, extra: Hashes) -> Floats:
            values = np.empty((len(units), self._state["outputs"]), np.float32)
            score_units(self._state["table"], pairs, units, extra, values)
            values *= self._state["scale"]
            return values

        own = np.zeros((len(undecided), self._state["outputs"]), np.float32)
        own[undecided] = decide(np.flatnonzero(undecided), np.empty((len(own), 0), np.uint64))
        if examples.structure == "segments":
            return segment_scores(self._state["table"], self._state["scale"], pairs.shift, own, examples)
        if not history:
            transitions = self._state["transitions"]
            return Scores(
                SHARPNESS * self._by_label(own), None if transitions is None else SHARPNESS * transitions
            )

        def step(units: Ints, previous: Ints) -> Floats:
            scores = margins_to_scores(self._by_label(own[units] + decide(units, history_hashes(previous))))
            scores[~undecided[units]] = 0
            return scores

        return StepScores(step, history, self._beam)

    def _by_label(self, values: Floats) -> Floats:
        if self._multiclass == "one_vs_all":
            return values
        return np.sign(values) @ self._codes.T / np.float32(2)  # votes, less a constant
