"""Moving a sentence's annotation onto other words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from msgspec import structs

from srlfw.data.sentence import PLACEHOLDER, Argument, Chunk, Proposition, Sentence
from srlfw.data.tree import Tree, span_of

Span = TypeVar("Span", Chunk, Argument)


def renumbered(
    sentence: Sentence, words: list[str], places: Sequence[range], tag: str = PLACEHOLDER
) -> Sentence:
    """A copy over `words`, of which the old word i has become `places[i]`.

    What is left with no word is dropped. A word that is no old word's place gets `tag`.
    """
    pos = None
    if sentence.pos is not None:
        pos = [tag] * len(words)
        for own, place in zip(sentence.pos, places, strict=True):
            pos[place.start : place.stop] = [own] * len(place)
    props = sentence.props and [_proposition(p, places) for p in sentence.props if places[p.predicate]]
    tree = sentence.tree and _tree(sentence.tree, places, range(len(words)))
    chunks = sentence.chunks and _spans(sentence.chunks, places)
    return replace(sentence, words=words, pos=pos, chunks=chunks, tree=tree, props=props, offsets=None)


def _spans(spans: list[Span], places: Sequence[range]) -> list[Span]:
    moved = (structs.replace(s, start=places[s.start].start, end=places[s.end - 1].stop) for s in spans)
    return [span for span in moved if span.start < span.end]


def _proposition(prop: Proposition, places: Sequence[range]) -> Proposition:
    args = prop.args and _spans(prop.args, places)
    particles = prop.particles and [word for old in prop.particles for word in places[old]]
    return Proposition(places[prop.predicate].start, args, prop.lemma, prop.roleset, particles, prop.extra)


def _tree(tree: Tree, places: Sequence[range], covered: range) -> Tree | None:
    """A new word hangs from the lowest phrase that has words on both its sides, or else from the root."""
    children: list[Tree | int] = []
    heads: list[int] = []
    reached = covered.start
    for position, child in enumerate(tree.children):
        start, end = span_of(child)
        own = range(places[start].start, places[end - 1].stop)
        children += range(reached, own.start)
        first, reached = len(children), own.stop
        children += filter(None, [_tree(child, places, own)]) if isinstance(child, Tree) else own
        if position in (tree.heads or ()):
            heads += range(first, len(children))
    children += range(reached, covered.stop)
    return Tree(tree.label, children, None if tree.heads is None else heads, tree.extra) if children else None
