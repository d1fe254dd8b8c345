"""Which sentences a cell trains on, and which it is scored on."""

import hashlib
import random
from dataclasses import dataclass

from srlfw.errors import SrlfwError
from srlfw.reading.corpus import Corpus
from srlfw.sentences.records import to_json
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.splits import Split, folds


@dataclass(frozen=True)
class Portion:
    split: Split = "dev"
    fold: tuple[int, int] | None = None  # which fold, of how many, stands in for dev
    size: int | None = None  # how many of the sentences to train on

    def __str__(self) -> str:
        where = f"fold {self.fold[0] + 1}" if self.fold else self.split
        return where if self.size is None else f"{where}, from {self.size:,} sentences"

    def held_out(self, corpus: Corpus) -> list[Sentence]:
        return folds_of(corpus, self.fold[1])[self.fold[0]] if self.fold else corpus.split(self.split)

    def training(self, corpus: Corpus, seed: int, train_on_dev: bool) -> list[Sentence]:
        """A smaller size is a random part of each larger one under the same seed, in the corpus's order."""
        sentences = corpus.split("train")
        if self.fold:
            parts = folds_of(corpus, self.fold[1])
            sentences = [s for number, part in enumerate(parts) if number != self.fold[0] for s in part]
        elif train_on_dev and self.split == "test":
            sentences = sentences + corpus.splits.get("dev", [])
        if self.size is None:
            return sentences
        order = random.Random(seed).sample(range(len(sentences)), len(sentences))
        return [sentences[place] for place in sorted(order[: self.size])]


def sentences_in(size: int | float, available: int) -> int:
    """A whole number counts sentences, and any other is a share."""
    return size if isinstance(size, int) else max(1, round(size * available))


def folds_of(corpus: Corpus, count: int) -> list[list[Sentence]]:
    """Train and dev, cut into runs of neighbors. A document, or a repeated sentence, stays in one."""
    sentences = corpus.split("train") + corpus.splits.get("dev", [])
    parts: list[list[Sentence]] = [[] for _ in range(count)]
    for sentence, fold in zip(sentences, folds(sentences, count), strict=True):
        parts[fold].append(sentence)
    if not all(parts):
        raise SrlfwError(f"{corpus.name} has too few different sentences for {count:,} folds")
    return parts


def checksums(corpus: Corpus) -> dict[Split, str]:
    """The SHA-256 of each split as JSONL, which is what `srlfw convert` writes."""
    return {
        split: hashlib.sha256("".join(map(to_json, sentences)).encode()).hexdigest()
        for split, sentences in corpus.splits.items()
        if sentences
    }
