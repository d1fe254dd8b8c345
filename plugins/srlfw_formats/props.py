"""CoNLL-2005's `props`: a row a word, with the predicate's lemma or `-`, then a column a predicate."""

from collections.abc import Sequence

from srlfw import Argument, Proposition, RecordError, Sentence
from srlfw.sentences import PLACEHOLDER, marks_predicate
from srlfw_formats.columns import NONE, Column, Columns, fields, filled, join_columns, split_columns
from srlfw_formats.escapes import SPACES
from srlfw_formats.iob import is_span_tag, spans_of_tags
from srlfw_formats.stars import is_star_cell, opens_span, read_spans, write_proposition


class Props(Columns):
    """CoNLL-2005 propositions, as srl-eval.pl reads them. They hold no words."""

    name = "props"
    suffixes = (".props",)
    may_repeat = False

    def recognizes(self, lines: Sequence[str]) -> bool:
        rows = list(map(fields, lines))
        has_dashes = 3 * sum(row[0] == NONE for row in rows) > len(rows)
        return has_dashes and all(is_star_cell(cell) for row in rows for cell in row[1:2])

    def is_unmistakable(self, lines: Sequence[str]) -> bool:
        rows = list(map(fields, lines))
        fitting = [row for row in rows if row == [NONE] or (row[1:] and all(map(is_star_cell, row[1:])))]
        return 2 * len(fitting) > len(rows) and any(opens_span(cell) for row in fitting for cell in row[1:])

    def parse(self, text: str) -> Sentence:
        lemmas, *columns = split_columns(text)
        return Sentence([PLACEHOLDER] * len(lemmas), props=read_propositions(lemmas, columns))

    def write(self, sentence: Sentence) -> str:
        return join_columns([lemma_column(sentence), *role_columns(sentence)])


def read_roles(column: Column) -> list[Argument]:
    """The spans of a column of brackets, or of IOB tags."""
    return spans_of_tags(SPACES.restore_all(column)) if is_span_tag(column[0]) else read_spans(column)


def read_propositions(lemmas: Column, columns: Sequence[Column]) -> list[Proposition]:
    """A proposition for each lemma. With no columns at all, their arguments are unknown."""
    props = [Proposition(row, lemma=known_lemma(lemmas[row])) for row in filled(lemmas)]
    if columns and len(columns) != len(props):
        raise RecordError(f"{len(props)} predicates, but {len(columns)} columns of arguments")
    for prop, column in zip(props, columns, strict=False):
        prop.take_spans(read_roles(column))
    return props


def marked_proposition(spans: list[Argument]) -> Proposition | None:
    """The proposition whose predicate only its own spans tell."""
    own = [span for span in spans if marks_predicate(span.role)]
    return Proposition(min(own, key=lambda span: "-" in span.role).start).take_spans(spans) if own else None


def known_lemma(cell: str) -> str | None:
    return None if cell in (NONE, PLACEHOLDER) else SPACES.restore(cell)


def in_order(sentence: Sentence) -> list[Proposition]:
    return sorted(sentence.props or (), key=lambda prop: prop.predicate)


def lemma_column(sentence: Sentence) -> list[str]:
    """Each predicate's lemma, or else its word: scorers pair propositions by it."""
    lemmas = [NONE] * len(sentence.words)
    for prop in sentence.props or ():
        lemma = SPACES.spell(prop.lemma or sentence.words[prop.predicate])
        lemmas[prop.predicate] = PLACEHOLDER if lemma == NONE else lemma
    return lemmas


def role_columns(sentence: Sentence) -> list[list[str]]:
    if not sentence.has("arguments"):
        return []
    return [write_proposition(prop, len(sentence.words)) for prop in in_order(sentence)]


def sense_column(sentence: Sentence, lemmas: Column, unknown: str) -> list[str]:
    """Each predicate's roleset, less its lemma where that is all that comes before the number."""
    senses = [NONE] * len(lemmas)
    for prop in sentence.props or ():
        roleset = SPACES.spell(prop.roleset or unknown)
        stem, _, number = roleset.rpartition(".")
        senses[prop.predicate] = number if stem == lemmas[prop.predicate] and number.isalnum() else roleset
    return senses


def add_rolesets(props: list[Proposition], senses: Column) -> None:
    for prop in props:
        if sense := known_lemma(senses[prop.predicate]):
            prop.roleset = sense if "." in sense or not prop.lemma else f"{prop.lemma}.{sense}"
