"""The contract of a strategy or a stage, checked on the default corpus with a learner that cannot err."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from srlfw.arrays import Ints
from srlfw.features.columns import Column
from srlfw.features.templates import template
from srlfw.features.units import Units
from srlfw.kit.bench import require, stored, tables_of
from srlfw.learning.learner import (
    AnyScores,
    Examples,
    Learner,
    LearnerContext,
    Scorer,
    Scores,
    SegmentScores,
    State,
)
from srlfw.pipeline.evaluation import evaluate_on
from srlfw.pipeline.model import Model
from srlfw.pipeline.recipe import Recipe
from srlfw.pipeline.training import train
from srlfw.plugins.hookspecs import hookimpl
from srlfw.plugins.registry import Registry
from srlfw.reading.corpus import Corpus
from srlfw.reporting import Reporter
from srlfw.sentences.sentence import Sentence
from srlfw.stages.stage import Context, Stage
from srlfw.stages.strategy import Strategy

MIN_F1 = 97  # some gold cuts a chunk, and no labeling gives that back
SURE = 20


@template()
def identity(units: Units) -> Column:
    """Tells each unit from every other."""
    text = units.batch.words.chain(units.sentence_start, units.sentence_end)
    sizes = np.diff(units.offsets)[units.sequence], np.arange(len(units)) - units.offsets[units.sequence]
    edges = units.start, units.end, units.start if units.predicates is None else units.predicate
    for numbers in (*sizes, *(edge - units.sentence_start for edge in edges)):
        text &= Column.of(numbers)
    return text


class Oracle(Learner):
    """Remembers each training unit's answer."""

    name = "oracle"
    structures = frozenset({"independent", "chain", "segments"})

    def fit(self, examples: Examples, answers: Ints, context: LearnerContext) -> State:
        keys = examples.features.hashes
        if answers.ndim == 1:
            return {"keys": keys, "answers": answers}
        return {
            "keys": np.append(keys[answers[:, 0]], ~keys[answers[:, 1]]),
            "answers": np.tile(answers[:, 2], 2),
        }

    def load(self, state: State) -> Scorer:
        known = dict(zip(state["keys"].tolist(), state["answers"].tolist(), strict=True))

        def scorer(examples: Examples) -> AnyScores:
            first, last = (
                np.array([known.get(key, -1) for key in keys.tolist()])[:, None]
                == np.arange(len(examples.labels))
                for keys in (examples.features.hashes, ~examples.features.hashes)
            )
            if examples.structure != "segments":
                return Scores(np.float32(SURE) * first)
            # An edge gains and any other place loses, so the most segments that fit are the right ones.
            edges = (np.where(edge, SURE, -9 * SURE).astype(np.float32) for edge in (first, last))
            whole = np.zeros(examples.candidates.offsets[-1], np.float32)
            return SegmentScores(next(edges), next(edges), np.zeros(len(first), np.float32), whole)

        return scorer


class OraclePlugin:
    @hookimpl
    def srlfw_templates(self) -> list[object]:
        return [identity]

    @hookimpl
    def srlfw_learners(self) -> list[type]:
        return [Oracle]


class Lesson(NamedTuple):
    """What one strategy was trained on."""

    strategy: Strategy
    inputs: Sequence[Sentence]
    gold: Sequence[Sentence]
    context: Context


@dataclass(frozen=True)
class _Watching(Context):
    lessons: list[Lesson] = field(default_factory=list)

    def fit(self, stage: Stage, inputs: Sequence[Sentence], gold: Sequence[Sentence]) -> State:
        if isinstance(stage, Strategy):
            self.lessons.append(Lesson(stage, inputs, gold, self))
        return super().fit(stage, inputs, gold)


class Trial(NamedTuple):
    """A stage, trained alone on gold input."""

    model: Model
    corpus: Corpus
    lessons: list[Lesson]

    def f1(self, model: Model) -> float:
        return evaluate_on(model, self.corpus, "train", jobs=1, reporter=Reporter(), trusted=True).report.f1


def trials(thing: type[Stage], registry: Registry, corpus: Corpus, scratch: Path) -> Iterator[Trial]:
    for table in tables_of(thing, scratch):
        stage = registry.create(Stage, table)
        given = sorted(stage.inputs)
        recipe = Recipe.from_table(
            {"given": given, "stages": {"checked": table}, "calibration": {"share": 0}},
            registry,
            thing.name,
        )
        lessons: list[Lesson] = []
        model = train(recipe, corpus, registry=registry, make_context=partial(_Watching, lessons=lessons))
        yield Trial(model, corpus, lessons)


def labels_turn_back_into_annotation(trial: Trial) -> None:
    if trial.lessons:  # any other stage has no labels, and need not learn by heart
        f1 = trial.f1(trial.model)
        require(f1 >= MIN_F1, f"with every label right it scores F1 {f1:.1f}; `annotate` must undo `encode`")


def survives_saving_and_loading(trial: Trial) -> None:
    model = trial.model
    stages = stored(model.content["stages"])
    loaded = Model({**model.content, "stages": stages}, model.registry)
    require(trial.f1(loaded) == trial.f1(model), "it scores differently once it has been saved and loaded")


CHECKS: list[Callable[[Trial], None]] = [labels_turn_back_into_annotation, survives_saving_and_loading]
