"""A table `{ add = [...] }` in the place of a list adds to the list that it would replace."""

from collections.abc import Mapping
from typing import Any

ADD = "add"


def is_addition(value: Any) -> bool:
    return isinstance(value, Mapping) and value.keys() == {ADD}


def added(old: Any, addition: Mapping[str, Any]) -> Any:
    """The `old` list with the items that it lacks, or one addition for two. One item needs no brackets."""
    if is_addition(old):
        return {ADD: added(added([], old), addition)}
    items = addition[ADD] if isinstance(addition[ADD], list) else [addition[ADD]]
    return [*old, *(item for item in items if item not in old)]


def can_add(old: Any, change: Any) -> bool:
    return is_addition(change) and (isinstance(old, list) or is_addition(old))
