"""Each head borrows a strategy, which turns gold into labels, and decodes scores into annotation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from srlfw import (
    Argument,
    Batch,
    Context,
    Examples,
    Features,
    Registry,
    Scores,
    Sentence,
    State,
    Strategy,
    UnitKind,
    Units,
)
from srlfw.arrays import Floats, Ints
from srlfw.sentences import CONTINUATION, PREDICATE_ROLE

WORDS, TAGS, PREDICATES, SENSES, ARGUMENTS = "words", "pos", "predicates", "senses", "arguments"

_STRATEGIES = {
    WORDS: "segmentation",
    TAGS: "tagging",
    PREDICATES: "predicate_finding",
    SENSES: "senses",
    ARGUMENTS: "one_stage",
}
_PARTICLE = CONTINUATION + PREDICATE_ROLE


def strategy_of(layer: str, registry: Registry) -> Strategy:
    """The network takes the place of its templates and its learner, so it is made without them."""
    options: dict[str, Any] = {}
    if layer == SENSES:
        options = {"skip_certain": False}
    if layer == ARGUMENTS:
        options = {"unit": registry.create(UnitKind, "word_by_word"), "constraints": ["unique_core_roles"]}
    return registry.get("strategy", _STRATEGIES[layer]).model_construct(**options)


class Head:
    """A strategy with its labels."""

    def __init__(self, layer: str, state: State, registry: Registry) -> None:
        self.layer = layer
        self.state = state
        self.strategy = strategy_of(layer, registry).knowing(state)
        self.labels: list[str] = state["labels"]
        self._grammar = self.strategy.grammar(self.labels)

    @staticmethod
    def learned(
        layer: str, gold: Sequence[Sentence], registry: Registry, context: Context
    ) -> tuple[Head, dict[int, Ints]]:
        """The head for these sentences, and by its place the answers of each one that has the layer.

        An answer is a label's number, or -1 where gold does not say. Earlier labels keep their numbers.
        """
        known = {place: _as_target(layer, s) for place, s in enumerate(gold) if s.words and s.has(layer)}
        truths = list(known.values())
        inputs = list(map(as_text, truths)) if layer == WORDS else truths
        strategy, earlier = strategy_of(layer, registry), context.earlier or {"labels": []}
        state = strategy.survey(inputs, truths, context) if truths else earlier
        strategy = strategy.knowing(state)
        units = strategy.units(context.batch(inputs))
        encoded = strategy.encode(units, truths, context) if len(units) else []
        labels = list(dict.fromkeys([*earlier["labels"], *strategy.answers(encoded)[0]]))
        numbers = {label: number for number, label in enumerate(labels)}
        flat = np.array([numbers[label] for label in encoded], np.int64)
        bounds = pairwise(units.sentence.searchsorted(np.arange(len(truths) + 1)).tolist())
        answers = {
            place: _by_predicate(layer, gold[place], flat[start:end])
            for place, (start, end) in zip(known, bounds, strict=True)
        }
        return Head(layer, state | {"labels": labels}, registry), answers

    def annotate(self, units: Units, emissions: Floats) -> None:
        """Write the best well-formed labels into the sentences of `units`."""
        strategy = self.strategy
        examples = Examples(
            Features.of([], [], len(units)), units, strategy.structure, self.labels, self._grammar,
            strategy.allowed(units, self.labels),
        )  # fmt: skip
        strategy.annotate(units, strategy.decode(examples, Scores(emissions)))
        for prop in units.batch.props if self.layer == ARGUMENTS else ():
            prop.take_spans(prop.args or [])


def _as_target(layer: str, gold: Sentence) -> Sentence:
    """The propositions that gold annotates. A particle, as in "give up", is learned like an argument."""
    props = gold.props or []
    if layer == SENSES:
        return replace(gold, props=[prop for prop in props if prop.roleset is not None])
    if layer == ARGUMENTS:
        known = (
            replace(p, args=[*p.args, *(Argument(word, word + 1, _PARTICLE) for word in p.particles or ())])
            for p in props
            if p.args is not None
        )
        return replace(gold, props=list(known))
    return gold


def _by_predicate(layer: str, gold: Sentence, answers: Ints) -> Ints:
    """Senses and arguments get a row for every predicate, even one that gold says nothing of."""
    if layer not in (SENSES, ARGUMENTS):
        return answers
    known = np.array([(p.roleset if layer == SENSES else p.args) is not None for p in gold.props or ()], bool)
    rows = np.full((len(known), 1 if layer == SENSES else len(gold.words)), -1)
    rows[known] = answers.reshape(-1, rows.shape[1])
    return rows


def as_text(sentence: Sentence) -> Sentence:
    """Raw text for the encoder. Given words have spaces between them, so that no piece spans two."""
    return Sentence(text=" ".join(sentence.words) if sentence.words else sentence.text)


def tokens_of(batch: Batch) -> list[list[str]]:
    """Each sentence's words, as its language normalizes them."""
    words = list(map(batch.words.vocabulary.__getitem__, batch.words.codes.tolist()))
    return [words[start:end] for start, end in pairwise(batch.offsets.tolist())]


def edges(words: Sequence[str], tokens: Sequence[str] | None) -> tuple[Ints, Ints]:
    """Each word's first and last token. With no `tokens`, the words are the tokens."""
    if tokens is None:
        return np.arange(len(words)), np.arange(len(words))
    cuts = np.array([0, *accumulate(len("".join(word.split())) for word in words)])
    starts = np.array([0, *accumulate(map(len, tokens[:-1]))])
    first, last = starts.searchsorted(cuts[:-1], "right") - 1, starts.searchsorted(cuts[1:], "left") - 1
    return first, np.maximum(first, last)
