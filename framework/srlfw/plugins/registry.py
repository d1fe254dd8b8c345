"""Finding plugins, and the things that they register."""

from __future__ import annotations

import inspect
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import distributions, entry_points, requires
from itertools import chain
from typing import Any, TypeVar

import pluggy
from pydantic.fields import FieldInfo

from srlfw.errors import SrlfwError, unknown
from srlfw.files import PathLike
from srlfw.plugins import hookspecs
from srlfw.plugins.component import Component, Scope, validate
from srlfw.plugins.hookspecs import API_VERSION, HOOKS
from srlfw.plugins.local import LocalPlugin
from srlfw.sentences.layers import BUILT_IN, Layers

C = TypeVar("C", bound=Component)

LOADING_BEGAN = time.time()  # a plugin that was edited later may not be the code that this process runs


@dataclass(frozen=True)
class Entry:
    """One registered thing, and the package that brought it."""

    kind: str
    name: str
    thing: Any
    package: str
    version: str

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.thing) or "").partition("\n")[0]

    @property
    def options(self) -> dict[str, FieldInfo]:
        return getattr(self.thing, "model_fields", {})


class Registry:
    """Everything that the installed plugins offer. A broken plugin stops only what needs it."""

    def __init__(self) -> None:
        self._entries: dict[str, dict[str, list[Entry]]] = {kind: defaultdict(list) for kind in HOOKS}
        self._in_use: dict[str, str] = {}
        self.failures: list[str] = []
        self.files: list[LocalPlugin] = []
        self.migrations: list[Callable[[dict[str, Any], int], None]] = []
        for point in entry_points(group="srlfw"):
            package, version = (point.dist.name, point.dist.version) if point.dist else (point.name, "")
            try:
                self.add(point.load(), package, version)
            except (Exception, SystemExit) as error:  # whatever a stranger's import does
                self.failures.append(
                    f"The plugin {point.value} of {package} failed to load: {type(error).__name__}: {error}"
                )

    def add(self, plugin: Any, package: str, version: str = "") -> None:
        """Register all that `plugin`, a module or object with hooks, offers, or nothing if a hook fails.

        Messages name it by its `package` and `version`.
        """
        wanted = getattr(plugin, "SRLFW_API", API_VERSION)
        if wanted != API_VERSION:
            raise SrlfwError(
                f"{package} is written for plugin API {wanted}, and this srlfw has API {API_VERSION}"
            )
        manager = pluggy.PluginManager("srlfw")
        manager.add_hookspecs(hookspecs)
        manager.register(plugin() if isinstance(plugin, type) else plugin, package)
        manager.check_pending()
        entries = [
            Entry(kind, thing.name, thing, package, version)
            for kind, hook in HOOKS.items()
            for things in getattr(manager.hook, hook)()
            for offered in things
            for thing in (offered, *getattr(offered, "parts", tuple)())
        ]
        self.migrations = [*self.migrations, *chain.from_iterable(manager.hook.srlfw_migrations())]
        for entry in entries:
            self._entries[entry.kind][entry.name].append(entry)
        vars(self).pop("layers", None)

    @cached_property
    def layers(self) -> Layers:
        """The layers by name. Of two that claim a name the first counts, and `problems` names the clash."""
        added = (same[0].thing for name, same in self._entries["layer"].items() if name not in BUILT_IN)
        return Layers([*BUILT_IN.values(), *added])

    def with_files(self, paths: Iterable[PathLike | LocalPlugin]) -> Registry:
        """A registry that also has what the Python files at `paths` offer. Their code runs."""
        extended = self
        for plugin in (path if isinstance(path, LocalPlugin) else LocalPlugin.read(path) for path in paths):
            if plugin not in extended.files:
                extended = extended._with_file(plugin)
        return extended

    def _with_file(self, plugin: LocalPlugin) -> Registry:
        with plugin.blamed():
            extended = self.with_plugin(plugin.module(), plugin.path.name, plugin.version)
        extended._in_use[plugin.path.name] = plugin.version
        extended.files = [*self.files, plugin]
        return extended

    def with_plugin(self, plugin: Any, package: str, version: str = "") -> Registry:
        """A copy to which `plugin` has been added, under this `package` and `version`."""
        extended = copy(self)
        extended._entries = {
            kind: defaultdict(list, {name: list(same) for name, same in named.items()})
            for kind, named in self._entries.items()
        }
        extended._in_use = dict(self._in_use)
        extended.add(plugin, package, version)
        return extended

    def __iter__(self) -> Iterator[Entry]:
        return (entry for named in self._entries.values() for same in named.values() for entry in same)

    def problems(self) -> list[str]:
        """Plugins that failed to load, and names that two packages claim."""
        claims = (same for named in self._entries.values() for same in named.values())
        return self.failures + [_clash(same) for same in claims if len(same) > 1]

    def names(self, kind: str) -> list[str]:
        """The registered names of one `kind`, such as "learner"."""
        return list(self._entries[kind])

    def entry(self, kind: str, name: object) -> Entry:
        found = self._entries[kind].get(name) if isinstance(name, str) else None
        if not found:
            raise SrlfwError("\n".join([str(unknown(kind, name, self.names(kind))), *self.failures]))
        if len(found) > 1:
            raise SrlfwError(_clash(found))
        return found[0]

    def get(self, kind: str, name: object) -> Any:
        """The class or template of this `kind` that is registered under `name`."""
        entry = self.entry(kind, name)
        self._in_use[entry.package] = entry.version
        return entry.thing

    def missing_extra(self, kind: str, name: str) -> str | None:
        """What to install, if the `kind` of this `name` needs an extra of its package that is not here."""
        entry = self.entry(kind, name)
        if not (extra := getattr(entry.thing, "extra", None)):
            return None
        lines = (line for line in requires(entry.package) or () if re.search(f"extra == .{extra}.", line))
        wanted = [re.split(r"[^\w.-]", line)[0] for line in lines]
        if missing := [package for package in wanted if not any(distributions(name=package))]:
            return (
                f"the {kind} {name} needs {' and '.join(missing)}: install the extra {extra!r} of "
                f'{entry.package}, as with `pip install ".[{extra}]"` in its folder'
            )
        return None

    def versions_in_use(self) -> dict[str, str]:
        """The packages that anything has been taken from so far."""
        return dict(sorted(self._in_use.items()))

    def create(self, base: type[C], table: str | dict[str, Any]) -> C:
        """Make a subclass of `base` from its name or its `table`: `registry.create(Learner, "crf")`."""
        return validate(base, table, Scope(self), "")


def _clash(entries: list[Entry]) -> str:
    packages = " and ".join(entry.package for entry in entries)
    return f"{packages} both register the {entries[0].kind} {entries[0].name!r}; uninstall or rename one"
