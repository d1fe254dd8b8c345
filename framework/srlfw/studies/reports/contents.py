"""Which tables a report has, and its page: one file, with no script and nothing to fetch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from srlfw.reporting import printable
from srlfw.studies.experiment import Experiment
from srlfw.studies.reports import breakdowns, development, mistakes, planned, provenance, ranking
from srlfw.studies.reports.contrasts import Contrast, contrasts
from srlfw.views.charts import COLORS
from srlfw.views.table import Table


class Chapter(NamedTuple):
    title: str
    tables: list[Table]
    prefix: str = ""  # of its files' names
    lead: str = ""
    contrasts: Sequence[Contrast] = ()


def chapters(experiments: list[Experiment], record: dict[str, Any], sentences: bool) -> Iterator[Chapter]:
    """Without `sentences`, none of them quotes the corpus."""
    rows = [[title, failure["message"]] for title, failure in record["failures"].items()]
    note = "Whatever needs one of them is left out of this report. Calling the study again retries them."
    failed = Table("failures", "Failed tasks", note, ["Task", "Cause"], rows, headline=True)
    yield Chapter("Failures", _filled([failed]))
    for on in experiments:
        prefix = on.corpus.name if len(experiments) > 1 else ""
        yield Chapter(f"Findings on {on.corpus.name}", _filled(planned.tables(on)), prefix)
        systems = [scores.final.system for scores in on.systems.values()]
        places = {s.metric.name: list(s.registry.layers).index(s.metric.layer) for s in systems}
        for metric in sorted(places, key=places.__getitem__, reverse=True):
            ranked, own = ranking.Ranking(on, metric), f"{prefix} {metric}" if len(places) > 1 else prefix
            title, examples = f"{metric.title()} on {on.corpus.name}", contrasts(ranked) if sentences else ()
            yield Chapter(title, _filled(_tables(ranked)), own, ranked.summary(), list(examples))
    yield Chapter("What made these results", _filled(provenance.tables(experiments, record)))


def _tables(ranked: ranking.Ranking) -> Iterator[Table]:
    first, *rest = ranking.tables(ranked)
    yield from (first, breakdowns.domains(ranked), development.folds(ranked), *rest)
    yield from (development.curves(ranked), *development.ablations(ranked))
    if ranked.metric.layer == "arguments":
        yield from (
            *mistakes.kinds_of_error(ranked),
            *breakdowns.by_size(ranked),
            breakdowns.by_label(ranked),
        )
        yield from mistakes.confusions(ranked)
    else:
        yield breakdowns.by_label(ranked)
    yield from (breakdowns.other_metrics(ranked), development.tuning(ranked))


def _filled(tables: Iterable[Table]) -> list[Table]:
    return [table for table in tables if table.rows]


def page(experiments: list[Experiment], chapters: list[Chapter]) -> str:
    loader = PackageLoader("srlfw.studies.reports", "html")
    jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    jinja.trim_blocks = jinja.lstrip_blocks = True
    colors = defaultdict[str, str](cycle([COLORS[0], *COLORS[2:]]).__next__)  # the second is like a mistake's
    values = {"study": experiments[0].study, "experiments": experiments, "chapters": chapters}
    systems = len({name for on in experiments for name in on.systems})
    return printable(jinja.get_template("report.html").render(values, systems=systems, label_colors=colors))
