"""Semantic role classification, the second of two stages (section 4.1.2)."""

from collections.abc import Sequence

import numpy as np

from srlfw import Argument, Batch, Context, Labeling, Sentence, Units
from srlfw.arrays import ints, offsets_of
from srlfw.learning import TaggedSpans
from srlfw_strategies.constraints import RoleStrategy


class Classify(RoleStrategy):
    """A role for each argument whose span is known."""

    name = "classify"
    structure = "independent"
    unit_traits = ("predicate", "frame")

    def units(self, batch: Batch) -> Units:
        return units_of(batch, [prop.args or [] for prop in batch.props])

    def encode(self, units: Units, gold: Sequence[Sentence], context: Context) -> list[str]:
        return [arg.role for arg in arguments_of(gold)]

    def arguments(self, labeling: Labeling) -> TaggedSpans:
        each = np.arange(len(labeling.path))
        return TaggedSpans(each, each, labeling.names())

    def annotate(self, units: Units, labeling: Labeling) -> None:
        args = arguments_of(units.batch.sentences)
        for arg, role in zip(args, labeling.names(), strict=True):
            arg.role = role
        if units.batch.wants_confidence:
            for arg, chance in zip(args, labeling.probabilities().tolist(), strict=True):
                arg.confidence = chance if arg.confidence is None else chance * arg.confidence


def units_of(batch: Batch, spans: Sequence[Sequence[Argument]]) -> Units:
    """The spans of each of the batch's propositions, as a sequence of units."""
    counts = ints(map(len, spans))
    base = batch.offsets[batch.sentence_of_word[batch.predicates]].repeat(counts)
    starts, ends = ints([a.start for own in spans for a in own]), ints([a.end for own in spans for a in own])
    return Units(batch, offsets_of(counts), starts + base, ends + base, batch.predicates)


def arguments_of(sentences: Sequence[Sentence]) -> list[Argument]:
    return [arg for sentence in sentences for prop in sentence.props or () for arg in prop.args or ()]
