"""The usual stage: a strategy says what is labeled, templates describe it, and a learner decides."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Self, TypeVar, cast

import numpy as np
from pydantic import Field, model_validator

from srlfw.arrays import Bools, Ints, ints
from srlfw.data.sentence import LAYERS, Layer, Sentence
from srlfw.errors import SrlfwError
from srlfw.features.batch import OUTSIDE, Batch
from srlfw.features.table import Features
from srlfw.features.templates import TemplateList, Templates
from srlfw.features.units import Units
from srlfw.learning.learner import Examples, Grammar, Learner, Scorer, Scores, State, Structure
from srlfw.learning.tagging import TagScheme, spans_of, tag_grammar
from srlfw.pipeline.stage import Context, Predictor, Stage

T = TypeVar("T")


@dataclass(frozen=True)
class Labeling:
    """The decoder's answer."""

    labels: Sequence[str]
    path: Ints  # each unit's label, as its number among `labels`

    def names(self) -> list[str]:
        return [self.labels[number] for number in self.path.tolist()]


class Strategy(Stage):
    """Turns sentences into units with labels, and labels back into annotation.

    A subclass sets `gives` and writes `units`, `encode` and `annotate`.
    """

    kind = "strategy"
    structure: ClassVar[Structure] = "chain"
    reads: ClassVar[frozenset[Layer]] = frozenset({"words"})  # besides what its templates need
    provides: ClassVar[frozenset[str]] = frozenset()  # what templates may need of its units

    templates: TemplateList = Field(description="Templates, groups and expressions that describe a unit")
    learner: Learner = Field(description="The learner's name, or a table of its name and options")

    def units(self, batch: Batch) -> Units:
        raise NotImplementedError

    def encode(self, units: Units, gold: Sequence[Sentence], context: Context) -> list[str]:
        """The right label of each unit. `gold` runs parallel to the batch's sentences."""
        raise NotImplementedError

    def annotate(self, units: Units, labeling: Labeling) -> None:
        """Write what the labels mean into the batch's sentences."""
        raise NotImplementedError

    def required_labels(self) -> set[str]:
        """Labels that must exist, seen or not, so that every sequence has a well-formed answer."""
        return set()

    def grammar(self, labels: Sequence[str]) -> Grammar:
        return Grammar.free(len(labels))

    def allowed(self, units: Units, labels: Sequence[str]) -> Bools:
        """[units, labels]: the labels that each unit may take."""
        return np.ones((len(units), len(labels)), bool)

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if reason := self.learner.refusal(self.structure):
            raise SrlfwError(
                f"the learner {self.learner.name} cannot run under {self.name}, "
                f"whose structure is {self.structure!r}: {reason}"
            )
        for template in self.templates.used.values():
            if lacking := template.needs - set(LAYERS) - self.provides:
                raise SrlfwError(
                    f"the template {template.name!r} describes units that have a {min(lacking)}, "
                    f"and those of {self.name} have none"
                )
        return self

    @property
    def needs(self) -> set[Layer]:
        wanted = {need for template in self.templates.used.values() for need in template.needs}
        return {*self.reads, *cast(set[Layer], wanted.intersection(LAYERS))}

    def examples(
        self, units: Units, templates: Templates, labels: Sequence[str], grammar: Grammar
    ) -> Examples:
        features = Features.of(templates.names, templates.columns(units), len(units))
        return Examples(features, units, self.structure, labels, grammar, self.allowed(units, labels))

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        units = self.units(context.batch(inputs))
        if not len(units):
            raise SrlfwError(f"{context.name}: the training sentences have no {self.gives} to learn from")
        answers = self.encode(units, gold, context)
        seen = set(answers)
        labels = sorted(seen | self.required_labels())
        # Groups are stored expanded, so that one may gain members without spoiling older models.
        state: State = {"labels": labels, "features": self.templates.names}
        if len(seen) == 1:
            return state | {"only": answers[0]}
        numbers = {label: number for number, label in enumerate(labels)}
        examples = self.examples(units, self.templates, labels, self.grammar(labels))
        learned = self.learner.fit(examples, ints(map(numbers.__getitem__, answers)), context.training)
        return state | {"learner": learned}

    def load(self, state: State, context: Context) -> StrategyPredictor:
        return StrategyPredictor(self, state)


class SpanTagging(Strategy):
    """A strategy that marks spans by tagging a chain of units."""

    scheme: TagScheme = Field("iob2", description="How spans are written as tags")

    def required_labels(self) -> set[str]:
        return {OUTSIDE}

    def grammar(self, labels: Sequence[str]) -> Grammar:
        return tag_grammar(labels, self.scheme)

    def spans(self, units: Units, labeling: Labeling, make: Callable[[int, int, str], T]) -> list[list[T]]:
        """For each sequence, `make(start, end, label)` of its spans, in its sentence's word numbers."""
        first, last, labels = spans_of(labeling.path, labeling.labels)
        base = units.sentence_start[first]
        made = list(
            map(make, (units.start[first] - base).tolist(), (units.end[last] - base).tolist(), labels)
        )
        return [made[start:end] for start, end in pairwise(first.searchsorted(units.offsets).tolist())]


class StrategyPredictor(Predictor):
    def __init__(self, strategy: Strategy, state: State) -> None:
        self.strategy = strategy
        self.labels: list[str] = state["labels"]
        self.grammar = strategy.grammar(self.labels)
        self.templates = Templates(state["features"], strategy.templates.scope)
        self.scorer = _always(state["only"]) if "only" in state else strategy.learner.load(state["learner"])

    def predict(self, batch: Batch) -> None:
        from srlfw.learning.decoding import decode  # Numba loads only when there is work for it

        units, path = self.strategy.units(batch), ints(())
        if len(units):
            examples = self.strategy.examples(units, self.templates, self.labels, self.grammar)
            path = decode(examples, self.scorer(examples))
        self.strategy.annotate(units, Labeling(self.labels, path))


def _always(label: str) -> Scorer:
    """With examples of one label only, there is nothing for a learner to learn."""

    def scorer(examples: Examples) -> Scores:
        row = np.array([other == label for other in examples.labels], np.float32)
        return Scores(np.tile(row, (len(examples.units), 1)))

    return scorer
