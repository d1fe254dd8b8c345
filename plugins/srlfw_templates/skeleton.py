"""A sentence's verbs, particles and punctuation, which show its clauses where there is no parser."""

import numpy as np
from pydantic import Field

from srlfw import Column, Ints, TemplateGroup, Units, template
from srlfw.arrays import Bools, offsets_of

REACH = 2  # how many of the skeleton's words a template sees to one side
LONGEST = 5


class Skeleton(TemplateGroup):
    """A sentence's skeleton: the tags of its function words, verbs and marks, which show its clauses."""

    name = "skeleton"

    tags: list[str] = Field(
        ["PU", "DEC", "DEV", "DER", "BA", "LB", "SB", "P", "LC", "CS", "VV", "VC", "VE", "VA"],
        description="The tags of the skeleton's words; by default, the Chinese Treebank's",
    )

    @template("predicate", "pos")
    def skeleton_between(self, units: Units) -> Column:
        """The tags of the five `skeleton` words nearest to the unit on its way to the predicate."""
        start = np.minimum(units.end, units.predicate + 1)
        end = np.maximum(start, np.maximum(units.start, units.predicate))
        return self._chain(units, start, end, LONGEST, from_end=units.start > units.predicate)

    @template("pos")
    def skeleton_inside(self, units: Units) -> Column:
        """The tags of the last five `skeleton` words inside the unit."""
        return self._chain(units, units.start, units.end, LONGEST, from_end=True)

    @template("pos")
    def skeleton_before(self, units: Units) -> Column:
        """The tags of the two `skeleton` words before the unit."""
        return self._chain(units, units.sentence_start, units.start, REACH, from_end=True)

    @template("pos")
    def skeleton_after(self, units: Units) -> Column:
        """The tags of the two `skeleton` words after the unit."""
        return self._chain(units, units.end, units.sentence_end, REACH, from_end=False)

    @template("predicate", "pos")
    def skeleton_before_predicate(self, units: Units) -> Column:
        """The tags of the two `skeleton` words before the predicate."""
        return self._chain(units, units.sentence_start, units.predicate, REACH, from_end=True)

    @template("predicate", "pos")
    def skeleton_after_predicate(self, units: Units) -> Column:
        """The tags of the two `skeleton` words after the predicate."""
        return self._chain(units, units.predicate + 1, units.sentence_end, REACH, from_end=False)

    @template("predicate", "pos")
    def marks_between(self, units: Units) -> Column:
        """How many punctuation marks stand between the unit and the predicate, up to three."""
        batch = units.batch
        before = offsets_of(batch.tags.test(batch.language.mark_tag.__eq__).astype(np.int64))
        nearer = np.where(units.start > units.predicate, units.start, units.end)
        return Column.of(np.minimum(abs(before[nearer] - before[units.predicate]), 3))

    def _chain(self, units: Units, start: Ints, end: Ints, most: int, from_end: Bools | bool) -> Column:
        batch = units.batch
        if (key := (Skeleton, *self.tags)) not in batch.cache:
            is_part = batch.tags.test(set(self.tags).__contains__)
            batch.cache[key] = batch.tags[np.flatnonzero(is_part)], offsets_of(is_part.astype(np.int64))
        tags, before = batch.cache[key]
        first, after = before[start], before[end]
        return tags.chain(
            np.where(from_end, np.maximum(first, after - most), first),
            np.where(from_end, after, np.minimum(after, first + most)),
        )


TEMPLATES = (Skeleton,)
