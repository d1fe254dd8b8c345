"""What a study counts of arguments, besides their metrics. Each breakdown counts as a metric does."""

import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from typing import TypeAlias

from srlfw.scoring.arguments import Pieces, whole_arguments
from srlfw.scoring.metric import Tally
from srlfw.sentences.sentence import Sentence

Whole: TypeAlias = tuple[str, Pieces]

LENGTHS = [*map(str, range(1, 11)), "11+"]
DISTANCES = {0: "0", 1: "1", 2: "2", 3: "3 to 5", 6: "6 to 10", 11: "11+"}  # by where each begins
WRONG_LABEL, WRONG_BOUNDARY, MISSED, SPURIOUS = ERRORS = "wrong label", "wrong boundary", "missed", "spurious"


def propositions(gold: Sentence, predicted: Sentence) -> Iterator[tuple[int, list[Whole], list[Whole]]]:
    """Each predicate with its gold and its predicted arguments, except those that gold leaves unknown."""
    wanted, found = ({prop.predicate: prop for prop in s.props or ()} for s in (gold, predicted))
    for predicate in sorted(wanted.keys() | found.keys()):
        truth, guess = wanted.get(predicate), found.get(predicate)
        if truth is None or truth.args is not None:
            yield predicate, whole_arguments(truth) if truth else [], whole_arguments(guess) if guess else []


def _by(group: Callable[[int, Pieces], str]) -> Callable[[Sentence, Sentence, Tally], None]:
    """Recall is over the gold arguments of a group, and precision over the predicted ones."""

    def count(gold: Sentence, predicted: Sentence, tally: Tally) -> None:
        for predicate, *sides in propositions(gold, predicted):
            tally.match(*([(group(predicate, whole[1]), whole) for whole in side] for side in sides))

    return count


def _length(predicate: int, pieces: Pieces) -> str:
    return LENGTHS[min(sum(end - start for start, end in pieces), len(LENGTHS)) - 1]


def _distance(predicate: int, pieces: Pieces) -> str:
    predicate = max(predicate, ~predicate)  # see `aligned`
    between = min(max(start - predicate - 1, predicate - end, 0) for start, end in pieces)
    return list(DISTANCES.values())[bisect_right(list(DISTANCES), between) - 1]


def sort_errors(gold: list[Whole], predicted: list[Whole]) -> Iterator[tuple[str, str, str]]:
    """Each error's kind, gold role and predicted role. An argument is in one error at most.

    Equal spans pair off first, then overlapping ones: those with equal roles, then those that share most.
    """
    wanted, found = Counter(gold) - Counter(predicted), Counter(predicted) - Counter(gold)
    ranked = sorted(
        (truth[1] != guess[1], truth[0] != guess[0], -shared, truth, guess)
        for truth, guess in product(wanted, found)
        if (shared := sum(max(0, min(a[1], b[1]) - max(a[0], b[0])) for a, b in product(truth[1], guess[1])))
    )
    for moved, _, _, truth, guess in ranked:
        while wanted[truth] and found[guess]:
            wanted[truth] -= 1
            found[guess] -= 1
            yield WRONG_BOUNDARY if moved else WRONG_LABEL, truth[0], guess[0]
    yield from ((MISSED, role, "") for role, _ in wanted.elements())
    yield from ((SPURIOUS, "", role) for role, _ in found.elements())


def _count_errors(gold: Sentence, predicted: Sentence, tally: Tally) -> None:
    """An error's label is its kind and roles as JSON, and it counts as missed."""
    for _, truth, guess in propositions(gold, predicted):
        for error in sort_errors(truth, guess):
            tally[json.dumps(error)].missed += 1


BREAKDOWNS = {
    "argument_length": _by(_length),
    "argument_distance": _by(_distance),
    "argument_errors": _count_errors,
}
