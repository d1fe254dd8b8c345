"""OntoNotes' columns, as in the CoNLL-2012 shared task and in PropBank's own releases.

Both start with document, part, word number, word, tag, tree, lemma and roleset. PropBank's arguments follow
at once. OntoNotes has word sense, speaker and named entities before them, and coreference after.
"""

from collections.abc import Iterable, Iterator, Sequence

from srlfw import Proposition, RecordError, Sentence
from srlfw.reading import Record, most
from srlfw.sentences import PLACEHOLDER
from srlfw_formats.columns import NONE, Column, Columns, fields, filled, join_columns, split_columns
from srlfw_formats.escapes import SPACES, tags_read, tags_to_write
from srlfw_formats.props import (
    add_rolesets,
    known_lemma,
    lemma_column,
    marked_proposition,
    read_propositions,
    read_roles,
    role_columns,
    sense_column,
)
from srlfw_formats.stars import STAR, is_star_cell, read_tree, write_tree

MASKED_WORD = "[WORD]"
SHARED_COLUMNS = 8
ONTONOTES_COLUMNS = 12
_MARKERS = ("#begin document", "#end document")


class Conll2012(Columns):
    """OntoNotes and PropBank releases: words, tags, a tree and a column of arguments for each predicate."""

    name = "conll2012"
    suffixes = (".conll2012", ".gold_conll", ".gold_skel", ".v4_gold_conll", ".v4_auto_conll")

    def recognizes(self, lines: Sequence[str]) -> bool:
        return lines[0].startswith(_MARKERS) or most(_is_row, list(map(fields, lines)))

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        return super().records("\n" if line.lstrip().startswith(_MARKERS) else line for line in lines)

    def parse(self, text: str) -> Sentence:
        columns = split_columns(text)
        roles = columns[SHARED_COLUMNS:]
        is_ontonotes = bool(roles) and STAR not in roles[0][0]
        if len(columns) < (needed := ONTONOTES_COLUMNS if is_ontonotes else SHARED_COLUMNS):
            raise RecordError(f"{len(columns)} columns, where a row has at least {needed}")
        documents, _, numbers, words, tags, tree, lemmas, senses = columns[:SHARED_COLUMNS]
        _check_numbers(numbers)
        return Sentence(
            [PLACEHOLDER] * len(words)
            if words.count(MASKED_WORD) == len(words)
            else SPACES.restore_all(words),
            tags_read(tags),
            tree=None if tree[0] == NONE else read_tree(tree),
            props=_propositions(lemmas, senses, roles[3:-1] if is_ontonotes else roles),
            document=known_lemma(documents[0]),
        )

    def write(self, sentence: Sentence) -> str:
        length = len(sentence.words)
        lemmas = [PLACEHOLDER] * length if sentence.props is None else lemma_column(sentence)
        document = NONE if sentence.document is None else SPACES.spell(str(sentence.document))
        none = [NONE] * length
        return join_columns([
            [document] * length, ["0"] * length, list(map(str, range(length))),
            SPACES.spell_all(sentence.words), tags_to_write(sentence), write_tree(sentence.tree, length),
            lemmas, sense_column(sentence, lemmas, PLACEHOLDER), none, none, [STAR] * length,
            *role_columns(sentence), none,
        ])  # fmt: skip


def _is_row(row: Sequence[str]) -> bool:
    is_numbered = len(row) >= SHARED_COLUMNS and row[1].isdecimal() and row[2].isdecimal()
    return is_numbered and is_star_cell(row[5]) and (NONE in row or row[5] != STAR or STAR in row[-1])


def _check_numbers(numbers: Column) -> None:
    if "0" in numbers[1:]:
        raise RecordError(
            "the word numbers start again; end each sentence with a blank line", numbers.index("0", 1)
        )


def _propositions(lemmas: Column, senses: Column, roles: Sequence[Column]) -> list[Proposition] | None:
    """A predicate is a row with a roleset: a lemma alone may be there for its word sense."""
    predicates = filled(senses)
    if not predicates and lemmas[0] == PLACEHOLDER:
        return None
    marked = [marked_proposition(read_roles(c)) for c in roles] if len(roles) > len(predicates) else []
    # A column may mark a predicate that has no roleset.
    props = list(filter(None, marked)) if marked and all(marked) else read_propositions(senses, roles)
    for prop in props:
        prop.lemma = known_lemma(lemmas[prop.predicate])
    add_rolesets(props, senses)
    return props
