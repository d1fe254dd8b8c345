"""What describes a piece of text to the segmenter."""

from functools import lru_cache

import numpy as np

from srlfw import Column, Ints, TemplateGroup, Units, template
from srlfw.arrays import ranges, rows_of
from srlfw.features import once
from srlfw.text import is_numeric
from srlfw_text.lexicon import LexicalUnits

LENGTHS = np.arange(2, 7)[:, None]  # of the lexicon's words that are looked for, in pieces


@lru_cache(maxsize=1 << 14)
def _general(piece: str) -> str:
    return "0" if piece[0].isdecimal() else "a" if len(piece) > 1 or piece.isascii() else piece


@lru_cache(maxsize=1 << 14)
def _kind(piece: str) -> str:
    if is_numeric(piece) and not piece.isdecimal():
        return "一"
    return "字" if _general(piece) == piece > "~" else _general(piece)


class Characters(TemplateGroup):
    """The characters up to two away, and their kinds."""

    name = "characters"
    expressions = (
        "character[-2]", "character[-1]", "character[1]", "character[2]",
        "character[-1] & character", "character & character[1]",
    )  # fmt: skip

    @template("piece")
    def character(self, units: Units) -> Column:
        """The character. Every number is `0`, and every run of letters `a`."""
        return units.batch.words.map(_general)

    @template("piece")
    def character_kinds(self, units: Units) -> Column:
        """Whether the character and each neighbor is a number, letters, a numeral such as 三, or none."""
        kinds: Column = units.batch.words.map(_kind)
        return units.shift(kinds, -1) & kinds & units.shift(kinds, 1)

    @template("piece")
    def repetition(self, units: Units) -> Column:
        """Which of the characters up to two away are this one again, as in 高高兴兴."""
        codes, places = units.batch.words.codes, np.arange(len(units))
        around = places + np.array([[-2], [-1], [1], [2]])
        inside = units.sequence.take(around, mode="clip") == units.sequence
        inside &= (around >= 0) & (around < len(units))
        return Column.of(np.array([1000, 100, 10, 1]) @ (inside & (codes.take(around, mode="clip") == codes)))


@once
def _known_words(units: LexicalUnits) -> tuple[Ints, Ints]:
    """The first piece and the length of each stretch that is a word of the lexicon, the short ones first."""
    ends = units.start + LENGTHS
    keys = units.batch.words.chain(np.tile(units.start, len(LENGTHS)), ends.ravel()).hashes
    found = (units.look_up(keys.reshape(ends.shape)) > 0) & (ends <= units.offsets[units.sequence + 1])
    rows, starts = np.nonzero(found)
    return starts, LENGTHS[rows, 0]


def _longest(units: Units, places: Ints, lengths: Ints) -> Column:
    longest = np.zeros(len(units), np.int64)
    np.maximum.at(longest, places, lengths)
    return Column.of(longest)


class KnownWords(TemplateGroup):
    """The words of the training sentences that the text has around a character."""

    name = "known_words"

    @template("piece", "lexicon")
    def known_word_from(self, units: LexicalUnits) -> Column:
        """The length of the longest training word that starts at the character."""
        return _longest(units, *_known_words(units))

    @template("piece", "lexicon")
    def known_word_to(self, units: LexicalUnits) -> Column:
        """The length of the longest training word that ends at the character."""
        starts, lengths = _known_words(units)
        return _longest(units, starts + lengths - 1, lengths)

    @template("piece", "lexicon")
    def known_word_around(self, units: LexicalUnits) -> Column:
        """The length of the longest training word that holds the character and goes on to both sides."""
        starts, lengths = _known_words(units)
        offsets, inner = ranges(starts + 1, starts + lengths - 1)
        return _longest(units, inner, lengths[rows_of(offsets)])


TEMPLATES = Characters, KnownWords
