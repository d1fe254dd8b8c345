"""The row of each proposition, and the columns that such rows have."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from msgspec import json

from srlfw.scoring.arguments import whole_arguments
from srlfw.sentences.annotations import Proposition
from srlfw.sentences.roles import CONTINUATION, REFERENCE, canonical_role, marks_predicate
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.spacing import Offsets, offsets_in, running_text
from srlfw.text.language import Language

Row: TypeAlias = dict[str, Any]

SEPARATOR = " | "  # between two arguments with the same role

_BEFORE_ROLES = {"sentence": str, "predicate": str, "sense": str}
_AFTER_ROLES = {"confidence": float, "input_line": int, "input_start": int, "offsets": str}


def role_columns(roles: Iterable[str], language: Language) -> list[str]:
    """The columns of these roles: core roles first, and references such as `R-ARG0` last."""
    names = {canonical_role(role).removeprefix(CONTINUATION) for role in roles if not marks_predicate(role)}
    return sorted(names, key=lambda role: (role.startswith(REFERENCE), not language.is_core_role(role), role))


def columns_of(roles: Sequence[str]) -> dict[str, type]:
    """The columns that follow the input's own, with their types."""
    return _BEFORE_ROLES | dict.fromkeys(roles, str) | _AFTER_ROLES


def roles_in(rows: Iterable[Row]) -> set[str]:
    return set().union(*rows) - columns_of([]).keys()


def rows_of(sentence: Sentence, unmarked: Language | None = None) -> Iterator[Row]:
    """A row for each proposition, or else one for the sentence. Empty cells have no key.

    Args:
        sentence: A labeled sentence.
        unmarked: The language by whose rules markers are left off. By default they stay.
    """
    text = sentence.raw_text()
    shared = {"sentence": text, "input_line": sentence.input_line, "input_start": sentence.input_start}
    if not sentence.props:
        yield shared
        return
    offsets = (text == sentence.text and sentence.offsets) or offsets_in(text, sentence.words)
    for prop in sentence.props:
        yield shared | _cells(sentence, prop, text, offsets, unmarked)


def _cells(
    sentence: Sentence, prop: Proposition, text: str, offsets: Offsets, unmarked: Language | None
) -> Row:
    words = sorted([prop.predicate, *(prop.particles or ())])
    cells: Row = {"predicate": running_text([sentence.words[word] for word in words]), "sense": prop.roleset}
    places = {"predicate": [offsets[word] for word in words]}
    for role, ((first, last), *rest) in whole_arguments(prop):
        if unmarked and sentence.pos and last - first > 1:
            first += unmarked.has_marker(role, sentence.words[first:last], sentence.pos[first:last])
        spans = [(offsets[start][0], offsets[end - 1][1]) for start, end in ((first, last), *rest)]
        whole = running_text([text[start:end] for start, end in spans]) if rest else text[slice(*spans[0])]
        cells[role] = cells[role] + SEPARATOR + whole if role in places else whole
        places.setdefault(role, []).extend(spans)
    chances = [arg.confidence for arg in prop.args or () if arg.confidence is not None]
    return cells | {"confidence": min(chances, default=None), "offsets": json.encode(places).decode()}


def named_apart(names: Collection[Any], taken: Collection[str]) -> list[Any]:
    """The input's own column names, with `input_` before any that is `taken`."""
    used, renamed = {*names, *taken}, []
    for name in names:
        if name in taken:
            while name in used:
                name = f"input_{name}"
            used.add(name)
        renamed.append(name)
    return renamed
