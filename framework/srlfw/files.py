"""Opening users' files, and writing ours so that a failure leaves nothing half done."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import sys
import tomllib
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias

from srlfw.errors import SrlfwError

PathLike: TypeAlias = str | os.PathLike[str]

STANDARD_INPUT = "-"
MAX_LINE_CHARACTERS = 50_000_000
COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_NAME_ENCODING = "name its encoding with --encoding (gb18030, big5, utf-16, ...)"


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def plain_suffix(path: PathLike) -> str:
    """The suffix under any compression: `dev.JSONL.gz` -> `.jsonl`."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in COMPRESSED else name).suffix


@contextmanager
def open_bytes(path: PathLike) -> Iterator[IO[bytes]]:
    """A file, a compressed file or standard input."""
    with ExitStack() as stack:
        opener = COMPRESSED.get(Path(path).suffix.lower(), open)
        yield sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(opener(path, "rb"))


def decode_lines(
    stream: IO[bytes],
    source: str,
    encoding: str = "utf-8",
    errors: str = "strict",
    advice: str = _NAME_ENCODING,
) -> Iterator[str]:
    """The lines of a stream, each ending in a plain newline except perhaps the last."""
    try:
        text = io.TextIOWrapper(stream, encoding, errors)
    except LookupError:
        raise SrlfwError(f"unknown encoding {encoding!r}; try utf-8, gb18030 or big5") from None
    try:
        while line := text.readline(MAX_LINE_CHARACTERS):
            if len(line) == MAX_LINE_CHARACTERS:
                raise SrlfwError(f"{source}: a line is past the limit of {len(line):,} characters")
            # Files that were joined end to end have a byte order mark at the start of each.
            yield line.removeprefix("\ufeff") or "\n"
    except UnicodeError:
        raise SrlfwError(f"{source} is not {encoding} text; {advice}") from None
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise SrlfwError(f"{source} is damaged: {error}") from None
    finally:
        if not stream.closed:
            text.detach()  # closing is for whoever opened the stream


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise SrlfwError(f"{path} is not valid TOML: {error}") from None
    except UnicodeError:
        raise SrlfwError(f"{path} is not UTF-8, as TOML must be; save it as UTF-8") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch name that takes the place of `path` only if the block ends well."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{os.getpid()}-{path.name}")
    try:
        if path.exists():
            scratch.touch()
            shutil.copymode(path, scratch)
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_texts(texts: Iterable[str], out: PathLike | IO[str]) -> None:
    """Write to a stream as they come, or to a file: in UTF-8, compressed as its name says, atomically."""
    if not isinstance(out, str | os.PathLike):
        for text in texts:
            out.write(text)
            out.flush()
        return
    opener = COMPRESSED.get(Path(out).suffix.lower(), open)
    with replacing(Path(out)) as scratch, opener(scratch, "wt", encoding="utf-8", newline="") as file:
        file.writelines(texts)


def refuse_to_overwrite(out: Path | None, *inputs: PathLike | None) -> None:
    if out and out.is_file() and any(path and Path(path).exists() and out.samefile(path) for path in inputs):
        raise SrlfwError(f"{out} is also an input, which writing it would destroy; choose another file")
