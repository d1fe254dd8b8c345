"""Which system is best, how surely, and at what cost."""

from collections.abc import Iterator
from itertools import combinations, groupby

from srlfw.statistics.resampling import ALPHA, Difference, holm
from srlfw.studies.reports import charts
from srlfw.studies.reports.standings import Standings, final_name
from srlfw.studies.reports.table import CHANGE, COUNT, P_VALUE, SCORE, Column, Table, Value, columns

TEST_COLUMNS = [*columns(CHANGE, "Difference", "95% from", "95% to"), *columns(P_VALUE, "p", "Holm's p")]


def test_values(difference: Difference, adjusted: float) -> list[Value]:
    return [difference.value, difference.low, difference.high, difference.p, adjusted]


def tables(standings: Standings) -> Iterator[Table]:
    pairs = list(combinations(range(len(standings.systems)), 2))
    differences = [standings.resampling.difference(*pair) for pair in pairs]
    adjusted = holm([difference.p for difference in differences])
    points = [
        charts.Point(system.name, standings.colors[system.name], standings.resampling.estimate(place))
        for place, system in enumerate(standings.systems)
    ]
    yield _ranking(standings, points, {pair for pair, p in zip(pairs, adjusted, strict=True) if p <= ALPHA})
    yield _costs(standings, points)
    names = [system.name for system in standings.drawn]
    cells = {
        (standings.names[first], standings.names[second]): (
            format(difference.value, CHANGE),
            float(p <= ALPHA),
        )
        for (first, second), difference, p in zip(pairs, differences, adjusted, strict=True)
    }
    axes = "", "A row's lead in F1; dark where significant"
    yield Table(
        "pairs",
        "Every pair of systems",
        f"Differences in F1 on {final_name(standings.study)}, with paired bootstrap intervals. "
        f"p is from a two-sided paired randomization test; Holm's p corrects for these {len(pairs):,} tests.",
        [*columns(None, "System", "Against"), *TEST_COLUMNS],
        [
            [standings.names[first], standings.names[second], *test_values(difference, p)]
            for (first, second), difference, p in zip(pairs, differences, adjusted, strict=True)
        ],
        [charts.heat_map("pairs", cells, names[:-1], names[1:], axes)] if len(names) > 2 else [],
    )


def _ranking(standings: Standings, points: list[charts.Point], beats: set[tuple[int, int]]) -> Table:
    study, systems = standings.study, standings.systems
    given = [", ".join(system.recipe.given) or "raw text" for system in systems]
    alike = len(set(given)) == 1
    rows: list[list[Value]] = [
        [
            place + 1,
            system.name,
            None if alike else given[place],
            system.dev.f1 if system.dev and study.split == "test" else None,
            system.final.mean("precision"),
            system.final.mean("recall"),
            system.final.f1,
            system.final.spread,
            points[place].estimate.low,
            points[place].estimate.high,
            _runs([worse + 1 for worse in range(len(systems)) if (place, worse) in beats])
            if len(systems) > 1
            else None,
        ]
        for place, system in enumerate(systems)
    ]
    seeds = len(study.seeds)
    note = (
        f"Scores of {standings.layer} on {final_name(study)}, in percent"
        + (f", given {given[0]}. " if alike else ". ")
        + (f"Each is the mean over {seeds} seeds, and SD is their standard deviation. " if seeds > 1 else "")
        + "The interval is a bootstrap over sentences. Beats lists the ranks that are worse by a paired "
        f"randomization test, at {ALPHA} after Holm's correction."
    )
    if study.trials > 1 and study.split == "dev":
        note += " The settings were chosen on these same sentences, so the scores are a little too good."
    if seeds > 1:
        points = [p._replace(seeds=s.final.by_seed().tolist()) for p, s in zip(points, systems, strict=True)]
    axis = "F1, 95% interval" + (" and a tick for each seed" if seeds > 1 else "")
    dev = "CV F1" if study.folds else "Dev F1"
    return Table(
        "ranking",
        "Ranking",
        note,
        [
            Column("Rank", COUNT),
            *columns(None, "System", "Given"),
            *columns(SCORE, dev, "P", "R", "F1", "SD", "95% from", "95% to"),
            Column("Beats"),
        ],
        rows,
        [charts.intervals("ranking", points, axis, SCORE)],
        headline=True,
    )


def _runs(numbers: list[int]) -> str:
    """[2, 4, 5, 6] -> "2, 4 to 6", which a spreadsheet does not take for a date."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    parts = (f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return ", ".join(parts) or "none"


def _costs(standings: Standings, points: list[charts.Point]) -> Table:
    finals = [system.final for system in standings.systems]
    seconds, speeds = [s.training_seconds for s in finals], [s.sentences_a_second for s in finals]
    return Table(
        "cost",
        "What it costs",
        "CPU time on one core, without importing and compiling. A system is charged in full for each stage "
        "that it shares with others.",
        [
            Column("System"),
            Column("F1", SCORE),
            Column("Training seconds", ",.1f"),
            Column("Sentences a second", COUNT),
        ],
        [[s.name, s.f1, s.training_seconds, s.sentences_a_second] for s in finals],
        [
            charts.scatter("training-time", points, seconds, "training time, in CPU seconds"),
            charts.scatter("speed", points, speeds, "speed, in sentences a second"),
        ],
        headline=True,
    )
