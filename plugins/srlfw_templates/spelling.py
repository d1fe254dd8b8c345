"""Columns of a batch's words that several groups read."""

from srlfw import Batch, Column, Texts
from srlfw.features import once


@once
def first_characters(batch: Batch) -> Texts:
    return batch.words.map(lambda word: word[:1])


@once
def last_characters(batch: Batch) -> Texts:
    return batch.words.map(lambda word: word[-1:])


@once
def word_lengths(batch: Batch) -> Column:
    return Column.of(batch.words.measure(len))


@once
def lowercase_words(batch: Batch) -> Texts:
    return batch.words.map(str.lower)
