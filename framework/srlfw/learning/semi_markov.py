"""Inference over sets of segments that do not overlap. Learners may call `best_segments` while they train.

The kernels take one sequence: its rows of `SegmentScores`, and `offsets` into `whole` for each last unit.
Boundary b lies before unit b. A prefix is `closed` at b if a segment ends there, and else `open`.
"""

import numpy as np

from srlfw.arrays import Floats, Ints
from srlfw.learning.jit import kernel
from srlfw.learning.learner import FORBIDDEN, SegmentScores

NEVER = float(FORBIDDEN)


# ready[b] = max(open[b], closed[b] + joined[b]);  open[b + 1] = max(open[b], closed[b])
# closed[j + 1] = max over i and k of (ready[i] + first[i, k] + whole[i, j] + last[j, k])
@kernel
def best_segments(
    first: Floats, last: Floats, joined: Floats, whole: Floats, offsets: Ints, found: Ints
) -> int:
    """Write the best segments of one sequence into `found`, from the right, and return their number.

    Each is a row of its first unit, last unit and label. `first`, `last`, `joined` and `whole` are as in
    `SegmentScores`, and `offsets` as in `Segments`.
    """
    length, labels = first.shape
    opened, closed = np.zeros(length + 1, np.float32), np.full(length + 1, FORBIDDEN, np.float32)
    ready, starts = np.empty(length, np.float32), np.zeros(length + 1, np.int64)
    for j in range(length):
        ready[j], opened[j + 1] = max(opened[j], closed[j] + joined[j]), max(opened[j], closed[j])
        for back in range(offsets[j + 1] - offsets[j]):
            i, edges = j - back, FORBIDDEN
            for k in range(labels):
                edges = max(edges, first[i, k] + last[j, k])
            total = ready[i] + whole[offsets[j] + back] + edges
            if total > closed[j + 1]:
                closed[j + 1], starts[j + 1] = total, i
    count, boundary, is_closed = 0, length, closed[length] > opened[length]
    while boundary:
        if is_closed:
            i, j, label = int(starts[boundary]), boundary - 1, 0
            for k in range(1, labels):
                label = k if first[i, k] + last[j, k] > first[i, label] + last[j, label] else label
            found[count, 0], found[count, 1], found[count, 2] = i, j, label
            count, boundary, is_closed = count + 1, i, closed[i] + joined[i] > opened[i]
        else:
            boundary -= 1
            is_closed = closed[boundary] > opened[boundary]
    return count


@kernel
def all_best_segments(scores: SegmentScores, offsets: Ints, sequences: Ints) -> Ints:
    """[segments, 3]: every sequence's best, from left to right."""
    found, count = np.empty((len(scores.joined), 3), np.int64), 0
    for sequence in range(len(sequences) - 2, -1, -1):  # from the right, as each sequence's own are
        a, b = sequences[sequence], sequences[sequence + 1]
        own = best_segments(
            scores.first[a:b],
            scores.last[a:b],
            scores.joined[a:b],
            scores.whole,
            offsets[a : b + 1],
            found[count:],
        )
        for row in range(count, count + own):
            found[row, 0], found[row, 1] = found[row, 0] + a, found[row, 1] + a
        count += own
    return found[:count][::-1].copy()


# The same recurrences with sums in place of maxima, forward and backward, in logarithms.
@kernel
def segment_probabilities(scores: SegmentScores, offsets: Ints, sequences: Ints, segments: Ints) -> Floats:
    """The probability of each of `segments`, which are in order, when scores are log potentials."""
    size = len(scores.joined)
    ready, after = np.empty(size), np.empty(size)  # all that leads to a start at u, or follows an end at u
    potentials = np.empty(len(scores.whole), np.float32)
    probabilities, row = np.empty(len(segments), np.float32), 0
    for sequence in range(len(sequences) - 1):
        a, b = sequences[sequence], sequences[sequence + 1]
        opened, closed = 0.0, NEVER
        for j in range(a, b):
            ready[j], opened = _log_add(opened, closed + scores.joined[j]), _log_add(opened, closed)
            closed = NEVER
            for candidate in range(offsets[j], offsets[j + 1]):
                i, edges = j - (candidate - offsets[j]), NEVER
                for k in range(scores.first.shape[1]):
                    edges = _log_add(edges, scores.first[i, k] + scores.last[j, k])
                potentials[candidate] = scores.whole[candidate] + edges
                closed = _log_add(closed, ready[i] + potentials[candidate])
        total, starting = _log_add(opened, closed), np.full(b - a, NEVER)
        opened = closed = 0.0
        for j in range(b - 1, a - 1, -1):
            after[j] = closed
            for back in range(offsets[j + 1] - offsets[j]):
                starting[j - back - a] = _log_add(
                    starting[j - back - a], potentials[offsets[j] + back] + closed
                )
            opened, closed = (
                _log_add(opened, starting[j - a]),
                _log_add(opened, starting[j - a] + scores.joined[j]),
            )
        while row < len(segments) and segments[row, 0] < b:
            i, j, k = segments[row, 0], segments[row, 1], segments[row, 2]
            own = scores.first[i, k] + scores.whole[offsets[j] + j - i] + scores.last[j, k]
            probabilities[row] = np.exp(ready[i] + own + after[j] - total)
            row += 1
    return probabilities


@kernel
def _log_add(x: float, y: float) -> float:
    """log(exp x + exp y). Most terms are too small to count, and cost no logarithm."""
    gap = abs(x - y)
    return max(x, y) + (np.log1p(np.exp(-gap)) if gap < 14 else 0.0)
