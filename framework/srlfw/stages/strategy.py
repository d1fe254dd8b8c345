"""The usual stage: a strategy chooses what to label, templates describe it, and a learner scores labels."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from srlfw.arrays import Bools, Ints, ints
from srlfw.errors import SrlfwError
from srlfw.features.batch import Batch
from srlfw.features.templates import TemplateList, Templates
from srlfw.features.units import Units
from srlfw.learning.decoding import Labeling
from srlfw.learning.learner import (
    LAST_RESORT,
    AnyScores,
    Examples,
    Grammar,
    Learner,
    Scorer,
    Scores,
    State,
    Structure,
)
from srlfw.sentences.sentence import Sentence
from srlfw.stages.stage import Context, Predictor, Stage


class Strategy(Stage):
    """Turns sentences into units with labels, and labels back into annotation.

    A subclass sets `gives` and writes `units`, `encode` and `annotate`.

    Attributes:
        structure: Whether the units are `independent`, a `chain`, or the parts of `segments`.
        unit_traits: What templates may need of its units besides layers, such as `predicate`.
    """

    kind = "strategy"

    structure: ClassVar[Structure] = "chain"
    unit_traits: ClassVar[Collection[str]] = ()

    templates: TemplateList = Field(description="Templates, groups and expressions that describe a unit")
    learner: Learner = Field(description="The learner's name, or a table of its name and options")

    def units(self, batch: Batch) -> Units:
        """The things in `batch` that get one label each."""
        raise NotImplementedError

    def encode(self, units: Units, gold: Sequence[Sentence], context: Context) -> list[str]:
        """The right label of each unit.

        Args:
            units: The units of the training sentences.
            gold: Those sentences with their annotation, in the batch's order.
            context: The language, the frames and the like.
        """
        raise NotImplementedError

    def annotate(self, units: Units, labeling: Labeling) -> None:
        """Write into the sentences of `units.batch` what the labels of `labeling` mean."""
        raise NotImplementedError

    def required_labels(self) -> set[str]:
        """Labels that must exist, seen or not, so that every sequence has a well-formed answer."""
        return set()

    def roles(self, labels: Sequence[str]) -> Collection[str]:
        """The roles that `labels` stand for, if the strategy gives arguments."""
        return ()

    def grammar(self, labels: Sequence[str]) -> Grammar:
        """Which sequences of `labels` are well formed."""
        return Grammar.free(len(labels))

    def allowed(self, units: Units, labels: Sequence[str]) -> Bools:
        """Which of `labels` each of `units` may take, as an array of shape [units, labels]."""
        return np.ones((len(units), len(labels)), bool)

    def objections(self, units: Units, labeling: Labeling) -> Bools | None:
        """The labels to forbid before `labeling` is decoded again, for a rule that no grammar can state.

        It is an array with a row for each of `units` and a column for each label, or None for no objection.
        """
        return None

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        """The learner `oracle` and the template `identity`, which need no files in `folder`."""
        return [{"templates": ["identity"], "learner": "oracle"}]

    @property
    def template_lists(self) -> dict[str, Templates]:
        return {key: value for key, value in self if isinstance(value, Templates)}

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if reason := self.learner.refusal(self.structure):
            raise SrlfwError(
                f"the learner {self.learner.name} cannot run under {self.name}, "
                f"whose structure is {self.structure!r}: {reason}"
            )
        for templates in self.template_lists.values():
            for template in templates.used.values():
                if lacking := template.needs - templates.needs - set(self.unit_traits):
                    raise SrlfwError(
                        f"the template {template.name!r} describes units that have a {min(lacking)}, "
                        f"and those of {self.name} have none"
                    )
        return self

    def examples(
        self, units: Units, templates: Mapping[str, Templates], labels: Sequence[str], grammar: Grammar
    ) -> Examples:
        features = templates["templates"].features(units)
        return Examples(features, units, self.structure, labels, grammar, self.allowed(units, labels))

    def answers(self, encoded: list[str]) -> tuple[list[str], Ints]:
        """All the labels, and the `encoded` ones as numbers among them, as a learner takes them."""
        labels = sorted(set(encoded) | self.required_labels())
        numbers = {label: number for number, label in enumerate(labels)}
        return labels, ints(map(numbers.__getitem__, encoded))

    def decode(self, examples: Examples, scores: AnyScores) -> Labeling:
        """The best labels for `examples` under `scores` that are allowed and well formed."""
        while True:
            labeling = Labeling(examples, scores)
            forbidden = self.objections(examples.units, labeling)
            if forbidden is None or not (forbidden & examples.allowed).any():
                return labeling
            examples = replace(examples, allowed=examples.allowed & ~forbidden)

    def survey(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        """Collect from `inputs` and `gold` what is needed before encoding, such as each verb's senses.

        The model stores the result. When training goes on, it must add to what `context.earlier` has.
        """
        return {}

    def knowing(self, state: State) -> Self:
        """A copy of the strategy that uses `state`, which includes what `survey` returned."""
        return self

    def cannot_continue(self) -> str | None:
        return self.learner.cannot_continue()

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        known = self.survey(inputs, gold, context)
        return self.knowing(known)._fit_learner(inputs, gold, context) | known

    def _fit_learner(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        units = self.units(context.batch(inputs))
        earlier, learning = context.earlier, context.for_learner()
        if earlier and not len(units):
            return earlier
        encoded = self.encode(units, gold, context) if len(units) else []
        labels, answers = self.answers(encoded)
        if earlier:
            labels, answers = _after(earlier["labels"], labels, answers)
        if not len(answers) and not learning.earlier:
            raise SrlfwError(
                f"{context.name}: the training sentences have no {min(self.outputs)} to learn from"
            )
        # Groups are stored expanded, so that one may gain members without spoiling older models.
        state: State = {"labels": labels} | {key: value.names for key, value in self.template_lists.items()}
        if len(set(encoded)) == 1 and not learning.earlier:
            return state | {"only": encoded[0]}
        examples = self.examples(units, self.template_lists, labels, self.grammar(labels))
        return state | {"learner": self.learner.fit(examples, answers, learning)}

    def load(self, state: State, context: Context) -> Predictor:
        return StrategyPredictor(self.knowing(state), state, context)


def _after(earlier: list[str], labels: list[str], answers: Ints) -> tuple[list[str], Ints]:
    """The labels and answers, renumbered so that the `earlier` labels keep their numbers."""
    merged, renumbered = list(dict.fromkeys([*earlier, *labels])), answers.copy()
    column = renumbered if answers.ndim == 1 else renumbered[:, -1]
    column[:] = ints(map(merged.index, labels))[column]
    return merged, renumbered


class StrategyPredictor(Predictor):
    def __init__(self, strategy: Strategy, state: State, context: Context) -> None:
        self.strategy = strategy
        self.name = context.name
        self._watch = context.watch
        self.labels: list[str] = state["labels"]
        self.grammar = strategy.grammar(self.labels)
        self.templates = {
            key: Templates(state[key], value.scope) for key, value in strategy.template_lists.items()
        }
        self.scorer = _always(state["only"]) if "only" in state else strategy.learner.load(state["learner"])

    def predict(self, batch: Batch) -> None:
        units = self.strategy.units(batch)
        labeling = self.label(units)
        if self._watch:
            self._watch(self, labeling)
        self.strategy.annotate(units, labeling)

    def roles(self) -> Collection[str]:
        return self.strategy.roles(self.labels)

    def label(self, units: Units) -> Labeling:
        examples = self.strategy.examples(units, self.templates, self.labels, self.grammar)
        scores = self.scorer(examples) if len(units) else Scores(examples.allowed.astype(np.float32))
        return self.strategy.decode(examples, scores)


def _always(label: str) -> Scorer:
    """A scorer that always picks `label`, for training examples that all had that one."""

    def scorer(examples: Examples) -> Scores:
        row = np.where([other == label for other in examples.labels], 0, LAST_RESORT).astype(np.float32)
        return Scores(np.tile(row, (len(examples.units), 1)))

    return scorer
