"""A score taken apart: by corpus, by label, and by an argument's size."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from srlfw.scoring.breakdowns import BREAKDOWNS, DISTANCES, LENGTHS
from srlfw.statistics.resampling import figure_of
from srlfw.studies.reports.ranking import Ranking
from srlfw.studies.results import OWN_CORPUS
from srlfw.views.charts import dots, lines
from srlfw.views.table import Rows, Table, Value

MIN_DRAWN_CASES = 5
MAX_DRAWN_LABELS = 14


def domains(ranking: Ranking) -> Table:
    rows, own = list[list[Value]](), ranking.on.corpus.name
    for name in [OWN_CORPUS, *ranking.on.test_on] if ranking.on.test_on else ():
        scores = [replace(final, corpus=name) for final in ranking.finals]
        domain = "out of domain" if name else "in domain"
        rows.append([name or own, domain, scores[0].scored, *(system.f1 for system in scores)])
    note = f"F1 of the same models, which were trained and tuned on {own} alone."
    headers = "Corpus", "Domain", "Sentences", *ranking.names
    return Table("domains", "In and out of domain", note, headers, rows, ranking.chart(dots, rows), True)


def by_label(ranking: Ranking) -> Table:
    what = "role" if ranking.metric.layer == "arguments" else "label"
    rows, common = _rows_by(ranking, ranking.metric.layer)
    headers, charts = (
        [what.title(), "In gold", *ranking.names],
        ranking.chart(dots, common[:MAX_DRAWN_LABELS]),
    )
    return Table(f"by-{what}", f"F1 by {what}", f"The commonest {what} comes first.", headers, rows, charts)


def by_size(ranking: Ranking) -> Iterator[Table]:
    for what, order, meaning in (
        ("length", LENGTHS, "words in the argument"),
        ("distance", list(DISTANCES.values()), "words between argument and predicate"),
    ):
        rows, common = _rows_by(ranking, f"argument_{what}", order)
        note = f"The {what} is the number of {meaning}. "
        note += f"Recall is over the gold arguments of a {what}, and precision over the predicted ones."
        headers, charts = [what.title(), "In gold", *ranking.names], ranking.chart(lines, common, meaning)
        yield Table(f"by-{what}", f"F1 by {what}", note, headers, rows, charts if len(common) > 1 else [])


def _rows_by(ranking: Ranking, metric: str, order: Sequence[str] = ()) -> tuple[Rows, Rows]:
    """Each label's count in gold and F1 by system, and then the rows that are common enough to draw."""
    systems = [final.by_label(metric) for final in ranking.finals]
    gold = {label: int(seeds[0, 0] + seeds[0, 2]) for own in systems for label, seeds in own.items()}
    rows = [
        (
            label,
            gold[label],
            *(float(figure_of(own[label]).mean()) if label in own else None for own in systems),
        )
        for label in order or sorted(gold, key=lambda label: (-gold[label], label))
        if label and label in gold
    ]
    return rows, [row for row in rows if gold[str(row[0])] >= MIN_DRAWN_CASES]


def other_metrics(ranking: Ranking) -> Table:
    found = [
        {name: final.mean("f1", name) for name in final.measures if name not in BREAKDOWNS}
        for final in ranking.finals
    ]
    names = dict.fromkeys(name for own in found for name in own if name != ranking.metric.name)
    rows: Rows = [[name, *(own.get(name) for own in found)] for name in names]
    note = "F1, or for a share its percentage."
    return Table("metrics", "Other metrics", note, ["Metric", *ranking.names], rows)
