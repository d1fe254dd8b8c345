"""Every check of some plugins, to run from the command line or from pytest."""

import re
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import extract_tb
from typing import Any
from unittest import SkipTest

from srlfw.errors import SrlfwError, unknown
from srlfw.kit import learners, stages, templates
from srlfw.kit.bench import CheckFailed
from srlfw.pipeline.gold import rule_heads
from srlfw.pipeline.recipe import Recipe
from srlfw.pipeline.saved import Saved
from srlfw.plugins.registry import Entry, Registry
from srlfw.reading.corpus import Corpus
from srlfw.reading.loading import load_corpus
from srlfw.stages.stage import StandIn
from srlfw.stages.strategy import Strategy
from srlfw.text.language import Language

SENTENCES = 100
CHECKS: dict[str, list[Any]] = {
    "template": templates.CHECKS,
    "learner": learners.CHECKS,
    "strategy": stages.CHECKS,
    "stage": stages.CHECKS,
}


class _Trials:
    """Trains each thing once, however many checks look at it."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry.with_plugin(stages.OraclePlugin, "srlfw's checks")
        self._scratch = TemporaryDirectory()
        weakref.finalize(self, self._scratch.cleanup)
        self._done: dict[Entry, list[Any]] = {}

    @cached_property
    def corpus(self) -> Corpus:
        whole = load_corpus(Recipe.model_fields["corpus"].default, registry=self.registry)
        language = self.registry.create(Language, whole.language or "")
        sentences = rule_heads(whole.split("train")[:SENTENCES], language)
        for sentence in sentences:  # the sample has no senses, so these are made up
            for prop in sentence.props or ():
                prop.roleset = f"{sentence.words[prop.predicate]}.0{1 + prop.predicate % 2}"
        return replace(whole, splits={"train": sentences})

    def of(self, entry: Entry) -> list[Any]:
        if entry not in self._done:
            self._done[entry] = list(self._train(entry))
        return self._done[entry]

    def _train(self, entry: Entry) -> Iterable[Any]:
        if entry.kind == "template":
            return templates.trials(entry.name, self.registry, self._lessons())
        scratch = Path(self._scratch.name)
        if entry.kind == "learner":
            return learners.trials(entry.thing, self.registry, scratch)
        return stages.trials(entry.thing, self.registry, self.corpus, scratch)

    def _lessons(self) -> Iterator[stages.Lesson]:
        """Those that read the least come first, since they leave the most to hide from a template."""
        strategies = [entry for entry in self.registry if entry.kind == "strategy" and _learns(entry)]
        for entry in sorted(
            strategies,
            key=lambda entry: (
                len(needs)
                if isinstance(needs := entry.thing.needs, Collection) and issubclass(entry.thing, Strategy)
                else len(self.registry.layers)
            ),
        ):
            lessons = []
            with suppress(Exception):  # a broken strategy fails its own checks, and no template's
                lessons = [lesson for trial in self.of(entry) for lesson in trial.lessons]
            yield from sorted(lessons, key=lambda lesson: len(lesson.strategy.inputs))


@dataclass(frozen=True)
class Check:
    """Calling it raises `AssertionError` if the plugin fails, and `unittest.SkipTest` if it cannot run."""

    entry: Entry
    test: Callable[[Any], None]
    trials: _Trials

    def __str__(self) -> str:
        return f"{self.entry.kind} {self.entry.name} {self.test.__name__.replace('_', ' ')}"

    def __call__(self) -> None:
        if advice := self.trials.registry.missing_extra(self.entry.kind, self.entry.name):
            raise SkipTest(advice)
        for trial in self.trials.of(self.entry):
            self.test(trial)

    def fault(self) -> tuple[str, str] | None:
        """Run it, and say whether it "failed" or was "skipped", and why."""
        try:
            self()
        except SkipTest as reason:
            return "skipped", str(reason)
        except Exception as error:  # whatever a stranger's code does
            cause = (
                error
                if isinstance(error, CheckFailed)
                else f"{_blamed(error)}{type(error).__name__}: {error}"
            )
            return "failed", f"{self.test.__name__.replace('_', ' ')}: {cause}"
        return None


def _blamed(error: Exception) -> str:
    frame = extract_tb(error.__traceback__)[-1]
    return f"{frame.filename}, line {frame.lineno}: "


def checks(name: str | None = None, *, registry: Registry | None = None) -> list[Check]:
    """The checks of a package, a registered name or a Python file, or of all that is installed."""
    registry = registry or Registry()
    if name and name.endswith(".py"):
        registry = registry.with_files([name])
        name = registry.files[-1].path.name
    entries = [e for e in registry if name is None or name == e.name or _spelled(name) == _spelled(e.package)]
    if not entries:
        error = unknown("plugin", name, {text for entry in registry for text in (entry.name, entry.package)})
        raise SrlfwError("\n".join([str(error), *registry.failures]))
    trials = _Trials(registry)
    checked = (e for e in entries if _learns(e))
    return [Check(entry, test, trials) for entry in checked for test in CHECKS.get(entry.kind, ())]


def _learns(entry: Entry) -> bool:
    """A stand-in, or a stage that is copied from another model, has nothing to check."""
    return not (
        isinstance(entry.thing, type) and issubclass(entry.thing, StandIn | Saved)
    ) and not entry.name.endswith("tokenizer")


def _spelled(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package).lower()
