"""Dividing sentences into splits and folds, so that a document or a repeated sentence stays together."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import Literal, TypeAlias, get_args

from srlfw.sentences.sentence import Sentence

Split: TypeAlias = Literal["train", "dev", "test"]
"""The name of one part of a corpus."""
SPLITS: tuple[Split, ...] = get_args(Split)
"""The names of all the parts of a corpus."""

HELD_OUT_RUNS = 8


def wording(sentence: Sentence) -> tuple[str, ...]:
    """The words of a sentence, or its text, as a key that its repeats share."""
    return tuple(sentence.words or [sentence.text or ""])


def groups(sentences: Sequence[Sentence], by_document: bool = True, tied: bool = False) -> list[int]:
    """For each sentence, a number that it shares with its document, or else with its repeats.

    Groups are numbered as they first appear. With `tied`, documents that share a sentence are one group.
    """
    leaders: dict[Hashable, Hashable] = {}

    def leader(key: Hashable) -> Hashable:  # by union-find
        while (above := leaders.setdefault(key, key)) != key:
            leaders[key], key = leaders[above], above
        return key

    keys = [str(s.document) if by_document and s.document is not None else wording(s) for s in sentences]
    for sentence, key in zip(sentences, keys, strict=True) if tied else ():
        leaders[leader(wording(sentence))] = leader(key)
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(leader(key), len(numbers)) for key in keys]


def folds(sentences: Sequence[Sentence], count: int) -> list[int]:
    """For each of `sentences`, which of `count` folds it is in. A fold is a run of neighbors.

    With fewer documents than folds, documents are cut. With fewer different sentences, there are fewer folds.
    """
    own = groups(sentences)
    if len(set(own)) < count:
        own = groups(sentences, by_document=False)
    starts, numbers, fold = _starts(own), [], -1
    for group, start in enumerate(starts):
        if start * count >= (fold + 1) * len(own) or len(starts) - group <= count - fold - 1:
            fold += 1
        numbers.append(fold)
    return [numbers[group] for group in own]


def held_out(sentences: Sequence[Sentence], share: float) -> list[bool]:
    """For each of `sentences`, whether it is in the `share` that is held out.

    Those are a few evenly spaced runs, so that they span the corpus. Documents are cut only where whole ones
    would miss the share by a factor of two.
    """
    for by_document in True, False:
        starts = _starts(own := groups(sentences, by_document))
        held = [(starts[group] * HELD_OUT_RUNS / len(own)) % 1 >= 1 - share for group in own]
        if share / 2 * len(own) <= sum(held) <= min(2 * share, (1 + share) / 2) * len(own):
            break
    return held


def _starts(groups: list[int]) -> list[int]:
    """How many sentences the groups before each one have."""
    return list(accumulate(Counter(groups).values(), initial=0))[:-1]


def by_tenths(sentences: Sequence[Sentence], groups: Sequence[int]) -> dict[Split, list[Sentence]]:
    """Split `sentences` by their numbers in `groups`: those ending in 8 are dev, and those in 9 test."""
    scored: dict[int, Split] = {8: "dev", 9: "test"}
    splits: dict[Split, list[Sentence]] = {split: [] for split in SPLITS}
    for sentence, group in zip(sentences, groups, strict=True):
        splits[scored.get(group % 10, "train")].append(sentence)
    return splits
