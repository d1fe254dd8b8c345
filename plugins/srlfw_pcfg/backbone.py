"""The grammar that is read off a treebank, before any symbol is split."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srlfw import Ints, Tree
from srlfw.sentences import MAX_TREE_DEPTH
from srlfw_pcfg.forest import LEAF

BEFORE_PHRASE, BEFORE_TAG, UNARY = range(KINDS := 3)  # the kinds of rule, by their right child


class RulesByLeft(NamedTuple):
    """The rules of one kind with one left child begin at `offsets[KINDS * left + kind]`."""

    offsets: NDArray[np.uint32]
    parents: NDArray[np.uint32]
    rights: NDArray[np.uint32]


@dataclass(frozen=True)
class Backbone:
    """Symbol 0 is nothing, the tags' follow, and the last is the start symbol.

    A unary rule has nothing as its right child, and its parent comes after its child.
    """

    labels: list[str]  # the phrase label of each symbol; empty if it leaves no bracket in a tree
    tags: int  # how many symbols are tags
    rules: Ints  # [rules, 3]: parent, left, right; in the order of `groups`

    @staticmethod
    def groups(rules: Ints, tags: int) -> Ints:
        _, left, right = rules.T
        return KINDS * left + np.select([right > tags, right > 0], [BEFORE_PHRASE, BEFORE_TAG], UNARY)

    def by_left(self) -> RulesByLeft:
        offsets = self.groups(self.rules, self.tags).searchsorted(np.arange(KINDS * len(self.labels) + 1))
        return RulesByLeft(*(part.astype(np.uint32) for part in (offsets, *self.rules.T[::2])))

    @cached_property
    def _builds(self) -> list[tuple[str, bool]]:
        return [(self.labels[parent], right > 0) for parent, _, right in self.rules.tolist()]

    def tree(self, derivation: Sequence[int], end: int) -> Tree | None:
        """Undo binarization. `derivation` is rules in preorder, over the words before `end`."""
        builds = self._builds
        stack: list[list[Tree | int]] = []
        for rule in reversed(derivation):
            if rule == LEAF:
                end -= 1
                stack.append([end])
            else:
                label, binary = builds[rule]
                children = stack.pop() + stack.pop() if binary else stack.pop()
                stack.append([Tree(label, children)] if label else children)
        if not stack or not isinstance(root := stack[0][0], Tree):
            return None
        return root if len(derivation) < MAX_TREE_DEPTH or _depth(root) < MAX_TREE_DEPTH else None


def _depth(tree: Tree) -> int:
    depth, level = 0, [tree]
    while level:
        depth, level = depth + 1, [c for phrase in level for c in phrase.children if isinstance(c, Tree)]
    return depth
