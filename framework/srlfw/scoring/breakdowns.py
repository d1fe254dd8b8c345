"""Arguments counted by length, by distance, by kind of error and by pair of roles, as a metric counts."""

import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from typing import TypeAlias

from srlfw.scoring.arguments import Pieces, whole_arguments
from srlfw.scoring.metric import Counts, Tally
from srlfw.sentences.sentence import Sentence

Whole: TypeAlias = tuple[str, Pieces]

LENGTHS = [*map(str, range(1, 11)), "11+"]
DISTANCES = {0: "0", 1: "1", 2: "2", 3: "3 to 5", 6: "6 to 10", 11: "11+"}  # by where each begins
ERRORS = "wrong role", "wrong boundary", "split or merged", "missing", "extra"
WRONG_ROLE, BOUNDARY, SPLIT, MISSING, EXTRA = ERRORS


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


def errors(gold: list[Whole], predicted: list[Whole]) -> Iterator[tuple[str, list[Whole], list[Whole]]]:
    """Each error's kind, with its gold and its predicted arguments. An argument is in one error at most.

    Arguments with the same span pair off first. The rest form one error wherever they overlap.
    """
    wanted = list((Counter(gold) - Counter(predicted)).elements())
    found = list((Counter(predicted) - Counter(gold)).elements())
    for truth in wanted.copy():
        if guess := next((guess for guess in found if guess[1] == truth[1]), None):
            wanted.remove(truth)
            found.remove(guess)
            yield WRONG_ROLE, [truth], [guess]
    while wanted:
        truths, guesses = [wanted.pop()], []
        for truth in truths:  # which grows
            for guess in _take_overlapping(truth, found):
                guesses.append(guess)
                truths += _take_overlapping(guess, wanted)
        one_to_many = (len(truths) == 1) != (len(guesses) == 1)
        yield MISSING if not guesses else SPLIT if one_to_many else BOUNDARY, truths, guesses
    yield from ((EXTRA, [], [guess]) for guess in found)


def _take_overlapping(argument: Whole, others: list[Whole]) -> list[Whole]:
    taken = [o for o in others if any(a[0] < b[1] and b[0] < a[1] for a, b in product(argument[1], o[1]))]
    others[:] = [other for other in others if other not in taken]
    return taken


def _count_errors(gold: Sentence, predicted: Sentence, tally: Tally) -> None:
    """By kind: `correct` counts the errors, and `excess` and `missed` the arguments that they hold."""
    for _, *sides in propositions(gold, predicted):
        for kind, truths, guesses in errors(*sides):
            tally[kind] += Counts(1, len(guesses), len(truths))


def _count_confusions(gold: Sentence, predicted: Sentence, tally: Tally) -> None:
    """By a gold and a predicted role, as JSON. Where no argument has the same span, the other role is ""."""
    for _, wanted, found in propositions(gold, predicted):
        pairs = [(role, role) for role, _ in (Counter(wanted) & Counter(found)).elements()]
        for kind, truths, guesses in errors(wanted, found):
            apart = [*((role, "") for role, _ in truths), *(("", role) for role, _ in guesses)]
            pairs += [(truths[0][0], guesses[0][0])] if kind == WRONG_ROLE else apart
        for pair in pairs:
            tally[json.dumps(pair)].correct += 1


BREAKDOWNS = {
    "argument_length": _by(_length),
    "argument_distance": _by(_distance),
    "argument_errors": _count_errors,
    "argument_confusions": _count_confusions,
}
