"""The tables and claims that a study file lays out itself, such as a paper's."""

from collections.abc import Iterator

from srlfw.statistics.resampling import ALPHA, Resampling, holm
from srlfw.studies.definition import PlannedTable, Row, Study
from srlfw.studies.reports.ranking import TEST_COLUMNS, test_values
from srlfw.studies.reports.standings import final_name
from srlfw.studies.reports.table import SCORE, Column, Table, Value, columns
from srlfw.studies.results import CorpusResult

_FIGURES = "P", "R", "Accuracy", "F1"


def tables(study: Study, on: CorpusResult) -> Iterator[Table]:
    yield _claims(study, on)
    published = study.published_on in (on.corpus.reader, on.corpus.name)
    for planned in study.tables:
        yield _table(planned, study, on, published)


def _table(planned: PlannedTable, study: Study, on: CorpusResult, published: bool) -> Table:
    rows = [
        [row.name, *_spread_out(_measure(row, on)), *(_published(row) if published else _spread_out([]))]
        for row in planned.rows
        if row.system or published
    ]
    seeds = f", as means over {len(study.seeds)} seeds" if len(study.seeds) > 1 else ""
    return Table(
        planned.title.partition(":")[0],
        planned.title,
        f"On {on.corpus.name} {final_name(study)}, in percent{seeds}.",
        [Column(""), *columns(SCORE, *_FIGURES, *(f"Published {figure}" for figure in _FIGURES))],
        rows,
        headline=True,
    )


def _measure(row: Row, on: CorpusResult) -> list[float]:
    if row.system not in on.systems:
        return []
    scored, metric = on.systems[row.system].final, row.diagnosis or row.metric
    if not scored.counts(metric, row.label).any():
        return []
    if scored.ledgers(metric)[0].share:
        return [scored.mean("recall", metric, row.label)]
    return [scored.mean(figure, metric, row.label) for figure in ("precision", "recall", "f1")]


def _published(row: Row) -> list[Value]:
    return _spread_out(row.published) if row.published_f1 is None else [None, None, None, row.published_f1]


def _spread_out(figures: list[float]) -> list[Value]:
    match figures:
        case [accuracy]:
            return [None, None, accuracy, None]
        case [precision, recall, f1]:
            return [precision, recall, None, f1]
    return [None] * len(_FIGURES)


def _claims(study: Study, on: CorpusResult) -> Table:
    claims = [claim for claim in study.claims if {claim.system, claim.beats} <= on.systems.keys()]
    differences = []
    for claim in claims:
        pair, metric = (
            [on.systems[name].final for name in (claim.system, claim.beats)],
            claim.diagnosis or claim.metric,
        )
        resampling = Resampling([scored.counts(metric, claim.label) for scored in pair], study.resamples)
        differences.append(
            resampling.difference(0, 1, "recall" if pair[0].ledgers(metric)[0].share else claim.figure)
        )
    return Table(
        "claims",
        "Claims",
        f"On {on.corpus.name} {final_name(study)}. A claim holds, or is reversed, when a paired "
        f"randomization test says so at {ALPHA}, after Holm's correction for these {len(claims):,} tests.",
        [Column("Claim"), *TEST_COLUMNS, Column("Verdict")],
        [
            [
                claim.text,
                *test_values(found, p),
                "not shown" if p > ALPHA else "holds" if found.value > 0 else "reversed",
            ]
            for claim, found, p in zip(
                claims, differences, holm([found.p for found in differences]), strict=True
            )
        ],
        headline=True,
    )
