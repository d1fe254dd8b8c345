"""A batch's trees as columns, with a row for each phrase and each word."""

from dataclasses import dataclass

import numpy as np

from srlfw.arrays import Bools, Ints, ints
from srlfw.features.batch import Batch, once
from srlfw.features.columns import Column, Texts
from srlfw.features.units import Units
from srlfw.sentences.tree import Tree


@dataclass(frozen=True)
class Nodes:
    """A node's children are neighboring rows. A root is its own parent."""

    start: Ints
    end: Ints
    label: Texts  # a word's is its tag
    parent: Ints
    children: tuple[Ints, Ints]  # where each node's begin and end
    is_marked: Bools  # as a head of its parent
    of_word: Ints


@once
def nodes(batch: Batch) -> Nodes:
    """The trees of `batch` as columns, with a row for each phrase and each word.

    They are `start`, `end`, `label`, `parent`, the range of `children`, `is_marked` for a head, and the row
    `of_word`.
    """
    rows: list[tuple[Tree | int, int, bool]] = []  # a node, its parent's row, and whether it is a head
    labels: list[str] = []
    child_starts: list[int] = []
    child_ends: list[int] = []
    words: list[int] = []
    for sentence, base in zip(batch.sentences, batch.offsets.tolist(), strict=False):
        if not (sentence.tree and sentence.pos):
            continue
        row = len(rows)
        rows.append((sentence.tree, row, False))
        while row < len(rows):
            node = rows[row][0]
            child_starts.append(len(rows))
            if isinstance(node, Tree):
                rows += [
                    (child, row, place in (node.heads or ())) for place, child in enumerate(node.children)
                ]
            labels.append(node.label if isinstance(node, Tree) else sentence.pos[node])
            words.append(-1 if isinstance(node, Tree) else base + node)
            child_ends.append(len(rows))
            row += 1
    word, first, after = ints(words), ints(child_starts), ints(child_ends)
    leaves = np.flatnonzero(word >= 0)
    return Nodes(
        start=word[descend(word >= 0, first)],
        end=word[descend(word >= 0, after - 1)] + 1,
        label=Texts.from_strings(labels),
        parent=ints(row[1] for row in rows),
        children=(first, after),
        is_marked=np.array([row[2] for row in rows], bool),
        of_word=leaves[np.argsort(word[leaves])],
    )


def descend(is_word: Bools, child: Ints) -> Ints:
    """For each node, the row of the word that is reached by following `child` until `is_word`."""
    reached = np.where(is_word, np.arange(len(child)), child)
    while not is_word[reached].all():
        reached = reached[reached]
    return reached


@dataclass(frozen=True)
class Branches:
    """For each unit, the largest node that has its first word and not its predicate.

    An argument nearly always is such a node (Xue and Palmer 2004).
    """

    node: Ints
    path: Column  # the labels from the predicate's phrase up to the branch's parent


@once
def branches(units: Units) -> Branches:
    """For each of `units`, the largest `node` with its first word but not its predicate, and its `path`."""
    tree = nodes(units.batch)
    assert units.predicates is not None
    node, pending = tree.of_word[units.start], np.flatnonzero(units.start != units.predicate)
    while len(pending):
        parent, predicate = tree.parent[node[pending]], units.predicate[pending]
        apart = (predicate < tree.start[parent]) | (predicate >= tree.end[parent])
        pending = pending[apart]
        node[pending] = parent[apart]

    # The phrases above each predicate, from the lowest: a path is the start of that line.
    line = [tree.parent[tree.of_word[units.predicates]]]
    while (tree.parent[line[-1]] != line[-1]).any():
        line.append(tree.parent[line[-1]])
    lines, first = np.stack(line, axis=1), units.sequence * len(line)
    # A child's row is after its parent's, so one sorted search finds a node's place in its line.
    keys = (np.arange(len(lines))[:, None] * len(tree.parent) - lines).ravel()
    last = keys.searchsorted(units.sequence * len(tree.parent) - tree.parent[node])
    return Branches(node, tree.label[lines.ravel()].chain(first, last + 1, "↑"))
