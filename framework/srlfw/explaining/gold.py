"""Comparing a labeled sentence with the annotation that its input had.

Stages may see other words than the input has: characters, or a clause without its marks. So places are
counted in characters here, with white space left out.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from srlfw.pipeline.model import Model
from srlfw.scoring.arguments import argument_pieces
from srlfw.sentences.layer import Layer, SpanLayer
from srlfw.sentences.roles import canonical_role
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.spacing import Offsets, joiner, squeezed
from srlfw.sentences.tree import span_of

NONE = "none"


class Mistake(NamedTuple):
    """Some words to which gold and the prediction give different labels. `none` stands for no label."""

    layer: str
    predicate: str  # empty in a layer that has nothing to do with one
    words: str
    gold: str
    predicted: str


class _Span(NamedTuple):
    predicate: int | None
    start: int
    end: int
    label: str


class Gold:
    """What an input says of the layers that a model predicts for it.

    Attributes:
        layers: For each of those layers, its labeled spans.
        mistakes: Where the model's prediction differs.
    """

    def __init__(self, gold: Sentence, predicted: Sentence, layers: Sequence[type[Layer]]) -> None:
        self._text, self._join = squeezed("".join(gold.words)), joiner(gold.words)
        self._starts = [start for start, _ in _places(gold)]
        self._predicates = {
            _places(s)[p.predicate][0]: s.words[p.predicate] for s in (predicted, gold) for p in s.props or ()
        }
        self._unknown = {  # gold says nothing of these predicates, so nothing is wrong there
            layer: {self._starts[p.predicate] for p in gold.props or () if getattr(p, part) is None}
            for layer, part in (("arguments", "args"), ("senses", "roleset"))
        }
        args = (arg for s in (predicted, gold) for prop in s.props or () for arg in prop.args or ())
        roles = {canonical_role(arg.role): arg.role for arg in args}  # `A0` is `ARG0`; gold's is shown
        self.layers = {layer.name: _spans(gold, layer, roles) for layer in layers}
        self._wrong: dict[str, set[_Span]] = {}
        self.mistakes: list[Mistake] = []
        for layer in layers:
            right, unknown = self.layers[layer.name], self._unknown.get(layer.name, ())
            found = {span for span in _spans(predicted, layer, roles) if span.predicate not in unknown}
            self._wrong[layer.name] = right ^ found
            self.mistakes += self._differences(layer.name, right - found, found - right)

    @staticmethod
    def of(given: Sentence, prepared: Sentence, model: Model) -> Gold | None:
        """The gold of an input, from which `model` made `prepared`. None if it has none."""
        layers = [model.context.layers[name] for name in model.recipe.predicts if not prepared.has(name)]
        layers = [layer for layer in layers if given.words and layer.fits(given)]
        if not layers or squeezed(prepared.raw_text()) != squeezed("".join(given.words)):
            return None
        return Gold(given, next(model.complete([prepared.without(())])), layers)

    def places_of(self, parts: Sequence[Sentence]) -> Offsets:
        """The characters of each word of `parts`, which are what a stage saw of the sentence, in order."""
        places, reached = [], 0
        for part in parts:
            words = list(map(squeezed, part.words))
            reached = max(reached, self._text.find("".join(words), reached))
            for word in words:  # a hidden mark may lie between two
                start = max(reached, self._text.find(word, reached))
                places.append((start, reached := start + len(word)))
        return places

    def at(self, layer: str, predicate: int | None, start: int, end: int) -> tuple[str, bool]:
        """What gold has over some characters, and whether the prediction differs from it there."""

        def overlapping(spans: set[_Span]) -> list[_Span]:
            own = (s for s in spans if s.predicate == predicate and s.start < end and start < s.end)
            return sorted(own, key=lambda span: span[1:])

        if predicate in self._unknown.get(layer, ()):
            return "unknown", False
        labels = [
            span.label if (span.start, span.end) == (start, end) else f"[{span.label} {self._words(span)}]"
            for span in overlapping(self.layers[layer])
        ]
        return " ".join(labels) or NONE, bool(overlapping(self._wrong[layer]))

    def _differences(self, layer: str, missed: set[_Span], excess: set[_Span]) -> Iterator[Mistake]:
        places = {span._replace(label="") for span in missed | excess}
        for place in sorted(places, key=lambda span: (span.predicate or 0, span.start, span.end)):
            gold, predicted = (
                " ".join(sorted(span.label for span in side if span[:3] == place[:3])) or NONE
                for side in (missed, excess)
            )
            predicate = "" if place.predicate is None else self._predicates[place.predicate]
            yield Mistake(layer, predicate, self._words(place), gold, predicted)

    def _words(self, span: _Span) -> str:
        cuts = [span.start, *(start for start in self._starts if span.start < start < span.end), span.end]
        return self._join([self._text[start:end] for start, end in pairwise(cuts)])


def _places(sentence: Sentence) -> Offsets:
    return list(pairwise(accumulate(map(len, map(squeezed, sentence.words)), initial=0)))


def _spans(sentence: Sentence, layer: type[Layer], roles: Mapping[str, str]) -> set[_Span]:
    places = _places(sentence)
    return {
        _Span(
            None if predicate is None else places[predicate][0], places[start][0], places[end - 1][1], label
        )
        for predicate, start, end, label in (_in_words(sentence, layer, roles) if layer.has(sentence) else ())
    }


def _in_words(
    sentence: Sentence, layer: type[Layer], roles: Mapping[str, str]
) -> list[tuple[int | None, int, int, str]]:
    props, phrases = sentence.props or (), sentence.tree.phrases() if sentence.tree else ()
    match layer.name:
        case "words":
            return [(None, word, word + 1, "word") for word in range(len(sentence.words))]
        case "predicates":
            return [(None, p.predicate, p.predicate + 1, "predicate") for p in props]
        case "senses":
            return [(p.predicate, p.predicate, p.predicate + 1, p.roleset) for p in props if p.roleset]
        case "arguments":
            return [
                (p.predicate, start, end, roles[role])
                for p in props
                for start, end, role in argument_pieces(p)
            ]
        case "tree":
            return [(None, *span_of(phrase), phrase.label) for phrase in phrases]
        case "heads":
            return [
                (None, *span_of(p.children[head]), f"head of {p.label}")
                for p in phrases
                for head in p.heads or ()
            ]
    if issubclass(layer, SpanLayer):
        return [(None, span.start, span.end, span.label) for span in layer.get(sentence) or ()]
    return [(None, word, word + 1, label) for word, label in enumerate(layer.by_word(sentence))]
