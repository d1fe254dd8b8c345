"""Reading a file of sentences, in the format that is named or that its name and content show."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, repeat

from srlfw.errors import SrlfwError
from srlfw.files import PathLike, decode_lines, display_name, open_bytes
from srlfw.plugins.registry import Registry
from srlfw.reading.formats import Format, MalformedFile, Record
from srlfw.reading.recognition import every_format, named_by_suffix, recognize
from srlfw.sentences.sentence import Sentence

# How much of a file is looked at to tell its format.
START_CHARACTERS = 1 << 15
START_LINES = 500


@dataclass(frozen=True)
class Source:
    """An open file of sentences."""

    name: str
    format: Format
    records: Iterable[Record]
    typed: bool = False  # someone at a terminal is waiting for each line's answer

    def __iter__(self) -> Iterator[Sentence]:
        return self.format.sentences(self.records, self.name)


@contextmanager
def open_source(
    path: PathLike,
    registry: Registry,
    format: str | Format | None = None,
    encoding: str | None = None,
    *,
    raw_text: bool = False,
    lenient: bool = False,
) -> Iterator[Source]:
    """Open a file as `read` does.

    With `raw_text`, it is prose unless it is plainly something else. If `lenient`, bad bytes become
    lone surrogates.
    """
    name = display_name(path)
    given = registry.create(Format, format) if format and isinstance(format, str) else format
    expected = [given] if given else named_by_suffix(path, every_format(registry))
    encoding = encoding or (expected[0].encoding if expected else None)
    with open_bytes(path) as stream:
        lines = decode_lines(stream, name, encoding, "surrogateescape" if lenient else "strict")
        start, lines = ([], lines) if given else _look_ahead(lines, 1 if stream.isatty() else START_LINES)
        chosen = given or recognize(path, start, registry, raw_text)
        try:
            yield Source(name, chosen, chosen.cut(lines, name), stream.isatty())
        except MalformedFile as error:
            advice = f"\nThe file was taken for {chosen.name}. If it is something else, give --format."
            raise SrlfwError(f"{error}{'' if given else advice}") from None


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


def _look_ahead(lines: Iterator[str], count: int) -> tuple[list[str], Iterator[str]]:
    """The first lines after any blank ones, and all the lines from the start. A pipe cannot be rewound."""
    held: list[str] = []
    leading = characters = 0
    for line in lines:
        if not held and line.isspace():
            leading += 1
            continue
        held.append(line)
        if len(held) == count or (characters := characters + len(line)) >= START_CHARACTERS:
            break
    return held, chain(repeat("\n", leading), held, lines)
