"""The files of a study's cache. An entry is whole or absent, so a study can be killed at any moment."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from srlfw import storage
from srlfw.errors import SrlfwError


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, key: str) -> Path:
        return self.folder / f"{key}.zip"

    def get(self, key: str) -> dict[str, Any] | None:
        try:
            return storage.load(self.path(key))
        except FileNotFoundError:
            return None
        except SrlfwError:  # damaged, so it is made anew
            self.path(key).unlink(missing_ok=True)
            return None

    def put(self, key: str, content: Mapping[str, Any]) -> None:
        storage.save(content, self.path(key))

    @contextmanager
    def claim(self, key: str) -> Iterator[None]:
        """Wait for whoever is making this entry. The system frees the lock of a process that dies."""
        with FileLock(self.folder / f".{key}.lock"):
            for leftover in self.folder.glob(f".partial-*-{key}.zip"):
                leftover.unlink()
            yield
