"""CoNLL-2005's words and syntax, followed by the columns of `props`.

The task came as a file for each kind of column, which people paste together as they need. So a column is
known by what it holds, not by its place.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from srlfw import Argument, Chunk, Proposition, RecordError, Sentence
from srlfw.reading import most
from srlfw.sentences import OUTSIDE, PLACEHOLDER, canonical_role
from srlfw_formats.columns import NONE, Column, Columns, fields, filled, join_columns, split_columns
from srlfw_formats.escapes import SPACES, tags_read, tags_to_write
from srlfw_formats.iob import has_predicate_tag, is_span_tag, starts_labeled_span
from srlfw_formats.props import (
    add_rolesets,
    lemma_column,
    marked_proposition,
    read_propositions,
    read_roles,
    role_columns,
    sense_column,
)
from srlfw_formats.stars import STAR, is_star_cell, opens_span, read_tree, write_tree

ENTITIES = {"PER", "LOC", "ORG", "MISC"}
_MAY_BE_ROLE = re.compile(r"A[RM\d]")  # much faster to look for
_ROLE = re.compile(r"(?:\(|\b[BIES]-|(?<!\S)(?=ARG|AM-))(A(?:RG)?(?:\d|M\b[-A-Z]*))")
_ALSO_TAGS = set("BIESV")  # alone, these are likelier to be parts of speech


class Conll2005(Columns):
    """Words, then any of tags, chunks, a tree and senses, then predicates and their arguments."""

    name = "conll2005"
    suffixes = (".conll2005",)

    def recognizes(self, lines: Sequence[str]) -> bool:
        rows = list(map(fields, lines))
        if len(rows[0]) < 2 or _is_numbered(rows) or most(_is_of_props, rows):
            return False
        last = [row[-1] for row in rows]
        if is_span_tag(last[0]):
            return has_predicate_tag(last)
        return last[0] == NONE or any(map(is_star_cell, rows[0][1:]))

    def is_unmistakable(self, lines: Sequence[str]) -> bool:
        rows = [row for row in map(fields, lines) if not _is_of_props(row)]
        cells = [cell for row in rows for cell in row[1:]]
        fitting = [row for row in rows if row[1:] and _ends_row(row[-1])]
        is_tagged = any(map(starts_labeled_span, cells)) and has_predicate_tag(row[-1] for row in fitting)
        has_stars = any(map(opens_span, cells)) or most(lambda row: len(row) > 4 and STAR in row[2:4], rows)
        return 2 * len(fitting) > len(lines) and (is_tagged or has_stars) and not _is_numbered(fitting)

    def parse(self, text: str) -> Sentence:
        words, *every = split_columns(text)
        if not every:
            raise RecordError("one column, where a row has a word and then at least a lemma or -")
        sentence = Sentence(SPACES.restore_all(words))
        columns, sentence.props = _take_propositions(words, every)
        _refuse_roles(every[: len(every) - sum(prop.args is not None for prop in sentence.props or ())])
        if columns and _is_senses(columns[-1], sentence.props or [], len(columns)):
            senses = columns.pop()
            add_rolesets(sentence.props or [], senses)
            if senses[0] == PLACEHOLDER and not sentence.props:
                sentence.props = None
        spanned = list(filter(_holds_spans, columns))
        if tags := next((column for column in columns if column not in spanned), None):
            sentence.pos = tags_read(tags)
        _add_syntax(sentence, spanned)
        return sentence

    def write(self, sentence: Sentence) -> str:
        length, lemmas = len(sentence.words), lemma_column(sentence)
        senses = [PLACEHOLDER] * length if sentence.props is None else sense_column(sentence, lemmas, NONE)
        return join_columns([
            SPACES.spell_all(sentence.words), tags_to_write(sentence), write_tree(sentence.tree, length),
            [STAR] * length, senses, lemmas, *role_columns(sentence),
        ])  # fmt: skip


def _is_of_props(row: Sequence[str]) -> bool:
    """Named entities may come second too, but then tags or lemmas follow them."""
    return all(map(is_star_cell, row[1:]))


def _ends_row(cell: str) -> bool:
    return cell == NONE or is_star_cell(cell) or is_span_tag(cell)


def _is_numbered(rows: Sequence[Sequence[str]]) -> bool:
    """Whether these are the rows of a later task, which number their words."""
    first = rows[0]
    return (len(first) >= 10 and first[0] == "1" and not any(map(is_star_cell, first[1:]))) or (
        len(first) >= 8 and first[1].isdecimal() and first[2].isdecimal()
    )


def _holds_spans(column: Column) -> bool:
    """By most of its cells, so that one bad cell is reported, and does not hide the column."""
    if NONE in column or (STAR in column[0] and is_star_cell(column[-1])):
        return NONE not in column
    fitting = sum(STAR in cell or (cell not in _ALSO_TAGS and is_span_tag(cell)) for cell in column)
    return 2 * fitting > len(column)


def _take_propositions(words: Column, columns: list[Column]) -> tuple[list[Column], list[Proposition] | None]:
    """The propositions, and the columns that stand before theirs."""
    first = len(columns)
    while first:
        lemmas, roles = columns[first - 1], columns[first:]
        is_only_tags = len(columns) == 1 and NONE not in lemmas
        are_lemmas = NONE in lemmas or first > 1 or len(lemmas) > 2 or (lemmas == words and bool(roles))
        if len(filled(lemmas)) == len(roles) and are_lemmas:
            return columns[: first - 1], read_propositions(lemmas, roles)
        if not _holds_spans(lemmas):
            if NONE in lemmas or not (roles or is_only_tags):
                return columns[: first - 1], read_propositions(lemmas, roles)
            break
        first -= 1
    # With no column of lemmas, each column of arguments marks its own predicate.
    props: list[Proposition] = []
    before = list(columns)
    while len(before) > first and (prop := marked_proposition(read_roles(before[-1]))):
        props.insert(0, prop)
        before.pop()
    if not props and set(before[-1]) == {OUTSIDE}:
        return before[:-1], []
    if not props and first < len(columns) and _looks_like_roles(before[-1]):
        raise RecordError("the last column has arguments, but no predicate: mark it as V or rel")
    return before, props or None


def _looks_like_roles(column: Column) -> bool:
    return is_span_tag(column[0]) or any(canonical_role(s.role).startswith("ARG") for s in read_roles(column))


def _refuse_roles(columns: list[Column]) -> None:
    """Roles among the columns of syntax would be dropped, or read as chunks."""
    for number, column in enumerate(columns, 2):
        if _MAY_BE_ROLE.search(cells := " ".join(column)) and (role := _ROLE.search(cells)):
            raise RecordError(
                f"column {number} has roles such as {role[1]}, but is no predicate's. Roles come last, in "
                "brackets like (A0*) or tags like B-A0, after a column of lemmas or with the predicate as V"
            )


def _is_senses(column: Column, props: list[Proposition], place: int) -> bool:
    if place > 1 and column.count(PLACEHOLDER) == len(column):
        return True
    rows = filled(column)
    if len(rows) == len(column) and place == 1:
        return False  # the tags of a sentence that has only predicates
    return {prop.predicate for prop in props}.issuperset(rows) and not _holds_spans(column)


def _add_syntax(sentence: Sentence, columns: list[Column]) -> None:
    """The tree is the richest column that one bracket covers, and the chunks are a flat column before it."""
    found = [(column, spans) for column in columns if (spans := read_roles(column))]
    found = [(column, spans) for column, spans in found if not ENTITIES.issuperset(s.role for s in spans)]
    trees = [
        (len(spans), place)
        for place, (column, spans) in enumerate(found)
        if is_star_cell(column[0]) and (spans[0].start, spans[0].end) == (0, len(column))
    ]
    if trees:
        place = max(trees)[1]
        sentence.tree, found = read_tree(found[place][0]), found[:place]
    if found and _are_chunks(spans := found[0][1]):
        sentence.chunks = [Chunk(span.start, span.end, span.role) for span in spans]


def _are_chunks(spans: list[Argument]) -> bool:
    flat = all(before.end <= after.start for before, after in pairwise(spans))
    return flat and any(span.role != "S" for span in spans)  # clauses are all S
