"""Every check of some plugins, to run from the command line or from pytest."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from traceback import extract_tb
from types import ModuleType
from typing import Any
from unittest import SkipTest

from srlfw.errors import SrlfwError, unknown
from srlfw.kit import formats, layers, learners, stages, templates
from srlfw.kit.common import CheckFailed
from srlfw.kit.fixtures import Fixtures
from srlfw.plugins.registry import Entry, Registry

# Each module has `cases`, which prepares a plugin, and `CHECKS`, each of which takes one case.
CONTRACTS: dict[str, ModuleType] = {
    "layer": layers,
    "template": templates,
    "learner": learners,
    "strategy": stages,
    "stage": stages,
    "format": formats,
}


@dataclass(frozen=True)
class Check:
    """Calling it raises `AssertionError` if the plugin fails, and `unittest.SkipTest` if it cannot run."""

    entry: Entry
    test: Callable[[Any], None]
    fixtures: Fixtures

    def __str__(self) -> str:
        return f"{self.entry.kind} {self.entry.name} {self._title}"

    def __call__(self) -> None:
        for case in self._cases():
            self.test(case)

    def fault(self) -> tuple[str, str] | None:
        """Run the check, and return "failed" or "skipped" with the reason, or None if it passed."""
        doing = "setting it up"
        try:
            self._cases()
            doing = self._title
            self()
        except SkipTest as reason:
            return "skipped", str(reason)
        except CheckFailed as error:
            return "failed", f"{doing}: {error}"
        except Exception as error:  # whatever a stranger's code does
            frame = extract_tb(error.__traceback__)[-1]
            return (
                "failed",
                f"{doing}: {frame.filename}, line {frame.lineno}: {type(error).__name__}: {error}",
            )
        return None

    @property
    def _title(self) -> str:
        return self.test.__name__.replace("_", " ")

    def _cases(self) -> list[Any]:
        if advice := self.fixtures.registry.missing_extra(self.entry.kind, self.entry.name):
            raise SkipTest(advice)
        return self.fixtures.cases(self.entry, CONTRACTS[self.entry.kind].cases)


def checks(name: str | None = None, *, registry: Registry | None = None) -> list[Check]:
    """The checks of plugins' contracts. Calling one raises `AssertionError` if the plugin fails it.

    Args:
        name: A package, a registered name or a Python file. By default, all that is installed is checked.
        registry: The plugins to use; by default, all that are installed.
    """
    registry = registry or Registry()
    if name and name.endswith(".py"):
        registry = registry.with_files([name])
        name = registry.files[-1].path.name
    entries = [e for e in registry if name is None or name == e.name or _spelled(name) == _spelled(e.package)]
    if not entries and name and name.endswith(".py"):
        raise SrlfwError(
            f"{name} offers nothing to check. A plugin lists its parts in a function such as "
            "`srlfw_templates` or `srlfw_learners`, which is marked with @srlfw.hookimpl."
        )
    if not entries:
        error = unknown("plugin", name, {text for entry in registry for text in (entry.name, entry.package)})
        raise SrlfwError("\n".join([str(error), *registry.failures]))
    fixtures, checked = Fixtures(registry), (entry for entry in entries if entry.kind in CONTRACTS)
    return [Check(entry, test, fixtures) for entry in checked for test in CONTRACTS[entry.kind].CHECKS]


def _spelled(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package).lower()
