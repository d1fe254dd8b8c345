"""Punctuation and emoji that a model's corpus does not have as words, and that would only mislead it."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise, starmap

from srlfw.sentences.annotations import Argument
from srlfw.sentences.layers import BUILT_IN, Layers
from srlfw.sentences.renumbering import renumbered
from srlfw.sentences.sentence import Sentence
from srlfw.text.characters import is_mark
from srlfw.text.language import Language

_DEPTH = {"Ps": 1, "Pi": 1, "Pe": -1, "Pf": -1}  # by Unicode category: opening and closing marks


def unknown_marks(sentences: Sequence[Sentence], known: str, language: Language) -> set[str]:
    """The words of these sentences that are marks, and are not made of the `known` ones."""
    words = {word for sentence in sentences for word in sentence.words if not word.isalnum()}
    return {word for word in words if is_mark(word) and language.normalize(word).strip(known)}


def without_marks(
    sentences: Sequence[Sentence], known: str, language: Language, layers: Layers
) -> list[Sentence]:
    """The sentences less their unknown marks, with the annotation moved to suit."""
    unknown = unknown_marks(sentences, known, language)
    return [
        s if unknown.isdisjoint(s.words) else _reduced(s, _kept_words(s, unknown), layers) for s in sentences
    ]


@contextmanager
def marks_hidden(
    sentences: Sequence[Sentence], known: str, language: Language, layers: Layers = BUILT_IN
) -> Iterator[list[Sentence]]:
    """Copies without unknown marks. What is written into them is then given to the sentences themselves."""
    unknown = unknown_marks(sentences, known, language)
    # A user's own spans already say where the marks belong.
    kept = [
        None if unknown.isdisjoint(s.words) or s.has_spans() else _kept_words(s, unknown) for s in sentences
    ]
    bare = [s if own is None else _reduced(s, own, layers) for s, own in zip(sentences, kept, strict=True)]
    yield bare
    for sentence, own, labeled in zip(sentences, kept, bare, strict=True):
        if own is not None:
            _restore(sentence, own, labeled, language.mark_tag, layers)


def _kept_words(sentence: Sentence, unknown: set[str]) -> list[int]:
    asked = {prop.predicate for prop in sentence.props or ()}
    return [place for place, word in enumerate(sentence.words) if word not in unknown or place in asked]


def _reduced(sentence: Sentence, kept: list[int], layers: Layers) -> Sentence:
    words = [sentence.words[place] for place in kept]
    if sentence.pos is None and sentence.props is None and not (sentence.extra or sentence.has_spans()):
        return Sentence(words, origin=sentence.origin)
    edges = accumulate(map(set(kept).__contains__, range(len(sentence.words))), initial=0)
    reduced = renumbered(sentence, words, list(starmap(range, pairwise(edges))), layers=layers)
    reduced.text = None
    return reduced


def _restore(sentence: Sentence, kept: list[int], labeled: Sentence, tag: str, layers: Layers) -> None:
    # As for most sentences, only the end was cut off, so no span has moved.
    if kept[-1:] == [len(kept) - 1] and labeled.tree is None and not labeled.extra:
        if sentence.pos is None:
            sentence.pos = labeled.pos and labeled.pos + [tag] * (len(sentence.words) - len(kept))
        sentence.chunks, sentence.props = labeled.chunks, labeled.props
        return
    whole = renumbered(labeled, sentence.words, [range(place, place + 1) for place in kept], tag, layers)
    depths = [_DEPTH.get(unicodedata.category(word[0]), 0) for word in sentence.words]
    for place in kept:
        depths[place] = 0
    for prop in whole.props or ():
        for arg in prop.args or ():
            _take_in_brackets(arg, depths)
    sentence.take_layers(whole, layers)


def _take_in_brackets(arg: Argument, depths: list[int]) -> None:
    """An argument gets the brackets and quotation marks that pair with its own, or that enclose just it."""
    while True:
        inside = list(accumulate(depths[arg.start : arg.end], initial=0))
        opens, closes = arg.start > 0 and depths[arg.start - 1] > 0, sum(depths[arg.end : arg.end + 1]) < 0
        if opens and (min(inside) < 0 or (closes and inside[-1] == 0)):
            arg.start -= 1
        elif closes and inside[-1] > min(inside):
            arg.end += 1
        else:
            return
