"""A task trains one system with one seed, and scores it."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from time import process_time
from traceback import format_exception
from typing import Any, TypeAlias

from threadpoolctl import threadpool_limits

from srlfw.errors import SrlfwError
from srlfw.pipeline.evaluation import evaluate_on
from srlfw.pipeline.gold import with_rule_heads
from srlfw.pipeline.model import Model
from srlfw.pipeline.pins import parts_of
from srlfw.pipeline.recipe import Recipe
from srlfw.pipeline.training import train
from srlfw.plugins.local import LocalPlugin
from srlfw.plugins.registry import Registry
from srlfw.reading.corpus import Corpus
from srlfw.reporting import Reporter
from srlfw.scoring.breakdowns import BREAKDOWNS
from srlfw.scoring.metric import Counts, Metric, metrics_of
from srlfw.scoring.pairing import paired
from srlfw.sentences.records import to_json
from srlfw.stages.stage import Stage, StandIn
from srlfw.statistics.counts import SentenceCounts
from srlfw.studies.cache import Cache, CachingContext
from srlfw.studies.keys import Code, Keys
from srlfw.studies.results import OWN_CORPUS, Evaluation, Result
from srlfw.studies.splits import Data
from srlfw.text.language import Language

WARM_UP_SENTENCES = 20
TIMED_PASSES, TIMED_SECONDS = 3, 1.0


@dataclass(frozen=True)
class Task:
    """It is plain data, so that it can go to another machine."""

    title: str
    recipe: dict[str, Any]
    plugins: list[LocalPlugin]
    data: Data
    final: bool  # whether its model is timed and kept
    key: str = ""
    stages: Sequence[tuple[str, str]] = ()  # how each one's cache keys begin, and a key for its input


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


Finished: TypeAlias = Iterator[tuple[Task, Failure | None]]
DIED = Failure("its process died: it crashed, or was killed for want of memory")


class Worker:
    """Runs tasks in this process. `code` is what the study's own process had loaded."""

    def __init__(self, corpora: Mapping[str, Corpus], registry: Registry, code: Code | None = None) -> None:
        self.corpora, self.registry, self.keys = corpora, registry, Keys(registry)
        self._code = code or self.keys.loaded()
        self._warm: set[str] = set()

    def packed(self) -> bytes:
        """What `unpacked` needs to make another process's worker."""
        return pickle.dumps((self.corpora, self._code))

    def keyed(self, task: Task, recipe: Recipe, registry: Registry) -> Task:
        """The task with the keys that it has in this process."""
        language = registry.create(Language, self.corpora[task.data.corpus].language or "generic")
        metrics = sorted(metrics_of(recipe.predicts, registry, recipe.metrics).items())
        data = task.data, task.final, [plugin.version for plugin in task.plugins]
        stages = list(recipe.stages.values())
        with_dev = recipe.train_on_dev and task.data.split.scored == "test"
        shared = [
            (self._prefix(task, inner), self.keys.of(task.data.corpus, with_dev, earlier))
            for place, stage in enumerate(stages)
            for earlier in [stages[:place] if stage.train_on == "predicted" else []]
            for inner in parts_of(stage)
            if isinstance(inner, Stage)
        ]
        return replace(task, key=f"task-{self.keys.of(recipe, language, metrics, data)}", stages=shared)

    def _prefix(self, task: Task, stage: Stage) -> str:
        split = task.data.split
        return "stage-" + self.keys.of(stage, task.recipe["seed"], split.fold, split.size)[:12]

    def run(self, task: Task, folder: Path, timer: Callable[[], float] = process_time) -> Failure | None:
        """Put the task's result in the cache. It uses one core, so that jobs do not fight over them."""
        import scipy.linalg  # noqa: F401 - it has a BLAS of its own, which must be loaded to be limited

        try:
            with threadpool_limits(1):
                registry = self.registry.with_files(task.plugins)
                recipe = Recipe.from_table(task.recipe, registry, task.title)
                shared = {name: self._code[name] for name in self._code.keys() & self.keys.loaded().keys()}
                if (other := sorted(self.keys.changed(shared))) or self.keyed(task, recipe, registry) != task:
                    raise other_code(other)
                cache = Cache(folder, self.keys, timer)
                cache.put(task.key, self._entry(task, recipe, registry, cache))
        except (Exception, SystemExit) as error:  # whatever a plugin does, the other tasks go on
            return Failure.of(error)
        return None

    def _entry(self, task: Task, recipe: Recipe, registry: Registry, cache: Cache) -> dict[str, Any]:
        corpus, notes, trained = self.corpora[task.data.corpus], _Notes(), dict[str, int]()
        sentences = task.data.split.training(corpus, recipe.seed, recipe.train_on_dev)
        if recipe.name not in self._warm:  # so that importing and compiling are charged to no task
            self._warm.add(recipe.name)
            with suppress(Exception):  # too few for this recipe, or a fault that real training will report
                train(recipe, corpus, sentences[:WARM_UP_SENTENCES], registry=registry)
        context = partial(CachingContext, cache=cache, prefix=partial(self._prefix, task), trained=trained)
        began = cache.clock()
        model = train(recipe, corpus, sentences, registry=registry, reporter=notes, make_context=context)
        seconds = cache.clock() - began

        metrics = dict(sorted(metrics_of(recipe.predicts, registry, recipe.metrics).items()))
        scored = {name: self.corpora[key] for name, key in task.data.scored.items()}
        evaluations = {n: _evaluate(model, c, metrics, notes, n == OWN_CORPUS) for n, c in scored.items()}
        speed = _speed(model, scored[OWN_CORPUS], cache.timer) if task.final else 0.0
        stages = {name: trained[name] for name in model.recipe.stages if name in trained}
        result = Result(evaluations, _as_trained(recipe, model), stages, seconds, speed, notes.heard)
        return {"result": asdict(result), "model": model.content if task.final else None}


@lru_cache(maxsize=1)
def unpacked(worker: bytes) -> Worker:
    """The worker of another process, which lasts from one task to the next."""
    corpora, code = pickle.loads(worker)
    return Worker(corpora, Registry(), code)


def other_code(modules: list[str]) -> SrlfwError:
    return SrlfwError(
        f"the process that got this task has another {', '.join(modules) or 'plugin or file'} than the study "
        "began with; give every worker the same, restart them after an edit, and call the study again"
    )


class _Notes(Reporter):
    def __init__(self) -> None:
        self.heard: list[str] = []

    def note(self, message: str) -> None:
        self.heard.append(message)


def _as_trained(recipe: Recipe, model: Model) -> dict[str, Any]:
    """The recipe without the stages that its corpus could not train. Unlike the model's, it has its paths."""
    stages = {
        name: s if isinstance(s, StandIn) else recipe.stages[name] for name, s in model.recipe.stages.items()
    }
    return recipe.model_copy(update={"stages": stages}).table()


def _evaluate(
    model: Model, corpus: Corpus, metrics: dict[str, Metric], notes: Reporter, trusted: bool
) -> Evaluation:
    """Score the one split that `corpus` has."""
    ((split, sentences),) = corpus.splits.items()
    gold = list(with_rule_heads(sentences, model.recipe, model.context.language, notes))
    corpus = replace(corpus, splits={split: gold})
    run = evaluate_on(model, corpus, split, jobs=1, reporter=notes, trusted=trusted)
    pairs = list(paired(gold, run.predictions, model.context.layers))
    metrics = {name: metric for name, metric in metrics.items() if all(map(metric.suits, gold))}
    counts = {name: SentenceCounts.counted(m.count, m.layer, pairs, m.share) for name, m in metrics.items()}
    if "arguments" in metrics:
        counts |= {name: SentenceCounts.counted(by, "arguments", pairs) for name, by in BREAKDOWNS.items()}
    for title, found in run.diagnoses.items():
        counts[title] = SentenceCounts.of([{"": found.get(n, Counts())} for n in range(len(gold))], True)
    scored = {m.layer: sum(sentence.has(m.layer) for sentence in gold) for m in metrics.values()}
    return Evaluation(counts, scored, "".join(map(to_json, run.predictions)).encode())


def _speed(model: Model, corpus: Corpus, timer: Callable[[], float]) -> float:
    """Sentences a second, in the best pass: a garbage collection can double a short one."""
    (gold,), passes = corpus.splits.values(), list[float]()
    while len(passes) < TIMED_PASSES and sum(passes) < TIMED_SECONDS:
        inputs = [s.only(model.recipe.given) for s in gold if s.has_all(["words", *model.recipe.needs])]
        began = timer()
        list(model.complete(inputs))
        passes.append(timer() - began)
    return len(inputs) / max(min(passes), 1e-6)
