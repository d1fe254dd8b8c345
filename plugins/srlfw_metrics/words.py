"""Scores of the layers below arguments."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from srlfw import Metric, Sentence
from srlfw.scoring import Tally
from srlfw.sentences import Item


def _word_spans(sentence: Sentence) -> Iterable[tuple[int, int]]:
    """Where gold and the prediction cut the text differently, a word goes on over the empty ones after it."""
    return pairwise([*(place for place, word in enumerate(sentence.words) if word), len(sentence.words)])


class Words(Metric):
    """A word is right when it starts and ends at the right characters."""

    name = "words"
    layer = "words"
    title = "Words"

    def items(self, sentence: Sentence) -> Iterable[Item]:
        return (("", span) for span in _word_spans(sentence))


class Tags(Metric):
    """A word with its part of speech."""

    name = "pos"
    layer = "pos"
    title = "Tags"

    def items(self, sentence: Sentence) -> Iterable[Item]:
        return ((sentence.pos[span[0]], span) for span in _word_spans(sentence)) if sentence.pos else ()


class Predicates(Metric):
    """The words that are predicates."""

    name = "predicates"
    layer = "predicates"
    title = "Predicates"

    def items(self, sentence: Sentence) -> Iterable[Item]:
        return (("", prop.predicate) for prop in sentence.props or ())


class Senses(Metric):
    """A predicate with its sense. One whose sense gold does not give is not counted."""

    name = "senses"
    layer = "senses"
    title = "Senses"

    def items(self, sentence: Sentence) -> Iterable[Item]:
        return (("", (prop.predicate, prop.roleset)) for prop in sentence.props or () if prop.roleset)

    def count(self, gold: Sentence, predicted: Sentence, tally: Tally) -> None:
        unknown = {prop.predicate for prop in gold.props or () if prop.roleset is None}
        judged = [prop for prop in predicted.props or () if prop.predicate not in unknown]
        super().count(gold, replace(predicted, props=judged), tally)


class Chunks(Metric):
    """A chunk is right when its type and span are, as in CoNLL-2000."""

    name = "chunks"
    layer = "chunks"
    title = "Chunks"

    def items(self, sentence: Sentence) -> Iterable[Item]:
        return ((chunk.label, (chunk.start, chunk.end)) for chunk in sentence.chunks or ())


METRICS = Words, Tags, Predicates, Senses, Chunks
