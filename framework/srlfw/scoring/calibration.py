"""Turning a learner's probabilities into ones that come true as often as they say."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srlfw.errors import SrlfwError
from srlfw.scoring.arguments import argument_pieces
from srlfw.scoring.pairing import paired
from srlfw.sentences.annotations import Argument
from srlfw.sentences.roles import CONTINUATION, canonical_role
from srlfw.sentences.sentence import Sentence

Reals = NDArray[np.float64]

BINS = 10
EDGE = 1e-7  # as near to 0 or 1 as single precision can tell
DIGITS = 4


class Outcomes(NamedTuple):
    """Predicted pieces of arguments: how sure the model was of each, and whether it was right."""

    confidences: Reals
    right: Reals

    @staticmethod
    def of(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> "Outcomes":
        rows = []
        for truth, guess in paired(gold, predicted):
            if not truth.has("arguments"):
                continue
            known = {
                p.predicate: None if p.args is None else set(argument_pieces(p)) for p in truth.props or ()
            }
            for prop in guess.props or ():
                if (pieces := known.get(prop.predicate, set())) is not None:
                    rows += [
                        (arg.confidence, (arg.start, arg.end, canonical_role(arg.role)) in pieces)
                        for arg in prop.args or ()
                        if arg.confidence is not None
                    ]
        return Outcomes(*np.array(rows, float).reshape(-1, 2).T)

    def calibration_error(self) -> float:
        """The expected gap between confidence and precision, over ten bins of equal width."""
        bins = np.minimum((self.confidences * BINS).astype(int), BINS - 1)
        return float(abs(np.bincount(bins, self.confidences - self.right)).sum() / len(bins))


class Calibration(NamedTuple):
    """Beta calibration (Kull and others 2017): logit q = a log p - b log(1 - p) + c, with a, b >= 0."""

    a: float = 1
    b: float = 1
    c: float = 0

    @staticmethod
    def fit(outcomes: Outcomes) -> "Calibration":
        """By maximum likelihood. A weak pull toward no change keeps it finite on little data."""
        from scipy.optimize import minimize

        terms, start = _terms(outcomes.confidences), np.array(Calibration(), float)

        def loss(weights: Reals) -> tuple[float, Reals]:
            logits, moved = terms @ weights, weights - start
            value = np.logaddexp(0, logits).sum() - outcomes.right @ logits + moved @ moved / 2
            return value, terms.T @ (_sigmoid(logits) - outcomes.right) + moved

        best = minimize(loss, start, jac=True, bounds=[(0, None), (0, None), (None, None)])
        return Calibration(*best.x.tolist())

    def apply(self, args: Sequence[Argument]) -> None:
        raw = np.array([arg.confidence for arg in args], float)
        for arg, confidence in zip(args, _sigmoid(_terms(raw) @ self).round(DIGITS).tolist(), strict=True):
            arg.confidence = confidence


def _terms(probabilities: Reals) -> Reals:
    p = probabilities.clip(EDGE, 1 - EDGE)
    return np.array([np.log(p), -np.log1p(-p), np.ones(len(p))]).T


def _sigmoid(logits: Reals) -> Reals:
    return np.tanh(logits / 2) / 2 + 0.5


def keep_confident(sentence: Sentence, least: float) -> Sentence:
    """Drop the less confident arguments. A `C-` piece goes with the piece that it continues."""
    for prop in sentence.props or ():
        kept, dropped = [], set()
        for arg in prop.args or ():
            if arg.confidence is None:
                raise SrlfwError(
                    "this model gives no confidence: train it with `calibration.share` above 0, "
                    "on enough sentences to hold some out"
                )
            role = arg.role.removeprefix(CONTINUATION)
            if role == arg.role:
                dropped.discard(role)
            if arg.confidence >= least and role not in dropped:
                kept.append(arg)
            elif role == arg.role:
                dropped.add(role)
        prop.args = prop.args and kept
    return sentence
