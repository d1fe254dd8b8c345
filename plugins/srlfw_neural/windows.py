"""Fitting sentences of any length into an encoder's window."""

from typing import Any

import numpy as np

from srlfw import Ints


class Windows:
    """A long sentence is read in windows that overlap by half, each piece where it is nearest the middle."""

    def __init__(self, tokenizer: Any, size: int) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.tokenizer = tokenizer
        self.size = size

    def of(self, texts: list[list[str]]) -> tuple[Ints, Ints, Ints]:
        """Three [windows, pieces] arrays: the pieces, which are real, and the word that each stands for.

        Words are numbered through all the texts. A piece that stands for none has -1.
        """
        rows: list[tuple[Ints, Ints]] = []
        base = 0
        for text in texts:
            encoding = self.tokenizer.encode(text, is_pretokenized=True)
            words = np.array([-1 if word is None else base + word for word in encoding.word_ids], np.int64)
            rows += self._cut(np.array(encoding.ids, np.int64), words)
            base += len(text)
        shape = len(rows), max(1, *(len(pieces) for pieces, _ in rows))
        padded = np.zeros(shape, np.int64), np.zeros(shape, np.int64), np.full(shape, -1)
        for number, (pieces, words) in enumerate(rows):
            for array, values in zip(padded, (pieces, 1, words), strict=True):
                array[number, : len(pieces)] = values
        return padded

    def _cut(self, pieces: Ints, words: Ints) -> list[tuple[Ints, Ints]]:
        if len(pieces) <= self.size:
            return [(pieces, words)]
        inner = np.flatnonzero(words >= 0)
        room = self.size - (len(pieces) - len(inner))
        stride = max(1, room // 2)
        starts = range(0, len(inner) - room + stride, stride)
        owner = np.full(len(pieces), -1)
        owner[inner] = ((np.arange(len(inner)) - (room - stride) // 2) // stride).clip(0, len(starts) - 1)
        windows = (np.union1d(np.flatnonzero(words < 0), inner[start : start + room]) for start in starts)
        return [(pieces[own], np.where(owner[own] == n, words[own], -1)) for n, own in enumerate(windows)]
