"""The finished blocks of `label --out`, kept beside the output so that a killed run can go on."""

from __future__ import annotations

import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout
from msgspec import ValidationError, json
from xxhash import xxh3_128_digest

from srlfw.errors import SrlfwError
from srlfw.streaming.blocks import Block
from srlfw.streaming.inputs import JOURNAL_SUFFIX

_HEADER = struct.Struct("<16s16sQ")  # the key of a block's input, then the checksum and size of the block


class Journal:
    """A file of blocks, each under a key of all that it was made from. A torn last block does not count."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def skip(self, key: bytes, with_errors: bool) -> Block | None:
        """Pass over the next block if it has this key, and otherwise drop it and all that follow."""
        start = self._file.tell()
        found, block = self._read()
        if block and found == key and (with_errors or not block.errors):
            return block
        self._file.truncate(self._file.seek(start))
        return None

    def add(self, key: bytes, block: Block) -> None:
        content = json.encode(block)
        self._file.write(_HEADER.pack(key, xxh3_128_digest(content), len(content)) + content)
        self._file.flush()

    def blocks(self) -> Iterator[Block]:
        """All that have been skipped or added."""
        end = self._file.tell()
        self._file.seek(0)
        while self._file.tell() < end:
            if not (block := self._read()[1]):
                raise SrlfwError(f"{self._file.name} was changed while in use; run the command again")
            yield block

    def _read(self) -> tuple[bytes, Block | None]:
        key, checksum, size = _HEADER.unpack(self._file.read(_HEADER.size).ljust(_HEADER.size))
        content = self._file.read(min(size, os.fstat(self._file.fileno()).st_size))
        if xxh3_128_digest(content) != checksum:
            return key, None
        try:
            return key, json.decode(content, type=Block)
        except ValidationError:  # another version of srlfw wrote it
            return key, None


@contextmanager
def journal_of(out: Path) -> Iterator[Journal]:
    """The journal is removed when the block ends well. One run at a time may have it."""
    path = out.with_name(out.name + JOURNAL_SUFFIX)
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise SrlfwError(f"another srlfw is writing {out}; wait for it, or choose another --out") from None
    try:
        path.touch()
        if out.exists():  # what may not be read there may not be read here
            path.chmod(out.stat().st_mode & 0o666 | 0o600)
        with path.open("r+b") as file:
            yield Journal(file)
        path.unlink()
    finally:
        if path.exists() and not path.stat().st_size:
            path.unlink()
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)
