"""The whole job: from a study file to its report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from srlfw.errors import SrlfwError, unknown
from srlfw.files import PathLike
from srlfw.pipeline.recipe_files import anchor_paths
from srlfw.plugins.registry import Registry
from srlfw.reading.corpus import Corpus
from srlfw.reading.loading import load_corpus
from srlfw.reporting import Reporter
from srlfw.studies import cluster
from srlfw.studies.agenda import Agenda, Execute
from srlfw.studies.cells import BREAKDOWNS, Workshop, metrics_of
from srlfw.studies.course import Course
from srlfw.studies.definition import Measure, Study, load_study
from srlfw.studies.jobs import run_here
from srlfw.studies.reports.contents import chapters
from srlfw.studies.reports.folder import CACHE, claim_folder, write_report
from srlfw.studies.reports.table import Table
from srlfw.studies.results import Results
from srlfw.studies.shelf import Shelf
from srlfw.studies.systems import Entrant, entrants


@dataclass(frozen=True)
class StudyRun:
    results: Results
    tables: dict[str, Table]  # by the name of their files
    folder: Path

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
    """Run a study, or resume it, and write its report into `out` or a folder under `runs/`.

    A cell that fails is listed in `results.failures`. Without `sentences`, the report quotes no text.
    """
    registry, reporter = registry or Registry(), reporter or Reporter()
    if jobs < 1 or (scheduler and jobs > 1):
        raise SrlfwError("give either --jobs, of 1 or more, or --scheduler, whose workers are then the jobs")
    plan, path = load_study(study, settings or {}, registry)
    field = entrants(plan, path, registry)
    _check_measures(plan, field, path)
    load = partial(load_corpus, format=format, encoding=encoding, registry=field[0].system.registry)
    corpora = [
        source if isinstance(source, Corpus) else load(source, reporter=reporter)
        for source in ([corpus] if corpus else _corpora(plan, field, path))
    ]
    courses = [Course(plan, field, loaded) for loaded in corpora]
    workshop = Workshop({course.key: course.corpus for course in courses}, registry)

    with ExitStack() as stack:
        execute: Execute = partial(run_here, jobs=jobs)
        if scheduler:
            execute = partial(cluster.run_on, stack.enter_context(cluster.connected(scheduler, reporter)))
        name = Path(plan.name).name + (f"-{Path(corpora[0].name).stem}" if corpus else "")
        folder = claim_folder(Path("runs", f"study-{name}") if out is None else Path(out))
        agenda = Agenda(workshop, Shelf(folder / CACHE), execute, reporter)
        for step, description in (
            (Course.try_settings, "Trying settings"),
            (Course.measure_chosen, "Running cells"),
        ):
            for course in courses:
                step(course, agenda)
            agenda.run(description)

    measured = [course.result() for course in courses]
    results = Results(plan, measured, agenda.failures, agenda.code, agenda.cells_run, agenda.cells_reused)
    drawn = chapters(results, sentences)
    write_report(results, drawn, folder)
    return StudyRun(results, {table.key: table for chapter in drawn for table in chapter.tables}, folder)


def _corpora(plan: Study, field: list[Entrant], path: Path) -> list[str]:
    if plan.corpora:
        return [anchor_paths({"corpus": corpus}, path)["corpus"] for corpus in plan.corpora]
    named = sorted({entrant.system.recipe.corpus for entrant in field})
    if len(named) > 1:
        raise SrlfwError(
            f"{path}: the recipes name different corpora ({', '.join(named)}); "
            "list those to compare on under `corpora`, or give --corpus"
        )
    return named


def _check_measures(plan: Study, field: list[Entrant], path: Path) -> None:
    """A slip in a table or a claim must not wait until after the training."""
    systems = {entrant.system.name: entrant.system for entrant in field}
    uses: list[tuple[str, Measure]] = [(row.system, row) for t in plan.tables for row in t.rows if row.system]
    uses += [(name, claim) for claim in plan.claims for name in (claim.system, claim.beats)]
    for name, measure in uses:
        if name not in systems:
            raise SrlfwError(f"{path}: {unknown('system', name, systems)}")
        system = systems[name]
        known = [
            *(m.name for m in metrics_of(system.recipe, system.registry)),
            *BREAKDOWNS.get(system.layer, ()),
        ]
        if measure.metric and measure.metric not in known:
            raise SrlfwError(f"{path}: {name}: {unknown('metric', measure.metric, known)}")
