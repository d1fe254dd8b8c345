"""Stepping over a sentence by its tree, as role labelers with a full parser do."""

import numpy as np

from srlfw import Batch, UnitKind, Units
from srlfw_templates.tree_columns import branches, nodes


class BranchByBranch(UnitKind):
    """Every largest phrase or word of the tree that lacks the predicate is a unit."""

    name = "branch_by_branch"
    needs = frozenset({"tree", "pos"})

    def units(self, batch: Batch) -> Units:
        words, tree = Units.around_predicates(batch), nodes(batch)
        node = branches(words).node
        opens = np.flatnonzero(tree.start[node] == words.start)
        offsets = opens.searchsorted(words.offsets)
        return Units(batch, offsets, words.start[opens], tree.end[node[opens]], batch.predicates)
