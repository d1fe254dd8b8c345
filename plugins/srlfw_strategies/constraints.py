"""What a proposition's arguments must obey together, whichever strategy finds them."""

from collections.abc import Collection, Iterator, Sequence
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from srlfw import Labeling, Strategy, Units
from srlfw.arrays import Bools, Floats
from srlfw.learning import TaggedSpans
from srlfw.sentences import CONTINUATION, canonical_role

Constraint = Literal["unique_core_roles", "continuations_follow", "framed_roles"]


class RoleStrategy(Strategy):
    """The base of strategies that give arguments their roles."""

    gives = "arguments"
    needs: ClassVar[Collection[str]] = ("words", "predicates")
    unit_traits: ClassVar[Collection[str]] = ("predicate",)
    tunable = ("constraints",)

    constraints: list[Constraint] = Field(
        [],
        description="No core role twice; a `C-` only after its argument; only core roles that a frame has",
    )

    def role_of(self, label: str) -> str:
        return label

    def roles(self, labels: Sequence[str]) -> Collection[str]:
        return set(map(self.role_of, labels)) - {""}

    def arguments(self, labeling: Labeling) -> TaggedSpans:
        """The arguments that were found, as spans of units."""
        raise NotImplementedError

    def probabilities(self, labeling: Labeling, found: TaggedSpans) -> Floats:
        return labeling.probabilities().astype(np.float32)

    def objections(self, units: Units, labeling: Labeling) -> Bools | None:
        """An argument that breaks a constraint may not have that role, or any part of it, again."""
        if not self.constraints:
            return None
        found = self.arguments(labeling)
        roles = np.array([self.role_of(label) for label in labeling.labels])
        forbidden = np.zeros((len(units), len(roles)), bool)
        for number in self.offenders(units, labeling, found):
            forbidden[found.first[number] : found.last[number] + 1] |= roles == found.labels[number]
        return forbidden

    def offenders(self, units: Units, labeling: Labeling, found: TaggedSpans) -> Iterator[int]:
        """The arguments that break a constraint. Of two with one core role, that is the less probable."""
        batch = units.batch
        core = {role for role in set(found.labels) if batch.language.is_core_role(role)}
        sequences = units.sequence[found.first].tolist()
        earlier: dict[tuple[int, str], int] = {}
        chances = None
        for number, (sequence, role) in enumerate(zip(sequences, found.labels, strict=True)):
            if "framed_roles" in self.constraints and role in core:
                framesets = batch.frames.get(batch.words.show(batch.predicates[sequence]).lower())
                if framesets and not any(_core(role) in map(_core, roles) for roles in framesets):
                    yield number
            is_orphan = role.startswith(CONTINUATION) and (sequence, role[len(CONTINUATION) :]) not in earlier
            if "continuations_follow" in self.constraints and is_orphan:
                yield number
            rival = earlier.setdefault((sequence, role), number)
            if "unique_core_roles" in self.constraints and role in core and rival != number:
                chances = self.probabilities(labeling, found) if chances is None else chances
                yield min(rival, number, key=chances.__getitem__)


def _core(role: str) -> str:
    """`A0-PSR` is the `ARG0` of a frame."""
    return canonical_role(role).partition("-")[0]
