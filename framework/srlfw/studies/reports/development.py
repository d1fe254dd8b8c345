"""What is measured on dev alone: learning curves, ablations and tuning trials."""

from collections.abc import Iterator

from srlfw.statistics.resampling import ALPHA, Resampling, holm
from srlfw.studies.reports import charts
from srlfw.studies.reports.ranking import TEST_COLUMNS, test_values
from srlfw.studies.reports.standings import Standings, dev_name
from srlfw.studies.reports.svg import Scale
from srlfw.studies.reports.table import CHANGE, COUNT, SCORE, Column, Table, columns
from srlfw.studies.results import Scored, SystemResult
from srlfw.studies.systems import describe


def curves(standings: Standings) -> Iterator[Table]:
    series = {s.name: {p.training_sentences: p.f1 for p in s.curve} for s in standings.systems if s.curve}
    if sizes := sorted({size for points in series.values() for size in points}):
        drawn = {s.name: list(series[s.name].items()) for s in standings.drawn if s.name in series}
        x = Scale(sizes[0] / 1.2, sizes[-1] * 1.2, {size: f"{size:,}" for size in sizes}, logarithmic=True)
        yield Table(
            "curves",
            "Learning curves",
            f"F1 on {dev_name(standings.study)}, with every stage trained on a random part of train. "
            "Each seed draws its own parts, and a smaller part lies within a larger.",
            [Column("Sentences", COUNT), *columns(SCORE, *series)],
            [[size, *(points.get(size) for points in series.values())] for size in sizes],
            [charts.lines("curves", drawn, standings.colors, x, "training sentences")] if drawn else [],
            headline=True,
        )


def ablations(standings: Standings) -> Iterator[Table]:
    for system in standings.systems:
        if system.ablations and system.dev:
            yield _ablation(standings, system, system.dev)


def _ablation(standings: Standings, system: SystemResult, whole: Scored) -> Table:
    variants = sorted(system.ablations, key=lambda variant: variant.f1)
    resampling = Resampling([scored.counts() for scored in (*variants, whole)], standings.study.resamples)
    changes = [resampling.difference(place, len(variants)) for place in range(len(variants))]
    tests = list(zip(variants, changes, holm([change.p for change in changes]), strict=True))
    color = standings.colors[system.name]
    points = [charts.Point(variant.name, color, change, hollow=p > ALPHA) for variant, change, p in tests]
    return Table(
        f"ablation {system.name}",
        f"Ablations of {system.name}",
        f"Each variant against the whole system, whose F1 on {dev_name(standings.study)} is {whole.f1:.2f}. "
        f"Holm's p corrects for these {len(tests):,} tests.",
        [Column("Variant"), *columns(SCORE, "F1", "SD"), *TEST_COLUMNS],
        [[variant.name, variant.f1, variant.spread, *test_values(change, p)] for variant, change, p in tests],
        [
            charts.intervals(
                f"ablation {system.name}", points, "change in F1; filled where significant", CHANGE, True
            )
        ],
        headline=True,
    )


def tuning(standings: Standings) -> Table:
    study = standings.study
    return Table(
        "tuning",
        "Tuning trials",
        f"Every system had {study.trials} trials on {dev_name(study)}, with seed {study.seeds[0]}. "
        "Only the chosen settings were used further.",
        [*columns(None, "System", "Settings"), Column("F1", SCORE), Column("Outcome")],
        [
            [
                system.name,
                describe(trial.settings) or "as written",
                trial.f1,
                "chosen" if trial.chosen else "failed" if trial.f1 is None else "",
            ]
            for system in standings.systems
            for trial in system.trials
        ],
    )
