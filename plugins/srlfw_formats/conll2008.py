"""CoNLL-2008: ID FORM LEMMA GPOS PPOS SPLIT_FORM SPLIT_LEMMA PPOSS HEAD DEPREL PRED ARGs.

The task splits words at hyphens and slashes, and its trees and roles are over the parts.
"""

from collections.abc import Sequence

from srlfw import RecordError, Sentence
from srlfw.sentences import PLACEHOLDER
from srlfw_formats import head_words
from srlfw_formats.columns import filled, join_columns, tab_columns
from srlfw_formats.escapes import SPACES, tags_read
from srlfw_formats.head_words import Numbered, cells_to_write, keep_columns, kept_column

WORD_COLUMNS = 8  # all that the task's blind test file has
SYNTAX_COLUMNS = 10
_UNSPLIT = "unsplit_words", "unsplit_lemmas", "gold_pos", "unsplit_pos"


class Conll2008(Numbered):
    """Dependency trees with roles on head words, as in the CoNLL-2008 shared task."""

    name = "conll2008"
    suffixes = (".conll2008", ".conll08")

    def fits(self, row: Sequence[str]) -> bool:
        return len(row) >= WORD_COLUMNS and row[1] == row[5] != PLACEHOLDER and row[2] == row[6]

    def parse(self, text: str) -> Sentence:
        columns = tab_columns(text)
        if len(columns) < SYNTAX_COLUMNS and len(columns) != WORD_COLUMNS:
            raise RecordError(f"{len(columns)} columns, where a row has at least {SYNTAX_COLUMNS}")
        head_words.check_numbers(columns[0])
        words, lemmas, tags = columns[5:WORD_COLUMNS]
        sentence = Sentence(SPACES.restore_all(words), tags_read(tags))
        if len(columns) > SYNTAX_COLUMNS:
            rolesets, *roles = columns[SYNTAX_COLUMNS:]
            predicates = filled(rolesets, PLACEHOLDER)
            sentence.props = head_words.read_propositions(predicates, lemmas, rolesets, roles)
        head_words.keep_lemmas(sentence, lemmas)
        if len(columns) > WORD_COLUMNS:
            head_words.read_heads(sentence, columns[8])
            keep_columns(sentence, {"relations": columns[9]})
        unsplit = zip(_UNSPLIT, columns[1:5], (words, lemmas, tags, tags), strict=True)
        keep_columns(sentence, {key: column for key, column, own in unsplit if column != own})
        return sentence

    def write(self, sentence: Sentence) -> str:
        blank = [PLACEHOLDER] * len(sentence.words)
        tags = cells_to_write(sentence.pos or blank)
        split = cells_to_write(sentence.words), head_words.lemma_column(sentence), tags
        columns = [
            [str(row + 1) for row in range(len(blank))],
            *(kept_column(sentence, key) or own for key, own in zip(_UNSPLIT, (*split, tags), strict=True)),
            *split, head_words.head_column(sentence), kept_column(sentence, "relations") or blank,
        ]  # fmt: skip
        if sentence.props is not None:
            columns += head_words.roleset_column(sentence), *head_words.role_columns(sentence)
        return join_columns(columns)
