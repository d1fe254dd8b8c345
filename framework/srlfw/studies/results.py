"""What tasks measure, and a system's scores over its seeds and folds."""

from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import numpy as np

from srlfw.arrays import Ints
from srlfw.errors import unknown
from srlfw.sentences.records import from_json
from srlfw.sentences.sentence import Sentence
from srlfw.statistics.counts import SentenceCounts
from srlfw.statistics.resampling import Doubles, Figure, figure_of
from srlfw.studies.systems import System

OWN_CORPUS = ""


@dataclass(frozen=True)
class Evaluation:
    counts: dict[str, SentenceCounts]  # by metric, breakdown or diagnosis
    scored: dict[str, int]  # how many of the gold sentences have each layer
    predictions: bytes  # JSONL


@dataclass(frozen=True)
class Result:
    evaluations: dict[str, Evaluation]  # under `OWN_CORPUS`, and the names in `test_on`
    recipe: dict[str, Any]  # as the corpus let it be trained
    trained: dict[str, int]  # for each stage that learns, from how many sentences
    training_seconds: float
    sentences_a_second: float
    notes: list[str]


@dataclass(frozen=True)
class Scores:
    """A system's figures on one corpus, with folds pooled and seeds averaged. False if a task failed."""

    system: System
    keys: list[list[str]]  # of the tasks, by seed and fold
    results: list[list[Result]] = field(default_factory=list)  # which the runner fills in
    corpus: str = OWN_CORPUS

    def __bool__(self) -> bool:
        return bool(self.results)

    @property
    def measures(self) -> list[str]:
        """The metrics, breakdowns and diagnoses that have counted anything."""
        return [name for name, own in self.each[0].evaluations[self.corpus].counts.items() if len(own.rows)]

    def measured(self, metric: str | None = None) -> list[list[SentenceCounts]]:
        """By seed and fold. The default metric is the one that the system is ranked by."""
        counts = [[result.evaluations[self.corpus].counts for result in folds] for folds in self.results]
        if (metric := metric or self.system.metric.name) not in counts[0][0]:
            raise unknown(f"measure of {self.system.name}", metric, counts[0][0])
        return [[fold[metric] for fold in folds] for folds in counts]

    def counts(self, metric: str | None = None, label: str | None = None) -> Ints:
        """[sentences, seeds, 3]"""
        seeds = [np.vstack([fold.by_sentence(label) for fold in folds]) for folds in self.measured(metric)]
        return np.stack(seeds, axis=1)

    def by_label(self, metric: str | None = None) -> dict[str, Ints]:
        """[seeds, 3] for each label."""
        totals: dict[str, Ints] = {}
        for seed, folds in enumerate(self.measured(metric)):
            for label, counts in (item for fold in folds for item in fold.by_label().items()):
                totals.setdefault(label, np.zeros((len(self.results), 3), np.int64))[seed] += counts
        return totals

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
        return float(self.by_seed().std(ddof=1)) if len(self.results) > 1 else None

    @property
    def each(self) -> list[Result]:
        return [result for folds in self.results for result in folds]

    @property
    def trained(self) -> int:
        """How many sentences the last stage that learns has learned from, on average."""
        return round(fmean([0, *result.trained.values()][-1] for result in self.each))

    @property
    def scored(self) -> int:
        """How many sentences have gold to be scored against."""
        folds = self.results[0] if self.corpus == OWN_CORPUS else self.results[0][:1]
        return sum(result.evaluations[self.corpus].scored[self.system.metric.layer] for result in folds)

    def predictions(self) -> list[Sentence]:
        """Those of the first seed."""
        lines = b"".join(result.evaluations[self.corpus].predictions for result in self.results[0])
        return [from_json(line.decode()) for line in lines.splitlines()]
