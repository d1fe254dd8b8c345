"""Role labeling as identification, then classification (section 4.1.2)."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import call
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from srlfw import Argument, Batch, Context, Counts, Predictor, Proposition, Sentence, SrlfwError, Stage, State
from srlfw.parallel import map_threads
from srlfw.stages import batches
from srlfw_strategies.classification import Classify, arguments_of

UNCLASSIFIED = "A"


class TwoStage(Stage):
    """Finds the arguments' spans by tagging, then gives each its role."""

    kind = "strategy"
    name = "two_stage"
    gives = "arguments"
    shorthands = ("unit", "scheme")

    identify: Stage = Field(description="The stage that finds spans: `one_stage` unless it names a strategy")
    classify: Classify = Field(description="The `templates` and `learner` that choose roles")

    @model_validator(mode="before")
    @classmethod
    def _pass_on_tagging_options(cls, table: Any) -> Any:
        """`unit` and `scheme` may stand beside `strategy`, just as they do under one stage."""
        if not isinstance(table, Mapping) or not isinstance(table.get("identify"), Mapping):
            return table
        passed = {key: table[key] for key in cls.shorthands if key in table}
        rest = {key: table[key] for key in table if key not in passed}
        return rest | {"identify": {"strategy": "one_stage"} | table["identify"] | passed}

    @model_validator(mode="after")
    def _check_first_stage(self) -> Self:
        if self.identify.gives != "arguments":
            raise SrlfwError(
                f"identify must give arguments, but {self.identify.name} gives {self.identify.gives}"
            )
        return self

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        return [{"identify": usual, "classify": usual} for usual in Classify.check_options(folder)]

    def cannot_continue(self) -> str | None:
        return self.identify.cannot_continue() or self.classify.cannot_continue()

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        spans, answers = _with_gold_spans(inputs, gold)
        steps = [
            partial(context.within("identify").fit, self.identify, inputs, spans),
            partial(context.within("classify").fit, self.classify, spans, answers),
        ]
        return dict(zip(("identify", "classify"), map_threads(call, steps, context.jobs), strict=True))

    def load(self, state: State, context: Context) -> Predictor:
        return _TwoSteps(
            self.identify.load(state["identify"], context.within("identify")),
            self.classify.load(state["classify"], context.within("classify")),
            context,
        )


@dataclass(frozen=True)
class _TwoSteps(Predictor):
    identify: Predictor
    classify: Predictor
    context: Context

    def predict(self, batch: Batch) -> None:
        self.identify.predict(batch)
        self.classify.predict(batch)

    def roles(self) -> Collection[str]:
        return self.classify.roles()

    def diagnose(self, inputs: Sequence[Sentence], gold: Sequence[Sentence]) -> dict[str, list[Counts]]:
        spans, answers = _with_gold_spans(inputs, gold)
        for sentences in batches(spans):
            self.classify.predict(self.context.batch(sentences))
        return {"Classification accuracy on gold spans": list(map(_count_roles, spans, answers))}


def _count_roles(predicted: Sentence, gold: Sentence) -> Counts:
    right = [a.role == b.role for a, b in zip(arguments_of([predicted]), arguments_of([gold]), strict=True)]
    return Counts(correct=sum(right), missed=right.count(False))


def _with_gold_spans(
    inputs: Sequence[Sentence], gold: Sequence[Sentence]
) -> tuple[list[Sentence], list[Sentence]]:
    """The inputs as a perfect first stage would leave them, and the gold with its arguments in that order."""
    spans, answers = [], []
    for given, truth in zip(inputs, gold, strict=True):
        props = [
            Proposition(prop.predicate, sorted(prop.args or (), key=lambda arg: arg.start))
            for prop in truth.props or ()
        ]
        senses = {prop.predicate: prop.roleset for prop in given.props or ()}
        hidden = [
            Proposition(
                prop.predicate,
                [Argument(a.start, a.end, UNCLASSIFIED) for a in prop.args or ()],
                roleset=senses.get(prop.predicate),
            )
            for prop in props
        ]
        spans.append(replace(given, props=hidden))
        answers.append(replace(truth, props=props))
    return spans, answers
