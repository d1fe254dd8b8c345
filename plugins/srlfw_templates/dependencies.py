"""Features of a dependency tree, after Björkelund and others (2009). They serve any language.

A unit of several words is described by its head word.
"""

import numpy as np

from srlfw import Bag, Batch, Column, Ints, TemplateGroup, Texts, Units, template
from srlfw.arrays import ints, offsets_of
from srlfw.features import arcs, head_words, once, routes
from srlfw.sentences import PLACEHOLDER
from srlfw_templates.spelling import lowercase_words

MAX_CHILDREN = 12  # of a word's children, how many a bag holds


@once
def _lemmas(batch: Batch) -> Texts:
    return batch.column("lemmas").map(lambda lemma: batch.language.normalize(lemma).lower())


@once
def _morphology(batch: Batch) -> Bag:
    """Each word's features, one by one."""
    column = batch.column("features")
    parts = [[] if text == PLACEHOLDER else text.split("|") for text in column.vocabulary]
    items = Texts.from_strings(part for own in parts for part in own)
    return Bag(offsets_of(ints(map(len, parts))), items, np.ones(len(items), np.float32))[column.codes]


def _of_head(units: Units, column: Column, words: Ints) -> Column:
    return units.at(column, arcs(units.batch).head[words])


def _children(units: Units, column: Column, words: Ints) -> Bag:
    tree = arcs(units.batch)
    first = tree.offsets[words]
    return column[tree.dependents].bag(first, np.minimum(tree.offsets[words + 1], first + MAX_CHILDREN))


def _outer_child(units: Units, column: Column, leftmost: bool) -> Column:
    """The value of the unit's outermost child on one side of it."""
    tree, words = arcs(units.batch), head_words(units)
    first, after = tree.offsets[words], tree.offsets[words + 1]
    child = tree.dependents.take(first if leftmost else after - 1, mode="clip")
    return column[child].where((first < after) & ((child < words) == leftmost))


def _sibling(units: Units, column: Column, step: int) -> Column:
    tree, words = arcs(units.batch), head_words(units)
    place = np.argsort(tree.dependents)[words] + step
    sibling = tree.dependents.take(place, mode="clip")
    return units.at(column, sibling).where((sibling != words) & (tree.head[sibling] == tree.head[words]))


@once
def _markers(batch: Batch) -> Column:
    """For each word, its first child that is a preposition or a conjunction in Universal Dependencies."""
    tree = arcs(batch)
    markers = np.flatnonzero(tree.relation.test(lambda name: name.partition(":")[0] in ("case", "mark")))
    first = np.full(len(batch) + 1, len(batch))
    np.minimum.at(first, tree.head[markers], markers)
    return lowercase_words(batch)[first[:-1]].where(first[:-1] < len(batch))


@once
def _passives(batch: Batch) -> Ints:
    tree = arcs(batch)
    shows = tree.relation.test(lambda r: "pass" in r.lower() or r == "LGS")
    passive = np.zeros(len(batch) + 1, np.int64)
    passive[tree.head[np.flatnonzero(shows)]] = 1
    return passive[:-1] | batch.column("features").test(lambda f: "Voice=Pass" in f)


class DependencyPaths(TemplateGroup):
    """How the dependency tree links the predicate to the unit."""

    name = "dependency_paths"

    @template("dependencies", "predicate")
    def relation_path(self, units: Units) -> Column:
        """The relations from the predicate up and down to the unit: `xcomp↑|↓nsubj`."""
        return routes(units).path(arcs(units.batch).relation)

    @template("dependencies", "predicate", "pos")
    def tag_path(self, units: Units) -> Column:
        """The tags along the dependency path from the predicate to the unit, and that of its highest word."""
        route = routes(units)
        return route.path(units.batch.tags) & units.tag(route.meet).where(route.whole)

    @template("dependencies", "predicate")
    def path_steps(self, units: Units) -> Column:
        """The steps up and down the dependency tree from the predicate to the unit: a child is `0|1`."""
        route = routes(units)
        return (Column.of(route.up) & Column.of(route.down)).where(route.whole)

    @template("dependencies", "predicate")
    def path_top(self, units: Units) -> Column:
        """The highest word on the dependency path from the predicate to the unit."""
        route = routes(units)
        return units.at(lowercase_words(units.batch), route.meet).where(route.whole & (route.up > 0))


class DependencyUnit(TemplateGroup):
    """The unit's own place in the dependency tree, with its children and siblings."""

    name = "dependency_unit"

    @template("dependencies")
    def relation(self, units: Units) -> Column:
        """The unit's relation to its head."""
        return arcs(units.batch).relation[head_words(units)]

    @template("dependencies", "lemmas")
    def lemma(self, units: Units) -> Column:
        """The unit's lemma."""
        return _lemmas(units.batch)[head_words(units)]

    @template("dependencies")
    def morphology(self, units: Units) -> Bag:
        """Each of the unit's morphological features, such as `Case=Dat`, if `features` are given."""
        return _morphology(units.batch)[head_words(units)]

    @template("dependencies")
    def marker(self, units: Units) -> Column:
        """The unit's preposition or conjunction: its first child whose relation is `case` or `mark`."""
        return _markers(units.batch)[head_words(units)]

    @template("dependencies")
    def child_relations(self, units: Units) -> Bag:
        """The relation of each of the unit's children."""
        return _children(units, arcs(units.batch).relation, head_words(units))

    @template("dependencies")
    def child_words(self, units: Units) -> Bag:
        """Each word that depends on the unit."""
        return _children(units, lowercase_words(units.batch), head_words(units))

    @template("dependencies")
    def left_child_word(self, units: Units) -> Column:
        """The unit's leftmost child, if that is before it."""
        return _outer_child(units, lowercase_words(units.batch), leftmost=True)

    @template("dependencies", "pos")
    def left_child_pos(self, units: Units) -> Column:
        """The tag of the unit's leftmost child, if that is before it."""
        return _outer_child(units, units.batch.tags, leftmost=True)

    @template("dependencies")
    def right_child_word(self, units: Units) -> Column:
        """The unit's rightmost child, if that is after it."""
        return _outer_child(units, lowercase_words(units.batch), leftmost=False)

    @template("dependencies", "pos")
    def right_child_pos(self, units: Units) -> Column:
        """The tag of the unit's rightmost child, if that is after it."""
        return _outer_child(units, units.batch.tags, leftmost=False)

    @template("dependencies")
    def left_sibling_relation(self, units: Units) -> Column:
        """The relation of the unit's nearest sibling before it."""
        return _sibling(units, arcs(units.batch).relation, -1)

    @template("dependencies")
    def right_sibling_relation(self, units: Units) -> Column:
        """The relation of the unit's nearest sibling after it."""
        return _sibling(units, arcs(units.batch).relation, +1)


class DependencyPredicate(TemplateGroup):
    """The predicate's place in the dependency tree, with its children and its voice."""

    name = "dependency_predicate"

    @template("dependencies", "predicate")
    def predicate_relation(self, units: Units) -> Column:
        """The predicate's relation to its head."""
        return arcs(units.batch).relation[units.predicate]

    @template("lemmas", "predicate")
    def predicate_lemma(self, units: Units) -> Column:
        """The predicate's lemma."""
        return _lemmas(units.batch)[units.predicate]

    @template("predicate")
    def predicate_morphology(self, units: Units) -> Bag:
        """Each of the predicate's morphological features, if `features` are given."""
        return _morphology(units.batch)[units.predicate]

    @template("dependencies", "predicate")
    def voice(self, units: Units) -> Column:
        """Passive, if the predicate has `Voice=Pass` or a child such as `aux:pass` or `LGS`."""
        return Texts(_passives(units.batch)[units.predicate], ["active", "passive"])

    @template("dependencies", "predicate")
    def predicate_head_word(self, units: Units) -> Column:
        """The predicate's head, which is its auxiliary in CoNLL-2009."""
        return _of_head(units, lowercase_words(units.batch), units.predicate)

    @template("dependencies", "predicate", "pos")
    def predicate_head_pos(self, units: Units) -> Column:
        """The tag of the predicate's head."""
        return _of_head(units, units.batch.tags, units.predicate)

    @template("dependencies", "predicate")
    def predicate_child_relations(self, units: Units) -> Bag:
        """The relation of each of the predicate's children."""
        return _children(units, arcs(units.batch).relation, units.predicate)

    @template("dependencies", "predicate")
    def predicate_child_words(self, units: Units) -> Bag:
        """Each word that depends on the predicate."""
        return _children(units, lowercase_words(units.batch), units.predicate)

    @template("dependencies", "predicate")
    def predicate_child_markers(self, units: Units) -> Bag:
        """The relation and the `marker` of each of the predicate's children."""
        return _children(units, arcs(units.batch).relation & _markers(units.batch), units.predicate)

    @template("dependencies", "predicate")
    def predicate_subcategorization(self, units: Units) -> Column:
        """The relations of the predicate's children, in order."""
        tree = arcs(units.batch)
        return tree.relation[tree.dependents].chain(
            tree.offsets[units.predicate], tree.offsets[units.predicate + 1]
        )


@once
def _senses(batch: Batch) -> Texts:
    return Texts.from_strings(prop.roleset or PLACEHOLDER for prop in batch.props)


@template("senses", "predicate")
def predicate_sense(units: Units) -> Column:
    """The predicate's sense, such as `buy.01`."""
    return _senses(units.batch)[units.proposition]


TEMPLATES = DependencyPaths, DependencyUnit, DependencyPredicate, predicate_sense
