"""Reading a file of sentences, in the format that is named or that its name and shape show."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from srlfw.data.formats import Format, Record
from srlfw.data.sentence import Sentence
from srlfw.errors import SrlfwError
from srlfw.files import PathLike, decode_lines, display_name, open_bytes, plain_suffix
from srlfw.plugins.registry import Registry

SNIFFED_BYTES = 1 << 15


@dataclass(frozen=True)
class Source:
    """An open file of sentences."""

    name: str
    format: Format
    records: Iterable[Record]

    def __iter__(self) -> Iterator[Sentence]:
        return (self.format.sentence(record, self.name) for record in self.records)


@contextmanager
def open_source(
    path: PathLike, registry: Registry, format: str | None = None, encoding: str | None = None
) -> Iterator[Source]:
    name = display_name(path)
    with open_bytes(path) as stream:
        if format:
            chosen = registry.create(Format, format)
        else:
            start, stream = _look_ahead(stream)
            chosen = _recognize(start, path, registry, encoding)
        lines = decode_lines(stream, name, encoding or chosen.encoding)
        yield Source(name, chosen, chosen.cut(lines, name))


def read(
    path: PathLike,
    format: str | None = None,
    encoding: str | None = None,
    *,
    registry: Registry | None = None,
) -> Iterator[Sentence]:
    """Stream the sentences of a file, which may be compressed, or of standard input (`-`)."""
    with open_source(path, registry or Registry(), format, encoding) as source:
        yield from source


def _recognize(start: bytes, path: PathLike, registry: Registry, encoding: str | None) -> Format:
    formats = [registry.create(Format, name) for name in registry.names("format")]
    named = [format for format in formats if plain_suffix(path) in format.suffixes]
    if len(named) == 1:
        return named[0]
    # Shapes are ASCII, so bytes of another encoding do not hide them.
    text = start.decode(encoding or "utf-8", "replace").removeprefix("\ufeff")
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines:
        return formats[0]  # nothing, in any format
    if len(start) >= SNIFFED_BYTES:
        lines = lines[:-1] or lines
    fitting = [format for format in named or formats if format.recognizes(lines)]
    if len(fitting) != 1:
        choices = ", ".join(sorted(format.name for format in fitting or formats))
        raise SrlfwError(f"cannot tell the format of {display_name(path)}; give --format ({choices})")
    return fitting[0]


def _look_ahead(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    """A stream's first bytes, and a stream that still starts with them. A pipe cannot be rewound."""
    start = stream.readline() if stream.isatty() else stream.read(SNIFFED_BYTES)
    return start, io.BufferedReader(_Replay(start, stream))


class _Replay(io.RawIOBase):
    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._parts = [io.BytesIO(start), rest]

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        return next(filter(None, (part.readinto1(buffer) for part in self._parts)), 0)  # type: ignore[attr-defined]
