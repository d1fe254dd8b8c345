"""A score taken apart by the labels of its counts."""

from collections.abc import Sequence
from typing import cast

from srlfw.statistics.resampling import figure_of
from srlfw.studies.cells import BREAKDOWNS
from srlfw.studies.reports import charts
from srlfw.studies.reports.standings import Standings
from srlfw.studies.reports.table import COUNT, SCORE, Column, Table, Value, columns

MIN_DRAWN_CASES = 5
MAX_DRAWN_LABELS = 14


def scores_by(standings: Standings, metric: str, order: Sequence[str] = ()) -> list[list[Value]]:
    """Each label, how often gold has it, and each system's F1. By default the commonest is first."""
    systems = [system.final.by_label(metric) for system in standings.systems]
    in_gold = {label: int(seeds[0, 0] + seeds[0, 2]) for system in systems for label, seeds in system.items()}
    labels = order or sorted(in_gold, key=lambda label: (-in_gold[label], label))
    return [
        [label, in_gold[label], *(float(figure_of(s[label]).mean()) if label in s else None for s in systems)]
        for label in labels
        if label and label in in_gold
    ]


def columns_by(standings: Standings, what: str) -> list[Column]:
    return [Column(what), Column("In gold", COUNT), *columns(SCORE, *standings.names)]


def common_scores(standings: Standings, rows: list[list[Value]]) -> dict[str, dict[str, float]]:
    """The rows that are common enough to draw, with the scores of the systems that are drawn."""
    names = [system.name for system in standings.drawn]
    return {
        str(label): dict(zip(names, cast(list[float], scores), strict=False))
        for label, in_gold, *scores in rows
        if cast(int, in_gold) >= MIN_DRAWN_CASES
    }


def by_label(standings: Standings, what: str = "label") -> Table:
    rows = scores_by(standings, standings.layer)
    common = common_scores(standings, rows[:MAX_DRAWN_LABELS])
    drawn = [charts.dots(f"by-{what}", common, standings.colors)] if common else []
    note = f"The commonest {what} comes first."
    return Table(f"by-{what}", f"F1 by {what}", note, columns_by(standings, what.title()), rows, drawn)


def other_metrics(standings: Standings) -> Table:
    """Every metric and diagnosis that the systems' layers have."""
    finals = [system.final for system in standings.systems]
    found = [
        {
            name: final.mean("recall" if ledger.share else "f1", name)
            for name, ledger in final.outcomes[0].ledgers.items()
            if len(ledger.rows) and name not in BREAKDOWNS.get(standings.layer, ())
        }
        for final in finals
    ]
    names = dict.fromkeys(name for scores in found for name in scores if name != standings.layer)
    return Table(
        "metrics",
        "Other metrics",
        "F1, or for a share its percentage.",
        [Column("Metric"), *columns(SCORE, *standings.names)],
        [[name, *(scores.get(name) for scores in found)] for name in names],
    )
