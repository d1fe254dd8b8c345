"""Cutting a stream into batches whose memory is bounded, whatever the number of jobs."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from srlfw.data.sentence import Sentence

T = TypeVar("T")

BATCH_UNITS = 30_000


def batches_by(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    batch: list[T] = []
    filled = 0
    for item in items:
        batch.append(item)
        filled += size(item)
        if filled >= limit:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def batches(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    return batches_by(sentences, _units, BATCH_UNITS)


def _units(sentence: Sentence) -> int:
    """About how many units labeling it takes: each word, once for each predicate."""
    length = len(sentence.words or sentence.text or ())
    predicates = length // 5 if sentence.props is None else len(sentence.props)
    return 1 + length * max(1, predicates)
