"""Gold and predicted sentences side by side, in one numbering even where their words differ."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from srlfw.errors import SrlfwError
from srlfw.sentences.annotations import PLACEHOLDER
from srlfw.sentences.layers import BUILT_IN, Layers
from srlfw.sentences.sentence import Sentence
from srlfw.text.alignment import aligned, joined


def paired(
    gold: Iterable[Sentence], predicted: Iterable[Sentence], layers: Layers = BUILT_IN
) -> Iterator[tuple[Sentence, Sentence]]:
    """A pair for each gold sentence, `aligned` if need be. The first whose characters differ is refused."""
    guesses = iter(predicted)
    for number, (truth, guess) in enumerate(zip_longest(gold, guesses), 1):
        if truth is None or guess is None:
            ended, other = ("gold", guess) if truth is None else ("predicted", truth)
            raise SrlfwError(
                f"the {ended} file ends after {number - 1:,} sentences, "
                f"but the other goes on at {other.where}"
            )
        if cause := _difference(truth, guess):
            if not (
                pair := aligned(truth, guess, layers) or _with_later_parts(truth, guess, guesses, layers)
            ):
                raise SrlfwError(
                    f"sentence {number} differs between {truth.where} and {guess.where}: {cause}"
                )
            truth, guess = pair
        yield truth, guess


def _with_later_parts(
    gold: Sentence, first: Sentence, guesses: Iterator[Sentence], layers: Layers
) -> tuple[Sentence, Sentence] | None:
    """`label` may have cut the text of one gold sentence into several."""
    parts = [first]
    for guess in guesses:
        if not guess.input_start or (guess.input_line, guess.id) != (first.input_line, first.id):
            break
        parts.append(guess)
        if len(parts) > len(gold.raw_text()):
            break
        if pair := aligned(gold, joined(parts, layers), layers):
            return pair
    return None


def _difference(gold: Sentence, predicted: Sentence) -> str | None:
    if gold.words == predicted.words:
        return None
    if len(gold.words) != len(predicted.words):
        return f"gold has {len(gold.words)} words, and the prediction {len(predicted.words)}"
    for place, pair in enumerate(zip(gold.words, predicted.words, strict=True)):
        if pair[0] != pair[1] and PLACEHOLDER not in pair:
            return f"word {place} is {pair[0]!r} in gold, and {pair[1]!r} in the prediction"
    return None
