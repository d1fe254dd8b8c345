"""A label for each word: its part of speech, or whether it is a predicate."""

from collections.abc import Sequence
from itertools import pairwise

from srlfw import Context, Labeling, Proposition, Sentence, Units
from srlfw.sentences import OUTSIDE, PREDICATE_ROLE
from srlfw_text.lexicon import Lexical


class Tagging(Lexical):
    """Gives each word its part of speech."""

    name = "tagging"
    gives = "pos"

    def encode(self, units: Units, gold: Sequence[Sentence], context: Context) -> list[str]:
        return [tag for sentence in gold for tag in sentence.pos or ()]

    def annotate(self, units: Units, labeling: Labeling) -> None:
        for sentence, tags in zip(units.batch.sentences, _by_sentence(units, labeling), strict=True):
            sentence.pos = tags


class PredicateFinding(Lexical):
    """Tags each word as a predicate or not."""

    name = "predicate_finding"
    gives = "predicates"

    def encode(self, units: Units, gold: Sequence[Sentence], context: Context) -> list[str]:
        tags = [OUTSIDE] * len(units)
        for word in context.batch(gold).predicates.tolist():
            tags[word] = PREDICATE_ROLE
        return tags

    def annotate(self, units: Units, labeling: Labeling) -> None:
        for sentence, tags in zip(units.batch.sentences, _by_sentence(units, labeling), strict=True):
            sentence.props = [Proposition(word) for word, tag in enumerate(tags) if tag == PREDICATE_ROLE]


def _by_sentence(units: Units, labeling: Labeling) -> list[list[str]]:
    names = labeling.names()
    return [names[start:end] for start, end in pairwise(units.offsets.tolist())]
