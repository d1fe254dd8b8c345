"""Features of the sentence around a unit and its predicate, which the paper does not have."""

import numpy as np

from srlfw import Bag, Batch, Column, Ints, TemplateGroup, Texts, Units, template
from srlfw.arrays import Bools
from srlfw.features import once
from srlfw_templates.semantic_chunking import chunks_between, count_in, of_predicates, own_chunk, verbs

NEARBY_CHUNKS = 3
FAR_WORDS = 8
STEM_LENGTH = 4


@once
def _nearest_verbs(batch: Batch) -> tuple[Ints, Ints]:
    """For each word, the last verb before it and the first after it, perhaps in another sentence."""
    places = np.flatnonzero(verbs(batch))
    padded, words = np.concatenate([[-1], places, [len(batch)]]), np.arange(len(batch))
    return padded[places.searchsorted(words)], padded[places.searchsorted(words, "right") + 1]


def _nearby_chunks(units: Units, chunk: Ints, leftward: Bools | bool) -> Column:
    chunks = units.batch.chunks
    first, last = chunks.of_word[units.sentence_start], chunks.of_word[units.sentence_end - 1]
    start = np.where(leftward, np.maximum(first, chunk - NEARBY_CHUNKS), chunk + 1)
    return chunks.type.chain(start, np.where(leftward, chunk, np.minimum(last, chunk + NEARBY_CHUNKS) + 1))


class NearbyChunks(TemplateGroup):
    """The types of the chunks around the unit and around the predicate."""

    name = "nearby_chunks"
    expressions = ("chunk_type[-1]", "chunk_type[1]")

    @template("predicate", "chunks", "pos")
    def chunk_path(self, units: Units) -> Column:
        """The types of the chunks between the unit and the predicate."""
        return units.batch.chunks.type.chain(*chunks_between(units))

    @template("predicate", "chunks", "pos")
    def chunks_beyond(self, units: Units) -> Column:
        """The types of the three chunks on the unit's far side from the predicate."""
        return _nearby_chunks(units, own_chunk(units), units.start < units.predicate)

    @template("predicate", "chunks", "pos")
    def chunks_before_predicate(self, units: Units) -> Column:
        """The types of the three chunks before the predicate's."""
        return _nearby_chunks(units, units.batch.chunks.of_word[units.predicate], leftward=True)

    @template("predicate", "chunks", "pos")
    def chunks_after_predicate(self, units: Units) -> Column:
        """The types of the three chunks after the predicate's."""
        return _nearby_chunks(units, units.batch.chunks.of_word[units.predicate], leftward=False)


class OtherVerbs(TemplateGroup):
    """The tags of the nearest verbs around the unit and around the predicate."""

    name = "other_verbs"

    @template("predicate", "pos")
    def verb_before_predicate(self, units: Units) -> Column:
        """The tag of the last verb before the predicate."""
        return units.tag(_nearest_verbs(units.batch)[0][units.predicate])

    @template("predicate", "pos")
    def verb_after_predicate(self, units: Units) -> Column:
        """The tag of the first verb after the predicate."""
        return units.tag(_nearest_verbs(units.batch)[1][units.predicate])

    @template("pos")
    def verb_before(self, units: Units) -> Column:
        """The tag of the last verb before the unit."""
        return units.tag(_nearest_verbs(units.batch)[0][units.start])

    @template("pos")
    def verb_after(self, units: Units) -> Column:
        """The tag of the first verb after the unit."""
        return units.tag(_nearest_verbs(units.batch)[1][units.last])


class Inside(TemplateGroup):
    """An argument's length, its tags and verbs, and its last word's characters."""

    name = "inside"
    expressions = (
        "length",
        "first_character",
        "last_character",
        "position & predicate_word",
        "position & predicate_pos & first_pos",
        "position & predicate_pos & last_pos",
    )

    @template("pos")
    def verbs_inside(self, units: Units) -> Column:
        """Whether the unit has no verb, one, or more."""
        return Column.of(np.minimum(2, count_in(verbs(units.batch), units.start, units.end)))

    @template("pos")
    def coarse_pos_chain(self, units: Units) -> Column:
        """The coarse tags of the unit's words, in order."""
        return units.batch.coarse_tags.chain(units.start, units.end)

    @template("pos")
    def tags_inside(self, units: Units) -> Bag:
        """The coarse tag of each of the unit's first eight words."""
        return units.batch.coarse_tags.bag(units.start, np.minimum(units.end, units.start + FAR_WORDS))


class Usage(TemplateGroup):
    """The predicate's stem, frame and preceding word, joined with the unit's start."""

    name = "usage"
    expressions = (
        "position & predicate_stem & first_pos",
        "predicate_stem & first_word",
        "position & frame_roles & first_pos",
        "position & word_before_predicate & predicate_pos",
    )


@once
def _stems(batch: Batch) -> Texts:
    return of_predicates(batch, lambda word: word[:STEM_LENGTH])


@once
def _frame_roles(batch: Batch) -> Texts:
    return of_predicates(batch, lambda word: " ".join((batch.frames.get(word) or [[]])[0]))


@template("predicate")
def predicate_stem(units: Units) -> Column:
    """The predicate's first four characters in lower case, which most of its inflections share."""
    return _stems(units.batch)[units.proposition]


@template("predicate")
def frame_roles(units: Units) -> Column:
    """The core roles of the predicate's first frameset."""
    return _frame_roles(units.batch)[units.proposition]


@template("predicate", "pos")
def predicate_coarse_pos(units: Units) -> Column:
    """The predicate's tag, less its finer distinctions."""
    return units.batch.coarse_tags[units.predicate]


@template("predicate")
def word_distance(units: Units) -> Column:
    """How many words before or after the predicate the unit's nearer edge is, up to eight."""
    nearer = np.where(units.start > units.predicate, units.start, units.last)
    return Column.of(np.minimum(np.maximum(nearer - units.predicate, -FAR_WORDS), FAR_WORDS))


@template("predicate", "pos")
def verbs_between(units: Units) -> Column:
    """Whether no verb, one, or more stand between the unit and the predicate."""
    start = np.minimum(units.end, units.predicate + 1)
    end = np.maximum(start, np.maximum(units.start, units.predicate))
    return Column.of(np.minimum(2, count_in(verbs(units.batch), start, end)))


@template()
def short_length(units: Units) -> Column:
    """The number of the unit's words, up to eight."""
    return Column.of(np.minimum(units.end - units.start, FAR_WORDS))


@template("predicate")
def word_before_predicate(units: Units) -> Column:
    """The word before the predicate."""
    return units.word(units.predicate - 1)


@template("predicate")
def word_after_predicate(units: Units) -> Column:
    """The word after the predicate."""
    return units.word(units.predicate + 1)


TEMPLATES = (
    Usage,
    NearbyChunks,
    OtherVerbs,
    Inside,
    predicate_coarse_pos,
    word_distance,
    verbs_between,
    short_length,
    predicate_stem,
    frame_roles,
    word_before_predicate,
    word_after_predicate,
)
