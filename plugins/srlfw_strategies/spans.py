"""Role labeling over whole candidate arguments, as a semi-Markov model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field

from srlfw import Context, Examples, Ints, Labeling, Sentence, State, UnitKind, Units
from srlfw.arrays import Bools
from srlfw.features import TemplateList
from srlfw.learning import Grammar, Segments, TaggedSpans, spans_of, tags_of
from srlfw.plugins import named
from srlfw_strategies.classification import arguments_of
from srlfw_strategies.marking import UNIT_HELP, Marking


class Spans(Marking):
    """Scores every candidate argument as a whole, and picks the best set that does not overlap."""

    name = "spans"
    structure = "segments"

    unit: UnitKind = named("word_by_word", UNIT_HELP)
    whole: TemplateList = Field(description="Templates of a whole candidate; `templates` describe its units")
    max_length: int = Field(60, ge=1, description="The most units in an argument")

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        return [usual | {"whole": usual["templates"]} for usual in super().check_options(folder)]

    def allowed(self, units: Units, labels: Sequence[str]) -> Bools:
        return (units.start != units.predicate)[:, None].repeat(len(labels), axis=1)

    def examples(
        self, units: Units, templates: Mapping[str, TemplateList], labels: Sequence[str], grammar: Grammar
    ) -> Examples:
        segments = Segments.within(
            units, units.start != units.predicate, self.max_length, templates["whole"].features
        )
        return replace(super().examples(units, templates, labels, grammar), segments=segments)

    def encode(self, units: Units, gold: Sequence[Sentence], context: Context) -> list[str]:
        return tags_of(self.gold_spans(units, gold, context, self.max_length), len(units), "iob2")

    def answers(self, encoded: list[str]) -> tuple[list[str], Ints]:
        tags, path = super().answers(encoded)
        first, last, roles = spans_of(path, tags)
        labels, numbers = super().answers(roles)
        return labels, np.stack([first, last, numbers], axis=1)

    def survey(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        """Candidates stay under twice the longest training argument, so roles on head words stay on one."""
        longest = max((arg.end - arg.start for arg in arguments_of(gold)), default=1)
        earlier = context.earlier["max_length"] if context.earlier else 1
        return {"max_length": min(self.max_length, max(earlier, 2 * longest - 1))}

    def knowing(self, state: State) -> Self:
        return self.model_copy(update={"max_length": state["max_length"]})

    def arguments(self, labeling: Labeling) -> TaggedSpans:
        first, last, _ = labeling.path.reshape(-1, 3).T
        return TaggedSpans(first, last, labeling.names())
