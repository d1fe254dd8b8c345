"""A learner that memorizes its training units, with which any error left is the strategy's own."""

import numpy as np

from srlfw.arrays import Ints
from srlfw.features.columns import Column
from srlfw.features.templates import template
from srlfw.features.units import Units
from srlfw.learning.learner import (
    AnyScores,
    Examples,
    Learner,
    LearnerContext,
    Scorer,
    Scores,
    SegmentScores,
    State,
)
from srlfw.plugins.hookspecs import hookimpl

SURE = 20  # the score of a remembered answer


@template()
def identity(units: Units) -> Column:
    """A value that no other unit has: the sentence, and the unit's place in it."""
    text = units.batch.words.chain(units.sentence_start, units.sentence_end)
    sizes = np.diff(units.offsets)[units.sequence], np.arange(len(units)) - units.offsets[units.sequence]
    edges = units.start, units.end, units.start if units.predicates is None else units.predicate
    for numbers in (*sizes, *(edge - units.sentence_start for edge in edges)):
        text &= Column.of(numbers)
    return text


class Oracle(Learner):
    """Remembers each training unit's answer."""

    name = "oracle"
    structures = frozenset({"independent", "chain", "segments"})

    def fit(self, examples: Examples, answers: Ints, context: LearnerContext) -> State:
        keys = examples.features.hashes
        if answers.ndim == 1:
            return {"keys": keys, "answers": answers}
        return {
            "keys": np.append(keys[answers[:, 0]], ~keys[answers[:, 1]]),
            "answers": np.tile(answers[:, 2], 2),
        }

    def load(self, state: State) -> Scorer:
        known = dict(zip(state["keys"].tolist(), state["answers"].tolist(), strict=True))

        def scorer(examples: Examples) -> AnyScores:
            first, last = (
                np.array([known.get(key, -1) for key in keys.tolist()])[:, None]
                == np.arange(len(examples.labels))
                for keys in (examples.features.hashes, ~examples.features.hashes)
            )
            if examples.structure != "segments":
                return Scores(np.float32(SURE) * first)
            # An edge gains and any other place loses, so the most segments that fit are the right ones.
            edges = (np.where(edge, SURE, -9 * SURE).astype(np.float32) for edge in (first, last))
            whole = np.zeros(examples.candidates.offsets[-1], np.float32)
            return SegmentScores(next(edges), next(edges), np.zeros(len(first), np.float32), whole)

        return scorer


class OraclePlugin:
    @hookimpl
    def srlfw_templates(self) -> list[object]:
        return [identity]

    @hookimpl
    def srlfw_learners(self) -> list[type]:
        return [Oracle]
