"""A batch of sentences as columns, with all its words numbered from 0 in one run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from srlfw.arrays import Ints, ints, offsets_of, rows_of
from srlfw.features.columns import Column, Texts
from srlfw.sentences.annotations import Proposition
from srlfw.sentences.layer import OUTSIDE
from srlfw.sentences.layers import BUILT_IN, Layers
from srlfw.sentences.sentence import Sentence
from srlfw.text.frames import Frames
from srlfw.text.language import Language

Owner = TypeVar("Owner", bound="Cached")
T = TypeVar("T")


class Cached:
    """The base of objects that keep the results of functions marked with `once`."""

    @cached_property
    def cache(self) -> dict[object, Any]:
        return {}


def once(compute: Callable[[Owner], T]) -> Callable[[Owner], T]:
    """Make `compute`, a function of a batch or of units, run only once for each of them."""

    @wraps(compute)
    def cached(owner: Owner) -> T:
        if compute not in owner.cache:
            owner.cache[compute] = compute(owner)
        result: T = owner.cache[compute]
        return result

    return cached


@dataclass(frozen=True)
class Chunks:
    """A batch's chunks, which cover it: a word outside every chunk is one of its own, of type O."""

    start: Ints
    end: Ints
    type: Texts
    of_word: Ints  # the chunk that each word is in
    iob: Column  # each word's IOB2 tag


class Batch(Cached):
    """Some sentences as columns, with a row for each word. The words are numbered across all of them.

    Each column is computed once, when it is first used.

    Attributes:
        sentences: The sentences, into which a stage writes its layers.
        language: The rules of their language and tag set.
        frames: The core roles that each sense of a predicate takes.
        layers: All the registered layers, by name.
        wants_confidence: Whether arguments are to get a confidence, which takes time.
        offsets: The number of each sentence's first word, and then the number of all the words.
        sentence_of_word: The sentence that each word is in.
    """

    def __init__(
        self,
        sentences: Sequence[Sentence],
        language: Language,
        frames: Frames,
        wants_confidence: bool = False,
        layers: Layers = BUILT_IN,
    ) -> None:
        self.sentences = sentences
        self.language = language
        self.frames = frames
        self.layers = layers
        self.wants_confidence = wants_confidence
        self.offsets = offsets_of(ints(len(sentence.words) for sentence in sentences))
        self.sentence_of_word = rows_of(self.offsets)

    def __len__(self) -> int:
        return len(self.sentence_of_word)

    @cached_property
    def words(self) -> Texts:
        """The words, as the language normalizes them."""
        written = Texts.from_strings(chain.from_iterable(s.words for s in self.sentences))
        return written.map(self.language.normalize)

    @cached_property
    def tags(self) -> Texts:
        """The words' parts of speech."""
        return Texts.from_strings(chain.from_iterable(s.pos or () for s in self.sentences))

    def column(self, layer: str) -> Texts:
        """The `layer` of this name, as a string for each word. A template must list it as a need."""
        if layer not in self.cache:
            values = chain.from_iterable(map(self.layers[layer].by_word, self.sentences))
            self.cache[layer] = Texts.from_strings(values)
        return self.cache[layer]

    @cached_property
    def coarse_tags(self) -> Texts:
        """The words' parts of speech, without their finer distinctions."""
        return self.tags.map(self.language.coarse_tag)

    @cached_property
    def props(self) -> list[Proposition]:
        """The propositions of all the sentences, in order."""
        return [prop for sentence in self.sentences for prop in sentence.props or ()]

    @cached_property
    def predicates(self) -> Ints:
        """The word of each of `props`."""
        counts = ints(len(sentence.props or ()) for sentence in self.sentences)
        return ints(prop.predicate for prop in self.props) + self.offsets[:-1].repeat(counts)

    @cached_property
    def proposition_of_word(self) -> Ints:
        """For each word that is a predicate, the number of its proposition among `props`."""
        numbers = np.zeros(len(self), np.int64)
        numbers[self.predicates] = np.arange(len(self.predicates))
        return numbers

    @cached_property
    def predicate_words(self) -> Texts:
        """The predicates as a column of their own, so that work on them is not done for every word."""
        return self.words.select(self.predicates)

    @cached_property
    def chunks(self) -> Chunks:
        """The chunks as columns: `start`, `end` and `type`, and for each word `of_word` and `iob`."""
        given = [chunk for sentence in self.sentences for chunk in sentence.chunks or ()]
        base = self.offsets[:-1].repeat(ints(len(s.chunks or ()) for s in self.sentences))
        starts, ends = ints(c.start for c in given) + base, ints(c.end for c in given) + base
        labels = Texts.from_strings([*(chunk.label for chunk in given), OUTSIDE])

        continues = np.zeros(len(self) + 1, np.int64)
        continues[starts + 1] += 1
        continues[ends] -= 1
        opens = continues.cumsum()[:-1] == 0
        start, of_word = np.flatnonzero(opens), opens.cumsum() - 1
        codes = np.full(len(start), labels.codes[-1])
        codes[of_word[starts]] = labels.codes[:-1]

        tags = [t if t == OUTSIDE else f"{edge}-{t}" for t in labels.vocabulary for edge in "IB"]
        return Chunks(
            start=start,
            end=np.append(start[1:], len(self)),
            type=Texts(codes, labels.vocabulary),
            of_word=of_word,
            iob=Texts(2 * codes[of_word] + opens, tags),
        )

    def heads(self, starts: Ints, parents: Texts, children: Texts) -> Ints:
        """The head child of each of some phrases, by the language's rules.

        Args:
            starts: The row of each phrase's first child.
            parents: For each child, the label of its phrase.
            children: Each child's own label or tag.
        """
        codes, pairs = parents.pairs(children)
        rank, from_left = np.array([self.language.head_rank(*pair) for pair in pairs]).reshape(-1, 2).T
        size = len(codes)
        place = np.where(from_left[codes], np.arange(size), 2 * size - 1 - np.arange(size))
        best = np.minimum.reduceat(rank[codes] * 2 * size + place, starts) % (2 * size)
        return np.where(best < size, best, 2 * size - 1 - best)
