"""Beam search, for a learner whose scores depend on the labels before.

All the sequences of a batch advance together, so the learner is called once a step and needs no
compiled code of its own. Hypotheses with the same recent labels merge: a wide enough beam is exact.
"""

import numpy as np

from srlfw.arrays import Bools, Floats, Ints
from srlfw.jit import in_place_kernel, subroutine
from srlfw.learning.learner import FORBIDDEN, StepScores, previous_labels


def beam_search(scores: StepScores, viable: Bools, follows: Bools, offsets: Ints) -> Ints:
    """The best labels found for every sequence. `viable` is as `viable_labels` gives it."""
    size, labels = viable.shape
    width = scores.beam
    # The hypotheses that end at each unit, best first.
    totals = np.full((size, width), FORBIDDEN, np.float32)
    recent = np.zeros((size, width, scores.history), np.int64)
    parents = np.zeros((size, width), np.int64)
    follows = np.vstack([follows, np.ones(labels, bool)])

    units, ends = offsets[:-1], offsets[1:]
    units, ends = units[units < ends], ends[units < ends]
    at, slots = units, np.zeros(len(units), np.int64)
    reached, previous = np.zeros(len(units), np.float32), np.full((len(units), scores.history), labels)
    while len(units):
        gains = np.ascontiguousarray(scores.step(at, previous), np.float32)
        _advance(at, slots, reached, previous, gains, viable, follows, totals, recent, parents)
        going = units + 1 < ends
        units, ends = units[going], ends[going]
        rows, slots = np.nonzero(totals[units] > FORBIDDEN)
        at, slots = units[rows], np.ascontiguousarray(slots)
        reached, previous = totals[at, slots], recent[at, slots]
        units, at = units + 1, at + 1
    _trace_back(recent, parents, offsets, path := np.zeros(size, np.int64))
    return path


def emissions_along(scores: StepScores, path: Ints, offsets: Ints, labels: int) -> Floats:
    """Each unit's scores, given the labels that the path puts before it."""
    return scores.step(np.arange(len(path)), previous_labels(path, offsets, scores.history, labels))


@in_place_kernel
def _advance(
    at: Ints, slots: Ints, reached: Floats, previous: Ints, gains: Floats,
    viable: Bools, follows: Bools, totals: Floats, recent: Ints, parents: Ints,
) -> None:  # fmt: skip
    """Extend each hypothesis by each label, and keep at each unit the best that differ."""
    width, history = recent.shape[1:]
    for h, unit in enumerate(at):
        for label in range(gains.shape[1]):
            total = reached[h] + gains[h, label]
            if total <= totals[unit, width - 1]:
                continue
            if not (viable[unit, label] and follows[previous[h, 0], label]):
                continue
            slot = _rival(recent[unit], totals[unit], label, previous[h])
            if total <= totals[unit, slot]:
                continue
            while slot and totals[unit, slot - 1] < total:
                totals[unit, slot], parents[unit, slot] = totals[unit, slot - 1], parents[unit, slot - 1]
                for back in range(history):
                    recent[unit, slot, back] = recent[unit, slot - 1, back]
                slot -= 1
            totals[unit, slot], parents[unit, slot], recent[unit, slot, 0] = total, slots[h], label
            for back in range(1, history):
                recent[unit, slot, back] = previous[h, back - 1]


@subroutine
def _rival(recent: Ints, totals: Floats, label: int, previous: Ints) -> int:
    """The slot that a new hypothesis must win: the one with its recent labels, or else the worst."""
    width, history = recent.shape
    for slot in range(width):
        same = totals[slot] > FORBIDDEN and recent[slot, 0] == label
        for back in range(1, history):
            same = same and recent[slot, back] == previous[back - 1]
        if same:
            return slot
    return width - 1


@in_place_kernel
def _trace_back(recent: Ints, parents: Ints, offsets: Ints, path: Ints) -> None:
    for sequence in range(len(offsets) - 1):
        slot = 0
        for unit in range(offsets[sequence + 1] - 1, offsets[sequence] - 1, -1):
            path[unit], slot = recent[unit, slot, 0], parents[unit, slot]
