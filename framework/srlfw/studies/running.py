"""The whole job: from a study file to its report."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from srlfw.errors import SrlfwError
from srlfw.files import PathLike
from srlfw.pipeline.recipe_files import SHIPPED, anchor_paths
from srlfw.plugins.registry import Registry
from srlfw.reading.corpus import Corpus
from srlfw.reading.loading import load_corpus
from srlfw.reading.selection import selected, without_conditions
from srlfw.reporting import Reporter
from srlfw.studies.cache import Cache
from srlfw.studies.cluster import Cluster
from srlfw.studies.definition import load_study
from srlfw.studies.experiment import Experiment
from srlfw.studies.processes import Processes
from srlfw.studies.reports.folder import CACHE, claim_folder, write_report
from srlfw.studies.runner import Runner
from srlfw.studies.systems import systems_of
from srlfw.studies.tasks import Failure, Finished, Task, Worker
from srlfw.views.table import Table


@dataclass(frozen=True)
class StudyRun:
    """A study that has been run.

    Attributes:
        tables: The report's tables, by the names of their files. `records()` gives a table's rows.
        folder: Where the report is, and under `systems/`, each system's models and predictions.
        failures: The tasks that failed, by title.
        tasks_run: How many tasks were run.
        tasks_reused: How many were found in the cache.
        experiments: The scores behind the tables, for each corpus.
    """

    tables: dict[str, Table]
    folder: Path
    failures: dict[str, Failure]
    tasks_run: int
    tasks_reused: int
    experiments: list[Experiment]

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables.values() if table.headline)


def study(
    study: PathLike,
    corpus: PathLike | Sequence[PathLike] | Corpus | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    out: PathLike | None = None,
    sentences: bool = True,
    format: str | None = None,
    encoding: str | None = None,
    registry: Registry | None = None,
    reporter: Reporter | None = None,
) -> StudyRun:
    """Run a study, or resume it, and write its report.

    Args:
        study: A study file, or the name of a shipped study.
        corpus: The corpus to train on, or several to join, in place of the study's own.
        settings: Values that replace the file's, by dotted key.
        jobs: How many processes run tasks.
        scheduler: In place of `jobs`, the address of a Dask scheduler.
        out: The study's folder; by default, one under `runs/`.
        sentences: Whether the folder may hold the corpus's text outside its cache.
        format: The format of the corpus's files.
        encoding: Their encoding.
        registry: The plugins to use; by default, all that are installed.
        reporter: Hears notes and progress.
    """
    registry, reporter = registry or Registry(), reporter or Reporter()
    if jobs < 1 or (scheduler and jobs > 1):
        raise SrlfwError("give either --jobs, of 1 or more, or --scheduler, whose workers are then the jobs")
    plan, path = load_study(study, settings or {}, registry)
    trials = systems_of(plan, path, registry)
    systems = [own.systems[0] for own in trials.values()]
    named = sorted({system.recipe.corpus for system in systems})
    if len(named) > 1 and not (corpus or plan.corpora):
        advice = "list those to compare on under `corpora`, or give --corpus"
        raise SrlfwError(f"{path}: the recipes name different corpora ({', '.join(named)}); {advice}")

    def anchored(name: str) -> str:
        """A shipped study has no files of its own, so a path in it came from the user's `settings`."""
        return name if path.is_relative_to(SHIPPED) else anchor_paths({"corpus": name}, path)["corpus"]

    load = partial(load_corpus, registry=systems[0].registry, reporter=reporter)
    sources = [corpus] if corpus else list(map(anchored, plan.corpora)) or named
    corpora = [source if isinstance(source, Corpus) else load(source, format, encoding) for source in sources]
    test_on, whole = {}, lru_cache(partial(load, whole_as=plan.split))  # several may be parts of one corpus
    for name, source in plan.test_on.items():
        base, conditions = without_conditions(anchored(source))
        other = selected(whole(str(base)), conditions) if conditions else whole(str(base))
        scored = list(chain(*other.splits.values())) if plan.test_on_all_splits else other.split(plan.split)
        test_on[name] = replace(other, splits={plan.split: scored})
    experiments = [Experiment(plan, trials, loaded, test_on) for loaded in corpora]
    for warning in (warning for on in experiments for warning in on.warnings):
        reporter.note(warning)
    worker = Worker({key: own for on in experiments for key, own in on.corpora.items()}, registry)

    with ExitStack() as stack:
        pool: Cluster | Processes | None = None
        if scheduler:
            pool = stack.enter_context(Cluster(worker.packed(), scheduler, reporter))
        elif jobs > 1:
            pool = stack.enter_context(Processes(worker.packed(), jobs))
        name = Path(plan.name).name + (f"-{Path(corpora[0].name).stem}".replace(":", "-") if corpus else "")
        folder = claim_folder(Path("runs", f"study-{name}") if out is None else Path(out))

        cache = folder / CACHE

        def execute(tasks: list[Task]) -> Finished:
            return pool.run(tasks, cache) if pool else ((task, worker.run(task, cache)) for task in tasks)

        runner = Runner(worker, Cache(cache, worker.keys), execute, reporter)
        for experiment in experiments:
            experiment.try_settings(runner)
        runner.run("Trying settings")
        for experiment in experiments:
            experiment.measure_chosen(runner)
        runner.run("Running tasks")
    tables = write_report(experiments, runner, folder, sentences)
    return StudyRun(tables, folder, runner.failures, runner.tasks_run, runner.tasks_reused, experiments)
