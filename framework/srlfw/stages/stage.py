"""The contract of a stage, which is all that the pipeline knows of one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

from pydantic import Field

from srlfw.data.frames import Frames
from srlfw.data.language import Language
from srlfw.data.sentence import Layer, Sentence
from srlfw.features.batch import Batch
from srlfw.learning.learner import State, Training
from srlfw.plugins.component import Component
from srlfw.reporting import Reporter
from srlfw.scoring.metric import Counts


class Cache:
    """Stands before all costly training. This one keeps nothing; a study's keeps what recipes share."""

    def fit(
        self, stage: Stage, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context
    ) -> State:
        return stage.fit(inputs, gold, context)

    def annotate(
        self,
        work: Callable[[], None],
        targets: Sequence[Sentence],
        stage: Stage,
        inputs: Sequence[Sentence],
        gold: Sequence[Sentence],
        context: Context,
        *settings: object,
    ) -> None:
        """Let `work` train the stage and write its layer into `targets`. `settings` are any that it adds."""
        work()


@dataclass(frozen=True)
class Context:
    """What every stage of a model shares."""

    language: Language
    frames: Frames = field(default_factory=dict)
    seed: int = 0
    jobs: int = 1
    reporter: Reporter = field(default_factory=Reporter)
    name: str = ""  # the stage's place in the recipe, for messages
    cache: Cache = field(default_factory=Cache)
    wants_confidence: bool = False
    watch: Callable[..., None] | None = None  # `explain` is shown each strategy's predictor and labeling

    def fit(self, stage: Stage, inputs: Sequence[Sentence], gold: Sequence[Sentence]) -> State:
        """Train a stage. One that holds stages trains them through this, so that a study can share them."""
        return self.cache.fit(stage, inputs, gold, self)

    def within(self, name: str) -> Context:
        return replace(self, name=f"{self.name}.{name}" if self.name else name)

    def batch(self, sentences: Sequence[Sentence]) -> Batch:
        return Batch(sentences, self.language, self.frames, self.wants_confidence)

    def note(self, message: str) -> None:
        self.reporter.note(f"{self.name}: {message}")

    @property
    def training(self) -> Training:
        return Training(self.seed, self.reporter, f"Training {self.name}")


class Predictor:
    """A trained stage. It must be safe to call from several threads."""

    def predict(self, batch: Batch) -> None:
        """Write the stage's layer into the batch's sentences, which lack it or one that the stage fills."""
        raise NotImplementedError

    def diagnose(self, inputs: Sequence[Sentence], gold: Sequence[Sentence]) -> dict[str, list[Counts]]:
        """Shares that need gold input, such as how well a second step does after a perfect first.

        Each has every sentence's `correct` and `missed` cases.
        """
        return {}


class Stage(Component):
    """`fit` returns plain data and `load` makes a predictor of it, so what is scored is what is saved."""

    kind = "stage"
    selectors = ("strategy", "stage")
    gives: ClassVar[Layer]
    fills: ClassVar[frozenset[Layer]] = frozenset()
    """Layers that it uses where a sentence has them and writes where not, as a parser does tags."""
    stand_in: ClassVar[str | None] = None  # one of its kind to take its place if the corpus lacks its layer
    is_stand_in: ClassVar[bool] = False  # it learns nothing, and only later stages see its layer
    learns: ClassVar[bool] = True  # if not, it needs no gold and no cross-validation

    train_on: Literal["gold", "predicted"] = Field(
        "gold", description="Train on gold earlier layers, or on ones predicted by cross-validation"
    )

    @property
    def needs(self) -> set[Layer]:
        """The layers that the stage reads."""
        raise NotImplementedError

    def fit(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        """Learn to give `gold`'s layer. `inputs` are the same sentences, with only the earlier layers."""
        raise NotImplementedError

    def load(self, state: State, context: Context) -> Predictor:
        raise NotImplementedError
