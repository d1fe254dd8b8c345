"""Reading a file of sentences, in the format that is named or that its name and shape show."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, repeat

from srlfw.errors import SrlfwError
from srlfw.files import PathLike, decode_lines, display_name, open_bytes, plain_suffix
from srlfw.plugins.registry import Registry
from srlfw.reading.formats import Format, Record
from srlfw.sentences.sentence import Sentence

SNIFFED_CHARACTERS = 1 << 15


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
    """With `raw_text`, a file of no other shape is text. If `lenient`, bad bytes become lone surrogates."""
    name = display_name(path)
    choices = _choices(path, registry, format)
    with open_bytes(path) as stream:
        encoding = encoding or (choices[0].encoding if len(choices) == 1 else None)
        lines = decode_lines(stream, name, encoding, "surrogateescape" if lenient else "strict")
        chosen = choices[0]
        if len(choices) > 1:
            start, lines = _look_ahead(lines, 1 if stream.isatty() else SNIFFED_CHARACTERS)
            chosen = _recognize(start, choices, name, raw_text)
        yield Source(name, chosen, chosen.cut(lines, name), stream.isatty())


def read(
    path: PathLike,
    format: str | Format | None = None,
    encoding: str | None = None,
    *,
    registry: Registry | None = None,
) -> Iterator[Sentence]:
    """Stream the sentences of a file, which may be compressed, or of standard input (`-`)."""
    with open_source(path, registry or Registry(), format, encoding) as source:
        yield from source


def _choices(path: PathLike, registry: Registry, format: str | Format | None) -> list[Format]:
    if format:
        return [registry.create(Format, format) if isinstance(format, str) else format]
    formats = every_format(registry)
    return named_by_suffix(path, formats) or formats


def every_format(registry: Registry) -> list[Format]:
    return [registry.create(Format, name) for name in registry.names("format")]


def named_by_suffix(path: PathLike, formats: list[Format]) -> list[Format]:
    suffix = plain_suffix(path)
    return [format for format in formats if suffix in format.suffixes]


def _look_ahead(lines: Iterator[str], characters: int) -> tuple[list[str], Iterator[str]]:
    """The first lines that are not blank, and all the lines from the start. A pipe cannot be rewound."""
    held: list[str] = []
    leading = 0
    for line in lines:
        if not held and line.isspace():
            leading += 1
            continue
        held.append(line)
        if (characters := characters - len(line)) <= 0:
            break
    start = [line.strip(" \t\n")[:SNIFFED_CHARACTERS] for line in held if not line.isspace()]
    return start, chain(repeat("\n", leading), held, lines)


def _recognize(lines: list[str], formats: list[Format], name: str, raw_text: bool) -> Format:
    if not lines:
        return formats[0]  # nothing, in any format
    shaped = [format for format in formats if not format.holds_raw_text]
    fitting = [format for format in shaped if format.recognizes(lines)]
    # A file with one bad line at its top is not thereby raw text.
    if raw_text and not fitting and not (len(lines) > 2 and any(f.recognizes(lines[1:]) for f in shaped)):
        fitting = [format for format in formats if format.holds_raw_text and format.recognizes(lines)]
    if len(fitting) != 1:
        choices = ", ".join(sorted(format.name for format in fitting or formats))
        raise SrlfwError(f"cannot tell the format of {name}; give --format ({choices})")
    return fitting[0]
