"""Head recognition (section 2.2 of the parsing paper): the children of each phrase are one sequence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np
from pydantic import Field

from srlfw import (
    Batch,
    Context,
    Counts,
    Labeling,
    Learner,
    Predictor,
    Sentence,
    State,
    Strategy,
    Texts,
    Tree,
    Units,
)
from srlfw.arrays import Bools, ints, offsets_of
from srlfw.plugins import named
from srlfw.sentences import OUTSIDE, bare_label
from srlfw.stages import batches

HEAD = "H"
CHILD = "child"  # what a template needs that reads `Children`


@dataclass(kw_only=True)
class Children(Units):
    """A sequence for each phrase, in which lower phrases come first."""

    labels: Texts  # a phrase's label, or a word's tag
    is_word: Bools
    parents: Texts  # the label of each sequence's phrase

    @staticmethod
    def of(batch: Batch) -> Children:
        rows: list[tuple[int, int, str, bool]] = []
        phrases: list[Tree] = []

        def visit(phrase: Tree, tags: Sequence[str], base: int) -> tuple[int, int, str, bool]:
            own = [
                (base + c, base + c + 1, tags[c], True) if isinstance(c, int) else visit(c, tags, base)
                for c in phrase.children
            ]
            rows.extend(own)
            phrases.append(phrase)
            return own[0][0], own[-1][1], bare_label(phrase.label), False

        for sentence, base in zip(batch.sentences, batch.offsets.tolist(), strict=False):
            if sentence.tree and sentence.pos:
                visit(sentence.tree, sentence.pos, base)
        starts, ends, labels, is_word = zip(*rows, strict=True) if rows else ((),) * 4
        return Children(
            batch, offsets_of(ints(len(phrase.children) for phrase in phrases)), ints(starts), ints(ends),
            labels=Texts.from_strings(labels),
            is_word=np.array(is_word, bool),
            parents=Texts.from_strings(phrase.label for phrase in phrases).map(bare_label),
        )  # fmt: skip


def _lower_first(tree: Tree | None) -> list[Tree]:
    """The phrases in the order of `Children`."""
    pending, found = [tree] if tree else [], []
    while pending:
        found.append(phrase := pending.pop())
        pending += [child for child in phrase.children if isinstance(child, Tree)]
    return found[::-1]


class HeadRecognition(Strategy):
    """Tags each child of a phrase as a head or not, so that a phrase can have several heads or none."""

    name = "heads"
    gives = "heads"
    needs = ("words", "pos", "tree")
    unit_traits = (CHILD,)

    learner: Learner = named("crf", "The learner's name, or a table of its name and options")
    train_on: Literal["gold"] = Field("gold", description="Only gold trees have gold heads")

    def units(self, batch: Batch) -> Children:
        return Children.of(batch)

    def encode(self, units: Units, gold: Sequence[Sentence], context: Context) -> list[str]:
        return [
            HEAD if place in (phrase.heads or ()) else OUTSIDE
            for sentence in gold
            for phrase in _lower_first(sentence.tree)
            for place in range(len(phrase.children))
        ]

    def annotate(self, units: Units, labeling: Labeling) -> None:
        chosen = np.flatnonzero(np.array([label == HEAD for label in labeling.labels])[labeling.path])
        places = (chosen - units.offsets[units.sequence[chosen]]).tolist()
        heads = (places[start:end] for start, end in pairwise(chosen.searchsorted(units.offsets).tolist()))

        def with_heads(phrase: Tree) -> Tree:
            children = [c if isinstance(c, int) else with_heads(c) for c in phrase.children]
            return Tree(phrase.label, children, next(heads), phrase.extra)

        for sentence in units.batch.sentences:
            if sentence.tree and sentence.pos:
                sentence.tree = with_heads(sentence.tree)

    def load(self, state: State, context: Context) -> Predictor:
        return _HeadPredictor(super().load(state, context), context)


@dataclass(frozen=True)
class _HeadPredictor(Predictor):
    tagger: Predictor
    context: Context

    def predict(self, batch: Batch) -> None:
        self.tagger.predict(batch)

    def diagnose(self, inputs: Sequence[Sentence], gold: Sequence[Sentence]) -> dict[str, list[Counts]]:
        guesses = [
            replace(given, tree=truth.tree).without(["heads"])
            for given, truth in zip(inputs, gold, strict=True)
        ]
        for batch in batches(guesses):
            self.predict(self.context.batch(batch))
        return {"Phrases of gold trees that get the right heads": list(map(_right_heads, gold, guesses))}


def _right_heads(truth: Sentence, guess: Sentence) -> Counts:
    pairs = zip(_lower_first(truth.tree), _lower_first(guess.tree), strict=True)
    right = [sorted(wanted.heads) == found.heads for wanted, found in pairs if wanted.heads is not None]
    return Counts(correct=sum(right), missed=len(right) - sum(right))
