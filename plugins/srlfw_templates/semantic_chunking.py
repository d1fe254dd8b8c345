"""The features for tagging units with arguments (section 4.2.1)."""

from collections.abc import Callable
from functools import reduce
from operator import and_

import numpy as np

from srlfw import Batch, Column, Ints, TemplateGroup, Texts, Units, template
from srlfw.arrays import Bools, offsets_of
from srlfw.features import once


@once
def own_chunk(units: Units) -> Ints:
    return units.batch.chunks.of_word[units.last]


@once
def _chunk_heads(batch: Batch) -> Ints:
    return batch.heads(batch.chunks.start, batch.chunks.type.select(batch.chunks.of_word), batch.tags)


@once
def head(units: Units) -> Ints:
    """A chunk's head word by the language's rules. A unit that is one word is its own head."""
    return np.where(units.start == units.last, units.start, _chunk_heads(units.batch)[own_chunk(units)])


@once
def chunks_between(units: Units) -> tuple[Ints, Ints]:
    """The range of chunks that lie strictly between each unit and its predicate."""
    own, predicate = own_chunk(units), units.batch.chunks.of_word[units.predicate]
    start = np.minimum(own, predicate) + 1
    return start, np.maximum(start, np.maximum(own, predicate))


def count_in(marks: Bools, starts: Ints, ends: Ints) -> Ints:
    """How many of each range of rows are marked."""
    before = offsets_of(marks.astype(np.int64))
    return before[ends] - before[starts]


@once
def verbs(batch: Batch) -> Bools:
    return batch.tags.test(batch.language.is_verb)


class SyntacticChunk(TemplateGroup):
    """A chunk's type, length, head word, tags, position and neighboring words (section 4.2.1)."""

    name = "chunk"
    expressions = ("word_before", "word_after", "pos_before", "pos_after")

    @template("chunks", "pos")
    def chunk_type(self, units: Units) -> Column:
        """The type of the chunk that the unit is, or is in."""
        return units.batch.chunks.type[own_chunk(units)]

    @template()
    def length(self, units: Units) -> Column:
        """The number of the unit's words."""
        return Column.of(units.end - units.start)

    @template("chunks", "pos")
    def head_word(self, units: Units) -> Column:
        """The head word of the unit's chunk, or the unit itself if it is one word."""
        return units.batch.words[head(units)]

    @template("chunks", "pos")
    def head_pos(self, units: Units) -> Column:
        """The tag of the unit's head word."""
        return units.batch.tags[head(units)]

    @template("chunks", "pos")
    def head_iob(self, units: Units) -> Column:
        """The IOB2 chunk tag of the unit's head word."""
        return units.batch.chunks.iob[head(units)]

    @template("pos")
    def pos_chain(self, units: Units) -> Column:
        """The tags of the unit's words, in order."""
        return units.batch.tags.chain(units.start, units.end)

    @template("predicate")
    def position(self, units: Units) -> Column:
        """Whether the unit is before the predicate, is after it, or holds it."""
        return Texts(
            (units.end > units.predicate) * 1 + (units.start > units.predicate), ["before", "here", "after"]
        )


class Predicate(TemplateGroup):
    """The predicate's word, tag and verb class (sections 4.2.1 and 4.2.2)."""

    name = "predicate"

    @template("predicate")
    def predicate_word(self, units: Units) -> Column:
        """The predicate's word."""
        return units.batch.words[units.predicate]

    @template("predicate", "pos")
    def predicate_pos(self, units: Units) -> Column:
        """The predicate's tag."""
        return units.batch.tags[units.predicate]

    @template("predicate")
    def verb_class(self, units: Units) -> Column:
        """The number of roles in each of the predicate's framesets, as in C1C2."""
        return _verb_classes(units.batch)[units.proposition]


def of_predicates(batch: Batch, describe: Callable[[str], str]) -> Texts:
    """A value for each proposition, from its predicate in lower case, as the frames spell it."""
    return batch.predicate_words.map(lambda word: describe(word.lower()))


@once
def _verb_classes(batch: Batch) -> Texts:
    def verb_class(word: str) -> str:
        return "".join(f"C{size}" for size in sorted(map(len, batch.frames.get(word, ()))))

    return of_predicates(batch, verb_class)


class PredicateContext(TemplateGroup):
    """The tags and chunk tags around the predicate, and the number of verbs (section 4.2.1)."""

    name = "predicate_context"

    @template("predicate", "chunks", "pos")
    def predicate_iob_context(self, units: Units) -> Column:
        """The IOB2 chunk tags from two words before the predicate to two after."""
        return reduce(and_, (units.at(units.batch.chunks.iob, units.predicate + at) for at in range(-2, 3)))

    @template("predicate", "pos")
    def pos_before_predicate(self, units: Units) -> Column:
        """The tag of the word before the predicate."""
        return units.tag(units.predicate - 1)

    @template("predicate", "pos")
    def pos_after_predicate(self, units: Units) -> Column:
        """The tag of the word after the predicate."""
        return units.tag(units.predicate + 1)

    @template("pos")
    def number_of_predicates(self, units: Units) -> Column:
        """The number of verbs in the sentence, by their tags, whichever predicates are asked for."""
        return Column.of(count_in(verbs(units.batch), units.sentence_start, units.sentence_end))


class Link(TemplateGroup):
    """The path of chunks from the unit to the predicate, and the distance between them (section 4.2.1)."""

    name = "link"

    @template("predicate", "chunks", "pos")
    def path(self, units: Units) -> Column:
        """The chunk types between the unit and the predicate, with the tags of the two at its ends."""
        left, right = np.minimum(head(units), units.predicate), np.maximum(head(units), units.predicate)
        tags = units.batch.tags
        return tags[left] & units.batch.chunks.type.chain(*chunks_between(units)) & tags[right]

    @template("predicate", "chunks", "pos")
    def distance(self, units: Units) -> Column:
        """How many chunks the unit is from the predicate."""
        return Column.of(abs(own_chunk(units) - units.batch.chunks.of_word[units.predicate]))

    @template("predicate", "chunks", "pos")
    def vp_distance(self, units: Units) -> Column:
        """The number of VP chunks between the unit and the predicate."""
        is_vp = units.batch.chunks.type.test(lambda label: label.upper().startswith("VP"))
        return Column.of(count_in(is_vp, *chunks_between(units)))


class Combined(TemplateGroup):
    """The unit's position joined with its head word or tag, the predicate or its class (section 4.2.1)."""

    name = "combined"
    expressions = (
        "position & head_word",
        "position & predicate_word",
        "position & head_word & predicate_word",
        "position & verb_class",
        "position & head_word & verb_class",
        "position & head_pos & predicate_word",
        "position & head_pos",
        "position & head_pos & verb_class",
    )


TEMPLATES = SyntacticChunk, Predicate, PredicateContext, Link, Combined
