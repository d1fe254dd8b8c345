"""The study file."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictInt, model_validator

from srlfw.errors import SrlfwError
from srlfw.files import PathLike, read_toml
from srlfw.pipeline.recipe_files import SHIPPED, find_file, with_setting
from srlfw.plugins.component import Options, Scope, validate
from srlfw.plugins.registry import Registry
from srlfw.statistics.resampling import RESAMPLES, Figure

Seed = Annotated[int, Field(ge=0, lt=2**31)]
Name = Annotated[str, Field(min_length=1)]


class Ablation(Options):
    """With neither `leave_out` nor `variants`, each template group of the last stage is left out in turn."""

    system: str = Field(description="The system to take apart")
    leave_out: list[str] = Field([], description="Keys of lists or tables, whose members each go in turn")
    variants: dict[str, dict[str, Any]] = Field({}, description="Changes to the recipe, by name")


class Measure(Options):
    metric: str | None = Field(None, description="A metric or a breakdown; the system's main one by default")
    label: str | None = Field(None, description="Count only this label, such as NP")
    diagnosis: str | None = Field(None, description="In place of a metric, the title of a stage's diagnosis")


class Row(Measure):
    name: str = Field(description="What the row is called")
    system: str | None = Field(None, description="Whose figures it has; without one, only the published")
    published: list[float] = Field([], description="[precision, recall, F1], or [accuracy]")
    published_f1: float | None = Field(None, description="In place of `published`, where there is only F1")

    @model_validator(mode="after")
    def _check_published(self) -> Self:
        if len(self.published) not in (0, 1, 3):
            raise SrlfwError("published is [precision, recall, F1], or [accuracy]")
        return self


class PlannedTable(Options):
    title: str = Field(description="Its caption")
    rows: list[Row] = Field(min_length=1, description="Its rows")


class Claim(Measure):
    text: str = Field(description="The claim in words")
    system: str = Field(description="The system that is claimed to be better")
    beats: str = Field(description="The other system")
    figure: Figure = Field("f1", description="In what. An accuracy counts as recall")


class Study(Options):
    name: str = Field(description="What the report calls it; the file's name by default")
    description: str = Field("", description="The question that it asks")
    recipes: list[str] = Field([], description="Recipes to compare as they are, by name or path")
    systems: dict[str, dict[str, Any]] = Field({}, description="Recipes written here, by name")
    common: dict[str, Any] = Field({}, description="Changes to every recipe")
    grid: dict[str, Any] = Field(
        {}, description="Values of recipe keys; each combination is a system, up to 100"
    )
    corpora: list[str] = Field([], description="Each gets its own ranking; the recipes' own by default")
    test_on: dict[Name, str] = Field({}, description="Other corpora to score each system on, by a short name")
    test_on_all_splits: bool = Field(False, description="Score all of those corpora, and not only one split")
    rank_by: str | None = Field(None, description="The metric to rank and tune by; the main one by default")
    seeds: list[Seed] = Field([0], min_length=1, description="Each system is trained once with each")
    split: Literal["dev", "test"] = Field(
        "test", description="Where the chosen systems are ranked; `dev` leaves test unscored"
    )
    folds: int | None = Field(None, ge=2, description="In place of dev, cross-validate over train and dev")
    trials: int = Field(1, ge=1, le=1000, description="How many settings each system tries on dev")
    tune: dict[str, Any] = Field({}, description="Values to try, by `LEARNER.OPTION` or by recipe key")
    sizes: list[StrictInt | float] = Field([], description="Learning curves: sentences, or shares of train")
    ablations: list[Ablation] = Field([], description="Systems to take apart, on dev")
    tables: list[PlannedTable] = Field([], description="Tables whose rows the study lays out itself")
    claims: list[Claim] = Field([], description="Comparisons to test as one family")
    published_on: str | None = Field(None, description="The corpus reader on which `published` figures show")
    resamples: int = Field(RESAMPLES, ge=100, le=100_000, description="For each interval and each test")

    @property
    def dev_name(self) -> str:
        return f"{self.folds}-fold cross-validation" if self.folds else "dev"

    @property
    def final_name(self) -> str:
        return "test" if self.split == "test" else self.dev_name

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.recipes and not self.systems:
            raise SrlfwError('a study needs systems: write recipes = ["m2_svm"], or a [systems.NAME] table')
        for key in "seeds", "corpora", "sizes":
            if len(set(values := getattr(self, key))) < len(values):
                raise SrlfwError(f"{key} has a value twice: {values}")
        for size in self.sizes:
            if size <= 0 or (isinstance(size, float) and size > 1):
                raise SrlfwError(f"sizes: {size} is neither a number of sentences nor a share up to 1.0")
        tunes = self.tune or any("tune" in system for system in self.systems.values())
        if tunes and "trials" not in self.model_fields_set:
            raise SrlfwError("tune needs `trials`: say how many settings each system may try")
        return self


def load_study(study: PathLike, settings: Mapping[str, Any], registry: Registry) -> tuple[Study, Path]:
    """Read a shipped study or a file. `settings` maps dotted keys to values that replace the file's."""
    path = find_file(study, "study", SHIPPED / "studies")
    table = {"name": path.stem} | read_toml(path)
    for key, value in settings.items():
        table = with_setting(table, key, value)
    return validate(Study, table, Scope(registry, path.parent), str(study)), path
