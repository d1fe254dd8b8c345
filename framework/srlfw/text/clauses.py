"""Whole sentences that come as words, for a model that was trained on clauses."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise

from srlfw.sentences.layers import Layers
from srlfw.sentences.renumbering import renumbered
from srlfw.sentences.sentence import Sentence
from srlfw.text.alignment import joined
from srlfw.text.splitting import STOP_WORDS, Splitter


@contextmanager
def cut_into_clauses(
    sentences: Sequence[Sentence], splitter: Splitter, layers: Layers
) -> Iterator[list[Sentence]]:
    """The sentences' clauses. What is written into them is then given to the sentences themselves."""
    parts = [[s] if s.has_spans() else clauses_of(s, splitter, layers) for s in sentences]
    yield [clause for own in parts for clause in own]
    for sentence, own in zip(sentences, parts, strict=True):
        if len(own) > 1:
            sentence.take_layers(joined(own, layers), layers)


def clauses_of(sentence: Sentence, splitter: Splitter, layers: Layers) -> list[Sentence]:
    """The sentence's clauses, each with the annotation that lies in it."""
    if STOP_WORDS.isdisjoint(sentence.words[:-1]):
        return [sentence]
    length = len(sentence.words)
    text = Sentence(sentence.words).raw_text()
    starts, reached = {}, 0
    for number, word in enumerate(sentence.words):
        starts[start := max(text.find(word, reached), reached)] = number
        reached = start + len(word)
    cuts = {starts.get(part.input_start or 0, 0) for part in splitter(Sentence(text=text))}
    clauses = []
    for start, end in pairwise(sorted({0, *cuts, length})):
        edges = accumulate((start <= word < end for word in range(length)), initial=0)
        places = [range(*pair) for pair in pairwise(edges)]
        clauses.append(renumbered(sentence, sentence.words[start:end], places, layers=layers))
    return clauses if len(clauses) > 1 else [sentence]
