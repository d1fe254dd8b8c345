"""Zip and tar archives, read in memory. Nothing is unpacked to disk, so no name or link leads anywhere."""

import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO

from srlfw.errors import SrlfwError

MAX_ARCHIVE_BYTES = 1 << 30
_BYTES_A_MEMBER = 512  # what tar spends on one, so that empty members count too


def read_archive(path: Path, name: str | None = None) -> dict[str, bytes]:
    """The plain files of an archive, by their names in it. Messages call the archive `name`."""
    files, total = {}, 0
    try:
        for member, size, open_member in _members(path):
            total += size + _BYTES_A_MEMBER
            if total > MAX_ARCHIVE_BYTES:
                raise SrlfwError(f"{name or path} unpacks past the limit of {MAX_ARCHIVE_BYTES:,} bytes")
            if open_member and (file := open_member()):
                files[member.removeprefix("./")] = file.read(size)
    except (tarfile.TarError, zipfile.BadZipFile, EOFError, lzma.LZMAError, zlib.error):
        raise SrlfwError(f"{name or path} is damaged, or is no zip or tar archive") from None
    return files


def _members(path: Path) -> Iterator[tuple[str, int, Callable[[], IO[bytes] | None] | None]]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zipped:
            for info in zipped.infolist():
                yield info.filename, info.file_size, None if info.is_dir() else partial(zipped.open, info)
    else:
        with tarfile.open(path) as tar:
            for entry in tar:
                yield entry.name, entry.size, partial(tar.extractfile, entry) if entry.isfile() else None


def write_archive(files: Mapping[str, bytes], path: Path) -> None:
    """Write a `.tar.xz`."""
    with tarfile.open(path, "w:xz", preset=1) as tar:
        for name, content in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
