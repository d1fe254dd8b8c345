"""Several systems' arguments, combined by a learner that has seen how each does on held-out sentences."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from srlfw import Argument, Batch, Context, Predictor, Sentence, SrlfwError, Stage, State
from srlfw.parallel import map_threads
from srlfw.stages import HeldOut, batches
from srlfw_strategies.selection import VOTES, Select


class Combination(Stage):
    """Lets each member propose arguments, and a learner choose among them."""

    kind = "strategy"
    name = "combination"
    gives = "arguments"

    members: dict[str, Stage] = Field(description="Stages that give arguments, by name; `false` drops one")
    select: Select = Field(description="The `templates` and `learner` that judge each proposal")
    held_out: HeldOut = Field(HeldOut(share=0.2, refit=True), description="What that learner trains on")

    @field_validator("members", mode="before")
    @classmethod
    def _drop_members(cls, members: Any) -> Any:
        return {k: v for k, v in members.items() if v is not False} if isinstance(members, dict) else members

    @model_validator(mode="after")
    def _check_members(self) -> Self:
        if not self.members or any(member.gives != "arguments" for member in self.members.values()):
            raise SrlfwError("members must be one or more stages that give arguments")
        return self

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        """The member must also do well on held-out sentences, so it cannot be the oracle."""
        learner = {"name": "svm", "c": 1}
        member = {"strategy": "one_stage", "templates": ["chunk", "predicate", "link"], "learner": learner}
        return [{"members": {"only": member}, "select": {"templates": ["position"], "learner": "crf"}}]

    def cannot_continue(self) -> str | None:
        return next(filter(None, (member.cannot_continue() for member in self.members.values())), None)

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        if earlier := context.earlier:  # how far to trust each member stays as it was
            return earlier | {
                "members": self._fit_members(inputs, gold, replace(context, earlier=earlier["members"]))
            }
        kept_gold, held_gold, kept, held = self.held_out.split(gold, inputs)
        if not held:
            raise SrlfwError(f"{context.name}: too few sentences to hold some out; use one member alone")
        blind = context.holding_out(kept_gold)
        states = self._fit_members(kept, kept_gold, blind)
        members = self._load_members(states, blind)
        proposals = [sentence.without(["arguments"]) for sentence in held]
        for sentences in batches(proposals):
            _propose(members, blind.batch(sentences))
        return {
            "select": context.within("select").fit(self.select, proposals, held_gold),
            "members": self._fit_members(inputs, gold, context) if self.held_out.refit else states,
        }

    def _fit_members(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        def fit(name: str) -> State:
            return context.within(name).fit(self.members[name], inputs, gold)

        return dict(zip(self.members, map_threads(fit, self.members, context.jobs), strict=True))

    def _load_members(self, states: State, context: Context) -> dict[str, Predictor]:
        return {
            name: member.load(states[name], context.within(name)) for name, member in self.members.items()
        }

    def load(self, state: State, context: Context) -> Predictor:
        return _Combined(
            self._load_members(state["members"], context),
            self.select.load(state["select"], context.within("select")),
        )


@dataclass(frozen=True)
class _Combined(Predictor):
    members: dict[str, Predictor]
    select: Predictor

    def predict(self, batch: Batch) -> None:
        _propose(self.members, batch)
        self.select.predict(batch)

    def roles(self) -> set[str]:
        return {role for member in self.members.values() for role in member.roles()}


def _propose(members: dict[str, Predictor], batch: Batch) -> None:
    """Give each proposition all the members' arguments, each once, with the members' confidences in it."""
    batch.wants_confidence = True
    votes: list[defaultdict[tuple[int, int, str], dict[str, float]]] = [
        defaultdict(dict) for _ in batch.props
    ]
    for name, member in members.items():
        member.predict(batch)
        for prop, own in zip(batch.props, votes, strict=True):
            for arg in prop.args or ():
                own[arg.start, arg.end, arg.role][name] = 0.5 if arg.confidence is None else arg.confidence
            prop.args = None
    for prop, own in zip(batch.props, votes, strict=True):
        prop.args = [Argument(*span, extra={VOTES: own[span]}) for span in sorted(own)]
