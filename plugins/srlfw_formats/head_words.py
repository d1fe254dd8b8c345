"""What `conll2008`, `conll2009` and `conllu` share: a dependency tree, and roles that sit on head words."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from srlfw import Argument, Proposition, RecordError, Sentence
from srlfw.reading import Record, most
from srlfw.sentences import MAX_SENTENCE_WORDS, PLACEHOLDER, dependency_heads, head_word
from srlfw_formats.columns import NONE, Column, Columns, tab_fields
from srlfw_formats.escapes import SPACES, Escapes
from srlfw_formats.props import in_order

LEMMAS = "lemmas"
IS_PREDICATE = "Y"
UNKNOWN_SENSE = ".XX"  # as PropBank writes it
OTHER_ROW = re.compile(r"(\d{1,9})([-.])\d+\s")  # a multiword token, or an empty node
_NUMBERS = tuple(map(str, range(1, MAX_SENTENCE_WORDS + 1)))
_ROLES = Escapes("|")  # a bar joins two roles on one word


class Numbered(Columns):
    """Rows that start with their word's number, under any lines of comment."""

    def fits(self, row: Sequence[str]) -> bool:
        """Whether a numbered row has this format's columns."""
        raise NotImplementedError

    def recognizes(self, lines: Sequence[str]) -> bool:
        rows = [tab_fields(line) for line in lines if not line.startswith("#") and not OTHER_ROW.match(line)]
        # Prose may number its lines, but has neither blank cells nor so many tabs.
        is_table = any(PLACEHOLDER in row or row.count(NONE) > 2 for row in rows) or most(_has_tabs, lines)
        return is_table and most(lambda row: row[0].isdecimal() and self.fits(row), rows)

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        return super().records("\n" if line.lstrip().startswith("#") else line for line in lines)


def _has_tabs(line: str) -> bool:
    return line.count("\t") > 6


def is_head(cell: str) -> bool:
    return cell.isdecimal() or cell in (PLACEHOLDER, NONE)


def cells_to_write(texts: Sequence[str]) -> Column:
    """Between tabs, a space inside a cell needs no spelling out."""
    spelled = SPACES.spell_all(texts)
    if spelled is texts:
        return texts
    return [
        text if text and text.isprintable() and text == text.strip() else other
        for text, other in zip(texts, spelled, strict=True)
    ]


def is_blank(column: Column) -> bool:
    return column.count(PLACEHOLDER) == len(column)


def keep_columns(sentence: Sentence, columns: Mapping[str, Column]) -> None:
    """Keep columns that srlfw does not use as keys of the sentence, so that they pass through."""
    sentence.extra |= {
        key: SPACES.restore_all(column) for key, column in columns.items() if not is_blank(column)
    }


def kept_column(sentence: Sentence, key: str) -> Column | None:
    column = sentence.extra.get(key)
    fits = isinstance(column, list) and len(column) == len(sentence.words) and set(map(type, column)) == {str}
    return cells_to_write(sentence.extra[key]) if fits else None


def check_numbers(numbers: Column) -> None:
    if numbers == _NUMBERS[: len(numbers)]:
        return
    for row, number in enumerate(numbers):
        if number != str(row + 1):
            raise RecordError(
                f"the row is numbered {number[:20]!r} where {row + 1} should come; "
                "words count from 1, and a blank line ends each sentence",
                row,
            )


def read_heads(sentence: Sentence, column: Column) -> None:
    if is_blank(column):
        return
    for row, cell in enumerate(column):
        if not (cell.isdecimal() and len(cell) < 10 and int(cell) <= len(column)):
            raise RecordError(f"the head {cell[:20]!r} is not 0 or one of the {len(column)} words", row)
    sentence.extra["dependency_heads"] = [int(cell) - 1 for cell in column]


def head_column(sentence: Sentence) -> Column:
    heads = dependency_heads(sentence)
    return [str(head + 1) for head in heads] if heads else [PLACEHOLDER] * len(sentence.words)


def read_propositions(
    predicates: list[int], lemmas: Column, rolesets: Column, columns: Sequence[Column]
) -> list[Proposition]:
    """With no columns at all, the arguments are unknown."""
    if not predicates and all(map(is_blank, columns)):
        return []
    if columns and len(columns) != len(predicates):
        raise RecordError(f"{len(predicates)} predicates, but {len(columns)} columns of arguments")
    props = [Proposition(row, None, _known(lemmas[row]), _known(rolesets[row])) for row in predicates]
    for prop, column in zip(props, columns, strict=False):
        prop.take_spans(
            Argument(row, row + 1, _ROLES.restore(role))
            for row, cell in enumerate(column)
            if cell != PLACEHOLDER
            for role in cell.split("|")
        )
    return props


def _known(cell: str) -> str | None:
    return None if cell == PLACEHOLDER or cell.endswith(UNKNOWN_SENSE) else SPACES.restore(cell)


def keep_lemmas(sentence: Sentence, lemmas: Column) -> None:
    """Lemmas that only predicates have are in their propositions already, and make a layer only if whole."""
    of_predicates = sum(bool(prop.lemma) for prop in sentence.props or ())
    is_whole = PLACEHOLDER not in lemmas
    if is_whole or len(lemmas) - lemmas.count(PLACEHOLDER) > of_predicates:
        keep_columns(sentence, {LEMMAS: lemmas})


def lemma_column(sentence: Sentence) -> Column:
    lemmas = {prop.predicate: prop.lemma for prop in sentence.props or ()}
    rows = range(len(sentence.words))
    return kept_column(sentence, LEMMAS) or cells_to_write([lemmas.get(row) or PLACEHOLDER for row in rows])


def roleset_column(sentence: Sentence) -> Column:
    rolesets = [PLACEHOLDER] * len(sentence.words)
    for prop in sentence.props or ():
        stem = prop.lemma or sentence.words[prop.predicate]
        rolesets[prop.predicate] = SPACES.spell(prop.roleset or stem + UNKNOWN_SENSE)
    return rolesets


def role_columns(sentence: Sentence) -> list[list[str]]:
    """A role that spans several words goes on their head word."""
    if not sentence.has("arguments"):
        return []
    columns = []
    for prop in in_order(sentence):
        columns.append(cells := [PLACEHOLDER] * len(sentence.words))
        for arg in prop.args or ():
            row, role = head_word(sentence, arg.start, arg.end), _ROLES.spell(arg.role)
            cells[row] = role if cells[row] == PLACEHOLDER else f"{cells[row]}|{role}"
    return columns
