"""How each system's arguments go wrong: the kinds of error, and the roles that it confuses."""

import json
from collections import Counter
from collections.abc import Iterator

import numpy as np

from srlfw.scoring.breakdowns import ERRORS
from srlfw.statistics.resampling import figure_of
from srlfw.studies.reports.breakdowns import MAX_DRAWN_LABELS
from srlfw.studies.reports.ranking import Ranking
from srlfw.views.charts import COLORS, PART_COLORS, Chart, Series, dots, heat_map, stacked_bars
from srlfw.views.table import Change, Mean, Rows, Table

NO_ROLE = "(none)"


def kinds_of_error(ranking: Ranking) -> Iterator[Table]:
    counts, gains = {}, []
    for final in ranking.finals:
        totals, found = final.counts("arguments").sum(axis=0), final.by_label("argument_errors")
        kinds = np.stack([found.get(kind, 0 * totals) for kind in ERRORS])  # [kinds, seeds, 3]
        errors, excess, missed = np.moveaxis(kinds, -1, 0)
        mended = totals + np.stack([missed, -excess, -missed], axis=-1)
        counts[final.system.name] = errors.mean(axis=1).tolist()
        gains.append((figure_of(mended) - figure_of(totals)).mean(axis=1))
    note = (
        "A wrong role has a gold argument's span. Split or merged is one argument that overlaps several, and "
        "a wrong boundary is any other overlap, whatever the roles. The rest are missing or extra."
    )
    rows: Rows = [[name, *map(Mean, [*own, sum(own)])] for name, own in counts.items()]
    parts = list(map(Series, ERRORS, PART_COLORS, zip(*counts.values(), strict=True)))
    headers, chart = (
        ["System", *map(str.capitalize, ERRORS), "All"],
        Chart(stacked_bars, (ranking.names, parts, "errors")),
    )
    yield Table("errors", "Kinds of error", note, headers, rows, [chart], headline=True)
    note = "The gain in the arguments' F1 if every error of one kind, and no other, were put right."
    rows = [[kind, *(Change(own[place]) for own in gains)] for place, kind in enumerate(ERRORS)]
    charts = ranking.chart(dots, rows, "gain in F1")
    yield Table("gains", "What mending each kind gains", note, ["Kind", *ranking.names], rows, charts, True)


def confusions(ranking: Ranking) -> Iterator[Table]:
    """The wrong roles of all the systems side by side, and then each system's matrix."""
    systems = [final.by_label("argument_confusions") for final in ranking.finals]
    pairs = {label: json.loads(label) for own in systems for label in own}
    uses = Counter[str]()
    for label, counts in (item for own in systems for item in own.items()):
        uses.update(dict.fromkeys(filter(None, pairs[label]), counts.sum()))
    roles = sorted(uses, key=lambda role: (-uses[role], role))
    places = {role: place for place, role in enumerate([*roles, ""])}
    matrices = np.zeros((len(systems), len(places), len(places)))  # [systems, gold, predicted]
    for matrix, own in zip(matrices, systems, strict=True):
        for label, counts in own.items():
            matrix[tuple(map(places.__getitem__, pairs[label]))] = counts[:, 0].mean()
    wrong = matrices * (1 - np.eye(len(places)))

    found = sorted(np.argwhere(wrong[:, :-1, :-1].any(axis=0)), key=lambda at: -wrong[:, at[0], at[1]].sum())
    rows: Rows = [[roles[gold], roles[guess], *map(Mean, wrong[:, gold, guess])] for gold, guess in found]
    note = "How often an argument had the right span and the wrong role."
    yield Table("confusions", "Role confusions", note, ["Gold", "Predicted", *ranking.names], rows)

    names, drawn = [*roles, NO_ROLE], [*range(len(roles))[:MAX_DRAWN_LABELS], len(roles)]
    note = f"A row is a gold role, and a column a predicted one. {NO_ROLE} is no argument with the same span."
    for rank, (name, matrix) in enumerate(zip(ranking.names, matrices, strict=True)):
        rows = [[role, *map(Mean, row)] for role, row in zip(names, matrix, strict=True)]
        shown, depths = matrix[drawn][:, drawn], (wrong[rank] / max(wrong.max(), 1))[drawn][:, drawn] ** 0.6
        cells = {at: (f"{n:.0f}" if n > 0.5 else "", float(depths[at])) for at, n in np.ndenumerate(shown)}
        chart = Chart(heat_map, ([[names[n] for n in drawn]] * 2, ("gold", "predicted"), cells))
        title, charts = f"Confusion matrix of {name}", [chart] if rank < len(COLORS) else []
        yield Table(f"confusions {name}", title, note, ["Gold", *names], rows, charts)
