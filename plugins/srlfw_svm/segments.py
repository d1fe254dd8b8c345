"""Training with a margin around each sequence's segments, and a cost on each wrong edge.

A unit's pairs score it as the first of a segment, as the last, as inside one, and as joined to the one
before; with several labels, also as the first and the last of each. A whole candidate's features are
linear, and hashed into the same table.
"""

import numpy as np
from numpy.typing import NDArray

from srlfw import Examples, Ints, LearnerContext, SegmentScores
from srlfw.arrays import Bools, Floats, Hashes
from srlfw.kernels import best_segments, kernel
from srlfw_svm.continuing import update_values
from srlfw_svm.margins import SHARPNESS
from srlfw_svm.pairs import Pairs, add_example, decisions, expand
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
        _score_whole(table, shift, features, 0, whole[done : (done := done + len(block.features))])
    whole *= SHARPNESS * scale
    return SegmentScores(*_combine(outputs * np.float32(SHARPNESS), edges, examples.offsets), whole)


Whole = tuple[Ints, Hashes, Floats]


@kernel
def _score_whole(table: Floats, shift: np.uint64, features: Whole, start: int, out: Floats) -> None:
    offsets, hashes, values = features
    for candidate in range(len(out)):
        total = np.float32(0)
        for item in range(np.uint64(offsets[start + candidate]), np.uint64(offsets[start + candidate + 1])):
            total += values[item] * np.float32(table[hashes[item] >> shift])
        out[candidate] = total


@kernel
def _combine(outputs: Floats, edges: Ints, offsets: Ints) -> tuple[Floats, Floats, Floats]:
    """first, last and joined. What is inside a segment is a difference of running sums at its edges."""
    labels = max(1, len(edges))
    first, last = np.empty((len(outputs), labels), np.float32), np.empty((len(outputs), labels), np.float32)
    inside, sequence = np.float32(0), 0
    for unit, row in enumerate(outputs):
        if sequence < len(offsets) and unit == offsets[sequence]:
            inside, sequence = np.float32(0), sequence + 1
        for label in range(labels):
            first[unit, label] = row[FIRST] - inside + (row[edges[label, 0]] if labels > 1 else 0)
            last[unit, label] = row[LAST] + inside + row[INSIDE] + (row[edges[label, 1]] if labels > 1 else 0)
        inside += row[INSIDE]
    return first, last, outputs[:, JOINED].copy()


@kernel
def _count(segments: Ints, shift: int, sign: int, edges: Ints, counts: Ints) -> None:
    """Add to [units, outputs] how often these segments use each."""
    for row, (first, last, label) in enumerate(segments):
        first, last = first - shift, last - shift
        counts[first, FIRST] += sign
        counts[last, LAST] += sign
        for unit in range(first, last + 1):
            counts[unit, INSIDE] += sign
        for other in range(max(0, row - 1), min(len(segments), row + 2)):
            counts[first, JOINED] += sign * (segments[other, 1] - shift + 1 == first)
        if len(edges):
            counts[first, edges[label, 0]] += sign
            counts[last, edges[label, 1]] += sign


@kernel
def _learn(
    tables: tuple[Floats, Floats], edges: Ints, pairs: Pairs, updates: Pairs, features: Whole, shares: Floats,
    offsets: Ints, candidates: Ints, allowed: Bools, answers: Ints, gold_offsets: Ints,
    order: Ints, times: NDArray[np.float64], rates: tuple[float, float],
) -> None:  # fmt: skip
    no_extra, width, base = np.empty(0, np.uint64), BY_LABEL + edges.size, 0
    for step, sequence in enumerate(order):
        start, end = offsets[sequence], offsets[sequence + 1]
        own = candidates[start : end + 1] - candidates[start]
        outputs, whole = np.zeros((end - start, width), np.float32), np.empty(own[-1], np.float32)
        for t, row in enumerate(outputs):
            if allowed[start + t, 0]:
                decisions(tables[0], pairs, expand(pairs, start + t, no_extra, False), row)
        _score_whole(tables[0], pairs.shift, features, base, whole)
        first, last, joined = _combine(outputs, edges, np.zeros(1, np.int64))
        right, rival = (
            answers[gold_offsets[sequence] : gold_offsets[sequence + 1]],
            np.empty((end - start, 3), np.int64),
        )
        whole += 1
        for i, j, label in right:
            first[i - start, label] -= 0.5
            last[j - start, label] -= 0.5
            whole[own[j - start] + j - i] -= 1
        rival = rival[: best_segments(first, last, joined, whole, own, rival)]

        counts = np.zeros((end - start, width), np.int64)
        _count(right, start, 1, edges, counts)
        _count(rival, 0, -1, edges, counts)
        for t, row in enumerate(counts):
            count = expand(updates, start + t, no_extra, False) if row.any() else 0
            for output, times_used in enumerate(row):
                if times_used:
                    add_example(tables[0], updates, count, output, times_used * rates[0])
                    add_example(tables[1], updates, count, output, times_used * rates[0] * times[step])
        for segments, shift, rate in (right, start, rates[1]), (rival, 0, -rates[1]):
            for i, j, _ in segments:
                candidate = base + own[j - shift] + j - i
                for item in range(features[0][candidate], features[0][candidate + 1]):
                    slot, amount = features[1][item] >> pairs.shift, rate * shares[item]
                    tables[0][slot] += amount
                    tables[1][slot] += amount * times[step]
        base += own[-1]
