"""The contract of a layer, checked on the values that its `example` makes up."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any, NamedTuple

import msgspec

from srlfw.errors import RecordError, SrlfwError
from srlfw.kit.common import CheckFailed, require
from srlfw.kit.fixtures import FEW, Fixtures
from srlfw.plugins.registry import Entry
from srlfw.sentences.layer import Layer, Places
from srlfw.sentences.layers import BUILT_IN, Layers
from srlfw.sentences.records import KEYS, from_json, from_record, to_json
from srlfw.sentences.renumbering import renumbered
from srlfw.sentences.sentence import Sentence
from srlfw.text.alignment import joined

ODD_VALUES: list[Any] = [7, "x", [None], ["x"], [-9], [[9999, 0]], [{}], {"x": 1}]


class Case(NamedTuple):
    """A layer, and sentences that have it and what it rests on."""

    layer: type[Layer]
    layers: Layers
    sentences: list[Sentence]

    def moved(self, sentence: Sentence, words: list[str], places: Places) -> Sentence:
        return self.checked(renumbered(sentence, words, places, layers=self.layers), "`moved`")

    def checked(self, sentence: Sentence, maker: str) -> Sentence:
        require(self.layer.has(sentence), f"{maker} gave no value")
        try:
            self.layer.check(sentence)
        except RecordError as error:
            raise CheckFailed(f"{maker} gave a value that `check` refuses: {error}") from None
        return sentence


def cases(entry: Entry, fixtures: Fixtures) -> Iterator[Case]:
    layer, layers = entry.thing, fixtures.registry.layers
    try:
        shown = layers.with_bases(["words", entry.name])
    except SrlfwError as error:
        raise CheckFailed(str(error)) from None
    case = Case(layer, layers, [])
    for sentence in deepcopy(fixtures.sentences[:FEW]):
        if entry.name not in BUILT_IN:
            require(entry.name not in KEYS, "JSONL has a key of that name for another purpose")
            before = sentence.without([entry.name])
            layer.set(sentence := before.without(()), layer.example(before))
            is_kept = sentence.has(entry.name) and sentence.without([entry.name]) == before
            require(
                is_kept, "`set` must store the value of `example` in `extra` under the layer's name alone"
            )
        if layer.has(sentence):
            case.sentences.append(case.checked(sentence, "`example`").only(shown))
    yield case


def survives_writing_and_reading(case: Case) -> None:
    for sentence in case.sentences:
        try:
            again = from_json(to_json(sentence))
        except TypeError as error:
            raise CheckFailed(f"its value is not JSON: {error}") from None
        require(case.layer.get(again) == case.layer.get(sentence), "JSONL gives back another value")


def refuses_malformed_values(case: Case) -> None:
    for sentence in case.sentences[:1]:
        for value in ODD_VALUES:
            try:
                odd = from_record(msgspec.json.decode(to_json(sentence)) | {case.layer.name: value}).check()
                if case.layer.fits(odd):
                    list(case.layer.items(odd))
                    case.layer.by_word(odd)
                    renumbered(odd, odd.words, _shifted(odd, 0), layers=case.layers)
            except RecordError:
                continue
            except Exception as error:
                raise CheckFailed(
                    f"{value!r} causes {type(error).__name__}: {error}; `check` must raise RecordError"
                ) from error


def can_be_scored_and_read(case: Case) -> None:
    for sentence in case.sentences:
        items, column = list(case.layer.items(sentence)), case.layer.by_word(sentence)
        require(
            all(isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], str) for item in items),
            "`items` must give pairs of a label and a key",
        )
        hash(tuple(items))
        is_column = len(column) == len(sentence.words) and all(isinstance(own, str) for own in column)
        require(is_column, "`by_word` must give a string for each word")


def follows_its_words(case: Case) -> None:
    for sentence in case.sentences:
        before, words = deepcopy(sentence), sentence.words
        wider = case.moved(sentence, ["(", *words], _shifted(sentence, 1))
        again = case.moved(wider, words, [range(0), *_shifted(sentence, 0)])
        require(sentence == before, "`moved` must not change the value that it is given")
        is_same = case.layer.get(again) == case.layer.get(sentence)
        require(is_same, "adding a word and removing it again changes the value")
        case.moved(sentence, words[:1], [range(1), *[range(1, 1)] * (len(words) - 1)])
        case.checked(joined([sentence, before], case.layers), "`merged`")


def _shifted(sentence: Sentence, by: int) -> Places:
    return [range(word + by, word + by + 1) for word in range(len(sentence.words))]


CHECKS: list[Callable[[Case], None]] = [
    survives_writing_and_reading,
    refuses_malformed_values,
    can_be_scored_and_read,
    follows_its_words,
]
