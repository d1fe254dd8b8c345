import random

import pytest

from srlfw import Proposition, Sentence, Units
from srlfw.arrays import ints
from srlfw.features import MAX_STEPS, arcs, head_words, routes
from support import context_of


def random_forest(draw):
    order = list(range(draw.randint(1, 16)))
    draw.shuffle(order)
    heads = [-1] * len(order)
    for place, word in enumerate(order):
        heads[word] = draw.choice([-1, *order[:place][-2:] * 8])
    extra = {"dependency_heads": heads, "relations": [f"r{word}" for word in range(len(order))]}
    return Sentence(["w"] * len(order), props=[Proposition(word) for word in order[-2:]], extra=extra)


def line_up(sentence, word):
    return [word, *line_up(sentence, sentence.extra["dependency_heads"][word])] if word >= 0 else []


@pytest.mark.parametrize("seed", range(5))
def test_paths_are_those_that_walking_up_both_lines_finds(registry, seed):
    draw = random.Random(seed)
    batch = context_of(registry).batch([random_forest(draw) for _ in range(20)])
    units, expected = Units.around_predicates(batch), []
    for unit in units.each():
        above, below = line_up(unit.sentence, unit.predicate), line_up(unit.sentence, unit.start)
        up, down = (
            [f"r{w}↑" for w in above if w not in below],
            [f"↓r{w}" for w in below[::-1] if w not in above],
        )
        expected.append(f"{''.join(up)}|{''.join(down)}" if len(up + down) <= MAX_STEPS else "∅")
    paths = routes(units).path(arcs(batch).relation)
    assert paths.values() == expected
    assert len(set(paths.hashes)) == len(set(expected)) == len(set(zip(paths.hashes, expected, strict=True)))


def test_a_spans_head_is_its_highest_word(registry):
    sentence = Sentence(list("abcde"), extra={"dependency_heads": [1, 4, 3, 1, -1]})
    batch = context_of(registry).batch([sentence, sentence])
    units = Units(batch, ints([0, 4]), ints([0, 2, 7, 5]), ints([4, 4, 8, 10]))
    assert head_words(units).tolist() == [1, 3, 7, 9]
