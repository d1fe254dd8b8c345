"""The types of the input's own columns, as their values show them."""

from collections.abc import Iterable
from typing import Any

TYPES: dict[str, type] = {"": str, "str": str, "int": int, "long": int, "float": float, "bool": bool}
MAX_EXACT = 2**53  # a float holds every whole number up to this

_WIDER = {frozenset(["int", "float"]): "float", frozenset(["int", "long"]): "long"}


def type_name(value: Any) -> str:
    """A key of `TYPES`. It is empty for None, which fits any type, and `str` for what is written as JSON."""
    if type(value) is int and abs(value) > MAX_EXACT:
        return "long" if abs(value) < 2**63 else "str"
    return "" if value is None else name if (name := type(value).__name__) in TYPES else "str"


def add_types(columns: dict[str, str], more: Iterable[tuple[str, str]]) -> None:
    """Widen the type of each of `columns` so that it holds the type in `more` too."""
    for column, name in more:
        if (known := columns.setdefault(column, name)) != name and name:
            columns[column] = _WIDER.get(frozenset([known, name]), "str") if known else name
