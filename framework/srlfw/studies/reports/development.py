"""What is measured on dev alone: folds, learning curves, ablations and tuning trials."""

from collections.abc import Iterator
from dataclasses import replace

from srlfw.statistics.resampling import ALPHA, Resampling
from srlfw.studies.reports.ranking import TEST_HEADERS, Ranking, tested
from srlfw.views.charts import Chart, Point, dots, intervals, lines
from srlfw.views.table import Rows, Table


def folds(ranking: Ranking) -> Table:
    rows, devs = [], [system.dev for system in ranking.systems.values()]
    for fold in range(ranking.study.folds or 0):
        own = [replace(dev, results=[[seed[fold]] for seed in dev.results]) for dev in devs]
        if first := next(filter(None, own), None):
            rows.append(
                (f"fold {fold + 1}", first.scored, *(scores.f1 if scores else None for scores in own))
            )
    note = "F1 on each fold, by a model that trained on the others. Elsewhere the folds' counts are pooled."
    headers = "Fold", "Sentences", *ranking.names
    return Table("folds", "Each fold", note, headers, rows, ranking.chart(dots, rows), headline=True)


def curves(ranking: Ranking) -> Table:
    found = [{p.trained: p.f1 for p in system.curve if p} for system in ranking.systems.values()]
    rows = [[size, *(own.get(size) for own in found)] for size in sorted(set[int]().union(*found))]
    note = f"F1 on {ranking.study.dev_name}, with every stage trained on a random part of train. "
    note += "Each seed draws its own parts, and a smaller part lies within a larger."
    charts = ranking.chart(lines, rows, "training sentences")
    return Table("curves", "Learning curves", note, ["Sentences", *ranking.names], rows, charts, True)


def ablations(ranking: Ranking) -> Iterator[Table]:
    study, headers = ranking.study, ["Variant", "F1", "SD", *TEST_HEADERS]
    for name, system in ranking.systems.items():
        if not system.dev or not (variants := sorted(filter(None, system.ablations), key=lambda v: v.f1)):
            continue
        resampling = Resampling([scores.counts() for scores in (*variants, system.dev)], study.resamples)
        changes = [resampling.difference(place, len(variants)) for place in range(len(variants))]
        tests = list(zip(variants, changes, tested(changes), strict=True))
        note = f"Each variant against the whole system, whose F1 on {study.dev_name} is {system.dev.f1:.2f}. "
        note += f"Holm's p corrects for these {len(tests):,} tests."
        rows: Rows = [
            [variant.system.change, variant.f1, variant.spread, *test] for variant, _, test in tests
        ]
        points = [Point(v.system.change, ranking.colors[name], by, test[-1] > ALPHA) for v, by, test in tests]
        charts = [Chart(intervals, (points, "change in F1; filled where significant", True))]
        yield Table(f"ablation {name}", f"Ablations of {name}", note, headers, rows, charts, headline=True)


def tuning(ranking: Ranking) -> Table:
    study, rows = ranking.study, []
    for name, system in ranking.systems.items():
        for trial in system.trials:
            outcome = "chosen" if trial.system is system.final.system else "" if trial else "failed"
            rows.append((name, trial.system.change or "as written", trial.f1 if trial else None, outcome))
    note = f"Every system had {study.trials} trials on {study.dev_name}, with seed {study.seeds[0]}. "
    note += "Only the chosen settings were used further."
    return Table("tuning", "Tuning trials", note, ["System", "Settings", "F1", "Outcome"], rows)
