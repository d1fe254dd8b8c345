"""A study on one corpus: try each system's settings on dev, choose the best, and measure those."""

import hashlib
from dataclasses import replace
from typing import NamedTuple

from srlfw.reading.corpus import Corpus
from srlfw.sentences.records import to_json
from srlfw.sentences.splits import Split
from srlfw.studies.definition import Study
from srlfw.studies.keys import digest
from srlfw.studies.results import Scores
from srlfw.studies.runner import Runner
from srlfw.studies.splits import DataSplit
from srlfw.studies.systems import Trials, ablated


class SystemScores(NamedTuple):
    """A system with its chosen settings. Only `final` is on the study's split, and the rest is on dev."""

    final: Scores
    dev: Scores
    trials: list[Scores]
    curve: list[Scores]
    ablations: list[Scores]


class Experiment:
    """Call `try_settings` and then `measure_chosen`, and run the runner after each."""

    def __init__(
        self, study: Study, trials: dict[str, Trials], corpus: Corpus, test_on: dict[str, Corpus]
    ) -> None:
        self.study, self.corpus, self.test_on, self._trials = study, corpus, test_on, trials
        self._key, self._test_keys = _key(corpus), {name: _key(other) for name, other in test_on.items()}
        self.corpora = {self._key: corpus} | {self._test_keys[name]: test_on[name] for name in test_on}
        self.dev = [DataSplit(fold=(n, study.folds or 0)) for n in range(study.folds or 0)] or [DataSplit()]
        self.final = [DataSplit("test")] if study.split == "test" else self.dev
        if not any([corpus.splits.get("dev"), study.folds, study.trials > 1, study.sizes, study.ablations]):
            self.dev = []
        held_out = {split: split.held_out(corpus) for split in self.dev + self.final}
        self.gold = [sentence for split in self.final for sentence in held_out[split]]
        available = min(len(split.training(corpus)) for split in held_out)
        sizes = {size if isinstance(size, int) else max(1, round(size * available)) for size in study.sizes}
        self._smaller = [[replace(s, size=n) for s in self.dev] for n in sorted(sizes) if n < available]
        self._tried: dict[str, list[Scores]] = {}
        self._measured: dict[str, SystemScores] = {}

    def try_settings(self, runner: Runner) -> None:
        for name, (systems, _) in self._trials.items() if self.study.trials > 1 else ():
            self._tried[name] = [runner.add(s, self._key, self.dev, self.study.seeds[:1]) for s in systems]

    def measure_chosen(self, runner: Runner) -> None:
        key, seeds = self._key, self.study.seeds
        for name, (systems, ablations) in self._trials.items():
            if (tried := self._tried.get(name, [])) and not any(tried):
                continue
            # A tie goes to the recipe as written.
            system = max(filter(None, tried), key=lambda scores: scores.f1).system if tried else systems[0]
            final = runner.add(system, key, self.final, seeds, self._test_keys)
            dev = final if self.final == self.dev else runner.add(system, key, self.dev, seeds)
            curve = [runner.add(system, key, splits, seeds) for splits in self._smaller]
            variants = [runner.add(variant, key, self.dev, seeds) for variant in ablated(system, ablations)]
            self._measured[name] = SystemScores(final, dev, tried, [*curve, dev] if curve else [], variants)

    @property
    def about(self) -> str:
        """What the corpus's reader says of it. One with options is a layout, which says nothing."""
        registry = next(iter(self._trials.values())).systems[0].registry
        readers = (e for e in registry if (e.kind, e.name) == ("corpus", self.corpus.reader))
        return next((reader.summary for reader in readers if not reader.options), "")

    @property
    def systems(self) -> dict[str, SystemScores]:
        """Those that did not fail, by name."""
        return {name: scores for name, scores in self._measured.items() if scores.final}


def checksums(corpus: Corpus) -> dict[Split, str]:
    """The SHA-256 of each split as JSONL, which is what `srlfw convert` writes."""
    texts = {split: "".join(map(to_json, sentences)) for split, sentences in corpus.splits.items()}
    return {split: hashlib.sha256(text.encode()).hexdigest() for split, text in texts.items() if text}


def _key(corpus: Corpus) -> str:
    return digest(checksums(corpus), replace(corpus, splits={}))
