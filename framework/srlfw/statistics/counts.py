"""A metric's counts, kept sentence by sentence so that sentences can be resampled."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from srlfw.arrays import Ints
from srlfw.scoring.metric import Counts, Tally
from srlfw.sentences.sentence import Sentence


@dataclass(frozen=True)
class SentenceCounts:
    """How many items were correct, in excess and missed, by sentence and label."""

    sentences: int
    labels: list[str]
    rows: Ints  # [entries, 5]: sentence, label, correct, excess, missed
    share: bool = False  # such as an accuracy, whose precision, recall and F1 are all the same

    @staticmethod
    def of(tallies: Sequence[Mapping[str, Counts]], share: bool = False) -> SentenceCounts:
        """From each sentence's counts by label."""
        numbers: dict[str, int] = {}
        rows = [
            (place, numbers.setdefault(label, len(numbers)), counts.correct, counts.excess, counts.missed)
            for place, tally in enumerate(tallies)
            for label, counts in tally.items()
        ]
        table = np.array(rows, np.int64).reshape(-1, 5)
        if share:
            table[:, 3] = table[:, 4]
        return SentenceCounts(len(tallies), list(numbers), table, share)

    @staticmethod
    def counted(
        count: Callable[[Sentence, Sentence, Tally], None],
        layer: str,
        pairs: Sequence[tuple[Sentence, Sentence]],
        share: bool = False,
    ) -> SentenceCounts:
        """Count pairs of a gold and a predicted sentence, except where gold does not annotate the layer."""
        tallies = [Tally() for _ in pairs]
        for (truth, guess), tally in zip(pairs, tallies, strict=True):
            if truth.has(layer):
                count(truth, guess, tally)
        return SentenceCounts.of(tallies, share)

    def by_sentence(self, label: str | None = None) -> Ints:
        """[sentences, 3]: correct, excess and missed, of one label or of all."""
        rows = self.rows
        if label is not None:
            rows = rows[rows[:, 1] == (self.labels.index(label) if label in self.labels else -1)]
        return _sum_by(rows[:, 0], rows, self.sentences)

    def by_label(self) -> dict[str, Ints]:
        """Each label's correct, excess and missed items."""
        return dict(zip(self.labels, _sum_by(self.rows[:, 1], self.rows, len(self.labels)), strict=True))


def _sum_by(groups: Ints, rows: Ints, size: int) -> Ints:
    sums = np.zeros((size, 3), np.int64)
    np.add.at(sums, groups, rows[:, 2:])
    return sums
