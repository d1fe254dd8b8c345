"""What describes a child of a phrase: the parsing paper's Table 1, and srlfw's additions."""

import numpy as np

from srlfw import Bag, Column, Ints, TemplateGroup, Texts, template
from srlfw.features import choose, once
from srlfw_pcfg.heads import CHILD, Children

MAX_SISTERS = 8


def _ngrams(name: str, size: int, reach: int) -> list[str]:
    """Every run of `size` neighbors that lies within `reach` places of the child."""
    firsts = range(-reach, reach - size + 2)
    return [" & ".join(f"{name}[{first + at}]" for at in range(size)) for first in firsts]


class HeadWindow(TemplateGroup):
    """The labels and types of a phrase's neighboring children, in n-grams (the parsing paper's Table 1)."""

    name = "head_window"
    expressions = (
        *_ngrams("constituent", 1, reach=2),
        *_ngrams("constituent", 2, reach=2),
        *_ngrams("constituent", 3, reach=3),
        *(ngram for size in (1, 2, 3) for ngram in _ngrams("constituent_type", size, reach=1)),
        "constituent & constituent_type",
    )


class HeadContext(TemplateGroup):
    """A child's parent phrase, all its sisters, and its own and its neighbors' words."""

    name = "head_context"
    expressions = (
        "parent_label",
        "parent_label & constituent",
        "parent_label & constituent_class & constituent_type",
        "parent_label & constituent_class & constituent_class[-1]",
        "parent_label & constituent_class & constituent_class[1]",
        "parent_label & constituent_class & constituent_class[-1] & constituent_class[1]",
        "parent_label & constituent_class & sisters_before & sisters_after",
        "parent_label & constituent_class & sisters_before",
        "parent_label & constituent_class & sisters_after",
        "parent_label & constituent_class & each_sister_before",
        "parent_label & constituent_class & each_sister_after",
        "parent_label & constituent & word",
        "constituent_class & word[-1]",
        "constituent_class & word[1]",
    )


@template(CHILD)
def constituent(units: Children) -> Column:
    """A child's label, or its tag if it is a word. The parsing paper calls it c."""
    return units.labels


@template(CHILD)
def constituent_type(units: Children) -> Column:
    """Whether a child is a word or a phrase. The parsing paper calls it t."""
    return Texts(units.is_word.astype(np.int64), ["phrase", "word"])


@template(CHILD)
def parent_label(units: Children) -> Column:
    """The label of the phrase whose child this is."""
    return units.parents[units.sequence]


@once
def _classes(units: Children) -> Column:
    return choose(units.is_word, units.labels.map(units.batch.language.coarse_tag), units.labels)


def _before(units: Children) -> tuple[Ints, Ints]:
    return units.offsets[units.sequence], np.arange(len(units))


def _after(units: Children) -> tuple[Ints, Ints]:
    return np.arange(1, len(units) + 1), units.offsets[units.sequence + 1]


@template(CHILD)
def constituent_class(units: Children) -> Column:
    """A child's label, or its coarse tag if it is a word."""
    return _classes(units)


@template(CHILD)
def sisters_before(units: Children) -> Column:
    """The labels or coarse tags of all the sisters before a phrase's child, in order."""
    return _classes(units).chain(*_before(units))


@template(CHILD)
def sisters_after(units: Children) -> Column:
    """The labels or coarse tags of all the sisters after a phrase's child, in order."""
    return _classes(units).chain(*_after(units))


@template(CHILD)
def each_sister_before(units: Children) -> Bag:
    """The label or coarse tag of each of the nearest sisters before a phrase's child."""
    first, own = _before(units)
    return _classes(units).bag(np.maximum(first, own - MAX_SISTERS), own)


@template(CHILD)
def each_sister_after(units: Children) -> Bag:
    """The label or coarse tag of each of the nearest sisters after a phrase's child."""
    following, end = _after(units)
    return _classes(units).bag(following, np.minimum(end, following + MAX_SISTERS))


TEMPLATES = (
    HeadWindow, HeadContext, constituent, constituent_type, constituent_class, parent_label,
    sisters_before, sisters_after, each_sister_before, each_sister_after,
)  # fmt: skip
