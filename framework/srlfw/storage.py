"""The file of a model or a cache entry: a zip of JSON, arrays and plain bytes, with checksums.

Reading one runs no code.
"""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import msgpack
from xxhash import xxh3_128_digest

from srlfw.errors import SrlfwError
from srlfw.files import replacing

__all__ = ["content_key", "load", "save"]

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
CHECKSUMS = "checksums.json"


def save(content: Mapping[str, Any], path: Path) -> None:
    """Write `content`, nested dicts and lists of arrays, bytes and JSON values, to `path`, atomically."""
    checksums: dict[str, str] = {}
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:

        def write(name: str, data: bytes | memoryview) -> None:
            checksums[name] = hashlib.sha256(data).hexdigest()
            archive.writestr(zipfile.ZipInfo(name), data)  # undated, so equal models are equal files

        def set_aside(value: Any) -> Any:
            if isinstance(value, np.generic):
                return value.item()
            if isinstance(value, bytes):
                write(name := f"data/{len(checksums)}.bin", value)
            elif isinstance(value, np.ndarray):
                np.save(buffer := io.BytesIO(), value, allow_pickle=False)
                write(name := f"data/{len(checksums)}.npy", buffer.getbuffer())
            else:
                raise TypeError(f"a model holds arrays, bytes and JSON, not {type(value).__name__}")
            return {"$file": name}

        manifest = {"format_version": FORMAT_VERSION, **content}
        text = json.dumps(manifest, default=set_aside, ensure_ascii=False, separators=(",", ":"))
        write(MANIFEST, text.encode())
        archive.writestr(zipfile.ZipInfo(CHECKSUMS), json.dumps(checksums, indent=1))


def load(path: Path) -> dict[str, Any]:
    """What `save` wrote to `path`."""
    return load_with_version(path)[0]


def load_with_version(path: Path) -> tuple[dict[str, Any], int]:
    """What `save` wrote, and the format version that it has."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _read(archive, path)
        except SrlfwError:
            raise
        except (zipfile.BadZipFile, KeyError, ValueError, EOFError, OSError, RuntimeError) as error:
            raise _damaged(path, str(error)) from None


def _read(archive: zipfile.ZipFile, path: Path) -> tuple[dict[str, Any], int]:
    # Nothing is written compressed, so no member can unpack to more than the file's own size.
    if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
        raise _damaged(path, "it has been packed anew")
    checksums = json.loads(archive.read(CHECKSUMS))

    def verified(name: str) -> bytes:
        data = archive.read(name)
        if hashlib.sha256(data).hexdigest() != checksums[name]:
            raise _damaged(path, f"{name} does not match its checksum")
        return data

    def bring_back(table: dict[str, Any]) -> Any:
        name = table.get("$file")
        if not isinstance(name, str):
            return table
        data = verified(name)
        return np.load(io.BytesIO(data), allow_pickle=False) if name.endswith(".npy") else data

    content: dict[str, Any] = json.loads(verified(MANIFEST), object_hook=bring_back)
    if (version := content.pop("format_version")) not in range(1, FORMAT_VERSION + 1):
        raise SrlfwError(
            f"{path} has format version {version}, and this srlfw reads up to {FORMAT_VERSION}; upgrade srlfw"
        )
    return content, version


def content_key(*values: Any) -> bytes:
    """A 128-bit hash of `values`, which are plain data and arrays, to name what is made from them."""

    def digest(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return value.shape, xxh3_128_digest(np.ascontiguousarray(value).data)
        return repr(value).encode(errors="backslashreplace")

    return xxh3_128_digest(msgpack.encode(values, enc_hook=digest))


def _damaged(path: Path, cause: str) -> SrlfwError:
    return SrlfwError(
        f"{path} is not a whole srlfw model: it is cut, altered or another kind of file ({cause})"
    )
