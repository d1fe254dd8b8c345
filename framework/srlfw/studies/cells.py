"""One cell of a study: what it is, how it is run, and what comes of it."""

from __future__ import annotations

import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import format_exception
from typing import Any

from threadpoolctl import threadpool_limits

from srlfw.errors import SrlfwError
from srlfw.pipeline.evaluation import Run, evaluate_on
from srlfw.pipeline.gold import with_rule_heads
from srlfw.pipeline.model import Model
from srlfw.pipeline.recipe import Recipe
from srlfw.pipeline.training import train
from srlfw.plugins.local import LocalPlugin
from srlfw.plugins.registry import Registry
from srlfw.reading.corpus import Corpus
from srlfw.reporting import Reporter
from srlfw.scoring import metric as metrics
from srlfw.scoring.metric import Metric
from srlfw.scoring.pairing import paired
from srlfw.sentences.records import to_json
from srlfw.sentences.sentence import Sentence
from srlfw.statistics.ledger import Ledger
from srlfw.studies import arguments
from srlfw.studies.fingerprints import Fingerprints
from srlfw.studies.portions import Portion
from srlfw.studies.shelf import Shelf
from srlfw.studies.stage_cache import CachingContext, StageCache
from srlfw.text.language import Language

BREAKDOWNS = {"arguments": arguments.BREAKDOWNS}
REHEARSAL_SENTENCES = 20
TIMED_PASSES, TIMED_SECONDS = 3, 1.0


@dataclass(frozen=True)
class Cell:
    """Plain data, so that it can go to another machine."""

    key: str
    title: str
    recipe: dict[str, Any]
    plugins: list[LocalPlugin]
    corpus: str  # a digest of its content
    portion: Portion
    code: dict[str, str]


@dataclass(frozen=True)
class Failure:
    message: str
    details: str = ""

    @staticmethod
    def of(error: BaseException) -> Failure:
        if isinstance(error, SrlfwError):
            return Failure(str(error))
        summary = str(error).strip().partition("\n")[0]
        return Failure(f"{type(error).__name__}: {summary}", "".join(format_exception(error)))


@dataclass(frozen=True)
class Outcome:
    ledgers: dict[str, Ledger]  # by metric, breakdown or diagnosis
    predictions: bytes  # JSONL
    training_sentences: float
    training_seconds: float
    labeling_seconds: float
    notes: list[str]

    def put(self, shelf: Shelf, key: str) -> None:
        shelf.put(
            key, vars(self) | {"ledgers": {name: vars(ledger) for name, ledger in self.ledgers.items()}}
        )

    @staticmethod
    def get(shelf: Shelf, key: str) -> Outcome | None:
        if (entry := shelf.get(key)) is None:
            return None
        entry["ledgers"] = {name: Ledger(**kept) for name, kept in entry["ledgers"].items()}
        return Outcome(**entry)

    @staticmethod
    def pooled(folds: Sequence[Outcome]) -> Outcome:
        """The folds' predictions as one set, at the mean cost of a fold's training."""
        return Outcome(
            {name: Ledger.joined(fold.ledgers[name] for fold in folds) for name in folds[0].ledgers},
            b"".join(fold.predictions for fold in folds),
            sum(fold.training_sentences for fold in folds) / len(folds),
            sum(fold.training_seconds for fold in folds) / len(folds),
            sum(fold.labeling_seconds for fold in folds),
            folds[0].notes,
        )


class Workshop:
    """What the cells of a study share within one process."""

    def __init__(self, corpora: Mapping[str, Corpus], registry: Registry) -> None:
        self.corpora = corpora
        self.registry = registry
        self._fingerprints = Fingerprints()
        self._rehearsed: set[str] = set()

    def cell(self, title: str, recipe: Recipe, registry: Registry, corpus: str, portion: Portion) -> Cell:
        language = registry.create(Language, self.corpora[corpus].language or "generic")
        bearing = {
            key: value for key, value in recipe if key not in ("name", "description", "corpus", "plugins")
        }
        key, code = self._fingerprints.of(
            bearing, language, metrics_of(recipe, registry), corpus, vars(portion)
        )
        return Cell(f"cell-{key}", title, recipe.table(), registry.files, corpus, portion, code)

    def run(self, cell: Cell, shelf: Shelf, timer: Callable[[], float] = time.process_time) -> Failure | None:
        """Put the cell's outcome on the shelf. It uses one core, so that jobs do not fight over them."""
        import scipy.linalg  # noqa: F401 - it has a BLAS of its own, which must be loaded to be limited

        try:
            with threadpool_limits(1), TemporaryDirectory() as scratch:
                registry = self.registry.with_files(
                    _at_hand(plugin, Path(scratch)) for plugin in cell.plugins
                )
                recipe = Recipe.from_table(cell.recipe, registry, cell.title)
                _check_same(cell, self.cell(cell.title, recipe, registry, cell.corpus, cell.portion))
                self._outcome(cell, recipe, registry, shelf, timer).put(shelf, cell.key)
        except (Exception, SystemExit) as error:  # whatever a plugin does, the other cells go on
            return Failure.of(error)
        return None

    def _outcome(
        self, cell: Cell, recipe: Recipe, registry: Registry, shelf: Shelf, timer: Callable[[], float]
    ) -> Outcome:
        corpus, notes = self.corpora[cell.corpus], _Notes()
        sentences = cell.portion.training(corpus, recipe.seed, recipe.train_on_dev)
        self._rehearse(recipe, corpus, sentences, registry)
        cache = StageCache(shelf, self._fingerprints, timer)
        began = cache.clock()
        model = train(
            recipe,
            corpus,
            sentences,
            registry=registry,
            reporter=notes,
            make_context=partial(CachingContext, cache=cache),
        )
        training_seconds = cache.clock() - began

        gold = list(with_rule_heads(cell.portion.held_out(corpus), recipe, model.context.language, notes))
        split = cell.portion.split
        run = evaluate_on(
            model, replace(corpus, splits={split: gold}), split, jobs=1, reporter=notes, trusted=True
        )
        labeled = [s for s, guess in zip(gold, run.predictions, strict=True) if guess.has(run.report.layer)]
        labeling_seconds = _time_labeling(model, labeled, timer)
        ledgers = _ledgers(run, gold, metrics_of(recipe, registry))
        predictions = "".join(map(to_json, run.predictions)).encode()
        return Outcome(ledgers, predictions, len(sentences), training_seconds, labeling_seconds, notes.heard)

    def _rehearse(
        self, recipe: Recipe, corpus: Corpus, sentences: list[Sentence], registry: Registry
    ) -> None:
        """Train on a few sentences first, so that importing and compiling are charged to no cell."""
        if recipe.name not in self._rehearsed:
            with suppress(Exception):  # too few for this recipe, or a fault that real training will report
                train(recipe, corpus, sentences[:REHEARSAL_SENTENCES], registry=registry)
            self._rehearsed.add(recipe.name)

    def packed(self) -> bytes:
        return pickle.dumps(self.corpora)


@lru_cache(maxsize=1)
def unpacked(workshop: bytes) -> Workshop:
    """The workshop of a worker's process, which lasts from one cell to the next."""
    return Workshop(pickle.loads(workshop), Registry())


class _Notes(Reporter):
    def __init__(self) -> None:
        self.heard: list[str] = []

    def note(self, message: str) -> None:
        self.heard.append(message)


def metrics_of(recipe: Recipe, registry: Registry) -> list[Metric]:
    return [
        metric for _, metric in sorted(metrics.metrics_of(recipe.predicts, registry, recipe.metrics).items())
    ]


def _time_labeling(model: Model, sentences: list[Sentence], timer: Callable[[], float]) -> float:
    """Warm, and apart from scoring. The best pass counts: a garbage collection can double a short one."""
    passes: list[float] = []
    while len(passes) < TIMED_PASSES and sum(passes) < TIMED_SECONDS:
        inputs = [sentence.only(model.recipe.given) for sentence in sentences]
        began = timer()
        list(model.complete(inputs))
        passes.append(timer() - began)
    return min(passes)


def _ledgers(run: Run, gold: list[Sentence], metrics: list[Metric]) -> dict[str, Ledger]:
    pairs = list(paired(gold, run.predictions, run.model.context.layers))
    layer: str = run.report.layer
    return (
        {metric.name: Ledger.counted(metric.count, metric.layer, pairs, metric.share) for metric in metrics}
        | {name: Ledger.counted(count, layer, pairs) for name, count in BREAKDOWNS.get(layer, {}).items()}
        | {
            title: Ledger.of([{"": counts[p]} if p in counts else {} for p in range(len(gold))], share=True)
            for title, counts in run.diagnoses.items()
        }
    )


def _at_hand(plugin: LocalPlugin, scratch: Path) -> Path:
    """The plugin's own file, or a copy where this machine lacks it or it has been edited since."""
    if plugin.path.is_file() and plugin.path.read_bytes() == plugin.source:
        return plugin.path
    copy = scratch / plugin.version / plugin.path.name
    copy.parent.mkdir()
    copy.write_bytes(plugin.source)
    return copy


def _check_same(planned: Cell, here: Cell) -> None:
    if planned.key != here.key:
        others = sorted({name for name, _ in planned.code.items() ^ here.code.items()})
        raise SrlfwError(
            f"the process that got this cell has another {', '.join(others) or 'file that an option names'} "
            "than the study began with; give every worker the same, restart them after an edit, "
            "and call the study again"
        )
