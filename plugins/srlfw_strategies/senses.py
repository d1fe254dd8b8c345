"""Choosing each predicate's sense among those that training saw for its lemma."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field, PrivateAttr

from srlfw import Batch, Context, Labeling, Sentence, State, Strategy, Units
from srlfw.arrays import Bools


class Senses(Strategy):
    """Gives each predicate one of its lemma's senses, or the usual first sense if the lemma is new.

    A label is what follows the lemma in a sense: `.01`, or `_up.07` for `give_up.07`.
    """

    name = "senses"
    gives = "senses"
    structure = "independent"
    unit_traits = ("predicate",)

    by: Literal["words", "lemmas"] = Field("words", description="The layer that a lemma is found from")

    _inventory: dict[str, dict[str, str]] = PrivateAttr({})  # for each word or lemma, its senses by label
    _first: str = PrivateAttr(".01")

    @property
    def needs(self) -> set[str]:  # type: ignore[override]
        return {"words", "predicates", self.by}

    def survey(self, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context) -> State:
        seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for key, sense in zip(self._keys(context.batch(inputs)), _senses(gold), strict=True):
            seen[key][sense] += 1
        earlier = context.earlier or {}
        inventory = _inventory(seen, share=self.by == "words")
        for key, senses in earlier.get("inventory", {}).items():  # what the weights know keeps its label
            new = {
                f"{label}+" if label in senses else label: sense for label, sense in inventory[key].items()
            }
            inventory[key] = senses | {label: s for label, s in new.items() if s not in senses.values()}
        numbers = Counter(_parts(senses.most_common(1)[0][0])[2] for senses in seen.values())
        return {
            "inventory": dict(inventory),
            "first": earlier.get("first", max(numbers, key=numbers.__getitem__)),
        }

    def knowing(self, state: State) -> Self:
        known = self.model_copy()
        known._inventory, known._first = state["inventory"], state["first"]
        return known

    def units(self, batch: Batch) -> Units:
        words = batch.predicates
        return Units(batch, np.arange(len(words) + 1), words, words + 1, words)

    def required_labels(self) -> set[str]:
        return {self._first}.union(*self._inventory.values())

    def allowed(self, units: Units, labels: Sequence[str]) -> Bools:
        numbers = {label: number for number, label in enumerate(labels)}
        allowed = np.zeros((len(units), len(labels)), bool)
        for row, senses in zip(allowed, self._choices(units.batch), strict=True):
            row[[numbers[label] for label in senses]] = True
        return allowed

    def encode(self, units: Units, gold: Sequence[Sentence], context: Context) -> list[str]:
        return [
            next(label for label, sense in senses.items() if sense == right)
            for senses, right in zip(self._choices(units.batch), _senses(gold), strict=True)
        ]

    def annotate(self, units: Units, labeling: Labeling) -> None:
        batch = units.batch
        for prop, senses, label in zip(batch.props, self._choices(batch), labeling.names(), strict=True):
            prop.roleset = senses[label]

    def _keys(self, batch: Batch) -> list[str]:
        column = batch.column(self.by).select(batch.predicates)
        return column.map(lambda text: batch.language.normalize(text).lower()).values()

    def _choices(self, batch: Batch) -> Iterator[dict[str, str]]:
        inventory = self._inventory
        for key in self._keys(batch):
            if key not in inventory and self.by == "words":
                stems = batch.language.stems(key)
                key = next((s for known in (inventory, batch.frames) for s in stems if s in known), key)
            yield inventory.get(key) or {self._first: key + self._first}


def _senses(gold: Sequence[Sentence]) -> list[str]:
    return [prop.roleset or "" for sentence in gold for prop in sentence.props or ()]


def _parts(sense: str) -> tuple[str, str, str]:
    """`give_up.07` is `give`, `_up` and `.07`."""
    name, dot, number = sense.rpartition(".") if "." in sense else (sense, "", "")
    lemma, bar, particle = name.partition("_")
    return lemma, bar + particle, dot + number


def _inventory(seen: dict[str, Counter[str]], share: bool) -> defaultdict[str, dict[str, str]]:
    """With `share`, the forms of a lemma have all its senses: "gave" may mean what only "gives" did."""
    by_lemma: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for senses in seen.values() if share else ():
        for sense, count in senses.items():
            by_lemma[_parts(sense)[0]][sense] += count
    inventory: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for key, senses in (by_lemma | seen).items():
        own = [sense for sense, _ in senses.most_common()]
        for sense in dict.fromkeys([*own, *by_lemma.get(_parts(own[0])[0], ())]):
            _, particle, number = _parts(sense)
            label = particle + number
            while label in inventory[key]:  # as when "'s" is be.01 or have.01
                label += "+"
            inventory[key][label] = sense
    return inventory
