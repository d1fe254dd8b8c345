"""A trained recipe, and how it labels sentences."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, tee
from pathlib import Path
from typing import Any

from srlfw.data.language import Language
from srlfw.data.sentence import Layer, Sentence
from srlfw.errors import SrlfwError
from srlfw.files import PathLike
from srlfw.parallel import map_threads
from srlfw.pipeline import storage
from srlfw.pipeline.batching import batches
from srlfw.pipeline.inputs import InputPolicy
from srlfw.pipeline.recipe import Recipe
from srlfw.pipeline.stage import Context
from srlfw.plugins.local import LOCAL_VERSION
from srlfw.plugins.registry import Registry
from srlfw.scoring.calibration import Calibration

MODEL_FILE = "model.srlfw"
_HOW_TO_GIVE_PLUGINS = (
    "\nA model never loads a local file by itself. If you trust the file, name it with --plugin FILE, "
    "or in Python with srlfw.load(path, plugins=[FILE])."
)


class Model:
    """Safe to share between threads."""

    def __init__(self, content: Mapping[str, Any], registry: Registry) -> None:
        self.content = content
        self.registry = registry
        self.recipe = Recipe.from_table(content["recipe"], registry, "the model's recipe")
        self.calibration = Calibration(*content["calibration"]) if "calibration" in content else None
        language = registry.create(Language, content["language"])
        self.context = Context(language, content["frames"], wants_confidence=self.calibration is not None)
        self.predictors = {
            name: stage.load(content["stages"][name], self.context)
            for name, stage in self.recipe.stages.items()
        }

    def save(self, path: PathLike) -> None:
        storage.save(self.content, Path(path))

    def label(
        self,
        sentences: Iterable[Sentence],
        *,
        keep: Collection[Layer] = (),
        replace: Collection[Layer] = (),
        jobs: int = 1,
    ) -> Iterator[Sentence]:
        """Stream labeled copies of the sentences.

        Words, tags and predicates that a sentence has are kept, and the other layers that the model
        predicts are replaced. `keep` and `replace` name layers to treat the other way.
        """
        policy = InputPolicy(self.recipe, self.context.language, self.content["tags"], keep, replace)
        if not self.recipe.stand_ins:
            return self.complete(map(policy.prepare, sentences), jobs)
        inputs, originals = tee(sentences)
        return map(self._restore_stand_ins, self.complete(map(policy.prepare, inputs), jobs), originals)

    def _restore_stand_ins(self, labeled: Sentence, original: Sentence) -> Sentence:
        for layer in self.recipe.stand_ins:
            setattr(labeled, layer, getattr(original, layer))
        return labeled

    def complete(self, sentences: Iterable[Sentence], jobs: int = 1) -> Iterator[Sentence]:
        """Write into each sentence the layers that it lacks and the model predicts."""
        return chain.from_iterable(map_threads(self._complete_batch, batches(sentences), jobs))

    def _complete_batch(self, sentences: list[Sentence]) -> list[Sentence]:
        batch = None
        for name, stage in self.recipe.stages.items():
            lacking = [s for s in sentences if not (s.has(stage.gives) and all(map(s.has, stage.fills)))]
            if not lacking:
                continue
            # Stages share a batch, and so its columns, while they work on the same words.
            if batch is None or not _same(batch.sentences, lacking):
                batch = self.context.batch(lacking)
            self.predictors[name].predict(batch)
            if stage.gives == "arguments" and self.calibration:
                self.calibration.apply(
                    [a for p in batch.props for a in p.args or () if a.confidence is not None]
                )
            if stage.gives == "words" or stage.fills:
                batch = None
        return sentences


def _same(first: Sequence[Sentence], second: Sequence[Sentence]) -> bool:
    return len(first) == len(second) and all(a is b for a, b in zip(first, second, strict=True))


def load(path: PathLike, *, plugins: Iterable[PathLike] = (), registry: Registry | None = None) -> Model:
    """Open a model file, or the model of a run's folder. Only the Python files in `plugins` are run."""
    file = Path(path, MODEL_FILE) if Path(path).is_dir() else Path(path)
    content = storage.load(file)
    registry = (registry or Registry()).with_files(plugins)
    try:
        return Model(content, registry)
    except SrlfwError as error:
        used = ", ".join(f"{name} {version}" for name, version in content["plugins"].items())
        advice = _HOW_TO_GIVE_PLUGINS if LOCAL_VERSION in used else ""
        raise SrlfwError(f"{file}: {error}\nIt was trained with these plugins: {used}{advice}") from None
