"""Moving a sentence's annotation onto other words."""

from dataclasses import replace

from srlfw.sentences.annotations import PLACEHOLDER
from srlfw.sentences.layer import Places
from srlfw.sentences.layers import BUILT_IN, Layers, Tags, Words
from srlfw.sentences.sentence import Sentence


def renumbered(
    sentence: Sentence, words: list[str], places: Places, tag: str = PLACEHOLDER, layers: Layers = BUILT_IN
) -> Sentence:
    """A copy over `words`, of which the old word i has become `places[i]`.

    What is left with no word is dropped. A word that is no old word's place gets `tag`.
    """
    moved = replace(sentence, words=words, offsets=None)
    if sentence.pos is not None:
        moved.pos = Tags.moved(sentence.pos, places, len(words), tag)
    for layer in layers.values():
        if layer not in (Words, Tags) and layer.fits(sentence) and (value := layer.get(sentence)) is not None:
            layer.set(moved, layer.moved(value, places, len(words)))
    return moved
