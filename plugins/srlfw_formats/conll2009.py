"""CoNLL-2009: ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED APREDs."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from srlfw import RecordError, Sentence
from srlfw.sentences import PLACEHOLDER
from srlfw_formats import head_words
from srlfw_formats.columns import NONE, Column, join_columns, tab_columns
from srlfw_formats.escapes import SPACES, tags_read
from srlfw_formats.head_words import (
    IS_PREDICATE,
    Numbered,
    cells_to_write,
    is_blank,
    is_head,
    keep_columns,
    kept_column,
)

SYNTAX_COLUMNS = 12
_DASHES = {"-", "--", "–", "—", "－"}
_TWINS = "lemmas", "pos", "features", "heads", "relations"  # each has a gold column and a predicted one


def is_conll2009_row(row: Sequence[str]) -> bool:
    """As opposed to CoNLL-U, whose heads are in the seventh column and whose eleventh holds rolesets."""
    if len(row) < SYNTAX_COLUMNS or row[6].isdecimal() or not (is_head(row[8]) and is_head(row[9])):
        return False
    has_mark = row[12:13] in ([IS_PREDICATE], [PLACEHOLDER], [NONE])
    return row[8].isdecimal() or row[9].isdecimal() or (has_mark and row[4] == row[5] and row[10] == row[11])


class Conll2009(Numbered):
    """Dependency trees with roles on head words, as in the CoNLL-2009 shared task."""

    name = "conll2009"
    suffixes = (".conll2009", ".conll09")

    columns: Literal["predicted", "gold"] = Field(
        "predicted", description="The lemmas, tags, features and tree to use, where the file has both"
    )

    def fits(self, row: Sequence[str]) -> bool:
        return is_conll2009_row(row)

    def parse(self, text: str) -> Sentence:
        columns = tab_columns(text)
        if len(columns) < SYNTAX_COLUMNS:
            raise RecordError(f"{len(columns)} columns, where a row has at least {SYNTAX_COLUMNS}")
        head_words.check_numbers(columns[0])
        words = columns[1]
        marks, *rest = columns[SYNTAX_COLUMNS:] or [[NONE]]
        is_known = set(marks) != {NONE} or not all(map(is_blank, rest))
        if any(NONE in column for column in columns[6:]):
            columns[2:6] = [_without_dashes(column, words) for column in columns[2:6]]
            columns[6:] = map(_without_dashes, columns[6:])
        gold, predicted = columns[2:SYNTAX_COLUMNS:2], columns[3:SYNTAX_COLUMNS:2]
        wanted, others = (gold, predicted) if self.columns == "gold" else (predicted, gold)
        used = [other if is_blank(own) else own for own, other in zip(wanted, others, strict=True)]
        lemmas, tags, features, heads, relations = used
        sentence = Sentence(SPACES.restore_all(words), tags_read(tags))
        if is_known:
            rolesets, *roles = columns[SYNTAX_COLUMNS + 1 :] or [[PLACEHOLDER] * len(words)]
            rows = enumerate(zip(marks, rolesets, strict=True))
            predicates = [row for row, (mark, sense) in rows if mark == IS_PREDICATE or sense != PLACEHOLDER]
            sentence.props = head_words.read_propositions(predicates, lemmas, rolesets, roles)
        head_words.keep_lemmas(sentence, lemmas)
        head_words.read_heads(sentence, heads)
        keep_columns(sentence, {"features": features, "relations": relations})
        prefix = "predicted" if self.columns == "gold" else "gold"
        unused = zip(_TWINS, others, used, strict=True)
        keep_columns(sentence, {f"{prefix}_{key}": other for key, other, own in unused if other != own})
        return sentence

    def write(self, sentence: Sentence) -> str:
        blank = [PLACEHOLDER] * len(sentence.words)
        used = (
            head_words.lemma_column(sentence),
            cells_to_write(sentence.pos or blank),
            kept_column(sentence, "features") or blank,
            head_words.head_column(sentence),
            kept_column(sentence, "relations") or blank,
        )
        columns = [[str(row + 1) for row in range(len(blank))], cells_to_write(sentence.words)]
        for key, column in zip(_TWINS, used, strict=True):
            columns += [
                kept_column(sentence, f"{prefix}_{key}") or column for prefix in ("gold", "predicted")
            ]
        rolesets = head_words.roleset_column(sentence)
        unmarked = NONE if sentence.props is None else PLACEHOLDER
        marks = [unmarked if roleset == PLACEHOLDER else IS_PREDICATE for roleset in rolesets]
        return join_columns([*columns, marks, rolesets, *head_words.role_columns(sentence)])


def _without_dashes(column: Column, words: Column = ()) -> Column:
    """Some files write `-` for a blank. It stays where it may be the lemma or the tag of a dash."""
    if NONE not in column:
        return column
    is_used = len(set(column)) > 1 or len(column) == 1
    kept = {row for row, word in enumerate(words) if is_used and word in _DASHES}
    return tuple(PLACEHOLDER if cell == NONE and row not in kept else cell for row, cell in enumerate(column))
