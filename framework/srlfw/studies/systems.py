"""From a study file to the recipes that it will train, all of them checked before any work starts."""

from __future__ import annotations

import json
import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from srlfw.errors import SrlfwError, unknown
from srlfw.pipeline.recipe import Recipe
from srlfw.pipeline.recipe_files import follow_extends, merge, plugin_files, with_setting
from srlfw.plugins.paths import written_in
from srlfw.plugins.registry import Registry
from srlfw.scoring.breakdowns import BREAKDOWNS
from srlfw.scoring.metric import Metric, metrics_of
from srlfw.studies.definition import Ablation, Study

Settings: TypeAlias = dict[str, Any]
"""Values by dotted recipe key."""

MAX_SYSTEMS = 100
MAX_COMBINATIONS = 100_000
_STUDY_KEYS = {"corpus": "corpora", "seed": "seeds"}


@dataclass(frozen=True)
class System:
    """A checked recipe under comparison, with the registry that has its local plugins."""

    written: dict[str, Any]
    recipe: Recipe
    registry: Registry
    path: Path  # of the study file
    rank_by: str | None
    change: str = ""  # what a trial or an ablation has changed

    @staticmethod
    def of(
        written: dict[str, Any], registry: Registry, path: Path, rank_by: str | None, change: str = ""
    ) -> System:
        source = f"{path}: {written['name']} {change}".strip()
        registry = registry.with_files(plugin_files(written, source))
        recipe = Recipe.from_table(written, registry, source)
        # As a worker will rebuild it: a default of 1 for a float is then 1.0, and keys tell those apart.
        return System(
            written, Recipe.from_table(recipe.table(), registry, source), registry, path, rank_by, change
        )

    def changed(self, change: str, written: dict[str, Any]) -> System:
        return System.of(written | {"name": self.name}, self.registry, self.path, self.metric.name, change)

    @property
    def name(self) -> str:
        return self.recipe.name

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return metrics_of(self.recipe.predicts, self.registry, self.recipe.metrics)

    @property
    def metric(self) -> Metric:
        """What it is ranked by: the study's metric if it has that one, and else its main one."""
        return self.metrics.get(self.rank_by or "") or self.metrics[self.recipe.predicts[-1]]

    def options_named(self, option: str) -> dict[str, Any]:
        """The options of this name anywhere in the last stage, by dotted key."""
        name, stage = list(self.recipe.stages.items())[-1]
        options = _walk(stage.table(), f"stages.{name}")
        return {key: value for key, value in options if key.endswith(f".{option}")}


class Trials(NamedTuple):
    """The settings that one system tries, of which the first is its recipe as written, and its ablations."""

    systems: list[System]
    ablations: list[Ablation]


def systems_of(study: Study, path: Path, registry: Registry) -> dict[str, Trials]:
    """Each system of the study, by name."""
    declared = {Path(recipe).stem: {"extends": recipe} for recipe in study.recipes} | study.systems
    if len(declared) < len(study.recipes) + len(study.systems):
        raise SrlfwError(f"{path}: two systems have one name; write one of them as [systems.OTHER_NAME]")
    found: dict[str, Trials] = {}
    for family, own in declared.items():
        written = overlay(_resolve(family, declared, path), follow_extends(study.common, path))
        where = f"{path}: {family}"
        grid = _choices(study.grid, f"{path}: grid") | _choices(own.get("grid", {}), f"{where}: grid")
        space = _choices(own.get("tune", study.tune), f"{where}: tune")
        for settings in _combinations(grid, MAX_SYSTEMS - len(found), f"{where}: grid"):
            if (name := f"{family} {describe(settings)}".strip()) in found:
                raise SrlfwError(f"{path}: the grid gives {name} twice")
            table = overlay(written, written_in(settings, path.parent)) | {"name": name}
            system = System.of(table, registry, path, study.rank_by)
            ablations = [ablation for ablation in study.ablations if ablation.system in (family, name)]
            ablated(system, ablations)
            found[name] = Trials(_trials(system, space, study.trials), ablations)
    for ablation in study.ablations:
        if ablation.system not in (*found, *declared):
            raise SrlfwError(f"{path}: ablations: {unknown('system', ablation.system, found)}")
    _check_measures(study, {name: trials.systems[0] for name, trials in found.items()}, path)
    return found


def _check_measures(study: Study, systems: dict[str, System], path: Path) -> None:
    metrics = {metric for system in systems.values() for metric in system.metrics}
    if study.rank_by and study.rank_by not in metrics:
        raise SrlfwError(f"{path}: rank_by: {unknown('metric', study.rank_by, metrics)}")
    uses = [(row.system, row.metric) for table in study.tables for row in table.rows if row.system]
    uses += [(name, claim.metric) for claim in study.claims for name in (claim.system, claim.beats)]
    for name, metric in uses:
        if name not in systems:
            raise SrlfwError(f"{path}: {unknown('system', name, systems)}")
        known = [*systems[name].metrics, *(BREAKDOWNS if "arguments" in systems[name].metrics else ())]
        if metric and metric not in known:
            raise SrlfwError(f"{path}: {name}: {unknown('metric', metric, known)}")


def _resolve(
    name: str, declared: Mapping[str, Any], path: Path, seen: tuple[str, ...] = ()
) -> dict[str, Any]:
    """A system's whole recipe. It extends another system of the study, or else a recipe."""
    if name in seen:
        raise SrlfwError(f"{path}: the system {name} extends itself")
    own = {key: value for key, value in declared[name].items() if key not in ("grid", "tune")}
    parent = own.pop("extends", None)
    if parent is None:
        base = {}
    elif parent != name and str(parent) in declared:
        base = _resolve(str(parent), declared, path, (*seen, name))
    else:
        base = follow_extends({"extends": parent}, path)
    return overlay(base, follow_extends(own, path))


def overlay(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Merge as `extends` does. A key with dots in it replaces its value, as `--set` does."""
    merged = merge(base, {key: value for key, value in changes.items() if "." not in key})
    for key in (key for key in changes if "." in key):
        merged = with_setting(merged, key, changes[key])
    return merged


def _walk(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every value of nested tables, the tables too, by dotted key."""
    for key, value in table.items():
        yield (dotted := f"{prefix}.{key}" if prefix else key), value
        if isinstance(value, Mapping):
            yield from _walk(value, dotted)


def _choices(table: Any, where: str) -> dict[str, list[Any]]:
    if not isinstance(table, Mapping):
        raise SrlfwError(f"{where}: give a table of keys and their values, not {table!r}")
    choices = {key: values for key, values in _walk(table) if not isinstance(values, Mapping)}
    for key, values in choices.items():
        if key in _STUDY_KEYS:
            raise SrlfwError(f"{where}: {key}: list those under the study's own key `{_STUDY_KEYS[key]}`")
        if not isinstance(values, list) or not values:
            raise SrlfwError(f"{where}: {key}: give a list of one or more values, not {values!r}")
    return choices


def _combinations(choices: Mapping[str, list[Any]], limit: int, where: str) -> list[Settings]:
    if (count := math.prod(map(len, choices.values()))) > limit:
        raise SrlfwError(
            f"{where}: {count:,} combinations is past the limit: "
            f"{MAX_SYSTEMS} systems in a study, and {MAX_COMBINATIONS:,} settings to draw trials from"
        )
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def _trials(system: System, space: Mapping[str, list[Any]], count: int) -> list[System]:
    """The recipe as written, then settings drawn at random from the space, no two alike."""
    learners = system.options_named("learner")
    targets: dict[str, list[str]] = {}
    for key in space:
        first, _, option = key.partition(".")
        if first in Recipe.model_fields:
            targets[key] = [key]
        elif first not in (known := system.registry.names("learner")):
            raise SrlfwError(f"{system.path}: tune: {unknown('learner or key', first, [*known, 'stages'])}")
        elif places := [f"{place}.{option}" for place, table in learners.items() if table["name"] == first]:
            targets[key] = places
    drawn = _combinations({key: space[key] for key in targets}, MAX_COMBINATIONS, f"{system.path}: tune")
    random.Random(0).shuffle(drawn)
    trials = [system]
    while drawn and len(trials) < count:
        settings = drawn.pop()
        changes = {target: value for key, value in settings.items() for target in targets[key]}
        table = overlay(system.written, written_in(changes, system.path.parent))
        tried = system.changed(describe(settings), table)
        if all(tried.recipe.table() != earlier.recipe.table() for earlier in trials):
            trials.append(tried)
    if len(trials) < count:
        raise SrlfwError(
            f"{system.path}: every system gets {count} trials, but {system.name} has only {len(trials)} "
            "different settings, its own included; give it more values under `tune`, or lower `trials`"
        )
    return trials


def ablated(system: System, ablations: list[Ablation]) -> list[System]:
    """The system with one thing changed, for each thing that the ablations name."""
    whole = system.recipe.table()
    values = dict(_walk(whole))
    tables: dict[str, dict[str, Any]] = {}
    for ablation in ablations:
        keys = ablation.leave_out
        if not keys and not ablation.variants:
            keys = [key for key, groups in system.options_named("templates").items() if len(groups) > 1]
        for key, short in _short_keys(keys).items():
            members = values.get(key)
            if not isinstance(members, list | dict):
                known = [key for key, value in values.items() if isinstance(value, list | dict)]
                raise SrlfwError(f"{system.path}: leave_out: {unknown('list or table', key, known)}")
            for member in members:
                rest = [other for other in members if other != member]
                kept = rest if isinstance(members, list) else {other: members[other] for other in rest}
                place = f" in {short.removesuffix('.templates')}" if len(keys) > 1 else ""
                tables[f"without {spelled(member)}{place}"] = with_setting(whole, key, kept)
        tables |= {
            name: overlay(whole, follow_extends(changes, system.path))
            for name, changes in ablation.variants.items()
        }
    variants = [system.changed(name, table) for name, table in tables.items()]
    for variant in variants:
        if (metric := system.metric.name) not in variant.metrics:
            raise SrlfwError(f"{system.path}: {system.name} {variant.change} gives no {metric} to score")
    return variants


def describe(settings: Settings) -> str:
    """`{"stages.roles.learner.c": 0.1}` -> `c=0.1`"""
    return " ".join(f"{short}={spelled(settings[key])}" for key, short in _short_keys(list(settings)).items())


def _short_keys(keys: list[str]) -> dict[str, str]:
    """Each key's shortest ending that no other has."""

    def shortest(key: str) -> str:
        parts = key.split(".")
        endings = (".".join(parts[start:]) for start in reversed(range(len(parts))))
        return next((e for e in endings if sum(f".{k}".endswith(f".{e}") for k in keys) == 1), key)

    return {key: shortest(key) for key in keys}


def spelled(value: Any) -> str:
    """An option's value, in short."""
    if isinstance(value, Mapping):
        selector = next((key for key in ("name", "strategy", "stage") if key in value), None)
        options = ", ".join(f"{key}={spelled(item)}" for key, item in value.items() if key != selector)
        return f"{value.get(selector, '')}({options})".removesuffix("()")
    if isinstance(value, list):
        return f"[{', '.join(map(spelled, value))}]"
    return value if isinstance(value, str) else json.dumps(value, default=str)
