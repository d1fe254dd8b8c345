"""What the training sentences say of each word, as a feature.

A learner that saw each training word in the lexicon would never learn what to do with a new one. So in
training, a sentence consults only the other folds.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import ClassVar, Self

import numpy as np
from pydantic import PrivateAttr

from srlfw import Batch, Column, Context, Ints, Predictor, Sentence, State, Strategy, Texts, Units
from srlfw.arrays import Hashes, ints
from srlfw.sentences import folds

FOLDS = 10
MAX_VALUES = 3  # of a word's labels, the commonest
MIN_SHARE = 0.05
UNKNOWN = "unknown"


class Lexicon:
    def __init__(self, keys: Hashes, codes: Ints, entries: Sequence[str]) -> None:
        """`codes` is [folds, keys]: numbers among `entries`, of which the first is for an unknown key."""
        self._keys, self._codes = keys, codes.astype(np.int64, copy=False)
        self.is_whole = len(codes) == 1
        self.entries = Texts(np.arange(len(entries)), entries)

    @staticmethod
    def of(keys: Hashes, values: Sequence[str], folds: Ints) -> Lexicon:
        """Each fold's row leaves that fold out. One more row, the last, knows all."""
        distinct, numbers = np.unique(keys, return_inverse=True)
        labels = Texts.from_strings(values)
        width, numbered = len(labels.vocabulary), {UNKNOWN: 0}
        pairs, pair_of = np.unique(numbers * width + labels.codes, return_inverse=True)
        counts = np.zeros((len(pairs), FOLDS + 1), np.int64)  # [a key with a value, fold]
        np.add.at(counts, (pair_of, folds), 1)
        others = (counts.sum(axis=1, keepdims=True) - counts).tolist()
        names = [labels.vocabulary[code] for code in (pairs % width).tolist()]

        @cache  # most keys are rare, and have the same counts as many others
        def code(*own: tuple[str, int]) -> int:
            return numbered.setdefault(_entry(dict(own)), len(numbered))

        bounds = pairwise((pairs // width).searchsorted(np.arange(len(distinct) + 1)).tolist())
        codes = [
            [code(*zip(names[start:end], fold, strict=True)) for fold in zip(*others[start:end], strict=True)]
            for start, end in bounds
        ]
        return Lexicon(distinct, np.array(codes, np.int64).reshape(-1, FOLDS + 1).T.copy(), list(numbered))

    def after(self, earlier: Lexicon) -> Lexicon:
        """With all of `earlier` too. Its words keep their entries, on which far more was trained.

        A new entry, such as a new tag, counts as unknown, since the learner has no weights for it.
        """
        entries = earlier.entries.vocabulary
        numbers = {entry: number for number, entry in enumerate(entries)}
        own = ints(numbers.get(entry, 0) for entry in self.entries.vocabulary)[self._codes]
        keys, first = np.unique(np.concatenate([earlier._keys, self._keys]), return_index=True)
        return Lexicon(keys, np.hstack([earlier._codes.repeat(len(own), axis=0), own])[:, first], entries)

    def state(self) -> State:
        codes = self._codes[-1:].astype(np.min_scalar_type(len(self.entries.vocabulary)))
        return {"keys": self._keys, "codes": codes, "entries": list(self.entries.vocabulary)}

    def codes(self, keys: Hashes, folds: Ints) -> Ints:
        places = self._keys.searchsorted(keys) % len(self._keys)
        return self._codes[folds % len(self._codes), places] * (self._keys[places] == keys)


def _entry(counts: dict[str, int]) -> str:
    least = max(1, MIN_SHARE * sum(counts.values()))
    ranked = sorted((-n, value) for value, n in counts.items() if n >= least)
    return " ".join(value for _, value in ranked[:MAX_VALUES]) or UNKNOWN


@dataclass
class LexicalUnits(Units):
    lexicon: Lexicon | None = None

    @cached_property
    def folds(self) -> Ints:
        """Each unit's fold, which matters only in training."""
        if self.lexicon and self.lexicon.is_whole:
            return np.zeros(1, np.int64)
        return ints(folds(self.batch.sentences, FOLDS))[self.sentence]

    def look_up(self, keys: Hashes) -> Ints:
        """The entries, by number, for any number of keys for each unit: [..., units]. 0 is unknown."""
        assert self.lexicon
        return self.lexicon.codes(keys, self.folds)

    def entry(self, keys: Column) -> Column:
        assert self.lexicon
        return self.lexicon.entries[self.look_up(keys.hashes)]


class Lexical(Strategy):
    """A strategy whose templates can consult a lexicon of its training sentences."""

    unit_traits: ClassVar[Collection[str]] = ("lexicon",)
    _lexicon: Lexicon | None = PrivateAttr(None)

    def units(self, batch: Batch) -> LexicalUnits:
        words = np.arange(len(batch))
        return LexicalUnits(batch, batch.offsets, words, words + 1, lexicon=self._lexicon)

    def lexicon(self, units: LexicalUnits, labels: list[str]) -> Lexicon:
        """Here, each word's labels."""
        return Lexicon.of(units.batch.words.map(str.lower).hashes, labels, units.folds)

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        units = self.units(context.batch(inputs))
        lexicon = self.lexicon(units, self.encode(units, gold, context))
        if context.earlier:
            lexicon = lexicon.after(Lexicon(**context.earlier["lexicon"]))
        return Strategy.fit(self._with(lexicon), inputs, gold, context) | {"lexicon": lexicon.state()}

    def load(self, state: State, context: Context) -> Predictor:
        return Strategy.load(self._with(Lexicon(**state["lexicon"])), state, context)

    def _with(self, lexicon: Lexicon) -> Self:
        bound = self.model_copy()
        bound._lexicon = lexicon
        return bound
