"""Phrase-structure trees over the words of a sentence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

MAX_TREE_DEPTH = 250


@dataclass(slots=True)
class Tree:
    """A phrase. A number among its children is a word's index. Trees are shared, so never edit one."""

    label: str
    children: list[Tree | int]
    heads: list[int] | None = None  # positions among the children; None when unknown
    extra: dict[str, Any] | None = None

    @property
    def start(self) -> int:
        node = self.children[0]
        while isinstance(node, Tree):
            node = node.children[0]
        return node

    @property
    def end(self) -> int:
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
    """A phrase label less its function tags and indices: `NP-SBJ-1` -> `NP`."""
    return label.partition("-")[0].partition("=")[0] or label


def span_of(node: Tree | int) -> tuple[int, int]:
    return (node.start, node.end) if isinstance(node, Tree) else (node, node + 1)
