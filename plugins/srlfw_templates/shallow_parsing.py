"""The chunker's features (sections 3 and 5.3). Of a unit of several words, they describe the last."""

from srlfw import Column, TemplateGroup, Units, template
from srlfw.features import choose
from srlfw_templates.spelling import first_characters, last_characters, word_lengths


class Window(TemplateGroup):
    """The words and tags up to two places to either side, singly and in pairs (section 3)."""

    name = "window"
    expressions = (
        *(f"{column}[{at}]" for column in ("word", "pos") for at in range(-2, 3)),
        *(f"{column}[{at}] & {column}[{at + 1}]" for column in ("word", "pos") for at in range(-2, 2)),
    )


class WordFormation(TemplateGroup):
    """The head characters and the lengths of neighboring words, joined with their tags (section 5.3)."""

    name = "word_formation"
    expressions = (
        "pseudo_head[-1] & pos[-1] & pos",
        "pseudo_head & pos[-1] & pos",
        "word_length[-1] & pos[-1] & word_length & pos & word_length[1] & pos[1]",
    )


@template()
def word(units: Units) -> Column:
    """The word, or the last word of a longer unit."""
    return units.batch.words[units.last]


@template("pos")
def pos(units: Units) -> Column:
    """The word's part of speech, or that of the last word of a longer unit."""
    return units.batch.tags[units.last]


@template()
def word_length(units: Units) -> Column:
    """The number of the word's characters."""
    return word_lengths(units.batch)[units.last]


@template("pos")
def pseudo_head(units: Units) -> Column:
    """The character that usually heads a Chinese word: a noun's last, or a verb's first."""
    batch = units.batch
    is_noun, is_verb = batch.tags.test(batch.language.is_noun), batch.tags.test(batch.language.is_verb)
    return choose(is_noun, last_characters(batch), first_characters(batch)).where(is_noun | is_verb)[
        units.last
    ]


TEMPLATES = Window, WordFormation, word, pos, word_length, pseudo_head
