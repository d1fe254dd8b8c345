"""Keys for the cache. A key covers all that a result depends on, so that a stale one is never found."""

from __future__ import annotations

import ast
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from functools import cached_property
from hashlib import file_digest
from importlib.metadata import packages_distributions, version
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgspec
from xxhash import xxh3_128, xxh3_128_hexdigest

from srlfw.features.templates import Templates
from srlfw.plugins.component import Options, validate
from srlfw.plugins.registry import LOADING_BEGAN
from srlfw.sentences.sentence import Sentence

CORE = "srlfw"
SENTENCE_FIELDS = [field.name for field in fields(Sentence) if field.compare]
_NO_BEARING = {"cli", "reports", "recipes", "cluster.py"}  # parts of the core that no result depends on
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


def digest(*values: Any) -> str:
    return xxh3_128_hexdigest(msgspec.json.encode(values, enc_hook=repr))


def digest_sentences(sentences: Iterable[Sentence]) -> str:
    return digest(list(map(attrgetter(*SENTENCE_FIELDS), sentences)))


class Fingerprints:
    """Reads each package's source once, so one of these serves one run of a study."""

    def __init__(self) -> None:
        self._sources: dict[str, tuple[str, set[str]]] = {}
        self._versions: dict[str, dict[str, str]] = {}

    def of(self, *things: Any) -> tuple[str, dict[str, str]]:
        """A key for options and plain data, and the versions of all the code that went into it."""
        modules = {CORE}
        described = _describe(things, modules)
        code = self._code({module.partition(".")[0] for module in modules})
        return digest(described, code), code

    def _code(self, plugins: set[str]) -> dict[str, str]:
        """Plugins and users' own modules count by their source, and installed libraries by their version."""
        code = {"python": "{}.{}".format(*sys.version_info)}
        pending, seen = list(plugins), set(plugins)
        while pending:
            name = pending.pop()
            places = _places(name)
            if name not in plugins and all(_LIBRARY_FOLDERS & set(place.parts) for place in places):
                code |= self._library(name)
                continue
            if name not in self._sources:
                self._sources[name] = _read_package(name, places)
            code[name], imports = self._sources[name]
            pending += imports - seen
            seen |= imports
        return dict(sorted(code.items()))

    def _library(self, name: str) -> dict[str, str]:
        if name not in self._versions:
            self._versions[name] = {d.lower(): version(d) for d in self._distributions.get(name, ())}
        return self._versions[name]

    @cached_property
    def _distributions(self) -> Mapping[str, list[str]]:
        return packages_distributions()


def _describe(value: Any, modules: set[str]) -> Any:
    """The value as plain data, with a file's checksum for its name. Adds the modules that define it."""
    if isinstance(value, Templates):
        modules.update(template.__module__ for template in value.used.values())
        groups = dict.fromkeys(template.group for template in value.used.values() if template.group)
        options = value.scope.template_options
        return value.names, [
            _describe(validate(group, options.get(group.name, {}), value.scope, ""), modules)
            for group in groups
        ]
    if isinstance(value, Options):
        kind = type(value)
        modules.update(base.__module__ for base in kind.__mro__ if issubclass(base, Options))
        return kind.__qualname__, getattr(kind, "name", None), _describe(dict(value), modules)
    if isinstance(value, Mapping):
        return [(key, _describe(item, modules)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [_describe(item, modules) for item in value]
    if isinstance(value, Path):
        return [(name, _checksum(file)) for name, file in _files(value)]
    return value


def _places(name: str) -> list[Path]:
    """Where a top-level module lies: its file, or its package's folders."""
    spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else find_spec(name)
    file = spec.origin if spec else getattr(sys.modules.get(name), "__file__", None)
    return [Path(place) for place in (spec and spec.submodule_search_locations) or [file] if place]


def _read_package(name: str, places: list[Path]) -> tuple[str, set[str]]:
    """A digest of a package's files, and the top-level names that it imports."""
    if (source := getattr(sys.modules.get(name), "SRLFW_SOURCE", None)) is not None:
        return digest(source), _imports(source)
    files = [
        (relative, file)
        for place in places
        for relative, file in _files(place)
        if name != CORE or _NO_BEARING.isdisjoint(relative.split("/"))
    ]
    if not files:  # typed into a notebook, say: nothing shows that it is the same next time
        return uuid4().hex, set()
    imports = {found for _, file in files if file.suffix == ".py" for found in _imports(file.read_bytes())}
    # After an edit, a long-lived process may still run the old code, so no other process may trust it.
    edited = any(LOADING_BEGAN < file.stat().st_mtime <= time.time() for _, file in files)
    return digest(
        [(relative, _checksum(file)) for relative, file in files], edited and LOADING_BEGAN
    ), imports


def _files(place: Path) -> Iterator[tuple[str, Path]]:
    for file in sorted(place.rglob("*")) if place.is_dir() else [place]:
        parts = file.relative_to(place).parts
        if file.is_file() and not any(part == "__pycache__" or part.startswith(".") for part in parts):
            yield "/".join(parts), file


def _checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return file_digest(stream, xxh3_128).hexdigest()


def _imports(source: bytes) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError:  # such a file is data, since it cannot be imported
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names
