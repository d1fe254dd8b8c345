"""Features of a full parse, which the paper does without and its section 6.4 suggests adding."""

import numpy as np

from srlfw import Batch, Column, Ints, TemplateGroup, Texts, Units, template
from srlfw.features import branches, descend, nodes, once
from srlfw.sentences import MAX_SENTENCE_WORDS


def _head_words(batch: Batch, by_marks: bool) -> Ints:
    tree = nodes(batch)
    first, after = tree.children
    phrases = np.flatnonzero(first < after)
    children = np.flatnonzero(tree.parent != np.arange(len(first)))
    parents = tree.label.select(tree.parent[children])
    head = np.zeros_like(first)
    head[phrases] = children[
        batch.heads(children.searchsorted(first[phrases]), parents, tree.label.select(children))
    ]
    if by_marks:
        marked = np.flatnonzero(tree.is_marked)
        np.put(head, tree.parent[marked], marked)  # of several heads, the last
    return tree.start[descend(first == after, head)]


@once
def _heads_by_rule(batch: Batch) -> Ints:
    return _head_words(batch, by_marks=False)


@once
def _heads_by_mark(batch: Batch) -> Ints:
    return _head_words(batch, by_marks=True)


@once
def _spans(batch: Batch) -> tuple[Ints, Ints]:
    """Each distinct span as a sorted key, and the highest node that has it."""
    tree = nodes(batch)
    return np.unique(tree.start * MAX_SENTENCE_WORDS + tree.end - tree.start - 1, return_index=True)


class Constituents(TemplateGroup):
    """The phrases that match or hold the unit, and the tree's path to the predicate."""

    name = "constituents"
    expressions = ("position & branch_edges & branch_label & tree_path",)

    @template("tree", "pos")
    def matching_phrase(self, units: Units) -> Column:
        """The label of the highest phrase that is exactly the unit, if one is."""
        keys, highest = _spans(units.batch)
        wanted = units.start * MAX_SENTENCE_WORDS + units.last - units.start
        found = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        return nodes(units.batch).label[highest[found]].where(keys[found] == wanted)

    @template("tree", "pos", "predicate")
    def branch_label(self, units: Units) -> Column:
        """The label of the branch: the largest node that has the unit's first word but not the predicate."""
        return nodes(units.batch).label[branches(units).node]

    @template("tree", "pos", "predicate")
    def branch_edges(self, units: Units) -> Column:
        """Whether the unit starts where its branch does, and ends before, with or after it."""
        tree, node = nodes(units.batch), branches(units).node
        codes = 3 * (units.start == tree.start[node]) + np.sign(units.end - tree.end[node]) + 1
        return Texts(
            codes, [f"{start}, {end}" for start in ("within", "starts") for end in ("short", "ends", "long")]
        )

    @template("tree", "pos", "predicate")
    def tree_path(self, units: Units) -> Column:
        """The labels from the predicate's phrase up to the phrase that holds both it and the unit."""
        return branches(units).path


class TreeHeads(TemplateGroup):
    """Head words by the language's rules, and the phrases after the predicate."""

    name = "tree_heads"

    @template("tree", "pos", "predicate")
    def branch_head_word(self, units: Units) -> Column:
        """The head word of the largest phrase that has the unit's first word but not the predicate."""
        return units.batch.words[_heads_by_rule(units.batch)[branches(units).node]]

    @template("tree", "pos", "predicate")
    def branch_head_pos(self, units: Units) -> Column:
        """The tag of the head word of the largest phrase with the unit's first word but not the predicate."""
        return units.batch.tags[_heads_by_rule(units.batch)[branches(units).node]]

    @template("tree", "pos", "predicate")
    def subcategorization(self, units: Units) -> Column:
        """The predicate's phrase, and the labels of its children from the predicate on."""
        tree = nodes(units.batch)
        word = tree.of_word[units.predicate]
        phrase = tree.parent[word]
        return tree.label[phrase] & tree.label.chain(word + 1, tree.children[1][phrase])


class MarkedHeads(TemplateGroup):
    """Head words by the heads that are marked in the tree, and not by rules."""

    name = "marked_heads"

    @template("tree", "heads", "pos", "predicate")
    def marked_head_word(self, units: Units) -> Column:
        """The head word of the unit's branch, by the tree's marked heads where a phrase has any."""
        return units.batch.words[_heads_by_mark(units.batch)[branches(units).node]]

    @template("tree", "heads", "pos", "predicate")
    def predicate_governs(self, units: Units) -> Column:
        """Whether the predicate is the head word of the lowest phrase that holds both it and the unit."""
        above = nodes(units.batch).parent[branches(units).node]
        return Column.of(_heads_by_mark(units.batch)[above] == units.predicate)


TEMPLATES = Constituents, TreeHeads, MarkedHeads
