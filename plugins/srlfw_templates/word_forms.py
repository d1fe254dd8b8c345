"""Features of a word's form, which the paper does not have. Of several words, they describe the last."""

from functools import cache
from itertools import groupby

from srlfw import Batch, Column, TemplateGroup, Texts, Units, template
from srlfw.features import once
from srlfw.text import is_letter, is_numeric
from srlfw_templates.spelling import first_characters, last_characters, lowercase_words


class CoarseWindow(TemplateGroup):
    """The coarse tags of the word and its two neighbors."""

    name = "coarse_window"
    expressions = ("coarse_pos[-1]", "coarse_pos[1]")

    @template("pos")
    def coarse_pos(self, units: Units) -> Column:
        """The word's tag, less its finer distinctions."""
        return units.batch.coarse_tags[units.last]


class Spelling(TemplateGroup):
    """The word's lower case, first and last characters and shape, for unseen words."""

    name = "spelling"

    @template()
    def lowercase(self, units: Units) -> Column:
        """The word in lower case."""
        return lowercase_words(units.batch)[units.last]

    @template()
    def first_character(self, units: Units) -> Column:
        """The word's first character."""
        return first_characters(units.batch)[units.last]

    @template()
    def last_character(self, units: Units) -> Column:
        """The word's last character."""
        return last_characters(units.batch)[units.last]

    @template()
    def last_two_characters(self, units: Units) -> Column:
        """The word's last two characters, in lower case."""
        return lowercase_words(units.batch).map(lambda word: word[-2:])[units.last]

    @template()
    def last_three_characters(self, units: Units) -> Column:
        """The word's last three characters, in lower case."""
        return lowercase_words(units.batch).map(lambda word: word[-3:])[units.last]

    @template()
    def shape(self, units: Units) -> Column:
        """The kinds of the word's characters, with one sign for each run: `Aa`, `0.0`, `0字`."""
        return _shapes(units.batch)[units.last]


@once
def _shapes(batch: Batch) -> Texts:
    return batch.words.map(lambda word: "".join(kind for kind, _ in groupby(word, _kind)))


@cache
def _kind(character: str) -> str:
    if is_numeric(character):
        return "0" if character.isdigit() else "一"
    if is_letter(character):
        return "A" if character.isupper() else "a" if character.islower() else "字"
    return character


TEMPLATES = CoarseWindow, Spelling
