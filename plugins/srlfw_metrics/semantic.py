"""The score of roles on head words, as CoNLL-2009's eval09.pl counts it."""

import re
from collections.abc import Iterator

from srlfw import Metric, Proposition, Sentence
from srlfw.scoring import Tally, argument_pieces
from srlfw.sentences import Item, head_word

SENSE = "sense"  # the label that senses are counted under
_LEMMA_AND_SENSE = re.compile(r"[^.]+\.([^.]+)")


class Semantic(Metric):
    """CoNLL-2009's labeled semantic F1: each predicate's sense, and each role on a head word.

    Only the number of a sense counts, and `C-A1` is a role of its own. What gold does not give is left out.
    """

    name = "semantic"
    layer = "arguments"
    title = "Semantic: senses and roles"

    def suits(self, gold: Sentence) -> bool:
        args = (arg for prop in gold.props or () for arg in prop.args or ())
        return not any(any(gold.words[arg.start + 1 : arg.end]) for arg in args)

    def count(self, gold: Sentence, predicted: Sentence, tally: Tally) -> None:
        truths = {prop.predicate: prop for prop in gold.props or ()}

        def items(sentence: Sentence) -> Iterator[Item]:
            for prop in sentence.props or ():
                truth = truths.get(prop.predicate)
                if truth is None or truth.roleset is not None:
                    yield SENSE, (prop.predicate, _number(prop.roleset or ""))
                if truth is None or truth.args is not None:
                    yield from _roles(sentence, prop)

        tally.match(items(gold), items(predicted))


def _number(sense: str) -> str:
    """`buy.01` is `1`. A sense of another shape, such as Czech's `v-w1f1`, is compared whole."""
    number = match[1] if (match := _LEMMA_AND_SENSE.fullmatch(sense)) else sense
    return number.lstrip("0") or "0" if number.isdecimal() else number


def _roles(sentence: Sentence, prop: Proposition) -> list[Item]:
    """A predicted span counts as its head word, which is where a file would have it."""
    heads = ((role, head_word(sentence, start, end)) for start, end, role in argument_pieces(prop))
    return list(dict.fromkeys((role, (prop.predicate, _word_start(sentence, head))) for role, head in heads))


def _word_start(sentence: Sentence, place: int) -> int:
    """Where gold and the prediction cut the text differently, a word goes on over the empty ones after it."""
    while place and not sentence.words[place]:
        place -= 1
    return place
