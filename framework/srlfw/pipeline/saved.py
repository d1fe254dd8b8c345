"""A stage that is taken, already trained, from another model."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import Field, PrivateAttr

from srlfw.arrays import Hashes
from srlfw.errors import SrlfwError
from srlfw.features.batch import Batch
from srlfw.features.templates import TemplateGroup
from srlfw.learning.learner import State
from srlfw.pipeline.model import load, read_content
from srlfw.pipeline.pins import groups_in
from srlfw.pipeline.ready import model_file
from srlfw.pipeline.recipe import Recipe
from srlfw.pipeline.sources import sources_of
from srlfw.plugins.component import Options, Provenance, RelativePath, Scope, validate
from srlfw.plugins.registry import Registry
from srlfw.sentences.sentence import Sentence
from srlfw.stages.stage import Context, Predictor, Stage
from srlfw.text.language import Language


class SourceModel(Options):
    """The stage's options, language and corpus, as the model that it is taken from has them."""

    tunable = ("sources",)

    stage: Stage
    templates: dict[str, TemplateGroup]
    language: Language
    corpus: dict[str, str]  # its name and license
    sources: list[Provenance] = Field([])

    @classmethod
    def _from_table(cls, table: Any, handler: Callable[[Any], Self], scope: Scope) -> Self:
        """The stage's templates keep the options that they were trained with."""
        if isinstance(table, Mapping):
            own = replace(scope, template_options=table.get("templates", {}))
            stage = validate(Stage, table.get("stage"), own, "")
            table = {**table, "stage": stage, "templates": groups_in(stage)}
        return super()._from_table(table, handler, scope)


class Saved(Stage):
    """A trained stage of another model. The new model holds a copy, and does not need the old file."""

    name = "saved"
    stores: ClassVar = {"model": "name"}
    tunable = ("model",)

    model: RelativePath = Field(description="A model file, or the folder of a run")
    layer: str = Field("words", description="The layer whose stage is taken")
    lent: SourceModel = Field(
        description="Filled in from that model: the stage's options, corpus and license"
    )

    _registry: Registry = PrivateAttr()

    @classmethod
    def _from_table(cls, table: Any, handler: Callable[[Any], Self], scope: Scope) -> Self:
        if isinstance(table, Mapping) and "lent" not in table and isinstance(table.get("model"), str | Path):
            file = model_file(table["model"], scope.registry, getattr(table["model"], "folder", scope.folder))
            table = {**table, "model": file, "lent": _source_table(file, table.get("layer", "words"), scope)}
        saved = super()._from_table(table, handler, scope)
        saved._registry = scope.registry
        return saved

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        """None, since it only runs another stage, which has its own checks."""
        return []

    @property
    def gives(self) -> frozenset[str]:  # type: ignore[override]
        return self.lent.stage.outputs

    @property
    def needs(self) -> frozenset[str]:  # type: ignore[override]
        return self.lent.stage.inputs

    @property
    def learns_from(self) -> frozenset[str]:
        return frozenset()

    def sources(self, language: str) -> list[Provenance]:
        return self.lent.sources or [{"what": "source model's corpus", **self.lent.corpus}]

    def trained_on(self) -> Hashes:
        """The hashes of the sentences that the stage learned from, if its model is here and has them."""
        learned = self.lent.stage.learns_from or isinstance(self.lent.stage, Saved)
        content = read_content(self.model, self._registry) if learned and self.model.is_file() else {}
        return content.get("trained_on", np.zeros(0, np.uint64))

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        source = load(self.model, registry=self._registry)
        content = source.content
        tags = [tag for sentence in gold for tag in sentence.pos or ()]
        if self.layer != "words" and 2 * sum(map(set(content["tags"]).__contains__, tags)) < len(tags):
            raise SrlfwError(
                f"{context.name}: {self.model} knows tags such as {', '.join(content['tags'][:3])}, and this "
                f"corpus has {', '.join(tags[:3])}. Only words can be borrowed across tag sets."
            )
        for name, stage in source.recipe.stages.items():
            if stage.table() == self.lent.stage.table():
                context.note(
                    "taken from a model of {name}, whose license is {license}".format_map(self.lent.corpus)
                )
                return {"state": content["stages"][name], "frames": content["frames"]}
        raise SrlfwError(f"{context.name}: {self.model} has changed since the recipe was read; run it again")

    def load(self, state: State, context: Context) -> Predictor:
        own = replace(context, language=self.lent.language, frames=state["frames"])
        return SavedPredictor(self.lent.stage.load(state["state"], own), own)


@dataclass(frozen=True)
class SavedPredictor(Predictor):
    """A predictor that keeps the language and the frames that it was trained with."""

    predictor: Predictor
    context: Context

    def abbreviations(self) -> Collection[str]:
        return self.predictor.abbreviations()

    def predict(self, batch: Batch) -> None:
        self.predictor.predict(self.context.batch(batch.sentences))

    def roles(self) -> Collection[str]:
        return self.predictor.roles()


def _source_table(file: Path, layer: object, scope: Scope) -> dict[str, Any]:
    content = read_content(file, scope.registry)
    recipe = Recipe.from_table(content["recipe"], scope.registry, str(file))
    stages = {own: s for s in reversed(recipe.stages.values()) for own in s.outputs if own in recipe.predicts}
    if layer not in stages:
        raise SrlfwError(
            f"{file} has no stage that gives {layer}; set `layer` to one of: {', '.join(recipe.predicts)}"
        )
    shared = {key: content[key] for key in ("language", "corpus")} | {
        "sources": sources_of(content, "source model")
    }
    return shared | {"stage": stages[layer].table(), "templates": content["recipe"]["templates"]}
