"""CoNLL-U files whose columns are not the usual ten: CoNLL-U Plus, and Universal Propositions.

What a file says of its columns at its top is added to each record as a `# global.columns` comment, so that
a record can be parsed alone.
"""

import re
from collections.abc import Iterable, Iterator

from srlfw import Argument, Proposition, RecordError
from srlfw.reading import Record
from srlfw.sentences import PLACEHOLDER
from srlfw_formats import head_words
from srlfw_formats.columns import Column, filled, tab_fields
from srlfw_formats.head_words import IS_PREDICATE

PLAIN = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
FLAG, PREDICATES, HEADS, SPANS = "UP:FLAG", "UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS"
HEADER = re.compile(r"(?i)#[^\S\n]*global\.columns[^\S\n]*=(.*)")
ARGUMENT = re.compile(r"(.+):(\d{1,9})(?:-(\d{1,9}))?")
MAX_HELD = 1000  # sentences that may wait for a later one to show the file's layout

_MARKED = f"# global.columns = {' '.join(PLAIN[:8])} {FLAG} {PREDICATES}"
_OTHER_SPELLINGS = {"UP:PREDS": PREDICATES, "FEAT": "FEATS", "UPOSTAG": "UPOS", "XPOSTAG": "XPOS"}


def column_names(header: str) -> tuple[str, ...]:
    """The names that follow `# global.columns =`."""
    return tuple(_OTHER_SPELLINGS.get(name, name) for name in header.upper().split())


def with_headers(records: Iterable[Record]) -> Iterator[Record]:
    """Each record with the latest `# global.columns`."""
    header = None
    for record in records:
        own = HEADER.search(record.text) if ".columns" in record.text else None
        header = own[0] if own else header
        yield _with(header, record) if header and not own else record


def with_marks(records: Iterable[Record]) -> Iterator[Record]:
    """Where a file marks predicates with `Y`, a sentence with none looks like plain CoNLL-U by itself."""
    held: list[Record] = []
    marked = None
    for record in records:
        if marked is None:
            marked = _shows_marks(record)
        held.append(record)
        if marked is not None or len(held) == MAX_HELD:
            yield from map(_as_marked, held) if marked else held
            held = []
    yield from held


def _as_marked(record: Record) -> Record:
    is_bare = "\tY\t" not in record.text and _shows_marks(record) is None and not HEADER.search(record.text)
    return _with(_MARKED, record) if is_bare else record


def _with(header: str, record: Record) -> Record:
    return record._replace(text=f"{record.text}\n{header}")  # at the end, so that line numbers hold


def _shows_marks(record: Record) -> bool | None:
    """None if the sentence has just ten columns, of which the last two are blank."""
    rows = record.text.count("\n") + 1 - f"\n{record.text}".count("\n#")
    if record.text.count("\t") == 9 * rows and f"{record.text}\n".count("\t_\t_\n") == rows:
        return None
    lines = record.text.split("\n")
    ends = (tab_fields(line)[8:] for line in lines if not line.lstrip().startswith("#"))
    marks = [end[:1] == [IS_PREDICATE] for end in ends if end != [PLACEHOLDER, PLACEHOLDER]]
    return any(marks) if marks else None


def take_propositions(columns: dict[str, Column], lemmas: Column, wants_spans: bool) -> list[Proposition]:
    """Read Universal Propositions 2.0, and remove from `columns` those that were read.

    A predicate's own row lists its arguments, as `A0:1|A1:3` and as `A0:1-1|A1:3-5`.
    """
    names = [name for name in ((SPANS, HEADS) if wants_spans else (HEADS, SPANS)) if name in columns]
    rolesets, arguments = columns.pop(PREDICATES), columns.pop(names[0]) if names else None
    props = head_words.read_propositions(filled(rolesets, PLACEHOLDER), lemmas, rolesets, [])
    if arguments is not None:
        if stray := set(filled(arguments, PLACEHOLDER)) - {prop.predicate for prop in props}:
            raise RecordError(f"the row has arguments, but no predicate under {PREDICATES}", min(stray))
        for prop in props:
            prop.take_spans(_arguments(arguments[prop.predicate], prop.predicate))
    columns.pop(FLAG, None)
    return props


def _arguments(cell: str, row: int) -> list[Argument]:
    spans = []
    for part in () if cell == PLACEHOLDER else cell.split("|"):
        if not (match := ARGUMENT.fullmatch(part)):
            raise RecordError(f"cannot read {part[:40]!r}; an argument is like A0:1 or A1:3-5", row)
        spans.append(Argument(int(match[2]) - 1, int(match[3] or match[2]), match[1]))
    return sorted(spans, key=lambda span: span.start)
