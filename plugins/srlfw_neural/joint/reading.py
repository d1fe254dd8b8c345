"""A sentence's tokens as the encoder's input. A token is a word, or a character of unspaced text."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from srlfw.arrays import Bools, Ints
from srlfw_neural.windows import Windows

# Chinese BERT has neither capital letters nor these marks, but knows what can stand for them.
_STAND_INS = str.maketrans("“”‘’—", "「」『』─")
MAX_TOKEN_CHARACTERS = 40  # the start of a longer one, such as a URL, says as much as all of it


class Reading(NamedTuple):
    """The windows of one sentence. Its pieces are numbered through what each window is read for."""

    windows: list[Ints]
    is_read: list[Bools]
    first: Ints  # each token's first piece
    last: Ints


class Reader:
    def __init__(self, windows: Windows) -> None:
        self.windows = windows
        self._spelling = lru_cache(maxsize=1 << 16)(self._known_spelling)
        self._unknown = getattr(windows.tokenizer.model, "unk_token", None)

    def __call__(self, tokens: list[str]) -> Reading:
        pieces, mask, owners = self.windows.of([list(map(self._spelling, tokens or ["_"]))])
        sizes, numbers = mask.sum(axis=1).tolist(), np.arange(len(tokens))
        read = owners[owners >= 0]
        return Reading(
            [row[:size] for row, size in zip(pieces, sizes, strict=True)],
            [row[:size] >= 0 for row, size in zip(owners, sizes, strict=True)],
            read.searchsorted(numbers, "left"),
            read.searchsorted(numbers, "right") - 1,
        )

    def _known_spelling(self, token: str) -> str:
        """The token, or a variant that the encoder knows. It gives one piece at least."""
        token = token[:MAX_TOKEN_CHARACTERS].encode(errors="replace").decode()
        pieces = []
        for spelling in token, token.lower().translate(_STAND_INS):
            encoding = self.windows.tokenizer.encode(
                [spelling], is_pretokenized=True, add_special_tokens=False
            )
            if (pieces := encoding.tokens) and self._unknown not in pieces:
                return spelling
        return token if pieces else "_"
