"""Reading a pipe or a terminal, whose writer may be waiting for the answers to what it has sent."""

import io
import os
import stat
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import chain
from queue import Empty, Queue
from threading import Thread
from typing import IO, TypeGuard

from srlfw.files import CHUNK_BYTES, decode_chunks

READ_AHEAD = 64  # chunks
PATIENCE = 0.002  # seconds


def is_pipe(stream: IO[bytes]) -> TypeGuard[io.BufferedReader]:
    return isinstance(stream, io.BufferedReader) and not stat.S_ISREG(os.fstat(stream.fileno()).st_mode)


class Pipe:
    """The lines of a stream, which a thread reads ahead, so that it is known when the next would be late."""

    def __init__(self, stream: io.BufferedReader, source: str, encoding: str | None, errors: str) -> None:
        self._lines: deque[str] = deque()
        self._queue: Queue[list[str] | BaseException] = Queue(READ_AHEAD)
        self._end: BaseException | None = None
        # Python cannot exit while a thread waits inside a buffer, so the thread reads beneath it.
        first = stream.read1(READ_AHEAD * CHUNK_BYTES)
        chunks = chain([first], iter(partial(stream.raw.read, CHUNK_BYTES), b"")) if first else iter(())
        Thread(target=self._read, args=[decode_chunks(chunks, source, encoding, errors)], daemon=True).start()

    def __iter__(self) -> Iterator[str]:
        while True:
            while self._lines:
                yield self._lines.popleft()
            if isinstance(self._end, EOFError):
                return
            if self._end:
                raise self._end
            self._take(None)

    def pauses(self, patience: float = PATIENCE) -> bool:
        """Whether no further line with text arrives within `patience` seconds, though the pipe is open."""
        for _ in range(READ_AHEAD):
            if self._end or not all(map(str.isspace, self._lines)):
                return False
            try:
                self._take(patience)
            except Empty:
                break
        return True

    def _take(self, timeout: float | None) -> None:
        if isinstance(item := self._queue.get(timeout=timeout), BaseException):
            self._end = item
        else:
            self._lines += item

    def _read(self, chunks: Iterator[list[str]]) -> None:
        try:
            for lines in filter(None, chunks):
                self._queue.put(lines)
            self._queue.put(EOFError())
        except Exception as error:  # it is raised again for whoever reads the lines
            self._queue.put(error)
