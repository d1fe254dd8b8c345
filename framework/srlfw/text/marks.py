"""Punctuation and emoji that a model's corpus does not have as words, and that would only mislead it."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise, starmap

from srlfw.data.language import Language
from srlfw.data.sentence import Argument, Sentence
from srlfw.text.characters import is_mark
from srlfw.text.renumbering import renumbered

_DEPTH = {"Ps": 1, "Pi": 1, "Pe": -1, "Pf": -1}  # by Unicode category: opening and closing marks


@contextmanager
def marks_set_aside(
    sentences: Sequence[Sentence], known: str, language: Language
) -> Iterator[list[Sentence]]:
    """Stand-ins without such marks. What is written into them is then given to the sentences themselves."""
    words = {word for sentence in sentences for word in sentence.words if not word.isalnum()}
    unknown = {word for word in words if is_mark(word) and language.normalize(word).strip(known)}
    kept = [None if unknown.isdisjoint(s.words) else _kept_words(s, unknown) for s in sentences]
    bare = [s if own is None else _reduced(s, own) for s, own in zip(sentences, kept, strict=True)]
    yield bare
    for sentence, own, labeled in zip(sentences, kept, bare, strict=True):
        if own is not None:
            _restore(sentence, own, labeled, language.mark_tag)


def _kept_words(sentence: Sentence, unknown: set[str]) -> list[int] | None:
    if sentence.chunks or sentence.tree or any(prop.args for prop in sentence.props or ()):
        return None  # the user's own spans already say where the marks belong
    asked = {prop.predicate for prop in sentence.props or ()}
    return [place for place, word in enumerate(sentence.words) if word not in unknown or place in asked]


def _reduced(sentence: Sentence, kept: list[int]) -> Sentence:
    words = [sentence.words[place] for place in kept]
    if sentence.pos is None and sentence.props is None:
        return Sentence(words, origin=sentence.origin)
    edges = accumulate(map(set(kept).__contains__, range(len(sentence.words))), initial=0)
    reduced = renumbered(sentence, words, list(starmap(range, pairwise(edges))))
    reduced.text = None
    return reduced


def _restore(sentence: Sentence, kept: list[int], labeled: Sentence, tag: str) -> None:
    if kept[-1:] == [len(kept) - 1] and labeled.tree is None:  # as for most: only the end was cut off
        whole = labeled
        whole.pos = whole.pos and whole.pos + [tag] * (len(sentence.words) - len(kept))
    else:
        whole = renumbered(labeled, sentence.words, [range(place, place + 1) for place in kept], tag)
        depths = [_DEPTH.get(unicodedata.category(word[0]), 0) for word in sentence.words]
        for place in kept:
            depths[place] = 0
        for prop in whole.props or ():
            for arg in prop.args or ():
                _take_in_brackets(arg, depths)
    sentence.pos = whole.pos if sentence.pos is None else sentence.pos
    sentence.chunks, sentence.tree, sentence.props = whole.chunks, whole.tree, whole.props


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
