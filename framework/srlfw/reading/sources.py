"""Reading a file of sentences, in the format that is named or that its name and content show."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, repeat

from srlfw.errors import SrlfwError
from srlfw.files import PathLike, decode_lines, display_name, open_bytes, plain_suffix
from srlfw.plugins.registry import Registry
from srlfw.reading.formats import Format, MalformedFile, Record
from srlfw.reading.pipes import Pipe, is_pipe
from srlfw.reading.recognition import every_format, named_by_suffix, recognize
from srlfw.reading.tables import TableFormat
from srlfw.sentences.sentence import Sentence

# How much of a file is looked at to tell its format.
START_CHARACTERS = 1 << 15
START_LINES = 500
START_SECONDS = 0.1  # of silence in a pipe

_WORKBOOKS = ".xlsx", ".xlsm", ".xls", ".ods", ".numbers"


@dataclass(frozen=True)
class Source:
    """An open file of sentences.

    Attributes:
        name: What messages call it.
        format: Its format.
        records: Its records, which can be read once.
        is_guessed: Whether the format was recognized, and not named.
        pipe: Tells when the writer pauses, if answers may be awaited.
    """

    name: str
    format: Format
    records: Iterable[Record]
    is_guessed: bool = False
    pipe: Pipe | None = None

    def __iter__(self) -> Iterator[Sentence]:
        return self.format.sentences(self.records, self.name)


@contextmanager
def open_source(
    path: PathLike,
    registry: Registry,
    format: str | Format | None = None,
    encoding: str | None = None,
    *,
    column: str | None = None,
    raw_text: bool = False,
    lenient: bool = False,
    is_awaited: bool = False,
) -> Iterator[Source]:
    """Open a file as `read` does.

    With `column`, it is a table. With `raw_text`, it is prose unless it is plainly something else. If
    `lenient`, bad bytes become lone surrogates. If it `is_awaited`, a pipe's lines are given as they come.
    """
    name, errors = display_name(path), "surrogateescape" if lenient else "strict"
    given = registry.create(Format, format) if format and isinstance(format, str) else format or None
    expected = [given] if given else named_by_suffix(path, every_format(registry))
    encoding = encoding or (expected[0].encoding if expected else None)
    if not given and plain_suffix(path) in _WORKBOOKS:
        raise SrlfwError(f"{name} is a workbook; save its sheet as CSV, and name the column with --column")
    if column is not None or (expected and isinstance(expected[0], TableFormat) and expected[0].is_binary):
        given = _table_format(expected, column, name, registry)
    with open_bytes(path) as stream:
        if isinstance(given, TableFormat) and given.is_binary:
            yield Source(name, given, given.located(given.binary_records(stream), name))
            return
        pipe = Pipe(stream, name, encoding, errors) if is_awaited and is_pipe(stream) else None
        lines = iter(pipe) if pipe else decode_lines(stream, name, encoding, errors)
        start, lines = ([], lines) if given else _look_ahead(lines, pipe)
        chosen = given or recognize(path, start, registry, raw_text)
        with naming_the_guess(None if given else chosen):
            yield Source(name, chosen, chosen.cut(lines, name), not given, pipe)


@contextmanager
def naming_the_guess(guess: Format | None) -> Iterator[None]:
    """A malformed record may only mean that the file's format was guessed wrongly."""
    try:
        yield
    except MalformedFile as error:
        advice = guess and f"\nThe file was taken for {guess.name}. If it is something else, give --format."
        raise SrlfwError(f"{error}{advice or ''}") from None


def _table_format(expected: list[Format], column: str | None, name: str, registry: Registry) -> Format:
    """With no other sign, a table is of the first format that can be one."""
    tables = [format for format in expected or every_format(registry) if isinstance(format, TableFormat)]
    if not tables:
        raise SrlfwError(f"{name} is no table, so it has no column {column!r}; leave out --column")
    return registry.create(Format, tables[0].table() | ({} if column is None else {"column": column}))


def read(
    path: PathLike,
    format: str | Format | None = None,
    encoding: str | None = None,
    *,
    registry: Registry | None = None,
) -> Iterator[Sentence]:
    """Stream the sentences of a file.

    Args:
        path: A file, which may be compressed, or `-` for standard input.
        format: A format, or its name with any options: `conllu:tags=xpos`. By default, it is recognized.
        encoding: By default, whichever of UTF-8, UTF-16, GB18030 and Big5 the file is in.
        registry: The plugins to use; by default, all that are installed.
    """
    with open_source(path, registry or Registry(), format, encoding) as source:
        yield from source


def _look_ahead(lines: Iterator[str], pipe: Pipe | None) -> tuple[list[str], Iterator[str]]:
    """The first lines after any blank ones, and all the lines from the start. A pipe cannot be rewound."""
    held: list[str] = []
    leading = characters = 0
    for line in lines:
        if not held and line.isspace():
            leading += 1
            continue
        held.append(line)
        if len(held) == START_LINES or (characters := characters + len(line)) >= START_CHARACTERS:
            break
        if pipe and pipe.pauses(START_SECONDS):
            break
    return held, chain(repeat("\n", leading), held, lines)
