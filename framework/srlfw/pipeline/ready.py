"""Finding a model's file from its path, its registered name or its name on Hugging Face."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any, ClassVar

from srlfw.errors import SrlfwError
from srlfw.files import PathLike
from srlfw.plugins.component import Component
from srlfw.plugins.registry import Registry

MODEL_FILE = "model.srlfw"

_REPOSITORY = re.compile(
    r"(hf:)?(?P<name>(?P<owner>\w[\w.-]*)/\w[\w.-]*)(?:@(?P<revision>[\w.-]+))?", re.ASCII
)
_version = attrgetter("st_ino", "st_size", "st_mtime_ns")


class ReadyModel(Component):
    """A trained model that a package ships, and that loads by its name.

    Attributes:
        file: The model file.
        data: What it was trained on, with any credit that is due.
        scores: What it scores, with the conditions.
        limits: What it is not good for.
        license: Its license.
    """

    kind = "model"

    file: ClassVar[Path]
    data: ClassVar[str] = ""
    license: ClassVar[str] = "unknown"
    scores: ClassVar[str] = ""
    limits: ClassVar[str] = ""


@dataclass(frozen=True)
class LoadedFile:
    """The file that a model was loaded from by `name`, with the `status` and `content` that it had then."""

    name: str
    path: Path
    status: os.stat_result
    content: Mapping[str, Any] = field(repr=False)

    def places(self, content: Mapping[str, Any]) -> tuple[str, ...]:
        """Where another process may find `content`: nowhere, if it or the file has changed."""
        with suppress(OSError):
            if content is self.content and _version(self.path.stat()) == _version(self.status):
                return tuple(dict.fromkeys([str(self.path), self.name]))
        return ()


def model_file(model: PathLike, registry: Registry, folder: Path = Path()) -> Path:
    """A model at that path from `folder` comes first, then a ready model, then a Hugging Face repository."""
    path = folder / Path(model).expanduser()
    file = path / MODEL_FILE if path.is_dir() else path
    if file.exists():
        return file
    if str(model) in (names := registry.names("model")):
        return registry.entry("model", str(model)).thing.file
    # A mistyped path, such as runs/zh_txet, must not fetch a stranger's model.
    if (match := _REPOSITORY.fullmatch(Path(model).as_posix())) and (
        match[1]
        or not (match["owner"] == "runs" or (folder / match["owner"]).exists() or path.suffix == ".srlfw")
    ):
        return _downloaded(match["name"], match["revision"], file)
    ready = f"name a ready one ({', '.join(names)}), or " * bool(names)
    raise SrlfwError(f"there is no model at {file}; {ready}train one with `srlfw run RECIPE`")


def _downloaded(repository: str, revision: str | None, file: Path) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, MODEL_FILE, revision=revision))
    except Exception as error:  # the errors of the hub's HTTP client have no base in common with its own
        cause = str(error).strip().partition("\n")[0]
        raise SrlfwError(
            f"there is no model at {file}, and Hugging Face gave no {MODEL_FILE} for {repository}: {cause}"
        ) from None
