"""Cutting a stream into batches whose memory is bounded, whatever the number of jobs."""

from collections.abc import Iterable, Iterator

from srlfw.parallel import batches_by
from srlfw.sentences.sentence import Sentence

BATCH_UNITS = 30_000
WORD_BYTES = 4  # a word takes a little more than this in UTF-8, both in Chinese and in English


def batches(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """Cut a stream of `sentences` into lists that are small enough to label at once."""
    return batches_by(sentences, _units, BATCH_UNITS)


def _units(sentence: Sentence) -> int:
    """About how many units labeling it takes: each word, once for each predicate."""
    length = len(sentence.words) or len((sentence.text or "").encode(errors="replace")) // WORD_BYTES
    predicates = length // 5 if sentence.props is None else len(sentence.props)
    return 1 + length * max(1, predicates)
