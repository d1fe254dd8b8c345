"""The contract of a template, checked on the units of a strategy that it can describe."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from srlfw.arrays import Ints
from srlfw.features.table import Features
from srlfw.features.templates import Templates
from srlfw.kit.bench import CheckFailed, require
from srlfw.kit.stages import Lesson
from srlfw.learning.learner import Examples, Learner, LearnerContext, Scorer, Scores, State
from srlfw.plugins.component import Scope
from srlfw.plugins.registry import Registry
from srlfw.sentences.sentence import Sentence
from srlfw.stages.stage import Context, Predictor

SENTENCES = 12


class _Listener(Learner):
    """Keeps the features that it is asked to score."""

    name = "listener"
    heard: list[Features]

    def fit(self, examples: Examples, answers: Ints, context: LearnerContext) -> State:
        return {}

    def load(self, state: State) -> Scorer:
        def scorer(examples: Examples) -> Scores:
            self.heard.append(examples.features)
            return Scores(np.zeros(examples.allowed.shape, np.float32))

        return scorer


class Trial(NamedTuple):
    """A strategy with that one template."""

    predictor: Predictor
    heard: list[Features]
    context: Context
    shown: list[Sentence]  # with all of gold
    needs: set[str]

    def values(self, sentences: Sequence[Sentence]) -> list[list[tuple[int, float]]]:
        self.heard.clear()
        self.predictor.predict(self.context.batch(deepcopy(sentences)))
        return [
            list(zip(table.hashes[start:end].tolist(), table.values[start:end].tolist(), strict=True))
            for table in self.heard
            for start, end in pairwise(table.offsets)
        ]


def trials(name: str, registry: Registry, lessons: Iterable[Lesson]) -> Iterator[Trial]:
    templates = Templates([name], Scope(registry))
    needs = {need for template in templates.used.values() for need in template.needs}
    traits = needs - templates.needs
    fitting = (
        it
        for it in lessons
        if traits <= set(it.strategy.unit_traits) and it.strategy.structure != "segments"
        if traits or it.strategy.gives != "words"
    )
    if not (lesson := next(fitting, None)):
        raise CheckFailed(f"no strategy's units have all that it needs: {', '.join(sorted(traits))}")
    # Where the strategy's own input has spans, those are its units, and stay.
    has_spans = all(given.has("arguments") for given in lesson.inputs)
    shown = [
        replace(truth, props=given.props if has_spans else truth.props, text=given.text)
        for given, truth in zip(lesson.inputs[:SENTENCES], lesson.gold, strict=False)
    ]
    listener = _Listener.model_construct(heard=[])
    strategy = lesson.strategy.model_copy(update={"templates": templates, "learner": listener})
    predictor = strategy.load(strategy.fit(shown, lesson.gold[:SENTENCES], lesson.context), lesson.context)
    yield Trial(
        predictor,
        listener.heard,
        lesson.context,
        shown,
        set(strategy.inputs) | ({"arguments"} if has_spans else set()),
    )


def gives_the_same_with_gold_hidden(trial: Trial) -> None:
    seen = trial.values(trial.shown)
    advice = "it reads a layer that it does not name in `template(...)`, or the answers"
    try:
        hidden = trial.values([sentence.only(trial.needs) for sentence in trial.shown])
    except Exception as error:
        raise CheckFailed(f"{advice}: {type(error).__name__}: {error}") from error
    require(hidden == seen, advice)


def gives_the_same_in_any_batch(trial: Trial) -> None:
    alone = [row for sentence in trial.shown for row in trial.values([sentence])]
    require(alone == trial.values(trial.shown), "a unit's values depend on the other sentences of its batch")


CHECKS: list[Callable[[Trial], None]] = [gives_the_same_with_gold_hidden, gives_the_same_in_any_batch]
