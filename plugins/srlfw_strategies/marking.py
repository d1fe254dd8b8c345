"""What the strategies that find arguments among units share."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from srlfw import Argument, Batch, Context, Labeling, Proposition, Sentence, UnitKind, Units
from srlfw.plugins import named
from srlfw.stages import by_sequence
from srlfw_strategies.constraints import RoleStrategy

UnitSpan = tuple[int, int, str]
UNIT_HELP = "What arguments are made of: `chunk_by_chunk`, `word_by_word` or `branch_by_branch`"


class Marking(RoleStrategy):
    unit: UnitKind = named("chunk_by_chunk", UNIT_HELP)

    def units(self, batch: Batch) -> Units:
        return self.unit.units(batch)

    def gold_spans(
        self, units: Units, gold: Sequence[Sentence], context: Context, max_length: int | None = None
    ) -> list[UnitSpan]:
        """The gold arguments as (start, end, role) among the batch's units."""
        starts, ends = ((edge - units.sentence_start).tolist() for edge in (units.start, units.end))
        props = [prop for sentence in gold for prop in sentence.props or ()]
        spans: list[UnitSpan] = []
        total = exact = 0
        for prop, (first, after) in zip(props, pairwise(units.offsets.tolist()), strict=True):
            own = [s for s in _fit(prop, starts, ends, first, after) if s[1] - s[0] <= (max_length or after)]
            wanted = {(arg.start, arg.end) for arg in prop.args or ()}
            total += len(prop.args or ())
            exact += sum((starts[start], ends[end - 1]) in wanted for start, end, _ in own)
            spans += own
        if exact < total:
            context.note(
                f"{total - exact:,} of {total:,} training arguments cannot be labeled exactly "
                f"{self.unit.name.replace('_', ' ')}, so they are learned in part or not at all"
            )
        return spans

    def annotate(self, units: Units, labeling: Labeling) -> None:
        found = self.arguments(labeling)
        confidences = [self.probabilities(labeling, found).tolist()] if units.batch.wants_confidence else []
        for prop, args in zip(
            units.batch.props, by_sequence(units, found, Argument, *confidences), strict=True
        ):
            prop.args = args


def _fit(prop: Proposition, starts: list[int], ends: list[int], first: int, after: int) -> list[UnitSpan]:
    """Arguments go from left to right, the longer first. Each takes the first free run wholly inside it."""
    predicate = bisect_left(starts, prop.predicate, first, after)
    spans, free = [], first
    for arg in sorted(prop.args or (), key=lambda arg: (arg.start, -arg.end)):
        start = max(free, bisect_left(starts, arg.start, first, after))
        start += start == predicate
        end = bisect_right(ends, arg.end, first, after)
        if start < (end := min(end, predicate) if start < predicate else end):
            spans.append((start, free := end, arg.role))
    return spans
