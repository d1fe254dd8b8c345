"""The tables and claims that a study file lays out itself, such as a paper's."""

from collections.abc import Iterator

from srlfw.statistics.resampling import ALPHA, Resampling
from srlfw.studies.definition import Row
from srlfw.studies.experiment import Experiment
from srlfw.studies.reports.ranking import TEST_HEADERS, tested
from srlfw.views.table import Table, Value

_FIGURES = "P", "R", "Accuracy", "F1"


def tables(on: Experiment) -> Iterator[Table]:
    yield _claims(on)
    study, published = on.study, on.study.published_on in (on.corpus.reader, on.corpus.name)
    seeds = f", as means over {len(study.seeds)} seeds" if len(study.seeds) > 1 else ""
    note = f"On {on.corpus.name} {study.final_name}, in percent{seeds}."
    headers = ["", *_FIGURES, *(f"Published {figure}" for figure in _FIGURES)]
    for table in study.tables:
        rows = [
            [
                row.name,
                *_columns(_measure(row, on)),
                *_columns(row.published, row.published_f1, published),
            ]
            for row in table.rows
            if row.system or published
        ]
        yield Table(table.title.partition(":")[0], table.title, note, headers, rows, headline=True)


def _measure(row: Row, on: Experiment) -> list[float]:
    system, metric = on.systems.get(row.system or ""), row.diagnosis or row.metric
    if not system or not system.final.counts(metric, row.label).any():
        return []
    figures = [system.final.mean(figure, metric, row.label) for figure in ("precision", "recall", "f1")]
    return figures[:1] if system.final.measured(metric)[0][0].share else figures


def _columns(figures: list[float], f1: float | None = None, shown: bool = True) -> list[Value]:
    """[accuracy] or [precision, recall, F1], under `_FIGURES`."""
    if len(figures) == 3 and shown:
        return [*figures[:2], None, figures[2]]
    return [None, None, next(iter(figures), None), f1] if shown else [None] * len(_FIGURES)


def _claims(on: Experiment) -> Table:
    claims = [claim for claim in on.study.claims if {claim.system, claim.beats} <= on.systems.keys()]
    differences = [
        Resampling(
            [on.systems[name].final.counts(c.diagnosis or c.metric, c.label) for name in (c.system, c.beats)],
            on.study.resamples,
        ).difference(0, 1, c.figure)
        for c in claims
    ]
    rows: list[list[Value]] = [
        [claim.text, *test, "not shown" if test[-1] > ALPHA else "holds" if test[0] > 0 else "reversed"]
        for claim, test in zip(claims, tested(differences), strict=True)
    ]
    note = (
        f"On {on.corpus.name} {on.study.final_name}. A claim holds, or is reversed, when a paired "
        f"randomization test says so at {ALPHA}, after Holm's correction for these {len(claims):,} tests."
    )
    return Table("claims", "Claims", note, ["Claim", *TEST_HEADERS, "Verdict"], rows, headline=True)
