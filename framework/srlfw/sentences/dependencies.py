"""Converting between roles on head words and roles on spans, by a dependency tree."""

from dataclasses import replace
from itertools import groupby

from srlfw.errors import SrlfwError
from srlfw.sentences.annotations import Argument, Proposition
from srlfw.sentences.layers import BUILT_IN, Dependencies
from srlfw.sentences.roles import CONTINUATION
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.tree import Tree, span_of


def dependency_heads(sentence: Sentence) -> list[int] | None:
    """Each word's head, which is -1 for a root, or None if `sentence` has no tree that fits its words."""
    return sentence.extra["dependency_heads"] if Dependencies.fits(sentence) else None


def head_word(sentence: Sentence, start: int, end: int) -> int:
    """The head of the words of `sentence` from `start` up to `end`.

    It is found by the dependency tree, or by the heads of the matching phrase. With neither, it is the last
    word.
    """
    if end - start == 1:
        return start
    if heads := dependency_heads(sentence):
        return next((word for word in range(start, end) if not start <= heads[word] < end), end - 1)
    phrases = sentence.tree.phrases() if sentence.tree and sentence.has("heads") else ()
    node: Tree | int = next((phrase for phrase in phrases if span_of(phrase) == (start, end)), end - 1)
    while isinstance(node, Tree):
        node = node.children[(node.heads or [-1])[-1]]
    return node


def widen(sentence: Sentence) -> Sentence:
    """A copy of `sentence` in which each role on a head word covers that word's subtree.

    The predicate's own branch is left out, and so is the subtree of any other argument. What a gap cuts off
    becomes a `C-` piece.
    """
    if not any(prop.args for prop in sentence.props or ()):
        return sentence
    heads = dependency_heads(sentence)
    if heads is None:
        raise SrlfwError(
            f"{sentence.where}: widening roles takes a dependency tree, and the sentence has none"
        )
    BUILT_IN.check(sentence, [Dependencies.name])
    dependents: list[list[int]] = [[] for _ in range(len(heads) + 1)]  # the last are the roots
    for word, head in enumerate(heads):
        dependents[head].append(word)
    return replace(sentence, props=[_widened(prop, heads, dependents) for prop in sentence.props or ()])


def _widened(prop: Proposition, heads: list[int], dependents: list[list[int]]) -> Proposition:
    if not prop.args:
        return prop
    stops = {arg.start for arg in prop.args}
    word = prop.predicate
    while word >= 0:
        stops.add(word)
        word = heads[word]
    pieces = []
    for arg in prop.args:
        if arg.end - arg.start > 1 or arg.start == prop.predicate:
            pieces.append(arg)
            continue
        role = arg.role
        words = sorted(_subtree(arg.start, dependents, stops))
        for _, run in groupby(enumerate(words), lambda pair: pair[1] - pair[0]):
            piece = [word for _, word in run]
            pieces.append(Argument(piece[0], piece[-1] + 1, role, arg.confidence, arg.extra))
            role = CONTINUATION + role.removeprefix(CONTINUATION)
    return replace(prop, args=sorted(pieces, key=lambda piece: piece.start))


def _subtree(top: int, dependents: list[list[int]], stops: set[int]) -> list[int]:
    words = [top]
    for word in words:
        words += [dependent for dependent in dependents[word] if dependent not in stops]
    return words
