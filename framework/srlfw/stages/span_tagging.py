"""The base of strategies that mark spans."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from pydantic import Field

from srlfw.arrays import Floats
from srlfw.features.units import Units
from srlfw.learning.decoding import Labeling
from srlfw.learning.learner import Grammar
from srlfw.learning.tagging import TaggedSpans, TagScheme, continuing_tags, spans_of, tag_grammar
from srlfw.sentences.layer import OUTSIDE
from srlfw.stages.strategy import Strategy

T = TypeVar("T")


class SpanTagging(Strategy):
    """A strategy that marks spans by tagging a chain of units."""

    scheme: TagScheme = Field("iob2", description="How spans are written as tags")

    def required_labels(self) -> set[str]:
        return {OUTSIDE}

    def grammar(self, labels: Sequence[str]) -> Grammar:
        return tag_grammar(labels, self.scheme)

    def spans(self, units: Units, labeling: Labeling, make: Callable[[int, int, str], T]) -> list[list[T]]:
        """The spans that `labeling` marks in each sequence of `units`, as `make(start, end, label)`.

        Start and end count the words of the span's own sentence.
        """
        return by_sequence(units, spans_of(labeling.path, labeling.labels), make)


def by_sequence(
    units: Units, spans: TaggedSpans, make: Callable[..., T], *more: Sequence[Any]
) -> list[list[T]]:
    """The `spans` of each sequence of `units`, as `make(start, end, label, *more)`.

    Start and end count the words of the span's own sentence. Each of `more` has a value for each span.
    """
    base = units.sentence_start[spans.first]
    starts, ends = (units.start[spans.first] - base).tolist(), (units.end[spans.last] - base).tolist()
    made = list(map(make, starts, ends, spans.labels, *more))
    return [made[start:end] for start, end in pairwise(spans.first.searchsorted(units.offsets).tolist())]


def tagged_span_probabilities(labeling: Labeling, spans: TaggedSpans) -> Floats:
    """The probability of each of `spans` under `labeling`.

    It is that of the span's least probable tag, or that of the span ending where it does, if that is less.
    """
    if not len(spans.first):
        return np.zeros(0, np.float32)
    edges = np.stack([spans.first, spans.last + 1], axis=1).ravel()
    least = np.minimum.reduceat(np.append(labeling.probabilities(), 1), edges)[::2]
    goes_on = np.append(labeling.marginals[:, continuing_tags(labeling.labels)].sum(axis=1), 0)
    return np.minimum(least, 1 - goes_on[spans.last + 1]).astype(np.float32)
