"""A proposition's arguments as they are compared: in one spelling, and with their pieces joined."""

from typing import TypeAlias

from srlfw.sentences.annotations import Proposition
from srlfw.sentences.roles import CONTINUATION, canonical_role, marks_predicate

Pieces: TypeAlias = tuple[tuple[int, int], ...]


def argument_pieces(prop: Proposition) -> list[tuple[int, int, str]]:
    """The start, end and canonical role of each piece of the arguments of `prop`, in order."""
    return sorted(
        (a.start, a.end, canonical_role(a.role)) for a in prop.args or () if not marks_predicate(a.role)
    )


def whole_arguments(prop: Proposition) -> list[tuple[str, Pieces]]:
    """The role and the pieces of each argument of `prop`.

    A `C-X` piece joins the latest X, and with none before it is an X itself.
    """
    whole: list[tuple[str, list[tuple[int, int]]]] = []
    latest: dict[str, list[tuple[int, int]]] = {}
    for start, end, role in argument_pieces(prop):
        base = role.removeprefix(CONTINUATION)
        if base == role or base not in latest:
            whole.append((base, []))
            latest[base] = whole[-1][1]
        latest[base].append((start, end))
    return [(role, tuple(spans)) for role, spans in whole]
