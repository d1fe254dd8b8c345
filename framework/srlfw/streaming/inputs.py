"""The files that `label` reads, as blocks of records."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from srlfw.errors import SrlfwError
from srlfw.files import STANDARD_INPUT, PathLike, is_same_file
from srlfw.reading.formats import Format, Record
from srlfw.reading.sources import Source, naming_the_guess
from srlfw.text.scripts import ScriptCheck

JOURNAL_SUFFIX = ".srlfw-resume"
RECORD_CHARACTERS = 100  # what a record costs besides its length
JUDGED_CHARACTERS = 100_000  # are read before an input's script is judged


class Work(NamedTuple):
    """Some records of one file.

    Attributes:
        source: What messages call the file.
        reader: Its format.
        is_guessed: Whether that format was recognized, and not named.
        records: The records.
        is_awaited: Whether the writer of a pipe has paused, perhaps until it has the answers.
    """

    source: str
    reader: Format
    is_guessed: bool
    records: list[Record]
    is_awaited: bool = False


def files_in(paths: Sequence[PathLike], out: PathLike | IO[str]) -> list[PathLike]:
    """The paths, with the files under each folder in its place, in the order of their names."""
    files: list[PathLike] = []
    for path in paths:
        if path == STANDARD_INPUT or not Path(path).is_dir():
            files.append(path)
            continue
        # A shell has already made the file that it sends the output to.
        found = [it for it in _under(Path(path)) if it.stat().st_size or not is_same_file(it, out)]
        if not found:
            raise SrlfwError(f"the folder {path} has no files")
        files += found
    return files


def _under(folder: Path) -> Iterator[Path]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        # Besides hidden files: a journal, Excel's lock file, and what Windows and Spark leave in folders.
        if entry.name.startswith((".", "~$")) or entry.name.endswith(JOURNAL_SUFFIX):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _under(Path(entry))
        elif entry.is_file() and entry.name not in ("Thumbs.db", "desktop.ini", "_SUCCESS"):
            yield Path(entry)


def work_of(sources: Iterable[Source], limit: int) -> Iterator[Work]:
    """Blocks of about `limit` characters. One also ends with its file, and where a pipe pauses."""
    for source in sources:
        records, filled = [], 0
        with naming_the_guess(source.format if source.is_guessed else None):
            for record in source.records:
                records.append(record)
                filled += RECORD_CHARACTERS + len(record.text)
                if (pauses := bool(source.pipe and source.pipe.pauses())) or filled >= limit:
                    yield Work(source.name, source.format, source.is_guessed, records, pauses)
                    records, filled = [], 0
        if records:
            yield Work(source.name, source.format, source.is_guessed, records)


def in_scripts(work: Iterable[Work], scripts: Collection[str]) -> Iterator[Work]:
    """The same blocks, as long as the input so far is mostly in one of the `scripts`."""
    check, held, seen = ScriptCheck(scripts), [], 0
    for block in work:
        check.count(block.records, partial(block.reader.sentence, source=block.source))
        held.append(block)
        seen += sum(RECORD_CHARACTERS + len(record.text) for record in block.records)
        if seen >= JUDGED_CHARACTERS or block.is_awaited:
            check.refuse_if_foreign()
            yield from held
            held = []
    check.refuse_if_foreign()
    yield from held
