"""The contract of a metric."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from srlfw.plugins.component import Component
from srlfw.plugins.registry import Registry
from srlfw.sentences.layer import Item, Layer
from srlfw.sentences.sentence import Sentence


@dataclass(slots=True)
class Counts:
    """Counts of matching items, which can be added.

    Attributes:
        correct: Items that both gold and the prediction have.
        excess: Items that only the prediction has.
        missed: Items that only gold has.
    """

    correct: int = 0
    excess: int = 0
    missed: int = 0

    def __add__(self, other: Counts) -> Counts:
        return Counts(self.correct + other.correct, self.excess + other.excess, self.missed + other.missed)

    @property
    def precision(self) -> float:
        """The percentage of predicted items that are correct."""
        return percent(self.correct, self.correct + self.excess)

    @property
    def recall(self) -> float:
        """The percentage of gold items that were predicted."""
        return percent(self.correct, self.correct + self.missed)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return percent(2 * self.correct, 2 * self.correct + self.excess + self.missed)

    def record(self) -> dict[str, float]:
        counts = {"correct": self.correct, "excess": self.excess, "missed": self.missed}
        return counts | {"precision": self.precision, "recall": self.recall, "f1": self.f1}


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


class Tally(defaultdict[str, Counts]):
    """Counts by label."""

    def __init__(self) -> None:
        super().__init__(Counts)

    @property
    def total(self) -> Counts:
        """The sum over all labels."""
        return sum(self.values(), Counts())

    def judge(self, right: bool) -> None:
        """Count one case of a metric that is a share, as `right` or not."""
        self[""].correct += right
        self[""].missed += not right

    def match(self, gold: Iterable[Item], predicted: Iterable[Item]) -> None:
        """Count equal items of `gold` and `predicted` as correct, and the others as missed or excess."""
        wanted = Counter(gold)
        for item in predicted:
            if wanted[item]:
                wanted[item] -= 1
                self[item[0]].correct += 1
            else:
                self[item[0]].excess += 1
        for (label, _), missed in wanted.items():
            self[label].missed += missed


class Metric(Component):
    """One way to score a layer. The metric that has the layer's own name is its main one.

    Attributes:
        layer: The name of the layer that it scores.
        title: What reports call it.
        share: Whether it is one percentage, which is reported as recall, with no excess.
    """

    kind = "metric"
    layer: ClassVar[str]
    title: ClassVar[str]
    share: ClassVar[bool] = False

    def suits(self, gold: Sentence) -> bool:
        """Whether it can score against `gold`. It is reported only for a corpus whose sentences all suit."""
        return True

    def items(self, sentence: Sentence) -> Iterable[Item]:
        """What is counted in `sentence`, which has the layer, as pairs of a label and a key."""
        raise NotImplementedError

    def count(self, gold: Sentence, predicted: Sentence, tally: Tally) -> None:
        """Add a `gold` sentence and the `predicted` one to `tally`. By default, equal items match."""
        tally.match(self.items(gold), self.items(predicted) if predicted.has(self.layer) else ())


def metrics_of(
    layers: Collection[str], registry: Registry, options: Mapping[str, Metric] | None = None
) -> dict[str, Metric]:
    """The metrics of these layers, by name. One with no main metric is scored by its own `items`."""
    names = (entry.name for entry in registry if entry.kind == "metric" and entry.thing.layer in layers)
    metrics = {name: (options or {}).get(name) or registry.create(Metric, name) for name in names}
    return {name: _by_items(registry.layers[name]) for name in layers if name not in metrics} | metrics


def _by_items(scored: type[Layer]) -> Metric:
    class ByItems(Metric):
        name = scored.name
        layer = scored.name
        title = scored.name.capitalize()

        def items(self, sentence: Sentence) -> Iterable[Item]:
            return scored.items(sentence) if scored.fits(sentence) else ()

    return ByItems.model_construct()
