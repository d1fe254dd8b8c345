"""Role labeling as tagging (section 4.1.1)."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from srlfw import (
    OUTSIDE,
    PREDICATE_ROLE,
    Argument,
    Batch,
    Bools,
    Context,
    Labeling,
    Layer,
    Proposition,
    Sentence,
    SpanTagging,
    UnitKind,
    Units,
    named,
    span_tags,
)


class OneStage(SpanTagging):
    """Tags each unit with its place in an argument and that argument's role."""

    name = "one_stage"
    gives = "arguments"
    reads = frozenset({"words", "predicates"})
    provides = frozenset({"predicate"})

    unit: UnitKind = named("chunk_by_chunk", "What is tagged: `chunk_by_chunk` or `word_by_word`")

    @property
    def needs(self) -> set[Layer]:
        return super().needs | self.unit.needs

    def units(self, batch: Batch) -> Units:
        return self.unit.units(batch)

    @property
    def predicate_tag(self) -> str:
        return span_tags(PREDICATE_ROLE, 1, self.scheme)[0]

    def required_labels(self) -> set[str]:
        return {OUTSIDE, self.predicate_tag}

    def allowed(self, units: Units, labels: Sequence[str]) -> Bools:
        """The predicate, and nothing else, has the predicate's tag."""
        return (units.start == units.predicate)[:, None] == (np.array(labels) == self.predicate_tag)

    def encode(self, units: Units, gold: Sequence[Sentence], context: Context) -> list[str]:
        starts, ends = ((edge - units.sentence_start).tolist() for edge in (units.start, units.end))
        props = [prop for sentence in gold for prop in sentence.props or ()]
        tags: list[str] = []
        inexact = 0
        for prop, (first, after) in zip(props, pairwise(units.offsets.tolist()), strict=True):
            own_tags, own_inexact = self._tag(prop, starts[first:after], ends[first:after])
            tags += own_tags
            inexact += own_inexact
        if inexact:
            total = sum(len(prop.args or ()) for prop in props)
            context.note(
                f"{inexact:,} of {total:,} training arguments cut a unit or overlap something; "
                "each is learned as the free units that lie wholly inside it"
            )
        return tags

    def _tag(self, prop: Proposition, starts: list[int], ends: list[int]) -> tuple[list[str], int]:
        """One proposition's tags, and how many of its arguments they do not give exactly.

        Arguments go from left to right, the longer first. Each takes the first run of free units
        that lie wholly inside it.
        """
        tags = [OUTSIDE] * len(starts)
        tags[bisect_left(starts, prop.predicate)] = self.predicate_tag
        inexact = 0
        for arg in sorted(prop.args or (), key=lambda arg: (arg.start, -arg.end)):
            first, stop = bisect_left(starts, arg.start), bisect_right(ends, arg.end)
            while first < stop and tags[first] != OUTSIDE:
                first += 1
            after = first
            while after < stop and tags[after] == OUTSIDE:
                after += 1
            if first < after:
                tags[first:after] = span_tags(arg.role, after - first, self.scheme)
            inexact += first >= after or (starts[first], ends[after - 1]) != (arg.start, arg.end)
        return tags, inexact

    def annotate(self, units: Units, labeling: Labeling) -> None:
        for prop, spans in zip(units.batch.props, self.spans(units, labeling, Argument), strict=True):
            prop.args = [span for span in spans if span.start != prop.predicate]
