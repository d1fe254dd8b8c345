"""A recipe: which stages to train on what. It is checked whole before any work starts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self, cast

from pydantic import Field, PrivateAttr, ValidationInfo, field_validator, model_validator

from srlfw.errors import SrlfwError
from srlfw.features.templates import TemplateGroup
from srlfw.files import PathLike
from srlfw.pipeline.recipe_files import find_file, plugin_files, read_recipe, with_settings
from srlfw.plugins.component import Options, Scope, validate
from srlfw.plugins.registry import Registry
from srlfw.scoring.metric import Metric
from srlfw.sentences.layers import BUILT_IN, Layers
from srlfw.stages.holding_out import HeldOut
from srlfw.stages.stage import Stage, StandIn


class Recipe(Options):
    """Which stages to train, and on what. `load_recipe` reads one."""

    shorthands = ("extends",)

    name: str = Field("recipe", description="What runs and reports call it; the file's name by default")
    description: str = Field("", description="One line on what it is for")
    corpus: str = Field("sample", description="A corpus's name or path")
    plugins: list[str] = Field([], description="Python files to load as plugins. A model never loads them")
    given: list[str] = Field(
        ["words", "pos", "predicates"], description="The gold layers that prediction may see"
    )
    seed: int = Field(0, ge=0, lt=2**31, description="Seeds all that is random")
    folds: int = Field(5, ge=2, description='Cross-validation folds for `train_on = "predicted"`')
    train_on_dev: bool = Field(False, description="Train on dev too, when scoring on test")
    calibration: HeldOut = Field(
        HeldOut(), description="What calibrates arguments' confidence; `share = 0` for no confidence"
    )
    templates: dict[str, TemplateGroup] = Field({}, description="Options of template groups, by name")
    metrics: dict[str, Metric] = Field({}, description="Options of metrics, by name")
    stages: dict[str, Stage] = Field(description="The stages by name; `false` drops an inherited one")

    _layers: Layers = PrivateAttr(default_factory=lambda: BUILT_IN)

    @field_validator("templates", "metrics", mode="before")
    @classmethod
    def _name_by_key(cls, tables: Any) -> Any:
        if not isinstance(tables, Mapping):
            return tables
        return {name: {**t, "name": name} if isinstance(t, Mapping) else t for name, t in tables.items()}

    @field_validator("stages", mode="before")
    @classmethod
    def _drop_stages(cls, stages: Any) -> Any:
        if not isinstance(stages, Mapping):
            return stages
        return {name: stage for name, stage in stages.items() if stage is not False}

    @field_validator("given")
    @classmethod
    def _check_layers(cls, given: list[str], info: ValidationInfo) -> list[str]:
        for layer in (layers := _layers(info)).in_order(given):
            for base in sorted(set(layers[layer].rests_on) - set(given)):
                raise SrlfwError(f"{layer} rests on {base}; list both, or neither")
        return given

    @field_validator("stages")
    @classmethod
    def _order_stages(cls, stages: dict[str, Stage], info: ValidationInfo) -> dict[str, Stage]:
        """Put each stage after those whose layers it needs, and otherwise in the order of the layers."""
        if not stages:
            raise SrlfwError("a recipe needs at least one stage")
        if "given" not in info.data:
            return stages
        layers, available, ordered = _layers(info), set(info.data["given"]), {}
        last = {name: list(layers).index(layers.in_order(s.outputs)[-1]) for name, s in stages.items()}
        waiting = {name: stages[name] for name in sorted(stages, key=last.__getitem__)}
        while waiting:
            name = next((name for name, stage in waiting.items() if stage.inputs <= available), None)
            if name is None:
                name, stage = next(iter(waiting.items()))
                raise SrlfwError(
                    f"{name} needs {' and '.join(sorted(layers.in_order(stage.inputs - available)))}: "
                    "add a stage that gives it, or list it under `given`"
                )
            stage = ordered[name] = waiting.pop(name)
            if stage.outputs <= available:
                gives = layers.in_order(stage.outputs)[-1]
                raise SrlfwError(f"{name} gives {gives}, which `given` or another stage gives too")
            available |= stage.outputs
        return ordered

    @model_validator(mode="after")
    def _keep_layers(self, info: ValidationInfo) -> Self:
        if info.context:
            self._layers = _layers(info)
        return self

    @property
    def predicts(self) -> list[str]:
        """The layers that a run predicts and scores, in order. The last is the main one."""
        stages = (stage for stage in self.stages.values() if not isinstance(stage, StandIn))
        layers = (layer for stage in stages for layer in self._layers.in_order(stage.outputs))
        return [layer for layer in dict.fromkeys(layers) if layer not in self.given]

    @property
    def needs(self) -> list[str]:
        """The given layers that a sentence must have, since a stage reads them."""
        return [layer for layer in self.given if any(layer in s.inputs for s in self.stages.values())]

    @property
    def stand_ins(self) -> list[str]:
        """The layers that are made up for later stages, and neither written out nor scored."""
        return [layer for s in self.stages.values() if isinstance(s, StandIn) for layer in s.outputs]

    def table(self) -> dict[str, Any]:
        """What a model stores, which therefore names no code to run."""
        return {key: value for key, value in super().table().items() if key != "plugins"}

    @staticmethod
    def from_table(
        table: Mapping[str, Any], registry: Registry, source: str, has_vectors: bool = True
    ) -> Recipe:
        options = table["templates"] if isinstance(table.get("templates"), Mapping) else {}
        scope = Scope(registry, template_options=options, has_vectors=has_vectors)
        return validate(Recipe, table, scope, source)


def _layers(info: ValidationInfo) -> Layers:
    return cast(Scope, info.context).registry.layers


def load_recipe(
    recipe: PathLike, settings: Mapping[str, Any] | None = None, *, registry: Registry | None = None
) -> Recipe:
    """Read a recipe, and check it.

    Args:
        recipe: The name of a shipped recipe, or a file.
        settings: Values that replace the file's, by dotted key.
        registry: The plugins to use; by default, all that are installed.
    """
    path = find_file(recipe)
    table = {"name": path.stem} | read_recipe(path)
    table = with_settings(table, settings or {})
    registry = (registry or Registry()).with_files(plugin_files(table, recipe))
    return Recipe.from_table(table, registry, str(recipe))
