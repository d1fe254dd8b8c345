from collections import Counter, defaultdict
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from srlfw import Sentence
from srlfw.sentences.splits import by_tenths, folds, groups, held_out


def sentence(word, document=None):
    return Sentence([str(word)], document=document)


corpora = st.lists(st.builds(sentence, st.integers(0, 30), st.none() | st.integers(0, 12)), max_size=60)


def key(sentence):
    return tuple(sentence.words) if sentence.document is None else sentence.document


def is_whole(keys, parts):
    found = defaultdict(set)
    for own, part in zip(keys, parts, strict=True):
        found[own].add(part)
    return all(len(own) == 1 for own in found.values())


@given(corpora)
def test_groups_are_documents_or_else_repeats(sentences):
    order = list(dict.fromkeys(map(key, sentences)))
    assert groups(sentences) == [order.index(key(s)) for s in sentences]


@given(corpora)
def test_tied_groups_are_the_connected_components(sentences):
    component = list(range(len(sentences)))
    for (i, a), (j, b) in combinations(enumerate(sentences), 2):
        if a.words == b.words or key(a) == key(b):
            component = [component[i] if own == component[j] else own for own in component]
    found = groups(sentences, tied=True)
    assert is_whole(component, found) and is_whole(found, component)


@given(corpora, st.integers(2, 12))
def test_folds_are_as_many_as_can_be_and_cut_no_group(sentences, count):
    found, keys = folds(sentences, count), list(map(key, sentences))
    if len(set(keys)) < count:
        keys = [tuple(s.words) for s in sentences]
    assert set(found) == set(range(min(count, len(set(keys)))))
    assert is_whole(keys, found)


@given(st.lists(st.integers(1, 9), min_size=12, max_size=60), st.integers(2, 12))
def test_folds_are_even_runs_of_neighbors(sizes, count):
    sentences = [sentence(n, document) for document, size in enumerate(sizes) for n in range(size)]
    found = folds(sentences, count)
    assert found == sorted(found)
    assert max(Counter(found).values()) < len(sentences) / count + max(sizes)


@given(corpora, st.floats(0, 0.5))
def test_held_out_cuts_documents_or_repeats_but_not_both(sentences, share):
    held = held_out(sentences, share)
    assert is_whole(map(key, sentences), held) or is_whole((tuple(s.words) for s in sentences), held)
    assert not (sentences and all(held))


@given(st.integers(1, 400), st.integers(400, 800), st.floats(0.05, 0.5))
def test_held_out_is_near_its_share_whatever_the_documents(size, total, share):
    held = held_out([sentence(n, n // size) for n in range(total)], share)
    assert share / 2 <= sum(held) / total <= 2 * share


@given(corpora)
def test_tenths_are_a_partition_in_order(sentences):
    numbers = groups(sentences, tied=True)
    splits = by_tenths(sentences, numbers)
    for name, ends in ("train", range(8)), ("dev", [8]), ("test", [9]):
        assert splits[name] == [s for s, n in zip(sentences, numbers, strict=True) if n % 10 in ends]
    for first, second in combinations(splits.values(), 2):
        assert {s.words[0] for s in first}.isdisjoint(s.words[0] for s in second)
