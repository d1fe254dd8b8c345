"""What the span model sees of a span: the words at and around its edges, its tags, and verbs near it."""

from itertools import chain, combinations, product

import numpy as np
from numpy.typing import NDArray

from srlfw import Batch, Column, Texts, Units
from srlfw.arrays import ints, offsets_of
from srlfw.features import once

LENGTH_STEPS = (2, 3, 4, 5, 6, 8, 11, 15)

_EDGES = "before", "first", "last", "after"
_FARTHER = "before2", "first2", "last2", "after2"
_VERBS = "verb_before", "verb_inside", "verb_after"

# A feature is atoms joined by `&`. An atom is a property of the span, or `column.place` of one word.
# A tag's class is its coarse tag; a word's initial and final are its first and last characters.
FEATURES = (
    *map(".".join, product(("word", "tag", "class", "initial", "final"), _EDGES)),
    *map(".".join, product(("word", "tag"), _FARTHER + _VERBS)),
    *(f"class.{one} & class.{other}" for one, other in combinations(_EDGES, 2)),
    *(f"length & class.{place}" for place in _EDGES),
    "length", "classes", "classes & class.before", "classes & class.after",
    "tag.before & tag.first", "tag.last & tag.after", "tag.first & tag.last", "tag.before & tag.after",
    "class.before & class.first & class.last", "class.first & class.last & class.after",
    "class.before & class.first & class.last & class.after",
    "class.before2 & class.before & class.first", "class.before & class.first & class.first2",
    "class.last2 & class.last & class.after", "class.last & class.after & class.after2",
    "word.before & class.first", "word.before & class.last", "word.first & class.last",
    "word.first & class.after", "word.last & class.first", "word.last & class.after",
    "word.after & class.first", "word.after & class.last",
    "word.before & word.first", "word.last & word.after", "word.first & word.last",
    "final.last & final.after", "final.before & final.last",
    "verbs_before", "verbs_inside", "verbs_after", "verbs_before & verbs_inside & verbs_after",
    "verbs_inside & class.before & class.after", "verbs_inside & word.before", "verbs_inside & word.first",
    "tag.verb_before & tag.verb_inside", "tag.verb_inside & tag.verb_after",
)  # fmt: skip

_TERMS = [feature.split(" & ") for feature in FEATURES]
ATOMS = list(dict.fromkeys(chain(*_TERMS)))
CONJUNCTIONS = offsets_of(ints(map(len, _TERMS))), ints(map(ATOMS.index, chain(*_TERMS)))
"""The features as a ragged array of their atoms' numbers."""


@once
def _word_columns(batch: Batch) -> dict[str, Column]:
    words = batch.words
    # One letter says little, so a language that is written in letters gets three.
    size = 3 if batch.language.spaced else 1
    return {"word": words, "initial": words.map(lambda w: w[:size]), "final": words.map(lambda w: w[-size:])}


def atoms(spans: Units, tags: Texts) -> NDArray[np.uint32]:
    """[spans, atoms]: the hash of each. `tags` are those of the batch's words, given or predicted."""
    batch, start, end = spans.batch, spans.start, spans.end
    classes = tags.map(batch.language.coarse_tag)
    columns = _word_columns(batch) | {"tag": tags, "class": classes}
    is_verb = tags.test(batch.language.is_verb)
    verbs_until = offsets_of(is_verb.astype(np.int64))
    verbs = np.append(np.flatnonzero(is_verb), -1)  # the last stands for none, in either direction
    inside = verbs_until[end] - verbs_until[start]
    places = {
        "before2": start - 2, "before": start - 1, "first": start, "first2": start + 1,
        "last2": end - 2, "last": end - 1, "after": end, "after2": end + 1,
        "verb_before": verbs[verbs_until[start] - 1],
        "verb_inside": np.where(inside, verbs[verbs_until[start]], -1),
        "verb_after": verbs[verbs_until[end]],
    }  # fmt: skip
    whole = {
        "length": Column.of(np.digitize(end - start, LENGTH_STEPS)),
        "classes": classes.chain(start, end),
        "verbs_before": Column.of(np.minimum(verbs_until[start] - verbs_until[spans.sentence_start], 2)),
        "verbs_inside": Column.of(np.minimum(inside, 2)),
        "verbs_after": Column.of(np.minimum(verbs_until[spans.sentence_end] - verbs_until[end], 2)),
    }
    table = np.empty((len(spans), len(ATOMS)), np.uint32)
    for number, atom in enumerate(ATOMS):
        column, _, place = atom.partition(".")
        table[:, number] = (spans.at(columns[column], places[place]) if place else whole[atom]).hashes
    return table
