"""Role labeling on the head words of a dependency tree, as in CoNLL-2009."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field, PrivateAttr

from srlfw import Argument, Batch, Context, Ints, Labeling, Sentence, State, Units
from srlfw.arrays import Floats
from srlfw.features import MAX_STEPS, routes
from srlfw.learning import TaggedSpans
from srlfw.sentences import OUTSIDE, head_word
from srlfw.stages import by_sequence
from srlfw_strategies.constraints import RoleStrategy

AND = " + "  # joins the roles of a word that has several
_SIDE = MAX_STEPS + 1


class HeadWords(RoleStrategy):
    """Gives a role, or none, to each word that the dependency tree puts near the predicate.

    The candidates are the words at those places in the tree where training has arguments: a child is no
    step up from the predicate and one down, a sibling one up and one down, and the predicate itself none.
    """

    name = "head_words"
    needs = ("words", "predicates", "dependencies")
    structure = "independent"

    min_rate: float = Field(
        0.005, ge=0, le=1, description="The share of a place's words that must be arguments, or it is pruned"
    )

    _places: list[list[int]] = PrivateAttr([])  # each is the steps up and the steps down

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        return [usual | {"min_rate": 0} for usual in super().check_options(folder)]

    def survey(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        words = Units.around_predicates(context.batch(inputs))
        places, is_argument = _places(words), np.array(_labels(words, gold)) != OUTSIDE
        seen, arguments = np.bincount(places), np.bincount(places, is_argument)
        kept = np.flatnonzero((arguments > 0) & (arguments >= self.min_rate * seen)).tolist()
        pairs = {divmod(place, _SIDE) for place in kept if place < _SIDE**2}
        pairs.update(map(tuple, (context.earlier or {}).get("places", ())))
        return {"places": sorted(map(list, pairs))}

    def knowing(self, state: State) -> Self:
        known = self.model_copy()
        known._places = state["places"]
        return known

    def units(self, batch: Batch) -> Units:
        words = Units.around_predicates(batch)
        kept = np.flatnonzero(np.isin(_places(words), [up * _SIDE + down for up, down in self._places]))
        offsets = kept.searchsorted(words.offsets)
        return Units(batch, offsets, words.start[kept], words.end[kept], batch.predicates)

    def required_labels(self) -> set[str]:
        return {OUTSIDE}

    def encode(self, units: Units, gold: Sequence[Sentence], context: Context) -> list[str]:
        labels = _labels(units, gold)
        args = [arg for sentence in gold for prop in sentence.props or () for arg in prop.args or ()]
        if spans := sum(arg.end - arg.start > 1 for arg in args):
            context.note(f"{spans:,} training arguments have several words, and are learned on their heads")
        if pruned := len(args) - sum(label.count(AND) + 1 for label in labels if label != OUTSIDE):
            context.note(f"pruning leaves out {pruned:,} of {len(args):,} training arguments")
        return labels

    def roles(self, labels: Sequence[str]) -> Collection[str]:
        return {role for label in labels for role in label.split(AND)} - {OUTSIDE}

    def arguments(self, labeling: Labeling) -> TaggedSpans:
        found = np.flatnonzero(labeling.path != labeling.labels.index(OUTSIDE))
        return TaggedSpans(found, found, [labeling.labels[label] for label in labeling.path[found].tolist()])

    def probabilities(self, labeling: Labeling, found: TaggedSpans) -> Floats:
        return labeling.probabilities()[found.first].astype(np.float32)

    def annotate(self, units: Units, labeling: Labeling) -> None:
        found = self.arguments(labeling)
        confidences = [self.probabilities(labeling, found).tolist()] if units.batch.wants_confidence else []
        for prop, words in zip(
            units.batch.props, by_sequence(units, found, Argument, *confidences), strict=True
        ):
            prop.args = [
                Argument(w.start, w.end, role, w.confidence) for w in words for role in w.role.split(AND)
            ]


def _places(words: Units) -> Ints:
    """Each word's steps up and down from its predicate, as one number. The greatest is for any far word."""
    route = routes(words)
    return np.where(route.whole, route.up * _SIDE + route.down, _SIDE**2)


def _labels(units: Units, gold: Sequence[Sentence]) -> list[str]:
    """An argument of several words is on its head in the tree that the model sees."""
    roles: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
    pairs = zip(units.batch.sentences, gold, strict=True)
    props = ((shown, prop) for shown, truth in pairs for prop in truth.props or ())
    for sequence, (shown, prop) in enumerate(props):
        for arg in prop.args or ():
            roles[sequence, head_word(shown, arg.start, arg.end)].add(arg.role)
    keys = zip(units.sequence.tolist(), (units.start - units.sentence_start).tolist(), strict=True)
    return [AND.join(sorted(roles[key])) if key in roles else OUTSIDE for key in keys]
