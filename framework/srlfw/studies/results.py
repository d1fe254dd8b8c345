"""What a study has measured, from which every table is drawn."""

from __future__ import annotations

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from srlfw.arrays import Ints
from srlfw.errors import unknown
from srlfw.pipeline.recipe import Recipe
from srlfw.reading.corpus import Corpus
from srlfw.sentences.records import from_json
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.splits import Split
from srlfw.statistics.ledger import Ledger
from srlfw.statistics.resampling import Doubles, Figure, figure_of
from srlfw.studies.cells import Failure, Outcome
from srlfw.studies.definition import Study
from srlfw.studies.systems import Settings


@dataclass(frozen=True)
class Scored:
    """One recipe on one set of sentences, with an outcome for each seed. Its figures are their means."""

    name: str
    layer: str
    outcomes: list[Outcome]

    def ledgers(self, metric: str | None = None) -> list[Ledger]:
        metric = metric or self.layer
        if metric not in self.outcomes[0].ledgers:
            raise unknown(f"measure of {self.name}", metric, self.outcomes[0].ledgers)
        return [outcome.ledgers[metric] for outcome in self.outcomes]

    def counts(self, metric: str | None = None, label: str | None = None) -> Ints:
        """[sentences, seeds, 3]"""
        return np.stack([ledger.by_sentence(label) for ledger in self.ledgers(metric)], axis=1)

    def by_label(self, metric: str | None = None) -> dict[str, Ints]:
        """[seeds, 3] for each label that any seed has."""
        seeds = [ledger.by_label() for ledger in self.ledgers(metric)]
        labels = dict.fromkeys(label for seed in seeds for label in seed)
        return {label: np.array([seed.get(label, (0, 0, 0)) for seed in seeds]) for label in labels}

    def by_seed(self, figure: Figure = "f1", metric: str | None = None, label: str | None = None) -> Doubles:
        return figure_of(self.counts(metric, label).sum(axis=0), figure)

    def mean(self, figure: Figure = "f1", metric: str | None = None, label: str | None = None) -> float:
        return float(self.by_seed(figure, metric, label).mean())

    @property
    def f1(self) -> float:
        return self.mean()

    @property
    def spread(self) -> float | None:
        """The standard deviation of F1 over the seeds, if there are several."""
        return float(self.by_seed().std(ddof=1)) if len(self.outcomes) > 1 else None

    @property
    def training_sentences(self) -> int:
        return round(self.outcomes[0].training_sentences)

    @property
    def training_seconds(self) -> float:
        return fmean(outcome.training_seconds for outcome in self.outcomes)

    @property
    def sentences_a_second(self) -> float:
        seconds = fmean(outcome.labeling_seconds for outcome in self.outcomes)
        return self.ledgers()[0].sentences / max(seconds, 1e-6)

    def predictions(self) -> list[Sentence]:
        """Those of the first seed."""
        return [from_json(line.decode()) for line in self.outcomes[0].predictions.splitlines()]


@dataclass(frozen=True)
class Trial:
    settings: Settings
    f1: float | None  # on dev, with the first seed; None if it failed
    chosen: bool


@dataclass(frozen=True)
class SystemResult:
    """A system with its chosen settings. Only `final` has met the study's split; all else is on dev."""

    recipe: Recipe
    trials: list[Trial]
    final: Scored
    dev: Scored | None  # a corpus may have no dev split
    curve: list[Scored]
    ablations: list[Scored]

    @property
    def name(self) -> str:
        return self.final.name


@dataclass(frozen=True)
class CorpusResult:
    corpus: Corpus
    about: str  # what its reader says of it
    checksums: dict[Split, str]
    gold: list[Sentence]  # what the final scores are against
    systems: dict[str, SystemResult]  # without those that failed


@dataclass(frozen=True)
class Results:
    study: Study
    corpora: list[CorpusResult]
    failures: dict[str, Failure]  # by the cell's title
    code: dict[str, str]  # versions, and digests of source
    cells_run: int
    cells_reused: int
