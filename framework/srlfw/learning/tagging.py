"""Spans as tag sequences, in IOB2 or IOBES."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from srlfw.arrays import Bools, Ints
from srlfw.learning.learner import Grammar
from srlfw.sentences.layer import OUTSIDE

TagScheme: TypeAlias = Literal["iob2", "iobes"]
"""A way to write spans as tags."""


class TaggedSpans(NamedTuple):
    """Spans of units, as columns.

    Attributes:
        first: Each span's first unit.
        last: Its last unit, which is part of it.
        labels: Its label.
    """

    first: Ints
    last: Ints
    labels: list[str]


def span_tags(label: str, length: int, scheme: TagScheme) -> list[str]:
    """The tags under `scheme` of a span with this `label` and `length`."""
    if scheme == "iob2":
        return [f"B-{label}"] + [f"I-{label}"] * (length - 1)
    if length == 1:
        return [f"S-{label}"]
    return [f"B-{label}", *[f"I-{label}"] * (length - 2), f"E-{label}"]


def tags_of(spans: Iterable[tuple[int, int, str]], length: int, scheme: TagScheme) -> list[str]:
    """The tags under `scheme` of `length` units, given `spans` (start, end, label) that do not overlap."""
    tags = [OUTSIDE] * length
    for start, end, label in spans:
        tags[start:end] = span_tags(label, end - start, scheme)
    return tags


def continuing_tags(tags: Sequence[str]) -> Bools:
    return np.array([tag[0] in "IE" for tag in tags], bool)


def tag_grammar(tags: Sequence[str], scheme: TagScheme) -> Grammar:
    edges = np.array([tag[0] for tag in tags])
    labels = np.array([tag[2:] for tag in tags])
    continues, may_go_on = continuing_tags(tags), np.isin(edges, ["B", "I"])
    may_stop = ~may_go_on if scheme == "iobes" else np.ones(len(tags), bool)
    same_span = may_go_on[:, None] & (labels[:, None] == labels)
    return Grammar(~continues, np.where(continues, same_span, may_stop[:, None]), may_stop)


def spans_of(path: Ints, tags: Sequence[str]) -> TaggedSpans:
    """The spans that `path` marks. It has well-formed sequences, end to end, as numbers among `tags`."""
    edges = np.array([tag[0] for tag in tags])
    continues = continuing_tags(tags)[path]
    first = np.flatnonzero(((edges == "B") | (edges == "S"))[path])
    last = np.flatnonzero((edges != OUTSIDE)[path] & ~np.append(continues[1:], False))
    labels = [tag[2:] for tag in tags]
    return TaggedSpans(first, last, [labels[tag] for tag in path[first].tolist()])
