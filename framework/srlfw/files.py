"""Opening users' files, and writing ours so that a failure leaves nothing half done."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import platform
import re
import shutil
import stat
import sys
import time
import tomllib
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, TypeAlias

from srlfw.errors import SrlfwError

__all__ = [
    "MAX_LINE_CHARACTERS",
    "PathLike",
    "cache_folder",
    "open_bytes",
    "read_lines",
    "read_toml",
    "replacing",
]

PathLike: TypeAlias = str | os.PathLike[str]
"""A path, as a string or a `Path`."""

STANDARD_INPUT = "-"
MAX_LINE_CHARACTERS = 50_000_000
"""The most characters that a line of a file may have."""
COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
CHUNK_BYTES = 1 << 14

# In GB18030 and in Big5, which Windows calls cp950, a high byte starts a pair.
_PAIR = re.compile(rb"(?s)[\x81-\xff].")
_CHINESE = re.compile(rb"(?:[\xa1-\xfe][@-\xfe]){2}|(?<![A-Za-z])[\xa1-\xfe]{2}")  # unlike "naïve" or "Größe"


def cache_folder() -> Path:
    """Where downloads, and other files that can be made again, are kept."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("SRLFW_CACHE") or user_cache_path("srlfw"))


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def plain_suffix(path: PathLike) -> str:
    """The suffix under any compression: `dev.JSONL.gz` -> `.jsonl`."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in COMPRESSED else name).suffix


@contextmanager
def open_bytes(path: PathLike) -> Iterator[IO[bytes]]:
    """Open `path`, which is a file, a compressed file, or `-` for standard input."""
    with ExitStack() as stack:
        opener = COMPRESSED.get(Path(path).suffix.lower(), open)
        yield sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(opener(path, "rb"))


def read_lines(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    """The lines of `path`, which `open_bytes` opens. The `encoding` is recognized unless it is given."""
    with open_bytes(path) as stream:
        yield from decode_lines(stream, display_name(path), encoding)


def decode_lines(
    stream: IO[bytes], source: str, encoding: str | None = None, errors: str = "strict"
) -> Iterator[str]:
    """The lines of a stream, each ending in a plain newline except perhaps the last.

    Args:
        stream: It is read once, and left open.
        source: What error messages call it.
        encoding: By default, whichever of UTF-8, UTF-16, GB18030 and Big5 the stream is in.
        errors: As for `bytes.decode`. By default, a bad byte is an error that names its line.
    """
    chunks = iter(partial(stream.readline if stream.isatty() else stream.read, CHUNK_BYTES), b"")
    return chain.from_iterable(decode_chunks(chunks, source, encoding, errors))


def decode_chunks(
    chunks: Iterator[bytes], source: str, encoding: str | None, errors: str
) -> Iterator[list[str]]:
    """For each chunk of bytes, the lines that it completes."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    number, rest = 1, io.StringIO()  # `rest` is the start of a line that a later chunk ends
    try:
        for text in map(newlines.decode, _decode(chunks, encoding, errors)):
            *lines, last = text.split("\n")
            if lines:
                lines[0], rest = rest.getvalue() + lines[0], io.StringIO()
            # Files that were joined end to end have a byte order mark at the start of each.
            yield [line.removeprefix("\ufeff") + "\n" for line in lines]
            number += len(lines)
            rest.write(last)
            if rest.tell() >= MAX_LINE_CHARACTERS:
                raise SrlfwError(f"{source}: a line is past the limit of {MAX_LINE_CHARACTERS:,} characters")
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            number += newlines.decode(error.object[: error.start].decode(error.encoding), True).count("\n")
        raise SrlfwError(
            f"{source}, line {number}: its bytes are not {getattr(error, 'encoding', encoding)} text; "
            "mend the line, save the file as UTF-8, or name its encoding with --encoding"
        ) from None
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise SrlfwError(f"{source} is damaged: {error}") from None
    if last := rest.getvalue().removeprefix("\ufeff") + newlines.decode("", final=True):
        yield [last]


def _decode(chunks: Iterator[bytes], encoding: str | None, errors: str) -> Iterator[str]:
    start = b""
    if encoding is None:
        while (start := next(chunks, b"")) and start.isascii():  # the same in each encoding
            yield start.decode()
        # Whoever has sent a few whole lines may be waiting for their answers.
        while 0 < len(start) <= CHUNK_BYTES and (len(start) == CHUNK_BYTES or not start.endswith(b"\n")):
            if not (more := next(chunks, b"")):
                break
            start += more
    encoding = encoding or _encoding_of(start)
    try:
        "".encode(encoding)
    except LookupError:
        raise SrlfwError(f"unknown encoding {encoding!r}; try utf-8, gb18030 or big5") from None
    yield from codecs.iterdecode(chain([start], chunks), encoding, errors)


def _encoding_of(start: bytes) -> str:
    """Damaged UTF-8 and Latin-1 often pass for GB18030, so they stay UTF-8, and their bad line is named."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    text = start.decode(errors="replace")
    is_mostly_bad = 2 * text.count("\ufffd") > len(text) - len(text.encode("ascii", "ignore"))
    if not (is_mostly_bad and _CHINESE.search(start)):
        return "utf-8"
    from charset_normalizer import from_bytes

    matches = from_bytes(b"".join(_PAIR.findall(start)), cp_isolation=["gb18030", "cp950"], threshold=1)
    best = min(matches, key=lambda match: (match.chaos, match.encoding != "gb18030"), default=None)
    return best.encoding if best else "utf-8"


def read_toml(path: Path) -> dict[str, Any]:
    """The table in the TOML file at `path`."""
    try:
        return tomllib.loads("".join(read_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise SrlfwError(f"{path} is not valid TOML: {error}") from None


def _scratch_prefix() -> str:
    """It names this machine, since a process id means nothing on another that shares the folder."""
    return f".partial-{zlib.crc32(platform.node().encode()):08x}."


@lru_cache(maxsize=64)  # a folder is searched once, however many files are written there
def remove_leftovers(folder: Path) -> None:
    """Delete the scratch files of writers that were killed."""
    for leftover in folder.glob(f"{_scratch_prefix()}*"):
        with suppress(OSError, ValueError, OverflowError):
            if _has_ended(int(leftover.name.removeprefix(_scratch_prefix()).partition("-")[0]), leftover):
                leftover.unlink()


def _has_ended(writer: int, file: Path) -> bool:
    if sys.platform == "win32":  # where any signal would end it, and an open file cannot be deleted
        return time.time() - file.stat().st_mtime > 60
    try:
        os.kill(writer, 0)  # which sends nothing
    except ProcessLookupError:
        return True
    return False


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch name that takes the place of `path` only if the block ends well."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    remove_leftovers(path.parent)
    scratch = path.with_name(f"{_scratch_prefix()}{os.getpid()}-{path.name}")
    try:
        if path.exists():
            scratch.touch()
            shutil.copymode(path, scratch)
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_texts(texts: Iterable[str | bytes], out: PathLike | IO[str]) -> None:
    """Write to a stream as they come, or to a file: in UTF-8, compressed as its name says, atomically."""
    if not isinstance(out, str | os.PathLike):
        for text in texts:
            out.write(text) if isinstance(text, str) else out.buffer.write(text)  # type: ignore[attr-defined]
            out.flush()
        return
    opener = COMPRESSED.get(Path(out).suffix.lower(), open)
    with replacing(Path(out)) as scratch, opener(scratch, "wb") as file:
        file.writelines(text.encode() if isinstance(text, str) else text for text in texts)


def is_same_file(first: PathLike | IO[str] | None, second: PathLike | IO[str] | None) -> bool:
    """Whether two paths or streams lead to one regular file. `-` is standard input."""

    def status(file: Any) -> os.stat_result:
        file = sys.stdin if file == STANDARD_INPUT else file
        return Path(file).stat() if isinstance(file, str | os.PathLike) else os.fstat(file.fileno())

    with suppress(OSError, ValueError, AttributeError):  # it does not exist, or has no file behind it
        return stat.S_ISREG((own := status(first)).st_mode) and os.path.samestat(own, status(second))
    return False


def refuse_to_overwrite(out: PathLike | IO[str] | None, *inputs: PathLike | None) -> None:
    if any(is_same_file(out, path) for path in inputs):
        name = out if isinstance(out, str | os.PathLike) else "standard output"
        raise SrlfwError(f"{name} is also an input, which writing it would destroy; choose another file")
