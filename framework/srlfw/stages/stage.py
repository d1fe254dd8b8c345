"""The contract of a stage, which is all that the pipeline knows of one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Self

from pydantic import Field

from srlfw.features.batch import Batch
from srlfw.features.templates import Templates
from srlfw.learning.learner import LearnerContext, State
from srlfw.plugins.component import Component
from srlfw.reporting import Reporter
from srlfw.scoring.metric import Counts
from srlfw.sentences.layers import BUILT_IN, Layers
from srlfw.sentences.sentence import Sentence
from srlfw.text.frames import Frames
from srlfw.text.language import Language


@dataclass(frozen=True)
class Context:
    """What every stage of a model shares.

    Attributes:
        language: The rules of the corpus's language and tag set.
        frames: The core roles that each sense of a predicate takes.
        seed: The seed for all random choices.
        jobs: How many cores the stage may use.
        reporter: Where notes and progress go.
        name: The stage's place in the recipe, such as `roles.identify`.
        earlier: The state to go on training from, or None to start from nothing.
        layers: All the registered layers.
        wants_confidence: Whether arguments are to get a confidence.
        watch: A function that is called with each strategy's predictor and labeling, for `explain`.
        learn_frames: During training, the function that makes `frames` from gold sentences.
    """

    language: Language
    frames: Frames = field(default_factory=dict)
    seed: int = 0
    jobs: int = 1
    reporter: Reporter = field(default_factory=Reporter)
    name: str = ""
    earlier: State | None = None
    layers: Layers = field(default_factory=lambda: BUILT_IN)
    wants_confidence: bool = False
    watch: Callable[..., None] | None = None
    learn_frames: Callable[[Sequence[Sentence]], Frames] | None = None

    def within(self, name: str) -> Self:
        """The context of an inner stage, whose state the outer stage keeps under `name`."""
        earlier = self.earlier and self.earlier.get(name)
        return replace(self, name=f"{self.name}.{name}" if self.name else name, earlier=earlier)

    def holding_out(self, kept: Sequence[Sentence]) -> Self:
        """A context whose frames come only from the gold sentences `kept`, and none from the others."""
        return replace(self, frames=self.learn_frames(kept)) if self.learn_frames else self

    def fit(self, stage: Stage, inputs: Sequence[Sentence], gold: Sequence[Sentence]) -> State:
        """Train an inner `stage` on `inputs` and `gold`. A study can reuse what is trained through this."""
        return stage.fit(inputs, gold, self)

    def annotate(
        self,
        work: Callable[[Context], None],
        targets: Sequence[Sentence],
        stage: Stage,
        inputs: Sequence[Sentence],
        gold: Sequence[Sentence],
        folds: int,
    ) -> None:
        """Call `work`, which writes into `targets`, unless a study has its result already.

        The work is to cross-validate `stage` on `inputs` and `gold` in this many `folds`.
        """
        work(self)

    def batch(self, sentences: Sequence[Sentence]) -> Batch:
        """`sentences` as columns."""
        return Batch(sentences, self.language, self.frames, self.wants_confidence, self.layers)

    def note(self, message: str) -> None:
        """Tell the user `message`, under the stage's name."""
        self.reporter.note(f"{self.name}: {message}")

    def for_learner(self) -> LearnerContext:
        """The context to give a learner, whose state the stage keeps under the key `learner`."""
        earlier = self.earlier and self.earlier.get("learner")
        return LearnerContext(self.seed, self.reporter, f"Training {self.name}", earlier, self.jobs)


class Predictor:
    """A trained stage. It must be safe to call from several threads."""

    def abbreviations(self) -> Collection[str]:
        """For a stage that gives words, the abbreviations after whose period text must not be cut."""
        return ()

    def predict(self, batch: Batch) -> None:
        """Write the stage's layers into `batch.sentences`.

        If the stage gives several layers, a sentence may already have some of them, which must stay.
        """
        raise NotImplementedError

    def roles(self) -> Collection[str]:
        """All the roles that it can give, which become a table's columns. By default, they are not known."""
        return ()

    def diagnose(self, inputs: Sequence[Sentence], gold: Sequence[Sentence]) -> dict[str, list[Counts]]:
        """Further figures for the report, such as how well a second step does after a perfect first.

        It returns, under each figure's title, the `correct` and `missed` cases of every sentence.

        Args:
            inputs: The sentences as the model labeled them.
            gold: The same sentences with their right annotation.
        """
        return {}


class Stage(Component):
    """One part of a model, which reads some layers and writes others.

    `fit` returns plain data and `load` makes a predictor of it, so what is scored is what is saved.

    Attributes:
        gives: The name of the layer that it writes, or a set of names.
        needs: The names of the layers that it reads. Those of its templates and inner stages are added.
        slowness: About how many times as long as a linear model it takes to label, to size blocks of work.
        tunable: The options that may change when training goes on from a model.
    """

    kind = "stage"
    selectors = ("strategy", "stage")
    tunable: ClassVar[tuple[str, ...]] = ("train_on",)

    gives: ClassVar[str | Collection[str]]
    needs: ClassVar[Collection[str]] = ("words",)
    slowness: ClassVar[int] = 1

    train_on: Literal["gold", "predicted"] = Field(
        "gold", description="Train on gold earlier layers, or on ones predicted by cross-validation"
    )

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        """Learn from annotated sentences, and return arrays, bytes and JSON values in dicts and lists.

        A stage that learns nothing leaves this method out, and then runs on a corpus that lacks its layers.

        Args:
            inputs: The training sentences with only the earlier layers, as prediction will see them.
            gold: The same sentences with all their annotation.
            context: The language, the seed and the like.
        """
        return {}

    def load(self, state: State, context: Context) -> Predictor:
        """Make a predictor of the `state` that `fit` returned, for a model with this `context`."""
        raise NotImplementedError

    @property
    def outputs(self) -> frozenset[str]:
        """`gives`, as a set."""
        return frozenset([self.gives] if isinstance(self.gives, str) else self.gives)

    @property
    def inputs(self) -> frozenset[str]:
        """`needs`, with what the stage's templates, units and inner stages need."""
        own = [self.needs] if isinstance(self.needs, str) else self.needs
        return frozenset(own).union(*map(_needs_of, dict(self).values()))

    @property
    def learns_from(self) -> frozenset[str]:
        """The layers that a gold sentence must have to be trained on: none, if the stage learns nothing."""
        return frozenset() if type(self).fit is Stage.fit else self.outputs

    def without(self, layers: Collection[str]) -> Self | None:
        """This stage, for a corpus that lacks some of its optional `layers`. None leaves it out.

        By default, a stage that gives one is left out, and any other loses the templates that read one.
        """
        if not self.outputs.isdisjoint(layers):
            return None
        return self.model_copy(update={key: _without(option, layers) for key, option in self})

    def cannot_continue(self) -> str | None:
        """Why `fit` cannot go on from `context.earlier`, or None if it can."""
        return f"the {self.kind} {self.name} can only start from nothing" if self.learns_from else None


def _needs_of(option: Any) -> Collection[str]:
    if isinstance(option, Mapping):
        return {layer for inner in option.values() for layer in _needs_of(inner)}
    return option.inputs if isinstance(option, Stage) else getattr(option, "needs", ())


def _without(option: Any, layers: Collection[str]) -> Any:
    if isinstance(option, Mapping):
        return {key: _without(inner, layers) for key, inner in option.items()}
    return option.without(layers) or option if isinstance(option, Stage | Templates) else option


class StandIn(Stage):
    """Takes the place of a stage whose layer a corpus lacks and a later stage needs.

    It learns nothing, and what it gives is neither written out nor scored.
    """
