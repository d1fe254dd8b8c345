"""Choosing each predicate's sense among those that training saw for its lemma."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Self, TypeAlias

import numpy as np
from pydantic import Field, PrivateAttr

from srlfw import (
    Batch,
    Column,
    Context,
    Labeling,
    Sentence,
    State,
    Strategy,
    TemplateGroup,
    Texts,
    Units,
    template,
)
from srlfw.arrays import Bools, ints, offsets_of
from srlfw.sentences import PLACEHOLDER

Choices: TypeAlias = dict[str, str]
"""The senses of a word or a lemma by their labels, the commonest first."""


@dataclass
class SenseUnits(Units):
    """A sequence for each predicate. It holds that word, or nothing if there is no sense to choose."""

    choices: list[Choices] = field(default_factory=list)  # for each predicate

    @cached_property
    def unit_choices(self) -> list[Choices]:
        return list(map(self.choices.__getitem__, self.sequence.tolist()))


class Senses(Strategy):
    """Gives each predicate one of its lemma's senses, or the usual first sense if the lemma is new.

    A label is what follows the lemma in a sense: `.01`, or `_up.07` for `give_up.07`.
    """

    name = "senses"
    gives = "senses"
    structure = "independent"
    unit_traits = ("predicate", "choices")

    by: Literal["words", "lemmas"] = Field("words", description="The layer that a lemma is found from")
    skip_certain: bool = Field(True, description="Neither train on nor score a predicate with only one sense")

    _inventory: dict[str, Choices] = PrivateAttr({})  # for each word or lemma
    _first: str = PrivateAttr(".01")

    @property
    def needs(self) -> set[str]:  # type: ignore[override]
        return {"words", "predicates", self.by}

    def without(self, layers: Collection[str]) -> Self | None:
        lesser = super().without(layers)
        return lesser.model_copy(update={"by": "words"}) if lesser and self.by in layers else lesser

    def survey(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for key, sense in zip(self._keys(context.batch(inputs)).values(), _senses(gold), strict=True):
            seen[key][sense] += 1
        earlier = context.earlier or {}
        inventory = _inventory(seen, share=self.by == "words")
        for key, senses in earlier.get("inventory", {}).items():  # what the weights know keeps its label
            inventory[key] = _extended(senses, inventory[key].values())
        numbers = Counter(_parts(senses.most_common(1)[0][0])[2] for senses in seen.values())
        first = max(numbers, key=numbers.__getitem__, default=self._first)
        return {"inventory": dict(inventory), "first": earlier.get("first", first)}

    def knowing(self, state: State) -> Self:
        """If no predicate has a choice, none is skipped, since a learner needs examples."""
        has_choices = any(len(senses) > 1 for senses in state["inventory"].values())
        known = self.model_copy(update={"skip_certain": self.skip_certain and has_choices})
        known._inventory, known._first = state["inventory"], state["first"]
        return known

    def units(self, batch: Batch) -> SenseUnits:
        keys = self._keys(batch)
        distinct = [self._choices(key, batch) for key in keys.vocabulary]
        is_unit = (ints(map(len, distinct)) > self.skip_certain)[keys.codes]
        words, choices = batch.predicates[is_unit], list(map(distinct.__getitem__, keys.codes.tolist()))
        return SenseUnits(batch, offsets_of(is_unit * 1), words, words + 1, batch.predicates, choices)

    def required_labels(self) -> set[str]:
        return {self._first}.union(*(own for own in self._inventory.values() if len(own) > self.skip_certain))

    def allowed(self, units: SenseUnits, labels: Sequence[str]) -> Bools:  # type: ignore[override]
        numbers = {label: number for number, label in enumerate(labels)}
        allowed = np.zeros((len(units), len(labels)), bool)
        rows = np.arange(len(units)).repeat(ints(map(len, units.unit_choices)))
        allowed[rows, ints(numbers[label] for own in units.unit_choices for label in own)] = True
        return allowed

    def encode(self, units: SenseUnits, gold: Sequence[Sentence], context: Context) -> list[str]:  # type: ignore[override]
        right = map(_senses(gold).__getitem__, units.sequence.tolist())
        return [
            next(label for label, sense in senses.items() if sense == wanted)
            for senses, wanted in zip(units.unit_choices, right, strict=True)
        ]

    def annotate(self, units: SenseUnits, labeling: Labeling) -> None:  # type: ignore[override]
        chosen = dict(zip(units.sequence.tolist(), labeling.names(), strict=True))
        for place, (prop, senses) in enumerate(zip(units.batch.props, units.choices, strict=True)):
            prop.roleset = senses[chosen[place]] if place in chosen else _usual(senses)

    def _keys(self, batch: Batch) -> Texts:
        """Each predicate's word or lemma. The word stands for a lemma that the file leaves blank."""
        if self.by == "words":
            return batch.predicate_words.map(str.lower)
        lemmas = batch.column(self.by).select(batch.predicates).map(batch.language.normalize)
        pairs = zip(lemmas.values(), batch.predicate_words.values(), strict=True)
        return Texts.from_strings((word if lemma == PLACEHOLDER else lemma).lower() for lemma, word in pairs)

    def _choices(self, key: str, batch: Batch) -> Choices:
        inventory = self._inventory
        if key not in inventory and self.by == "words":
            stems = batch.language.stems(key)
            key = next((s for known in (inventory, batch.frames) for s in stems if s in known), key)
        return inventory.get(key) or {self._first: key + self._first}


class SenseContext(TemplateGroup):
    """The words and tags around a predicate, each joined with its lemma's commonest sense."""

    name = "sense_context"
    expressions = (
        "word_after",
        "usual_sense & predicate_word",
        "usual_sense & pos",
        "usual_sense & word_before",
        "usual_sense & word_after",
        "usual_sense & word_two_after",
        "usual_sense & pos_before",
        "usual_sense & pos_after",
        "usual_sense & pos_after & pos_two_after",
    )

    @template("choices")
    def usual_sense(self, units: SenseUnits) -> Column:
        """The commonest sense of the predicate's word or lemma, which its other forms mostly share."""
        return Texts.from_strings(map(_usual, units.unit_choices))


def _usual(senses: Choices) -> str:
    return next(iter(senses.values()))


def _senses(gold: Sequence[Sentence]) -> list[str]:
    return [prop.roleset or "" for sentence in gold for prop in sentence.props or ()]


def _parts(sense: str) -> tuple[str, str, str]:
    """`give_up.07` is `give`, `_up` and `.07`."""
    name, dot, number = sense.rpartition(".") if "." in sense else (sense, "", "")
    lemma, bar, particle = name.partition("_")
    return lemma, bar + particle, dot + number


def _extended(choices: Choices, senses: Iterable[str]) -> Choices:
    """`choices`, with a label for each of `senses` that it lacks."""
    choices = dict(choices)
    for sense in senses:
        if sense not in choices.values():
            _, particle, number = _parts(sense)
            label = particle + number
            while label in choices:  # as when "'s" is be.01 or have.01
                label += "+"
            choices[label] = sense
    return choices


def _inventory(seen: dict[str, Counter[str]], share: bool) -> defaultdict[str, Choices]:
    """With `share`, the forms of a lemma have all its senses: "gave" may mean what only "gives" did."""
    by_lemma: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for senses in seen.values() if share else ():
        for sense, count in senses.items():
            by_lemma[_parts(sense)[0]][sense] += count
    inventory: defaultdict[str, Choices] = defaultdict(dict)
    for key, senses in (by_lemma | seen).items():
        own = [sense for sense, _ in senses.most_common()]
        inventory[key] = _extended({}, [*own, *by_lemma.get(_parts(own[0])[0], ())])
    return inventory
