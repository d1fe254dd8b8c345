"""Which sentences a task trains on, and which it is scored on."""

import random
from dataclasses import dataclass, replace
from typing import NamedTuple

from srlfw.errors import SrlfwError
from srlfw.reading.corpus import Corpus
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.splits import Split, folds


@dataclass(frozen=True)
class DataSplit:
    scored: Split = "dev"
    fold: tuple[int, int] | None = None  # which fold of train and dev, of how many, takes the place of dev
    size: int | None = None  # how many sentences to train on

    def __str__(self) -> str:
        where = f"fold {self.fold[0] + 1}" if self.fold else self.scored
        return where if self.size is None else f"{where}, from {self.size:,} sentences"

    def held_out(self, corpus: Corpus) -> Corpus:
        """The corpus with only the split to score. A fold is srlfw's own choice, and so is not declared."""
        if not self.fold:
            return replace(corpus, splits={self.scored: corpus.split(self.scored)})
        sentences = _folded(corpus, *self.fold, inside=True)
        sources = {sentence.origin.source for sentence in sentences if sentence.origin}
        return replace(corpus, splits={self.scored: sentences}, undeclared=sources)

    def training(self, corpus: Corpus, seed: int = 0, train_on_dev: bool = False) -> list[Sentence]:
        """A smaller size is a random part of each larger one under the same seed, in the corpus's order."""
        sentences = _folded(corpus, *self.fold, inside=False) if self.fold else corpus.split("train")
        if train_on_dev and self.scored == "test":
            sentences = sentences + corpus.splits.get("dev", [])
        order = random.Random(seed).sample(range(len(sentences)), len(sentences))
        return [sentences[place] for place in sorted(order[: self.size])]


class Data(NamedTuple):
    """The corpora of a task, by their keys."""

    corpus: str
    split: DataSplit
    scored: dict[str, str]  # by name


def _folded(corpus: Corpus, fold: int, count: int, inside: bool) -> list[Sentence]:
    sentences = corpus.split("train") + corpus.splits.get("dev", [])
    if len(set(numbers := folds(sentences, count))) < count:
        raise SrlfwError(f"{corpus.name} has too few different sentences for {count:,} folds")
    return [s for s, number in zip(sentences, numbers, strict=True) if (number == fold) == inside]
