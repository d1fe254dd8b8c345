"""What a file says of each word: its vector, or its cluster."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field

from srlfw import (
    Bag,
    Batch,
    Column,
    Ints,
    Language,
    RelativePath,
    SrlfwError,
    State,
    TemplateGroup,
    Texts,
    Units,
    template,
)
from srlfw.arrays import Floats, ranges
from srlfw.files import cache_folder
from srlfw.storage import content_key, load, save
from srlfw_templates.word_files import Entry, cluster_entries, vector_entries, vectors_of, wanted

KEPT_SUFFIX = ".words"  # of the file that a model holds
AXES_WORDS = 20_000  # the principal axes are those of so many words, so that they do not depend on the corpus
PREFIXES = 4, 6, 10


class WordTable(TemplateGroup):
    """Templates that look words up in a file. A word that is not there is tried in lower case."""

    path: RelativePath = Field(description="The text file, which may be compressed")
    max_words: int = Field(
        100_000, ge=1, description="How many of its first words the model keeps, besides those of training"
    )

    def entries(self) -> Iterator[Entry]:
        """The file's words, the commonest first."""
        raise NotImplementedError

    def values(self, entries: Collection[Entry]) -> State:
        """What is kept of `entries`. Under `values` it has an array with a row for each."""
        raise NotImplementedError

    def pinned(self, language: Language, words: Collection[str], earlier: Self | None = None) -> Self:
        if self.path.suffix == KEPT_SUFFIX:
            return self
        kept = wanted(self.entries(), language.normalize, self.max_words, {*words, *map(str.lower, words)})
        if not kept:
            raise SrlfwError(f"{self.path} has no words")
        source = content_key([entry[:2] for entry in islice(kept.values(), self.max_words)]).hex()
        if earlier and earlier._table["source"] == source:
            return self.model_copy(update={"path": earlier.path})
        keys, table = Texts.from_strings(kept).hashes, self.values(kept.values())
        order = keys.argsort()
        table |= {"keys": keys[order], "values": table["values"][order], "source": source}
        path = cache_folder() / "files" / content_key(table).hex() / f"{self.name}{KEPT_SUFFIX}"
        save(table, path)
        return self.model_copy(update={"path": path})

    @cached_property
    def _table(self) -> State:
        assert self.path.suffix == KEPT_SUFFIX, "training pins a group before its templates run"
        return load(self.path)

    def _rows(self, batch: Batch) -> Ints:
        """Each word's row of the table, or -1."""
        keys, rows = self._table["keys"], np.full(len(batch), -1)
        for words in batch.words.map(str.lower), batch.words:
            places = keys.searchsorted(words.hashes) % len(keys)
            rows = np.where(keys[places] == words.hashes, places, rows)
        return rows


class Vectors(WordTable):
    """Word vectors, from a text file of word2vec, GloVe or fastText."""

    name = "vectors"

    dimensions: int = Field(32, ge=1, le=1024, description="Longer vectors are reduced to this size, by PCA")

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        (folder / "vectors.txt").write_text("的 0.1 0.9\n了 0.8 0.3\n在 0.5 0.4\n", "utf-8")
        return [{"path": folder / "vectors.txt"}]

    def entries(self) -> Iterator[Entry]:
        return vector_entries(self.path)

    def values(self, entries: Collection[Entry]) -> State:
        vectors = _unit_length(vectors_of(entries, self.path))
        if vectors.shape[1] > self.dimensions:
            common = vectors[: min(self.max_words, AXES_WORDS)]
            axes = np.linalg.eigh(np.cov(common, rowvar=False, bias=True))[1][:, ::-1][:, : self.dimensions]
            vectors = _unit_length((vectors - common.mean(axis=0)) @ axes.astype(np.float32))
        return {"values": vectors.astype(np.float16)}

    @template()
    def word_vector(self, units: Units) -> Bag:
        """The mean vector of the unit's words, each of length 1."""
        return self._mean(units.batch, units.start, units.end)

    @template("predicate")
    def predicate_vector(self, units: Units) -> Bag:
        """The predicate's word vector."""
        return self._mean(units.batch, units.predicate, units.predicate + 1)

    def _mean(self, batch: Batch, starts: Ints, ends: Ints) -> Bag:
        offsets, words = ranges(starts, ends)
        rows = self._rows(batch)[words]
        vectors = self._table["values"][rows].astype(np.float32) * (rows >= 0)[:, None]
        known = np.add.reduceat(rows >= 0, offsets[:-1], dtype=np.float32)
        means = np.add.reduceat(vectors, offsets[:-1]) / np.maximum(known, 1)[:, None]
        return Bag.of(means.astype(np.float32)).where(known > 0)


def _unit_length(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 0)


class Clusters(WordTable):
    """Word clusters, from Brown clustering's `paths` or a file of words and classes."""

    name = "clusters"

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        (folder / "paths").write_text("0\t的\t9\n10\t了\t5\n11\t在\t4\n", "utf-8")
        return [{"path": folder / "paths"}]

    def entries(self) -> Iterator[Entry]:
        return cluster_entries(self.path)

    def values(self, entries: Collection[Entry]) -> State:
        clusters = Texts.from_strings(entry.value for entry in entries)
        return {"values": clusters.codes.astype(np.int32), "clusters": clusters.vocabulary}

    @template()
    def word_cluster(self, units: Units) -> Column:
        """The cluster of the unit's last word."""
        return self._cluster(units.batch, units.last)

    @template()
    def cluster_prefixes(self, units: Units) -> Bag:
        """The larger Brown clusters that hold the unit's last word: the first 4, 6 and 10 bits of its own."""
        names = self._table["clusters"]
        is_tree = not "".join(names).strip("01")
        prefixes = Texts.from_strings(f"{name[:n]}/{n}" for name in names for n in PREFIXES if is_tree)
        rows = self._rows(units.batch)[units.last]
        first = self._table["values"][rows].astype(np.int64) * len(PREFIXES)
        return prefixes.bag(first, first + len(PREFIXES) * ((rows >= 0) & is_tree))

    @template("predicate")
    def predicate_cluster(self, units: Units) -> Column:
        """The word cluster that the predicate is in."""
        return self._cluster(units.batch, units.predicate)

    def _cluster(self, batch: Batch, words: Ints) -> Column:
        rows = self._rows(batch)[words]
        return Texts(self._table["values"][rows], self._table["clusters"]).where(rows >= 0)


TEMPLATES = Vectors, Clusters
