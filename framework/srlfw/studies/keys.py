"""What makes a cache entry valid.

Its key covers the options, the data and the files that options name. The entry also lists every module that
was loaded when it was made, so however code was imported, a change to it makes the entry stale.
"""

import sys
import sysconfig
import time
from collections.abc import Iterable, Mapping
from dataclasses import fields
from functools import cache, lru_cache
from hashlib import file_digest
from importlib import metadata
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeAlias
from uuid import uuid4

import msgspec
from xxhash import xxh3_128, xxh3_128_hexdigest

from srlfw.features.templates import Templates
from srlfw.pipeline.pins import groups_in
from srlfw.plugins.component import Options
from srlfw.plugins.local import LOCAL_VERSION
from srlfw.plugins.registry import LOADING_BEGAN, Registry
from srlfw.sentences.sentence import Sentence

Code: TypeAlias = dict[str, list[str]]
"""For each top-level module, its version or a digest of its source, and then the paths that it lies at."""

SENTENCE_FIELDS = [field.name for field in fields(Sentence) if field.compare]
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_distributions = cache(metadata.packages_distributions)


def digest(*values: Any) -> str:
    return xxh3_128_hexdigest(msgspec.json.encode(values, enc_hook=repr))


def digest_sentences(sentences: Iterable[Sentence]) -> str:
    return digest(list(map(attrgetter(*SENTENCE_FIELDS), sentences)))


class Keys:
    """Makes keys, and compares code. It reads each module once, so it serves one run of a study."""

    def __init__(self, registry: Registry) -> None:
        installed = (entry.thing for entry in registry if not entry.version.startswith(LOCAL_VERSION))
        self._plugins = {"srlfw", *(thing.__module__.partition(".")[0] for thing in installed)}
        self._known: Code = {}
        self._salt = uuid4().hex

    def of(self, *things: Any) -> str:
        """A key for options, classes and plain data."""
        return digest(sys.version_info[:2], self._describe(things))

    def loaded(self) -> Code:
        """The code that this process has imported, other than the script that started it."""
        names = {name.partition(".")[0] for name in sys.modules.copy()} - sys.stdlib_module_names
        return {name: found for name in sorted(names) if name[:2] != "__" and (found := self._module(name))}

    def changed(self, code: Code) -> list[str]:
        """The modules that are here, and are not as `code` has them."""
        here = {name: self._module(name) or self._read(name, paths) for name, (_, *paths) in code.items()}
        return [name for name, found in here.items() if found and found[0] != code[name][0]]

    def _describe(self, value: Any) -> Any:
        match value:
            case type():
                return value.__qualname__, [self._source_of(base) for base in value.__mro__]
            case Templates():
                sources = list(map(self._source_of, value.used.values()))
                return value.names, sources, self._describe(groups_in(value))
            case Options():
                return self._describe((type(value), getattr(value, "name", None), dict(value)))
            case Mapping():
                return self._describe(list(value.items()))
            case list() | tuple():
                return list(map(self._describe, value))
            case Path():
                return _checksums(value)
        return value

    def _source_of(self, thing: Any) -> str:
        """Nothing shows that code with no file, such as a notebook's, is the same in another run."""
        name = thing.__module__.partition(".")[0]
        if name in sys.stdlib_module_names or hasattr(sys.modules.get(name), "SRLFW_SOURCE"):
            return name  # that of a local plugin holds a digest of its source
        return (self._module(name) or [self._salt])[0]

    def _module(self, name: str) -> list[str]:
        if not self._known.get(name):
            module = sys.modules.get(name)
            spec = getattr(module, "__spec__", None) if module else find_spec(name)
            file = spec.origin if spec else name == "__main__" and getattr(module, "__file__", None)
            self._known[name] = self._read(name, (spec and spec.submodule_search_locations) or [file])
        return self._known[name]

    def _read(self, name: str, paths: Iterable[Any]) -> list[str]:
        """A library counts by its version, a plugin by all its files, and other modules by their source."""
        places = [Path(path) for path in paths if path and Path(path).exists()]
        if not places:
            return []
        is_library = _LIBRARY_FOLDERS & set(places[0].parts) or places[0].is_relative_to(_STANDARD_LIBRARY)
        if is_library and name not in self._plugins:
            versions = sorted(set(map(metadata.version, _distributions().get(name, ()))))
            return [", ".join(versions)] if versions else []
        patterns = ["*"] if name in self._plugins else ["*.py", "*.so", "*.pyd"]
        files = [(place, pattern) for place in places for pattern in patterns]
        # After an edit, a long-lived process may still run the old code, so no other process may trust it.
        edited = any(LOADING_BEGAN < f.stat().st_mtime <= time.time() for own in files for f in _files(*own))
        return [digest([_checksums(*own) for own in files], edited and LOADING_BEGAN), *map(str, places)]


def _files(place: Path, pattern: str) -> list[Path]:
    found = sorted(place.rglob(pattern)) if place.is_dir() else [place]
    hidden = (".", "__pycache__")
    return [
        f for f in found if f.is_file() and not any(p.startswith(hidden) for p in f.relative_to(place).parts)
    ]


def _checksums(place: Path, pattern: str = "*") -> list[tuple[str, str]]:
    stamp = attrgetter("st_ino", "st_size", "st_mtime_ns", "st_ctime_ns")
    return [(f.relative_to(place).as_posix(), _checksum(f, stamp(f.stat()))) for f in _files(place, pattern)]


@lru_cache(maxsize=10_000)
def _checksum(file: Path, stamp: object) -> str:
    with file.open("rb") as stream:
        return file_digest(stream, xxh3_128).hexdigest()
