"""Files that repeat a sentence for each of its predicates."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from srlfw import RecordError, Sentence
from srlfw.reading import Record
from srlfw.sentences import PLACEHOLDER


def join_repeats(records: Iterable[Record], parse: Callable[[str], Sentence]) -> Iterator[Record]:
    """Join neighbors that are alike in all but their one proposition, whose predicates differ."""

    def signature(record: Record) -> tuple[object, int] | None:
        with suppress(RecordError):  # reported when the record is read, with its file and line
            s = parse(record.text)
            if s.props and len(s.props) == 1 and set(s.words) != {PLACEHOLDER}:
                return (s.words, s.pos, s.id, s.document, record.document), s.props[0].predicate
        return None

    group: list[Record] = []
    signatures: list[tuple[object, int] | None] = []
    for record in records:
        own = []
        # Parsing is the cost, and most neighbors already differ in their number of rows.
        if group and record.text.count("\n") == group[0].text.count("\n"):
            signatures = signatures or [signature(group[0])]
            own = [signature(record)]
            if own[0] and signatures[0] and own[0][0] == signatures[0][0] and own[0] not in signatures:
                group.append(record)
                signatures += own
                continue
        if group:
            yield _joined(group)
        group, signatures = [record], own
    if group:
        yield _joined(group)


def _joined(group: list[Record]) -> Record:
    first, *rest = group
    return first._replace(repeats=tuple((record.line, record.text) for record in rest)) if rest else first
