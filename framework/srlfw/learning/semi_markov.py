"""Inference over sets of segments that do not overlap. Learners may call `best_segments` while they train.

The scores are as in `SegmentScores`, with `offsets` into `whole` for each last unit.
Boundary b lies before unit b. A prefix is `closed` at b if a segment ends there, and else `open`.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srlfw.arrays import Floats, Ints
from srlfw.jit import in_place_kernel, subroutine
from srlfw.learning.learner import FORBIDDEN, SegmentScores

Reals = NDArray[np.float64]

NEVER = float(FORBIDDEN)
OPEN, CLOSED, READY = range(3)


@subroutine
def best_segments(
    first: Floats, last: Floats, joined: Floats, whole: Floats, offsets: Ints, found: Ints
) -> int:
    """Write the best segments of one sequence into `found`, from the right, and return their number.

    Each is a row of its first unit, last unit and label. `first`, `last`, `joined` and `whole` are as in
    `SegmentScores`, and `offsets` as in `Segments`.
    """
    bounds, totals = np.empty(2, np.int64), np.empty((len(joined) + 1, 3), np.float32)
    bounds[0], bounds[1] = 0, len(joined)
    return _best_segments(
        first, last, joined, whole, offsets, bounds, totals, np.empty(len(totals), np.int64), found
    )


def all_best_segments(scores: SegmentScores, offsets: Ints, sequences: Ints) -> Ints:
    """[segments, 3]: every sequence's best, from left to right."""
    size = len(scores.joined) + 1
    totals, starts = np.empty((size, 3), np.float32), np.empty(size, np.int64)
    found = np.empty((size, 3), np.int64)
    return found[: _best_segments(*scores, offsets, sequences, totals, starts, found)][::-1].copy()


def segment_probabilities(scores: SegmentScores, offsets: Ints, sequences: Ints, segments: Ints) -> Floats:
    """The probability of each of `segments`, which are in order, when scores are log potentials."""
    potentials, probabilities = np.empty_like(scores.whole, np.float32), np.empty(len(segments), np.float32)
    ready, after, starting = np.full((3, len(scores.joined)), NEVER)
    _probabilities(*scores, offsets, sequences, segments, ready, after, starting, potentials, probabilities)
    return probabilities


# ready[b] = max(open[b], closed[b] + joined[b]);  open[b + 1] = max(open[b], closed[b])
# closed[j + 1] = max over i and k of (ready[i] + first[i, k] + whole[i, j] + last[j, k])
@in_place_kernel
def _best_segments(
    first: Floats, last: Floats, joined: Floats, whole: Floats, offsets: Ints, sequences: Ints,
    totals: Floats, starts: Ints, found: Ints,
) -> int:  # fmt: skip
    count, labels = 0, first.shape[1]
    for sequence in range(len(sequences) - 2, -1, -1):  # from the right, like each sequence's segments
        a, b = sequences[sequence], sequences[sequence + 1]
        opened, closed = np.float32(0), FORBIDDEN
        for j in range(a, b):
            totals[j, OPEN], totals[j, CLOSED] = opened, closed
            totals[j, READY] = _max(opened, closed + joined[j])
            opened, closed = _max(opened, closed), FORBIDDEN
            for back in range(offsets[j + 1] - offsets[j]):
                i, edges = j - back, FORBIDDEN
                for k in range(labels):
                    edges = _max(edges, first[i, k] + last[j, k])
                total = totals[i, READY] + whole[offsets[j] + back] + edges
                if total > closed:
                    closed, starts[j] = total, i
        boundary, is_closed = b, closed > opened
        while boundary > a:
            j, bonus = boundary - 1, np.float32(0)
            boundary = starts[j] if is_closed else j
            if is_closed:
                i, label = boundary, 0
                for k in range(1, labels):
                    label = k if first[i, k] + last[j, k] > first[i, label] + last[j, label] else label
                found[count, 0], found[count, 1], found[count, 2] = i, j, label
                count, bonus = count + 1, joined[i]
            is_closed = totals[boundary, CLOSED] + bonus > totals[boundary, OPEN]
    return count


# The same recurrences with sums in place of maxima, forward and backward, in logarithms.
@in_place_kernel
def _probabilities(
    first: Floats, last: Floats, joined: Floats, whole: Floats, offsets: Ints, sequences: Ints,
    segments: Ints, ready: Reals, after: Reals, starting: Reals, potentials: Floats, probabilities: Floats,
) -> None:  # fmt: skip
    """`ready` is all that leads to a start at a unit, and `after` all that follows an end there."""
    row = 0
    for sequence in range(len(sequences) - 1):
        a, b = sequences[sequence], sequences[sequence + 1]
        opened, closed = 0.0, NEVER
        for j in range(a, b):
            ready[j], opened = _log_add(opened, closed + joined[j]), _log_add(opened, closed)
            closed = NEVER
            for candidate in range(offsets[j], offsets[j + 1]):
                i, edges = j - (candidate - offsets[j]), NEVER
                for k in range(first.shape[1]):
                    edges = _log_add(edges, np.float64(first[i, k] + last[j, k]))
                potentials[candidate] = whole[candidate] + edges
                closed = _log_add(closed, ready[i] + potentials[candidate])
        total = _log_add(opened, closed)
        opened = closed = 0.0
        for j in range(b - 1, a - 1, -1):
            after[j] = closed
            for back in range(offsets[j + 1] - offsets[j]):
                starting[j - back] = _log_add(starting[j - back], potentials[offsets[j] + back] + closed)
            opened, closed = _log_add(opened, starting[j]), _log_add(opened, starting[j] + joined[j])
        while row < len(segments) and segments[row, 0] < b:
            i, j, k = segments[row, 0], segments[row, 1], segments[row, 2]
            own = first[i, k] + whole[offsets[j] + j - i] + last[j, k]
            probabilities[row] = math.exp(ready[i] + own + after[j] - total)
            row += 1


@subroutine
def _max(x: Any, y: Any) -> Any:
    return x if x > y else y


@in_place_kernel
def _log_add(x: float, y: float) -> float:
    """log(exp x + exp y). Most terms are too small to count, and cost no logarithm."""
    gap = abs(x - y)
    return (x if x > y else y) + (math.log1p(math.exp(-gap)) if gap < 14 else 0.0)
