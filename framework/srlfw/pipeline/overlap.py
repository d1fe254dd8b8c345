"""A model knows its training sentences by content, so that scoring them cannot pass unnoticed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from unicodedata import normalize

import numpy as np

from srlfw.arrays import Bools, Hashes
from srlfw.errors import SrlfwError
from srlfw.features.columns import hash_texts
from srlfw.pipeline.model import Model
from srlfw.pipeline.pins import parts_of
from srlfw.pipeline.recipe import Recipe
from srlfw.pipeline.saved import Saved
from srlfw.reading.corpus import Corpus
from srlfw.scoring.report import Report
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.spacing import squeezed
from srlfw.sentences.splits import Split
from srlfw.text.language import Language

MAX_OVERLAP = 0.2  # of a split's characters; public corpora have up to 0.02, in lines such as "Thanks."


def trained_on(recipe: Recipe, sentences: Sequence[Sentence], language: Language, *earlier: Hashes) -> Hashes:
    """The hashes that a model keeps: of its `sentences`, its borrowed stages', and any `earlier` ones."""
    borrowed = (part.trained_on() for part in parts_of(recipe.stages) if isinstance(part, Saved))
    return np.unique(np.concatenate([*_hashes(sentences, language), *borrowed, *earlier]))


def inherited(*models: Model | None) -> list[Hashes]:
    """The hashes of the sentences that a model learns of through these: an earlier model, or a teacher."""
    return [model.content["trained_on"] for model in models if model and "trained_on" in model.content]


def among(known: Hashes, sentences: Sequence[Sentence], language: Language) -> Bools:
    """For each sentence, whether `known` has it, however it is cut into words and in either script."""
    written, folded = _hashes(sentences, language)
    return np.isin(written, known) | np.isin(folded, known)


def _hashes(sentences: Sequence[Sentence], language: Language) -> tuple[Hashes, Hashes]:
    """Of the characters as they are written, which every model agrees on, and as templates see them."""
    texts = [squeezed(normalize("NFKC", _text(sentence))) for sentence in sentences]
    return hash_texts(texts), hash_texts(list(map(language.normalize, texts)))


def _text(sentence: Sentence) -> str:
    return "".join(sentence.words) or sentence.text or ""


@dataclass(frozen=True)
class Scored:
    """The sentences of a split that are to be scored.

    Attributes:
        sentences: All that the corpus declares, and of those that srlfw chose, the ones not trained on.
        overlap: How many of `sentences` were trained on.
        left_out: How many others were trained on, and so are not scored.
    """

    sentences: list[Sentence]
    overlap: int = 0
    left_out: int = 0

    def within(self, corpus: Corpus, split: Split) -> Corpus:
        """The corpus with these sentences as that split."""
        return replace(corpus, splits=corpus.splits | {split: self.sentences})

    @property
    def details(self) -> dict[str, int]:
        """The two counts, as a report's record has them."""
        return {"also_in_training": self.overlap, "left_out_as_training": self.left_out}

    @property
    def warnings(self) -> list[str]:
        """What a reader of the scores must be told of the two counts."""
        texts = {
            f"The model was trained on {self.overlap:,} of the scored sentences too.": self.overlap,
            f"Left out, as the model was trained on them: {self.left_out:,} sentences": self.left_out,
        }
        return [text for text, count in texts.items() if count]

    def tell(self, report: Report) -> None:
        """Put the two counts into the report of their scores."""
        report.details |= self.details
        report.warnings += self.warnings


def to_score(corpus: Corpus, split: Split, known: Hashes, language: Language) -> Scored:
    """What to score of a split, for a model whose training sentences have the `known` hashes.

    A declared split that overlaps them far more than real text does is refused, unless it is `train`.
    """
    sentences = corpus.split(split)
    seen = among(known, sentences, language)
    if split == "train":
        return Scored(sentences, int(seen.sum()))
    chosen = np.array([bool(s.origin and s.origin.source in corpus.undeclared) for s in sentences])
    kept = ~(seen & chosen)
    sizes = np.array([len(_text(sentence)) for sentence in sentences])
    if not kept.any() or sizes[seen & kept].sum() > MAX_OVERLAP * sizes[kept].sum():
        raise SrlfwError(
            f"{seen.sum():,} of the {len(seen):,} {split} sentences of {corpus.name} are training sentences "
            f"too, of the model or of a stage that it borrows, such as {sentences[seen.argmax()].where}. "
            "A score on them would be inflated: take them out of one side, or score on other sentences. "
            "To see how well a model learned its own sentences, give `evaluate` --split train."
        )
    return Scored(list(compress(sentences, kept)), int((seen & kept).sum()), int((~kept).sum()))
