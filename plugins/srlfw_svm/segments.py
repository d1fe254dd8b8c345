"""Training with a margin around each sequence's segments, and a cost on each wrong edge.

A unit's pairs score it as the first of a segment, as the last, as inside one, and as joined to the one
before; with several labels, also as the first and the last of each. A whole candidate's features are
linear, and hashed into the same table.
"""

import numpy as np
from numpy.typing import NDArray

from srlfw import Examples, Ints, LearnerContext, SegmentScores
from srlfw.arrays import Bools, Floats, Hashes
from srlfw.kernels import best_segments, in_place_kernel, kernel, subroutine
from srlfw_svm.continuing import update_values
from srlfw_svm.margins import SHARPNESS
from srlfw_svm.pairs import Pairs, add_example, decisions, gather
from srlfw_svm.schedule import Schedule

FIRST, LAST, INSIDE, JOINED, BY_LABEL = range(5)
WHOLE_SHARE = 0.1  # a whole candidate's feature moves by this much of what a unit's score does


def edge_outputs(labels: int, original: int) -> Ints:
    """[labels, 2]: the outputs that score a unit as the first and the last of each label's segments.

    The `original` labels keep theirs when later training adds more. A single label needs none.
    """
    outputs = BY_LABEL + np.arange(2 * labels if labels > 1 else 0)
    return np.vstack(
        [outputs[: 2 * original].reshape(2, -1).T, outputs[2 * original :].reshape(-1, 2)]
    ).copy()


def output_count(edges: Ints) -> int:
    return BY_LABEL + edges.size


def fit_segments(
    table: Floats, edges: Ints, pairs: Pairs, updates: Pairs, examples: Examples, answers: Ints,
    typical: float, schedule: Schedule, context: LearnerContext,
) -> None:  # fmt: skip
    offsets, segments = examples.offsets, examples.candidates
    gold_offsets = answers[:, 0].searchsorted(offsets)
    for order, times, step, weights in schedule.passes([table], len(offsets) - 1, context):
        done, rates = 0, (step / typical, step * WHOLE_SHARE)
        for block in segments.blocks(order):
            whole = block.features.offsets, block.features.hashes, block.features.values
            shares = update_values(block.features) if context.earlier else block.features.values
            _learn(
                weights[0], edges, pairs, updates, whole, shares, offsets, segments.offsets,
                examples.allowed, answers, gold_offsets,
                block.sequences, times[done : (done := done + len(block.sequences))], rates,
            )  # fmt: skip


def segment_scores(
    table: Floats, scale: float, shift: np.uint64, outputs: Floats, edges: Ints, examples: Examples
) -> SegmentScores:
    """`outputs` are the units' decision values."""
    segments = examples.candidates
    whole, done = np.empty(segments.offsets[-1], np.float32), 0
    for block in segments.blocks():
        features = block.features.offsets, block.features.hashes, block.features.values
        _score_whole(table, shift, features, whole[done : (done := done + len(block.features))])
    whole *= SHARPNESS * scale
    outputs = outputs * np.float32(SHARPNESS)
    first, last = np.empty((2, len(outputs), max(1, len(edges))), np.float32)
    _combine(outputs, edges, examples.offsets, first, last)
    return SegmentScores(first, last, outputs[:, JOINED].copy(), whole)


Whole = tuple[Ints, Hashes, Floats]


@in_place_kernel
def _score_whole(table: Floats, shift: np.uint64, features: Whole, out: Floats) -> None:
    offsets, hashes, values = features
    for candidate in range(len(out)):
        total = np.float32(0)
        for item in range(np.uint64(offsets[candidate]), np.uint64(offsets[candidate + 1])):
            total += values[item] * np.float32(table[hashes[item] >> shift])
        out[candidate] = total


@in_place_kernel
def _combine(outputs: Floats, edges: Ints, offsets: Ints, first: Floats, last: Floats) -> None:
    """What is inside a segment is a difference of running sums at its edges."""
    for sequence in range(len(offsets) - 1):
        inside = np.float32(0)
        for unit in range(offsets[sequence], offsets[sequence + 1]):
            row = outputs[unit]
            for label in range(first.shape[1]):
                first[unit, label] = row[FIRST] - inside + (row[edges[label, 0]] if len(edges) else 0)
                last[unit, label] = (
                    row[LAST] + inside + row[INSIDE] + (row[edges[label, 1]] if len(edges) else 0)
                )
            inside += row[INSIDE]


@subroutine
def _count(segments: Ints, row: int, shift: int, sign: int, edges: Ints, counts: Floats) -> None:
    """Add to [units, outputs] how often the segment in this `row` uses each."""
    first, last, label = segments[row, 0] - shift, segments[row, 1] - shift, segments[row, 2]
    counts[first, FIRST] += sign
    counts[last, LAST] += sign
    for unit in range(first, last + 1):
        counts[unit, INSIDE] += sign
    before = row - sign  # the right segments come from the left, and the rivals from the right
    if 0 <= before < len(segments) and segments[before, 1] + 1 == segments[row, 0]:
        counts[first, JOINED] += sign
    if len(edges):
        counts[first, edges[label, 0]] += sign
        counts[last, edges[label, 1]] += sign


@kernel
def _learn(
    tables: tuple[Floats, Floats], edges: Ints, pairs: Pairs, updates: Pairs, features: Whole, shares: Floats,
    offsets: Ints, candidates: Ints, allowed: Bools, answers: Ints, gold_offsets: Ints,
    order: Ints, times: NDArray[np.float64], rates: tuple[float, float],
) -> None:  # fmt: skip
    no_extra, width, labels = pairs.unit_hashes[:0], BY_LABEL + edges.size, len(edges) or 1
    items, hashes, values = features
    for step in range(len(order)):
        sequence = order[step]
        start, length = offsets[sequence], offsets[sequence + 1] - offsets[sequence]
        own, bounds = np.empty(length + 1, np.int64), np.empty(2, np.int64)
        own[0], bounds[0], bounds[1] = 0, 0, length
        outputs, joined = np.empty((length, width), np.float32), np.empty(length, np.float32)
        for t in range(length):
            size = gather(pairs, start + t, no_extra) if allowed[start + t, 0] else 0
            decisions(tables[0], pairs, 0, size, outputs[t])
            joined[t], own[t + 1] = outputs[t, JOINED], candidates[start + t + 1] - candidates[start]
        whole = np.empty(own[length], np.float32)
        first, last = np.empty((length, labels), np.float32), np.empty((length, labels), np.float32)
        _score_whole(tables[0], pairs.shift, (items, hashes, values), whole)
        _combine(outputs, edges, bounds, first, last)
        for candidate in range(len(whole)):
            whole[candidate] += 1
        right = answers[gold_offsets[sequence] : gold_offsets[sequence + 1]]
        for row in range(len(right)):
            i, j = right[row, 0] - start, right[row, 1] - start
            first[i, right[row, 2]] -= 0.5
            last[j, right[row, 2]] -= 0.5
            whole[own[j] + j - i] -= 1
        rival = np.empty((length, 3), np.int64)
        rival = rival[: best_segments(first, last, joined, whole, own, rival)]

        counts = outputs
        counts[:] = 0
        for segments, shift, sign in (right, start, 1), (rival, 0, -1):
            for row in range(len(segments)):
                _count(segments, row, shift, sign, edges, counts)
                candidate = own[segments[row, 1] - shift] + segments[row, 1] - segments[row, 0]
                for item in range(items[candidate], items[candidate + 1]):
                    slot, amount = hashes[item] >> pairs.shift, sign * rates[1] * shares[item]
                    tables[0][slot] += amount
                    tables[1][slot] += amount * times[step]
        for t in range(length):
            size = 0
            for output in range(width):
                for which in range(2 if counts[t, output] else 0):
                    size = size or gather(updates, start + t, no_extra)
                    amount = counts[t, output] * rates[0] * (times[step] if which else 1.0)
                    add_example(tables[which], updates, size, output, amount)
        items = items[len(whole) :]
