"""CoNLL-2009: ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED APREDs."""

from collections.abc import Sequence

from srlfw import RecordError, Sentence
from srlfw.sentences import PLACEHOLDER
from srlfw_formats import head_words
from srlfw_formats.columns import NONE, Columns, join_columns, tab_fields, transpose
from srlfw_formats.escapes import SPACES, tags_read
from srlfw_formats.head_words import cells_to_write, is_blank, keep_columns, kept_column

SYNTAX_COLUMNS = 12
IS_PREDICATE = "Y"
_PREDICTED = (
    "predicted_lemmas",
    "predicted_pos",
    "predicted_features",
    "predicted_heads",
    "predicted_relations",
)


def looks_like_conll2009(rows: Sequence[Sequence[str]]) -> bool:
    """As opposed to CoNLL-U, whose heads are in the seventh column and whose eleventh holds rolesets."""
    if rows[0][0] != "1" or len(rows[0]) < SYNTAX_COLUMNS or rows[0][6].isdecimal():
        return False
    return any(cell.isdecimal() for cell in rows[0][8:10]) or all(
        len(row) > SYNTAX_COLUMNS and row[10] == row[11] and row[12] in (IS_PREDICATE, PLACEHOLDER, NONE)
        for row in rows
    )


class Conll2009(Columns):
    """Dependency trees with roles on head words, as in the CoNLL-2009 shared task."""

    name = "conll2009"
    suffixes = (".conll2009", ".conll09")

    def recognizes(self, lines: Sequence[str]) -> bool:
        return looks_like_conll2009(list(map(tab_fields, lines)))

    def parse(self, text: str) -> Sentence:
        columns = transpose(list(map(tab_fields, text.split("\n"))))
        if len(columns) < SYNTAX_COLUMNS:
            raise RecordError(f"{len(columns)} columns, where a row has at least {SYNTAX_COLUMNS}")
        head_words.check_numbers(columns[0])
        # Each gold column has a predicted twin, which stands in where gold is withheld.
        twins = columns[3:SYNTAX_COLUMNS:2]
        used = [twin if is_blank(gold) else gold for gold, twin in zip(columns[2::2], twins, strict=False)]
        lemmas, tags, features, heads, relations = used
        sentence = Sentence(SPACES.restore_all(columns[1]), tags_read(tags))
        marks, *rest = columns[SYNTAX_COLUMNS:] or [[NONE]]
        rolesets, *roles = rest or [[PLACEHOLDER] * len(lemmas)]
        predicates = [
            r
            for r, sense in enumerate(rolesets)
            if sense != PLACEHOLDER or marks[r : r + 1] == (IS_PREDICATE,)
        ]
        if predicates or marks[0] != NONE:
            sentence.props = head_words.read_propositions(predicates, lemmas, rolesets, roles)
        head_words.keep_lemmas(sentence, lemmas)
        head_words.read_heads(sentence, heads)
        keep_columns(sentence, {"features": features, "relations": relations})
        keep_columns(
            sentence, {k: twin for k, twin, own in zip(_PREDICTED, twins, used, strict=True) if twin != own}
        )
        return sentence

    def write(self, sentence: Sentence) -> str:
        blank = [PLACEHOLDER] * len(sentence.words)
        gold = (
            head_words.lemma_column(sentence),
            cells_to_write(sentence.pos or blank),
            kept_column(sentence, "features") or blank,
            head_words.head_column(sentence),
            kept_column(sentence, "relations") or blank,
        )
        columns = [[str(row + 1) for row in range(len(blank))], cells_to_write(sentence.words)]
        for column, twin in zip(gold, _PREDICTED, strict=True):
            columns += column, kept_column(sentence, twin) or column
        rolesets = head_words.roleset_column(sentence)
        unmarked = NONE if sentence.props is None else PLACEHOLDER
        marks = [unmarked if roleset == PLACEHOLDER else IS_PREDICATE for roleset in rolesets]
        return join_columns([*columns, marks, rolesets, *head_words.role_columns(sentence)])
