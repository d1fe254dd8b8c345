"""Choosing among the arguments that a combination's members propose."""

from collections.abc import Iterator, Sequence
from math import log

import numpy as np
from pydantic import Field

from srlfw import (
    Argument,
    Bag,
    Batch,
    Column,
    Context,
    Labeling,
    Sentence,
    TemplateGroup,
    Texts,
    Units,
    template,
)
from srlfw.arrays import Bools, Floats, ints, offsets_of
from srlfw.learning import TaggedSpans
from srlfw.stages import by_sequence
from srlfw_strategies.classification import arguments_of, units_of
from srlfw_strategies.constraints import RoleStrategy

VOTES = "votes"  # in a proposal's `extra`: the confidence of each member that made it
KEEP, DROP = "keep", "drop"


class Select(RoleStrategy):
    """Keeps or drops each proposed argument. Of two that overlap, the more probable stays."""

    name = "select"
    structure = "independent"
    unit_traits = ("predicate", "proposal")

    # F1 is highest when what is kept has a probability of half that F1.
    threshold: float = Field(0.4, gt=0, le=1, description="The probability that a proposal needs")

    def units(self, batch: Batch) -> Units:
        return units_of(batch, [prop.args or [] for prop in batch.props])

    def required_labels(self) -> set[str]:
        return {KEEP, DROP}

    def encode(self, units: Units, gold: Sequence[Sentence], context: Context) -> list[str]:
        right = [{(a.start, a.end, a.role) for a in prop.args or ()} for s in gold for prop in s.props or ()]
        return [
            KEEP if (arg.start, arg.end, arg.role) in wanted else DROP
            for prop, wanted in zip(units.batch.props, right, strict=True)
            for arg in prop.args or ()
        ]

    def arguments(self, labeling: Labeling) -> TaggedSpans:
        kept = np.flatnonzero(labeling.marginals[:, labeling.labels.index(KEEP)] >= self.threshold)
        proposals = arguments_of(labeling.examples.units.batch.sentences)
        return TaggedSpans(kept, kept, [proposals[unit].role for unit in kept.tolist()])

    def probabilities(self, labeling: Labeling, found: TaggedSpans) -> Floats:
        return labeling.marginals[found.first, labeling.labels.index(KEEP)].astype(np.float32)

    def objections(self, units: Units, labeling: Labeling) -> Bools:
        found = self.arguments(labeling)
        kept, chances = found.first, self.probabilities(labeling, found)
        clashes = np.flatnonzero(
            (np.diff(units.sequence[kept]) == 0) & (units.start[kept[1:]] < units.end[kept[:-1]])
        )
        weaker = (clashes + (chances[clashes + 1] < chances[clashes])).tolist()
        losers = ints(weaker or self.offenders(units, labeling, found))
        forbidden = np.zeros((len(units), 2), bool)
        forbidden[kept[losers], labeling.labels.index(KEEP)] = True
        return forbidden

    def annotate(self, units: Units, labeling: Labeling) -> None:
        found = self.arguments(labeling)
        chances = self.probabilities(labeling, found).astype(float).round(4).tolist()
        for prop, args in zip(units.batch.props, by_sequence(units, found, Argument, chances), strict=True):
            prop.args = args


def _votes(proposal: Argument) -> dict[str, float]:
    return (proposal.extra or {})[VOTES]


def _evidence(proposal: Argument, rivals: Sequence[Argument]) -> Iterator[tuple[str, float]]:
    for member, confidence in _votes(proposal).items():
        yield f"{member} proposes it", 1
        yield f"{member}'s confidence", confidence
        yield f"{member}'s log odds", log((confidence + 1e-4) / (1 - confidence + 1e-4)) / 4
    for rival in rivals:
        if rival is not proposal and rival.start < proposal.end and proposal.start < rival.end:
            way = "role" if (rival.start, rival.end) == (proposal.start, proposal.end) else "span"
            for member, confidence in _votes(rival).items():
                yield f"{member}'s confidence in another {way}", confidence


class Proposals(TemplateGroup):
    """What a combination's members say of a proposed argument."""

    name = "proposals"

    @template("proposal")
    def proposed_role(self, units: Units) -> Column:
        """The role of the argument that a combination's member proposes."""
        return Texts.from_strings(proposal.role for proposal in arguments_of(units.batch.sentences))

    @template("proposal")
    def proposers(self, units: Units) -> Column:
        """Which of a combination's members propose the argument."""
        return Texts.from_strings("+".join(_votes(arg)) for arg in arguments_of(units.batch.sentences))

    @template("proposal")
    def confidences(self, units: Units) -> Bag:
        """How sure each of a combination's members is of the proposed argument, or of one overlapping it."""
        rows = [
            list(_evidence(arg, prop.args or ())) for prop in units.batch.props for arg in prop.args or ()
        ]
        return Bag(
            offsets_of(ints(map(len, rows))),
            Texts.from_strings(name for row in rows for name, _ in row),
            np.array([value for row in rows for _, value in row], np.float32),
        )
