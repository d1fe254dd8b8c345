"""Columns of brackets around stars, such as `(A0*`, `*`, `*)`, for arguments and for trees."""

import re
from collections.abc import Iterable
from functools import lru_cache

from srlfw import Argument, Proposition, RecordError, Tree
from srlfw.sentences import CONTINUATION, PREDICATE_ROLE, span_of
from srlfw_formats.columns import Column
from srlfw_formats.escapes import Escapes
from srlfw_formats.trees import TreeBuilder

Span = tuple[int, int, str]

STAR = "*"
_CELL = re.compile(r"((?:\([^()*]+)*+)\*((?:[^()*]*+\))*+)")
_LABELS = Escapes("()*")


def is_star_cell(cell: str) -> bool:
    return bool(_CELL.fullmatch(cell))


def opens_span(cell: str) -> bool:
    """Whether a cell is like `(A0*`, which prose has no use for."""
    return cell[0] == "(" and cell[1:2].isalpha() and is_star_cell(cell)


@lru_cache(maxsize=1 << 14)
def _brackets(cell: str) -> tuple[list[str], list[str]]:
    """The labels that a cell opens, and those that it closes, which only the older `*A0)` names."""
    match = _CELL.fullmatch(cell)
    if not match:
        raise RecordError(f"cannot read {cell!r}; a cell is like (A0*, *, *) or (A0*)")
    return _LABELS.restore_all(match[1].split("(")[1:]), _LABELS.restore_all(match[2].split(")")[:-1])


def read_spans(column: Column) -> list[Argument]:
    spans: list[Argument] = []
    unclosed: list[Argument] = []
    try:
        for row, cell in enumerate(column):
            if cell == STAR:
                continue
            opens, closes = _brackets(cell)
            for role in opens:
                spans.append(span := Argument(row, row, role))
                unclosed.append(span)
            for role in closes:
                if not unclosed or role not in ("", unclosed[-1].role):
                    raise RecordError(f"{cell!r} closes a span that is not open")
                unclosed.pop().end = row + 1
    except RecordError as error:
        raise RecordError(str(error), row) from None
    if unclosed:
        raise RecordError(f"the span ({unclosed[-1].role}* is never closed", unclosed[-1].start)
    return spans


def read_tree(column: Column) -> Tree | None:
    builder = TreeBuilder()
    try:
        for cell in column:
            opens, closes = _brackets(cell)
            for label in opens:
                builder.open(label)
            builder.word()
            for _ in closes:
                builder.close()
    except RecordError as error:
        raise RecordError(str(error), max(0, builder.words - is_star_cell(cell))) from None
    return builder.finish()


def write_spans(spans: Iterable[Span], length: int) -> list[str]:
    """Spans come outer first, from left to right. One that crosses an earlier one cannot be shown."""
    cells = [STAR] * length
    kept: list[Span] = []
    ends = [length]
    for span in spans:
        while ends[-1] <= span[0]:
            ends.pop()
        if span[1] <= ends[-1]:
            ends.append(span[1])
            kept.append(span)
    for start, end, label in reversed(kept):
        cells[start] = f"({_LABELS.spell(label)}{cells[start]}"
        cells[end - 1] += ")"
    return cells


def write_tree(tree: Tree | None, length: int) -> list[str]:
    return write_spans(((*span_of(p), p.label) for p in tree.phrases()) if tree else (), length)


def write_proposition(prop: Proposition, length: int) -> list[str]:
    spans = [(arg.start, arg.end, arg.role) for arg in prop.args or ()]
    spans.append((prop.predicate, prop.predicate + 1, PREDICATE_ROLE))
    spans += [(word, word + 1, CONTINUATION + PREDICATE_ROLE) for word in prop.particles or ()]
    return write_spans(sorted(spans, key=lambda span: (span[0], -span[1])), length)
