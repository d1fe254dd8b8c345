"""Bringing the models of older formats up to date."""

from typing import Any

from srlfw_svm.perceptron import Perceptron


def name_perceptrons(content: dict[str, Any], version: int) -> None:
    """In format 1, an `svm` with `loss = "sequence"` was a perceptron. Its weights stay as they are."""
    if version == 1:
        _rename(content["recipe"]["stages"])


def _rename(table: Any) -> None:
    if isinstance(table, dict) and (table.get("name"), table.get("loss")) == ("svm", "sequence"):
        options = {key: table[key] for key in Perceptron.model_fields if table.get(key) is not None}
        table.clear()
        table |= {"name": Perceptron.name, **options}
    elif isinstance(table, dict | list):
        for inner in table.values() if isinstance(table, dict) else table:
            _rename(inner)
