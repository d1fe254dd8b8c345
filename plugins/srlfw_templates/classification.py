"""The features for choosing an argument's role (section 4.2.2). Its words run from w(i) to w(j)."""

import numpy as np

from srlfw import Column, Ints, TemplateGroup, Texts, Units, template
from srlfw.features import Template
from srlfw_templates.semantic_chunking import count_in

_PLACES = {
    "i": (
        "second word before the unit", "word before the unit",
        "unit's first word", "second word from the unit's start", "third word from the unit's start",
    ),
    "j": (
        "third word back from the unit's end", "second word back from the unit's end", "unit's last word",
        "word after the unit", "second word after the unit",
    ),
}  # fmt: skip


def _word_and_tag(edge: str, at: int) -> tuple[Template, Template]:
    def place(units: Units) -> Ints:
        return (units.start if edge == "i" else units.last) + at

    def word(_: object, units: Units) -> Column:
        return units.word(place(units))

    def tag(_: object, units: Units) -> Column:
        return units.tag(place(units))

    in_paper = f"w({edge}{at:+})" if at else f"w({edge})"
    word.__doc__ = f"The {_PLACES[edge][at + 2]}, which the paper calls {in_paper}."
    tag.__doc__ = f"The tag of the {_PLACES[edge][at + 2]}."
    return template()(word), template("pos")(tag)


class Boundaries(TemplateGroup):
    """The words and tags at and around an argument's edges, and its position (section 4.2.2)."""

    name = "boundaries"
    expressions = ("position",)

    word_two_before, pos_two_before = _word_and_tag("i", -2)
    word_before, pos_before = _word_and_tag("i", -1)
    first_word, first_pos = _word_and_tag("i", 0)
    second_word, second_pos = _word_and_tag("i", +1)
    third_word, third_pos = _word_and_tag("i", +2)
    third_last_word, third_last_pos = _word_and_tag("j", -2)
    second_last_word, second_last_pos = _word_and_tag("j", -1)
    last_word, last_pos = _word_and_tag("j", 0)
    word_after, pos_after = _word_and_tag("j", +1)
    word_two_after, pos_two_after = _word_and_tag("j", +2)


class BoundariesCombined(TemplateGroup):
    """Pairs of an argument's edge words or tags, some with its position or predicate (section 4.2.2)."""

    name = "boundaries_combined"
    expressions = tuple(
        expression.format(column)
        for column in ("word", "pos")
        for expression in (
            "{0}_before & {0}_after",
            "{0}_two_before & {0}_two_after",
            "position & first_{0} & last_{0}",
            "first_{0} & last_{0} & predicate_word",
            "position & first_{0} & last_{0} & predicate_word",
        )
    )


class Frame(TemplateGroup):
    """The order of the predicate and its arguments, alone and with the verb or its class (section 4.2.2)."""

    name = "frame"
    expressions = ("predicate_word & coarse_frame", "verb_class & coarse_frame")

    @template("predicate", "frame")
    def coarse_frame(self, units: Units) -> Column:
        """The order of the predicate and its arguments, with the unit's own marked: XP+XP+V+!XP."""
        first, after = units.offsets[units.sequence], units.offsets[units.sequence + 1]
        before = count_in(units.start < units.predicate, first, after)
        shapes = list(
            zip(
                (after - first).tolist(),
                before.tolist(),
                (np.arange(len(units)) - first).tolist(),
                strict=True,
            )
        )
        spelled = {shape: _spell_frame(*shape) for shape in set(shapes)}
        return Texts.from_strings(map(spelled.__getitem__, shapes))


def _spell_frame(arguments: int, before_predicate: int, focus: int) -> str:
    items = ["XP"] * arguments
    items[focus] = "!XP"
    items.insert(before_predicate, "V")
    return "+".join(items)


TEMPLATES = Boundaries, BoundariesCombined, Frame
