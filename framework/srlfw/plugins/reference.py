"""The reference manual, drawn from the option classes and the docstrings of what is registered."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from srlfw.plugins.component import Options
from srlfw.plugins.registry import Entry, Registry

MAX_DEFAULT = 70
OPTION_HEADERS = "option", "default", "meaning"


def option_rows(fields: Mapping[str, FieldInfo]) -> Iterator[tuple[str, str, str]]:
    for key, field in fields.items():
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        meaning = (field.description or "") + (f" ({', '.join(map(str, choices))})" if choices else "")
        default = None if field.is_required() else field.get_default(call_default_factory=True)
        if isinstance(default, Options):
            yield key, "", meaning
            for inner, _, text in option_rows(type(default).model_fields):
                yield f"{key}.{inner}", _spelled(getattr(default, inner)), text
        else:
            yield key, "required" if field.is_required() else _spelled(default), meaning


def _spelled(value: Any) -> str:
    text = "" if value is None else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= MAX_DEFAULT else text[: MAX_DEFAULT - 1] + "…"


def members(entry: Entry) -> list[str]:
    """The names and expressions that a group of templates stands for."""
    group = entry.thing
    return [*(part.name for part in group.parts()), *group.expressions] if hasattr(group, "parts") else []


def markdown_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headers, ["---"] * len(headers), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def reference(registry: Registry, files: Mapping[str, type[Options]]) -> str:
    """A Markdown page of the keys of these files, by heading, and of every registered name."""
    parts = ["# Reference", "`srlfw plugins list --markdown` writes this page."]
    for heading, options in files.items():
        parts += [f"## {heading}", _options(options.model_fields)]
    for kind, group in groupby(registry, lambda entry: entry.kind):
        entries = sorted(group, key=lambda entry: (not members(entry), entry.name))
        rows = [
            (f"`{e.name}`", " ".join([e.summary, ", ".join(f"`{m}`" for m in members(e))]).strip())
            for e in entries
        ]
        parts += [f"## Each {kind}", markdown_table((kind, "what it is"), rows)]
        for entry in entries:
            if entry.options:
                parts += [f"### Options of the {kind} `{entry.name}`", _options(entry.options)]
    return "\n\n".join(parts) + "\n"


def _options(fields: Mapping[str, FieldInfo]) -> str:
    rows = option_rows(fields)
    return markdown_table(
        OPTION_HEADERS, ((f"`{key}`", default and f"`{default}`", text) for key, default, text in rows)
    )
