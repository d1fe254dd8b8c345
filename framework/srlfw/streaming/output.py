"""From blocks to the text of a file, or to a table."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from srlfw.errors import SrlfwError
from srlfw.files import PathLike, plain_suffix, write_texts
from srlfw.plugins.registry import Registry
from srlfw.reading.formats import Format
from srlfw.reading.recognition import every_format, named_by_suffix
from srlfw.reading.tables import TableFormat
from srlfw.reporting import Reporter, printable
from srlfw.streaming.blocks import Block
from srlfw.streaming.journal import Journal
from srlfw.streaming.losses import Losses
from srlfw.tables.rows import columns_of, named_apart, role_columns
from srlfw.tables.types import TYPES, add_types
from srlfw.text.language import Language

DEFAULT_FORMAT = "jsonl"


def output_format(to: str | Format | None, out: PathLike | IO[str], registry: Registry) -> Format:
    """The format that is asked for, or else the one that the file's suffix names. With neither, JSONL."""
    if to is None and isinstance(out, str | os.PathLike) and (suffix := plain_suffix(out)):
        if not (named := named_by_suffix(out, every_format(registry))):
            raise SrlfwError(
                f"no format has the suffix {suffix} of {out}; end the name in .jsonl, .csv (which Excel "
                "opens) or .parquet, or name the format with --to"
            )
        to = named[0].name
    target = registry.create(Format, to or DEFAULT_FORMAT) if not isinstance(to, Format) else to
    takes_bytes = isinstance(out, str | os.PathLike) or (hasattr(out, "buffer") and not out.isatty())
    if isinstance(target, TableFormat) and target.is_binary and not takes_bytes:
        raise SrlfwError(f"{target.name} is not text; write it to a file with --out")
    return target


def write(parts: Iterable[Any], target: Format, out: PathLike | IO[str]) -> None:
    """Write a file's parts. On a terminal, control characters are spelled out, lest they steer it."""
    if isinstance(out, str | os.PathLike) and Path(out).is_char_device():
        with Path(out).open("w", encoding="utf-8", newline="") as device:
            return write(parts, target, device)
    if not isinstance(out, str | os.PathLike) and out.isatty() and not target.is_drawn:
        lines = (part.removeprefix("\ufeff").replace("\r\n", "\n") for part in parts)
        parts = ("\t".join(map(printable, part.split("\t"))) for part in lines)
    return write_texts(parts, out)


def texts_of(blocks: Iterable[Block], target: Format, reporter: Reporter) -> Iterator[str]:
    """The text of each block. At the end, the reporter hears what the format could not hold."""
    losses, current = Losses(), None
    for block in blocks:
        losses.add(block.losses)
        parts = []
        for _, document, text in block.texts:
            if text and document != current:
                parts.append(target.heading(current := document))
            parts.append(text)
        yield "".join(parts)
    losses.report(target.name, reporter)


@dataclass
class Table:
    """The columns of a table, which are all known before its first row is written.

    Attributes:
        target: Its format.
        language: The language, which orders the roles.
        roles: The roles that get a column.
        own: The name of the type of each of the input's own columns, as its values show it.
    """

    target: TableFormat
    language: Language
    roles: set[str] = field(default_factory=set)
    own: dict[str, str] = field(default_factory=dict)

    def after_the_first(self, blocks: Iterator[Block]) -> Iterator[Any]:
        """The file's parts as the blocks come, where the first block with rows shows all the columns."""
        first = next((block for block in blocks if block.rows), Block())
        self._learn(first)
        yield from self._parts(chain([first], blocks), {})

    def after_all(
        self,
        blocks: Iterable[Block],
        journal: Journal | None = None,
        declared: Callable[[], Mapping[str, Any]] = dict,
    ) -> Iterator[Any]:
        """The file's parts once all the blocks have come.

        Args:
            blocks: The blocks.
            journal: One that the blocks are kept in. By default they wait in a temporary file.
            declared: Gives, by then, the types that the input's files declare for their columns.
        """
        with TemporaryFile() as file:
            kept = journal or Journal(file)
            for block in blocks:
                self._learn(block)
                if not journal:
                    kept.add(b"", block)
            yield from self._parts(kept.blocks(), declared())

    def _learn(self, block: Block) -> None:
        add_types(self.own, block.own_columns.items())
        self.roles |= block.roles

    def _parts(self, blocks: Iterable[Block], declared: Mapping[str, Any]) -> Iterator[Any]:
        added = columns_of(role_columns(self.roles, self.language))
        types = [declared.get(column, TYPES[name]) for column, name in self.own.items()]
        columns = dict(zip(named_apart(self.own, added), types, strict=True)) | added
        return self.target.write_table(columns, (_cells(block, [*self.own], [*added]) for block in blocks))


def _cells(block: Block, own_columns: Sequence[str], columns: Sequence[str]) -> list[list[Any]]:
    return [[*map(own.get, own_columns), *map(row.get, columns)] for own, rows in block.rows for row in rows]
