"""CoNLL-2005's `props`: a row a word, with the predicate's lemma or `-`, then a column a predicate."""

import re
from collections.abc import Iterable, Iterator, Sequence

from srlfw import (
    PLACEHOLDER,
    PREDICATE_ROLE,
    Argument,
    Format,
    Proposition,
    Record,
    RecordError,
    Sentence,
    blocks,
)

NO_LEMMA = "-"
_CELL = re.compile(r"((?:\([^()*]+)*)\*((?:[^()*]*\))*)")
_FIELD = re.compile(r"[^ \t]+")


def split_rows(text: str) -> list[list[str]]:
    """A block's rows, which must be equally wide. Only spaces and tabs separate: U+3000 can be in a word."""
    rows = [_FIELD.findall(line) for line in text.split("\n")]
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise RecordError(
                f"{len(row)} columns, where the sentence's first row has {len(rows[0])}", number
            )
    return rows


def read_spans(column: Sequence[str]) -> list[Argument]:
    """The spans of a column of `(A0*`, `*`, `*)`, `(A0*)` and the older `*A0)`."""
    spans: list[Argument] = []
    unclosed: list[Argument] = []
    for row, cell in enumerate(column):
        if cell == "*":
            continue
        match = _CELL.fullmatch(cell)
        if not match:
            raise RecordError(f"cannot read {cell!r}; a cell is like (A0*, *, *) or (A0*)", row)
        for role in match[1].split("(")[1:]:
            spans.append(Argument(row, row, role))
            unclosed.append(spans[-1])
        for role in match[2].split(")")[:-1]:
            if not unclosed or role not in ("", unclosed[-1].role):
                raise RecordError(f"{cell!r} closes a span that is not open", row)
            unclosed.pop().end = row + 1
    if unclosed:
        raise RecordError(f"the span ({unclosed[-1].role}* is never closed", unclosed[-1].start)
    return spans


def write_spans(prop: Proposition, length: int) -> list[str]:
    own = [(word, word + 1, f"C-{PREDICATE_ROLE}") for word in prop.particles or ()]
    own.append((prop.predicate, prop.predicate + 1, PREDICATE_ROLE))
    spans = sorted([*((a.start, a.end, a.role) for a in prop.args or ()), *own], key=lambda s: (s[0], -s[1]))
    opens, closes = [""] * length, [""] * length
    ends: list[int] = []
    for start, end, role in spans:
        ends = [other for other in ends if other > start]
        if ends and end > ends[-1]:
            raise RecordError(
                f"two arguments of predicate {prop.predicate} cross, which brackets cannot show"
            )
        if re.search(r"[()*\s]", role):
            raise RecordError(f"the role {role!r} has a bracket, a star or a space")
        ends.append(end)
        opens[start] += f"({role}"
        closes[end - 1] += ")"
    return [f"{before}*{after}" for before, after in zip(opens, closes, strict=True)]


class Props(Format):
    """CoNLL-2005 propositions, as srl-eval.pl reads them. They hold no words."""

    name = "props"
    suffixes = (".props",)
    holds = frozenset({"predicates", "arguments"})

    def recognizes(self, lines: Sequence[str]) -> bool:
        rows = [line.split() for line in lines]
        return any(row[1:] for row in rows) and all(_CELL.fullmatch(cell) for row in rows for cell in row[1:])

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        return blocks(lines)

    def parse(self, text: str) -> Sentence:
        lemmas, *columns = zip(*split_rows(text), strict=True)
        predicates = [row for row, lemma in enumerate(lemmas) if lemma != NO_LEMMA]
        if columns and len(columns) != len(predicates):
            raise RecordError(f"{len(predicates)} predicates, but {len(columns)} columns of arguments")
        props = [Proposition(row, lemma=lemmas[row]) for row in predicates]
        for prop, column in zip(props, columns, strict=False):
            prop.take_spans(read_spans(column))
        return Sentence([PLACEHOLDER] * len(lemmas), props=props)

    def write(self, sentence: Sentence) -> str:
        if not sentence.words:
            raise RecordError("it has no words, so it would have no rows")
        props = sorted(sentence.props or (), key=lambda prop: prop.predicate)
        lemmas = [NO_LEMMA] * len(sentence.words)
        for prop in props:
            lemma = "_".join((prop.lemma or sentence.words[prop.predicate]).split())
            lemmas[prop.predicate] = PLACEHOLDER if lemma in ("", NO_LEMMA) else lemma
        columns = [write_spans(prop, len(lemmas)) for prop in props] if sentence.has("arguments") else []
        return "".join("\t".join(row) + "\n" for row in zip(lemmas, *columns, strict=True)) + "\n"
