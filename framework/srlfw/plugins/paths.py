"""Options that name files: where their paths start, and the copies that a model holds in their place."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any, get_args, get_origin

from srlfw.errors import SrlfwError
from srlfw.files import cache_folder, replacing

COPIES = "$copies"
MAX_COPY_BYTES = 200_000_000


class Written(str):
    """A string that remembers the folder of the file that it was written in, in case it is a path."""

    folder: Path


def written_in(value: Any, folder: Path) -> Any:
    """Mark every string of a table as written in `folder`, before the tables of several files are merged."""
    if isinstance(value, Mapping):
        return {key: written_in(item, folder) for key, item in value.items()}
    if isinstance(value, list):
        return [written_in(item, folder) for item in value]
    if type(value) is str:
        value = Written(value)
        value.folder = folder
    return value


def types_in(annotation: Any) -> Iterator[Any]:
    """The type, and all those that its values are made of."""
    yield annotation
    for inner in get_args(annotation)[get_origin(annotation) in (dict, Mapping) :]:
        yield from types_in(inner)


def located(value: Any, may_be_name: bool) -> Any:
    """An option's value, with each path as this process must spell it. A name stays as it is."""
    if isinstance(value, Written):
        path = value.folder / Path(value).expanduser()
        return value if may_be_name and not path.exists() else str(path)
    if isinstance(value, Mapping):
        if COPIES in value:
            return str(_unpacked(value[COPIES]))
        return {key: located(item, may_be_name) for key, item in value.items()}
    return [located(item, may_be_name) for item in value] if isinstance(value, list) else value


def copy_of(path: Path) -> Any:
    """What a model stores in place of the path of a file or a folder. `located` makes it a path again."""
    files = sorted(filter(Path.is_file, path.rglob("*") if path.is_dir() else [path]))
    inner = [file.relative_to(path) for file in files]
    inner = [name for name in inner if not any(part.startswith(".") for part in name.parts)]
    if sum((path / name).stat().st_size for name in inner) > MAX_COPY_BYTES:
        raise SrlfwError(
            f"a model holds a copy of each file that its options name, and {path} is past the limit of "
            f"{MAX_COPY_BYTES // 10**6} MB; its plugin must list that option under `stores`"
        )
    copies = {(path.resolve().name / name).as_posix(): (path / name).read_bytes() for name in inner}
    return {COPIES: copies} if copies else str(path)


STORED_AS: dict[str, Callable[[Path], Any]] = {"copy": copy_of, "name": lambda path: path.name, "path": str}


def _unpacked(copies: Any) -> Path:
    from srlfw.storage import content_key

    if not (isinstance(copies, Mapping) and copies and all(type(c) is bytes for c in copies.values())):
        raise SrlfwError(f"only a model can hold {COPIES}")
    folder = cache_folder() / "files" / content_key(copies).hex()
    for name, content in copies.items():
        strictest = PureWindowsPath(name)  # which knows both kinds of slash, and drives
        if strictest.anchor or ".." in strictest.parts or not strictest.parts:
            raise SrlfwError(f"the model holds a file named {name!r}, which would lie outside its folder")
        if not (folder / name).is_file() or (folder / name).read_bytes() != content:
            with replacing(folder / name) as scratch:
                scratch.write_bytes(content)
    return folder / Path(min(copies)).parts[0]
