"""Two segmentations of the same characters. White space does not count."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise, starmap

from srlfw.sentences.annotations import PLACEHOLDER
from srlfw.sentences.layers import BUILT_IN, Layers, Trees, Words
from srlfw.sentences.renumbering import renumbered
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.spacing import squeezed
from srlfw.sentences.tree import Tree
from srlfw.text.characters import is_mark


def aligned(
    gold: Sentence, predicted: Sentence, layers: Layers = BUILT_IN
) -> tuple[Sentence, Sentence] | None:
    """Both sentences in one numbering, where equal numbers are equal characters. None if the texts differ.

    A word that the other side cuts takes several places, of which the later hold empty words. A predicted
    predicate that is not a word of gold gets the negative number `~place`, so that it matches nothing.
    """
    if gold.words == predicted.words:
        return gold, predicted
    own, other = _cuts(gold.words), _cuts_in(squeezed("".join(gold.words)), predicted)
    if other is None:
        return None
    numbers = {cut: number for number, cut in enumerate(sorted({*own, *other}))}
    gold_places, places = (_places([numbers[cut] for cut in cuts]) for cuts in (own, other))
    guess = _spread(predicted, places, len(numbers) - 1, layers)
    wrong = {place.start for place in set(places) - set(gold_places) if place}
    for prop in guess.props or ():
        if prop.predicate in wrong:
            prop.predicate = ~prop.predicate
    return _spread(gold, gold_places, len(numbers) - 1, layers), guess


def projected(gold: Sentence, onto: Sentence, layers: Layers = BUILT_IN) -> Sentence:
    """Gold's annotation over predicted words, to train on. Each boundary moves to the nearest that exists."""
    if gold.words == onto.words or not (gold.words and onto.words):
        return gold
    cuts = _cuts(onto.words)

    def nearest(cut: int) -> int:
        after = bisect_left(cuts, cut)
        return after - (after > 0 and cut - cuts[after - 1] < cuts[after] - cut)

    return renumbered(gold, onto.words, _places(list(map(nearest, _cuts(gold.words)))), layers=layers)


def joined(parts: Sequence[Sentence], layers: Layers = BUILT_IN) -> Sentence:
    """Consecutive sentences as one. Their trees hang from a root with no label."""
    words = [word for part in parts for word in part.words]
    whole = Sentence(words, offsets=[], origin=parts[0].origin)
    trees: list[Tree | int] = []
    for part, start in zip(parts, accumulate((len(part.words) for part in parts), initial=0), strict=False):
        places = _places(range(start, (end := start + len(part.words)) + 1))
        # With the tree one level down, the words before it stay outside it.
        tree = Trees.moved(Tree(PLACEHOLDER, [part.tree]), places, end) if part.tree else None
        trees += tree.children[start:] if tree else range(start, end)
        for layer in layers.values():
            if layer not in (Words, Trees) and layer.fits(part) and (own := layer.get(part)) is not None:
                own, earlier = layer.moved(own, places, len(words)), layer.get(whole)
                layer.set(whole, own if earlier is None else layer.merged(earlier, own, start))
    if any(part.tree for part in parts):
        whole.tree = Tree(PLACEHOLDER, trees, [] if parts[0].has("heads") else None)
    return whole


def _cuts(words: Sequence[str]) -> list[int]:
    return list(accumulate((len(squeezed(word)) for word in words), initial=0))


def _cuts_in(characters: str, predicted: Sentence) -> list[int] | None:
    """Words that were cut from raw text may include punctuation that the corpus leaves out."""
    cuts = [0]
    for word in map(squeezed, predicted.words):
        if characters.startswith(word, cuts[-1]):
            cuts.append(cuts[-1] + len(word))
        elif predicted.offsets is not None and is_mark(word):
            cuts.append(cuts[-1])
        else:
            return None
    return cuts if cuts[-1] == len(characters) else None


def _places(edges: Sequence[int]) -> list[range]:
    return list(starmap(range, pairwise(edges)))


def _spread(sentence: Sentence, places: list[range], length: int, layers: Layers) -> Sentence:
    words = [""] * length
    for word, place in zip(sentence.words, places, strict=True):
        if place:
            words[place.start] = word
    return renumbered(sentence, words, places, layers=layers)
