"""A study on one corpus: try each system's settings on dev, choose the best, and measure those."""

import hashlib
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from srlfw.errors import SrlfwError
from srlfw.pipeline.evaluation import inputs_to_score
from srlfw.pipeline.overlap import to_score, trained_on
from srlfw.reading.corpus import Corpus
from srlfw.sentences.records import to_json
from srlfw.sentences.splits import Split
from srlfw.studies.definition import Study
from srlfw.studies.keys import digest
from srlfw.studies.results import OWN_CORPUS, Scores
from srlfw.studies.runner import Runner
from srlfw.studies.splits import Data, DataSplit
from srlfw.studies.systems import Trials, ablated
from srlfw.text.language import Language


class SystemScores(NamedTuple):
    """A system with its chosen settings. Only `final` is on the study's split, and the rest is on dev."""

    final: Scores
    dev: Scores
    trials: list[Scores]
    curve: list[Scores]
    ablations: list[Scores]


class Experiment:
    """Call `try_settings` and then `measure_chosen`, and run the runner after each."""

    def __init__(self, study: Study, trials: dict[str, Trials], corpus: Corpus, test_on: dict[str, Corpus]):
        self.study, self.corpus, self.test_on, self._trials = study, corpus, test_on, trials
        self._every = [
            s for own in trials.values() for s in (*own.systems, *ablated(own.systems[0], own.ablations))
        ]
        self.corpora: dict[str, Corpus] = {}  # all that its tasks need, by key
        self.overlap: dict[str, dict[str, int]] = {}  # of each scored split with the training sentences
        self.warnings: list[str] = []
        self._check_other_corpora()
        self._key = self._keep(corpus)
        dev = [DataSplit(fold=(n, study.folds or 0)) for n in range(study.folds or 0)] or [DataSplit()]
        self._final = [self._data(s, test_on) for s in (dev if study.split == "dev" else [DataSplit("test")])]
        wanted = any([corpus.splits.get("dev"), study.folds, study.trials > 1, study.sizes, study.ablations])
        self._dev = [self._data(split, {}) for split in dev if wanted]
        self.gold = [
            s for data in self._final for s in self.corpora[data.scored[OWN_CORPUS]].split(study.split)
        ]
        available = min(len(split.training(corpus)) for split in dev)
        sizes = {size if isinstance(size, int) else max(1, round(size * available)) for size in study.sizes}
        self._curve = [
            [data._replace(split=replace(data.split, size=size)) for data in self._dev]
            for size in sorted(sizes)
            if size < available
        ]
        self._tried: dict[str, list[Scores]] = {}
        self._measured: dict[str, SystemScores] = {}

    def _check_other_corpora(self) -> None:
        """One that a system cannot be scored on would otherwise fail its task after the training."""
        for other, system in product(self.test_on.values(), self._every):
            recipe, layers, split = system.recipe, system.registry.layers, self.study.split
            needs = [layer for layer in recipe.needs if not layers[layer].optional]
            try:
                inputs_to_score(other.split(split), recipe.given, needs, f"sentence of {other.name}")
            except SrlfwError as error:
                raise SrlfwError(f"test_on: {error}, which {recipe.name} is given") from None

    def _data(self, split: DataSplit, test_on: dict[str, Corpus]) -> Data:
        """All the systems are scored on the same sentences, so those that any of them trains on count."""
        language = self._every[0].registry.create(Language, self.corpus.language or "generic")
        training = split.training(self.corpus, 0, any(s.recipe.train_on_dev for s in self._every))
        borrowed = (trained_on(system.recipe, [], language) for system in self._every)
        known = trained_on(self._every[0].recipe, training, language, *borrowed)
        keys = {}
        for name, corpus in ({OWN_CORPUS: split.held_out(self.corpus)} | test_on).items():
            scored, where = to_score(corpus, split.scored, known, language), f"{corpus.name} {split}"
            keys[name] = self._keep(scored.within(corpus, split.scored))
            if where not in self.overlap:
                self.overlap[where] = scored.details
                self.warnings += [f"{where}: {warning}" for warning in scored.warnings]
        return Data(self._key, split, keys)

    def _keep(self, corpus: Corpus) -> str:
        key = digest(checksums(corpus), replace(corpus, splits={}, undeclared=set(), files=[]))
        self.corpora[key] = corpus
        return key

    def try_settings(self, runner: Runner) -> None:
        for name, (systems, _) in self._trials.items() if self.study.trials > 1 else ():
            self._tried[name] = [runner.add(system, self._dev, self.study.seeds[:1]) for system in systems]

    def measure_chosen(self, runner: Runner) -> None:
        seeds = self.study.seeds
        for name, (systems, ablations) in self._trials.items():
            if (tried := self._tried.get(name, [])) and not any(tried):
                continue
            # A tie goes to the recipe as written.
            system = max(filter(None, tried), key=lambda scores: scores.f1).system if tried else systems[0]
            final = runner.add(system, self._final, seeds, final=True)
            dev = final if self.study.split == "dev" else runner.add(system, self._dev, seeds)
            curve = [runner.add(system, data, seeds) for data in self._curve]
            variants = [runner.add(variant, self._dev, seeds) for variant in ablated(system, ablations)]
            self._measured[name] = SystemScores(final, dev, tried, [*curve, dev] if curve else [], variants)

    @property
    def systems(self) -> dict[str, SystemScores]:
        """Those that did not fail, by name."""
        return {name: scores for name, scores in self._measured.items() if scores.final}

    @property
    def about(self) -> str:
        """What the corpus's reader says of it. One with options is a layout, which says nothing."""
        readers = (e for e in self._every[0].registry if (e.kind, e.name) == ("corpus", self.corpus.reader))
        return next((reader.summary for reader in readers if not reader.options), "")


def checksums(corpus: Corpus) -> dict[Split, str]:
    """The SHA-256 of each split as JSONL, which is what `srlfw convert` writes."""
    texts = {split: "".join(map(to_json, sentences)) for split, sentences in corpus.splits.items()}
    return {split: hashlib.sha256(text.encode()).hexdigest() for split, text in texts.items() if text}
