"""The semi-Markov programs against enumeration."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from srlfw import Labeling, SegmentScores, Units
from srlfw.learning import Segments
from srlfw.learning import segments as segments_module
from support import context_of, examples_of, marked, stage_of

LENGTHS, MAX_LENGTH = [4, 0, 1, 5], 3


def every_set(start, end, allowed):
    """All sets of labeled segments within a range of units."""
    if start >= end:
        return [[]]
    sets = every_set(start + 1, end, allowed)
    for last in range(start, min(end, start + MAX_LENGTH)):
        if allowed[start : last + 1].any(axis=1).all():
            for label in np.flatnonzero(allowed[start] & allowed[last]):
                sets += [[(start, last, label), *rest] for rest in every_set(last + 1, end, allowed)]
    return sets


@pytest.mark.parametrize("seed", range(12))
def test_the_best_segments_and_their_probabilities(seed):
    random, size = np.random.default_rng(seed), sum(LENGTHS)
    allowed = random.random((size, 2)) < 0.7
    examples = examples_of(np.zeros((size, 1)), LENGTHS, ["x", "y"], structure="segments", allowed=allowed)
    segments = Segments.within(examples.units, allowed.any(axis=1), MAX_LENGTH, describe=None)
    shapes = (size, 2), (size, 2), size, segments.offsets[-1]
    scores = SegmentScores(*(random.standard_normal(shape, np.float32) for shape in shapes))

    def total(chosen):
        own = sum(
            scores.first[i, k] + scores.last[j, k] + scores.whole[segments.offsets[j] + j - i]
            for i, j, k in chosen
        )
        return own + sum(scores.joined[b[0]] for a, b in pairwise(chosen) if a[1] + 1 == b[0])

    best, probabilities = [], []
    for start, end in pairwise(examples.offsets):
        sets = every_set(start, end, allowed)
        weights = np.exp(list(map(total, sets)))
        best += (own := sets[weights.argmax()])
        probabilities += [
            weights[[segment in other for other in sets]].sum() / weights.sum() for segment in own
        ]

    labeling = Labeling(replace(examples, segments=segments), scores)
    assert list(map(tuple, labeling.path)) == best
    assert labeling.probabilities() == pytest.approx(probabilities, abs=1e-4)


def test_candidates_avoid_the_predicate_and_come_in_blocks(registry, monkeypatch):
    monkeypatch.setattr(segments_module, "BLOCK_CANDIDATES", 2)
    stage = stage_of(registry, "spans", learner={"name": "svm", "loss": "sequence"}, whole=["length"])
    units = stage.units(
        context_of(registry).batch([marked("a b c [V d] e"), marked("[V f]"), marked("g [V h]")])
    )
    segments = Segments.within(units, units.start != units.predicate, 2, Units.each)
    spelled = [
        ["".join(unit.words) for unit in block.features] for block in segments.blocks(np.array([0, 2, 1]))
    ]
    assert spelled == [["a", "b", "ab", "c", "bc", "e"], ["g"]]
