"""A recipe: which stages to train on what. It is checked whole before any work starts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pydantic import Field, ValidationInfo, field_validator

from srlfw.data.sentence import LAYERS, Layer
from srlfw.errors import SrlfwError
from srlfw.features.templates import TemplateGroup
from srlfw.files import PathLike
from srlfw.pipeline.recipe_files import find_file, plugin_files, read_recipe, with_settings
from srlfw.plugins.component import Options, Scope, validate
from srlfw.plugins.registry import Registry
from srlfw.scoring.metric import Metric
from srlfw.stages.holding_out import HeldOut
from srlfw.stages.stage import Stage


class Recipe(Options):
    shorthands = ("extends",)

    name: str = Field("recipe", description="What runs and reports call it; the file's name by default")
    description: str = Field("", description="One line on what it is for")
    corpus: str = Field("sample", description="A corpus's name or path")
    plugins: list[str] = Field([], description="Python files to load as plugins. A model never loads them")
    given: list[Layer] = Field(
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

    @field_validator("stages")
    @classmethod
    def _order_stages(cls, stages: dict[str, Stage], info: ValidationInfo) -> dict[str, Stage]:
        """Put each stage after those whose layers it needs, and otherwise in the order of the layers."""
        if not stages:
            raise SrlfwError("a recipe needs at least one stage")
        if "given" not in info.data:
            return stages
        available, ordered = set(info.data["given"]), {}
        waiting = dict(sorted(stages.items(), key=lambda named: LAYERS.index(named[1].gives)))
        while waiting:
            coming = {stage.gives for stage in waiting.values()}
            ready = (name for name, s in waiting.items() if s.needs | (s.fills & coming) <= available)
            name = next(ready, None)
            if name is None:
                name, stage = next(iter(waiting.items()))
                raise SrlfwError(
                    f"{name} needs {' and '.join(sorted(stage.needs - available))}: "
                    "add a stage that gives it, or list it under `given`"
                )
            stage = ordered[name] = waiting.pop(name)
            if stage.gives in available:
                raise SrlfwError(f"{name} gives {stage.gives}, which `given` or another stage gives too")
            available |= {stage.gives, *stage.fills}
        return ordered

    @property
    def predicts(self) -> list[Layer]:
        """The layers that a run predicts, in order."""
        layers = (layer for stage in self.stages.values() for layer in (*sorted(stage.fills), stage.gives))
        return [layer for layer in dict.fromkeys(layers) if layer not in self.given]

    @property
    def stand_ins(self) -> list[Layer]:
        """The layers among those that are made up for later stages, and neither shown nor scored."""
        return [stage.gives for stage in self.stages.values() if stage.is_stand_in]

    def table(self) -> dict[str, Any]:
        """What a model stores, which therefore names no code to run."""
        return {key: value for key, value in super().table().items() if key != "plugins"}

    @staticmethod
    def from_table(table: Mapping[str, Any], registry: Registry, source: str) -> Recipe:
        options = table.get("templates")
        scope = Scope(registry, template_options=options if isinstance(options, Mapping) else {})
        return validate(Recipe, table, scope, source)


def load_recipe(
    recipe: PathLike, settings: Mapping[str, Any] | None = None, *, registry: Registry | None = None
) -> Recipe:
    """Read a shipped recipe or a file. `settings` maps dotted keys to values that replace the file's."""
    path = find_file(recipe)
    table = {"name": path.stem} | read_recipe(path)
    table = with_settings(table, settings or {})
    registry = (registry or Registry()).with_files(plugin_files(table, recipe))
    return Recipe.from_table(table, registry, str(recipe))
