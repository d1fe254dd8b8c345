"""Phrase-structure trees over the words of a sentence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

MAX_TREE_DEPTH = 250
"""The most levels that a tree may have."""


@dataclass(slots=True)
class Tree:
    """A phrase of a tree. Sentences share their trees, so build a new one and never edit one.

    Attributes:
        label: Its category, such as `NP`.
        children: Its phrases, and the numbers of its words.
        heads: The positions of its heads among the children, or None if they are unknown.
        extra: Other keys of its JSON record, which pass through.
    """

    label: str
    children: list[Tree | int]
    heads: list[int] | None = None
    extra: dict[str, Any] | None = None

    @property
    def start(self) -> int:
        """The number of its first word."""
        node = self.children[0]
        while isinstance(node, Tree):
            node = node.children[0]
        return node

    @property
    def end(self) -> int:
        """The number of the word after its last."""
        node = self.children[-1]
        while isinstance(node, Tree):
            node = node.children[-1]
        return node + 1

    def phrases(self) -> Iterator[Tree]:
        """This phrase and all below it: parents first, from left to right."""
        pending = [self]
        while pending:
            phrase = pending.pop()
            yield phrase
            pending += [child for child in reversed(phrase.children) if isinstance(child, Tree)]

    def without_heads(self) -> Tree:
        children = [c.without_heads() if isinstance(c, Tree) else c for c in self.children]
        return Tree(self.label, children, None, self.extra)


def bare_label(label: str) -> str:
    """A phrase's `label` without its function tags and indices: `NP-SBJ-1` becomes `NP`."""
    return label.partition("-")[0].partition("=")[0] or label


def span_of(node: Tree | int) -> tuple[int, int]:
    """The start and end of a `node`, which is a phrase or the number of a word."""
    return (node.start, node.end) if isinstance(node, Tree) else (node, node + 1)
