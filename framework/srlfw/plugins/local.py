"""A plugin that is one Python file of the user's, for an experiment."""

from __future__ import annotations

import hashlib
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from traceback import extract_tb
from types import ModuleType

from srlfw.errors import SrlfwError
from srlfw.files import PathLike

LOCAL_VERSION = "local-"


def _version(source: bytes) -> str:
    return LOCAL_VERSION + hashlib.sha256(source).hexdigest()[:16]


@dataclass(frozen=True)
class LocalPlugin:
    """Two files with the same source are the same plugin, and an edited file is another."""

    path: Path = field(compare=False)
    source: bytes

    @staticmethod
    def read(path: PathLike) -> LocalPlugin:
        if not Path(path).is_file():
            raise SrlfwError(f"there is no plugin at {path}; a local plugin is one Python file")
        return LocalPlugin(Path(path).resolve(), Path(path).read_bytes())

    @property
    def version(self) -> str:
        return _version(self.source)

    @property
    def versions(self) -> set[str]:
        """Its version as each editor would save it: line ends and a byte order mark change nothing."""
        plain = self.source.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
        forms = (mark + plain.replace(b"\n", end) for mark in (b"", BOM_UTF8) for end in (b"\n", b"\r\n"))
        return {self.version, *map(_version, forms)}

    @property
    def module_name(self) -> str:
        return "srlfw_" + self.version.replace("-", "_")

    def module(self) -> ModuleType:
        """Run the source, once in a process. Python's own bytecode cache would miss a quick edit."""
        if self.module_name not in sys.modules:
            module = sys.modules[self.module_name] = ModuleType(self.module_name)
            vars(module).update(__file__=str(self.path), SRLFW_SOURCE=self.source)
            try:
                exec(compile(self.source, self.path, "exec", dont_inherit=True), vars(module))
            except BaseException:
                del sys.modules[self.module_name]
                raise
        return sys.modules[self.module_name]

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turn whatever goes wrong into an error that names the file and its line."""
        try:
            yield
        except (Exception, SystemExit) as error:
            lines = [f.lineno for f in extract_tb(error.__traceback__) if f.filename == str(self.path)]
            where = f"{self.path}, line {lines[-1]}" if lines else self.path
            raise SrlfwError(
                f"{where}: the plugin failed to load: {type(error).__name__}: {error}"
            ) from error
