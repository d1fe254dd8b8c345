"""From trees to derivations by unary and binary rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from srlfw import Tree
from srlfw.arrays import ints
from srlfw.sentences import MAX_TREE_DEPTH, PLACEHOLDER, bare_label
from srlfw_pcfg.backbone import Backbone
from srlfw_pcfg.forest import LEAF, NOTHING, ROOT, RULE, Forests
from srlfw_pcfg.options import ParserOptions

FEW_TAGS = 100  # with more, a treebank has too few of the pairs of children that can occur


class Symbol(NamedTuple):
    """A phrase, or a part of one that binarization made."""

    height: int  # how many phrases hang below it in a unary chain; this keeps unary rules free of cycles
    label: str
    ancestors: tuple[str, ...] = ()  # vertical markovization
    sisters: tuple[str | int, ...] | None = None  # horizontal markovization; None for a whole phrase


_PART_HEIGHT = MAX_TREE_DEPTH + 1  # a part may have any phrase as its only child
START = Symbol(_PART_HEIGHT + 1, "")

_Derived = tuple[int, int]  # a symbol, and its node


class Binarizer:
    """Collects the derivations of a treebank, and with them its grammar."""

    def __init__(self, options: ParserOptions, tags: int) -> None:
        self._options, self._tags = options, tags
        suits = tags <= FEW_TAGS and not options.horizontal
        self._pairs = suits if options.pair_deepest is None else options.pair_deepest
        self._symbols: dict[Symbol, int] = defaultdict(count(tags + 1).__next__)
        self._rules: dict[tuple[int, int, int], int] = defaultdict(count().__next__)
        self._edges: list[tuple[int, int, int, int]] = []
        self._offsets = [0]

    def add(self, tree: Tree, leaves: Sequence[int], tags: Sequence[int]) -> None:
        """`leaves` has each word's row among the emissions, and `tags` its symbol."""
        options, symbols = self._options, self._symbols
        edges: list[tuple[int, int, int, int]] = []  # from the bottom up

        def node(symbol: int, rule: int, left: int, right: int) -> _Derived:
            edges.append((ROOT + 1 + len(edges), rule, left, right))
            return symbol, edges[-1][0]

        def join(symbol: Symbol, left: _Derived, right: _Derived = (NOTHING, NOTHING)) -> _Derived:
            return node(symbols[symbol], self._rules[symbols[symbol], left[0], right[0]], left[1], right[1])

        def derive(phrase: Tree | int, ancestors: tuple[str, ...]) -> _Derived:
            if isinstance(phrase, int):
                return node(tags[phrase], LEAF, leaves[phrase], NOTHING)
            label = bare_label(phrase.label) or PLACEHOLDER
            children = [derive(c, (label, *ancestors)[: options.vertical - 1]) for c in phrase.children]
            core = self._core(phrase)
            order = [*range(core + 1, len(children)), *reversed(range(core))]

            def after(joined: int) -> Symbol:
                if joined == len(order):
                    return Symbol(_height(phrase), label, ancestors)
                outer = (phrase.children[place] for place in order[joined : joined + options.horizontal])
                sisters = tuple(tags[c] if isinstance(c, int) else bare_label(c.label) for c in outer)
                return Symbol(_PART_HEIGHT, label, ancestors, sisters)

            built = children[core] if order and self._pairs else join(after(0), children[core])
            for joined, place in enumerate(order, 1):
                pair = (built, children[place]) if place > core else (children[place], built)
                built = join(after(joined), *pair)
            return built

        join(START, derive(tree, ()))
        edges[-1] = (ROOT, *edges[-1][1:])
        self._edges += reversed(edges)
        self._offsets.append(len(self._edges))

    def _core(self, phrase: Tree) -> int:
        """The child that the others join one by one: first those after it, then those before."""
        if self._options.binarization == "head" and phrase.heads:
            return phrase.heads[0]
        return 0 if self._options.binarization == "left" else len(phrase.children) - 1

    def finish(self) -> tuple[Backbone, Forests]:
        """Put the symbols and the rules in a backbone's order."""
        phrases = sorted(self._symbols, key=lambda symbol: symbol.height)
        labels = [""] * (self._tags + 1) + [s.label if s.sisters is None else "" for s in phrases]
        numbers = np.arange(len(labels))
        numbers[ints(map(self._symbols.__getitem__, phrases))] = np.arange(self._tags + 1, len(labels))
        rules = numbers[np.array(list(self._rules))]
        order = np.argsort(Backbone.groups(rules, self._tags), kind="stable")
        edges = np.array(self._edges, np.int32)
        edges[:, RULE] = np.append(order.argsort(), LEAF)[edges[:, RULE]]
        return Backbone(labels, self._tags, rules[order]), Forests(ints(self._offsets), edges)


def _height(phrase: Tree) -> int:
    height = 0
    while len(phrase.children) == 1 and isinstance(only := phrase.children[0], Tree):
        phrase, height = only, height + 1
    return height
