"""Which system is best, how surely, and at what cost."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, groupby
from statistics import fmean

from srlfw.errors import SrlfwError
from srlfw.statistics.resampling import ALPHA, Difference, Resampling, holm
from srlfw.studies.experiment import Experiment
from srlfw.views.charts import COLORS, OTHER, Chart, Point, Series, heat_map, intervals, scatter
from srlfw.views.table import Change, Mean, PValue, Rows, Table

TEST_HEADERS = "Difference", "95% from", "95% to", "p", "Holm's p"


def tested(differences: Sequence[Difference]) -> list[list[float]]:
    """For each of a family of differences, its values under `TEST_HEADERS`."""
    pairs = zip(differences, holm([difference.p for difference in differences]), strict=True)
    return [[*map(Change, (d.value, d.low, d.high)), PValue(d.p), PValue(adjusted)] for d, adjusted in pairs]


class Ranking:
    """The systems of one experiment that are ranked by the same metric, the best first."""

    def __init__(self, on: Experiment, metric: str) -> None:
        self.on, self.study = on, on.study
        own = (item for item in on.systems.items() if item[1].final.system.metric.name == metric)
        self.systems = dict(sorted(own, key=lambda item: -item[1].final.f1))
        self.names, self.finals = list(self.systems), [system.final for system in self.systems.values()]
        self.metric = self.finals[0].system.metric
        if not self.finals[0].counts().any():
            raise SrlfwError(f"{on.corpus.name} has nothing for the metric {metric} to count; set `rank_by`")
        self.colors = dict.fromkeys(self.names, OTHER) | dict(zip(self.names, COLORS, strict=False))
        self.resampling = Resampling([final.counts() for final in self.finals], self.study.resamples)

    def chart(self, draw: Callable[..., None], rows: Rows, axis: str = "F1") -> list[Chart]:
        """A chart of rows that end in a value for each system. It has as many systems as it has colors."""
        if not rows:
            return []
        labels, *columns = zip(*rows, strict=True)
        series = list(map(Series, self.names, COLORS, columns[-len(self.names) :]))
        return [Chart(draw, (labels, series, axis))]

    def summary(self) -> str:
        best, sizes = self.finals[0], sorted({final.trained for final in self.finals})
        trained = f"{sizes[0]:,}" if len(sizes) == 1 else f"{sizes[0]:,} to {sizes[-1]:,}"
        text = f"Trained on {trained} sentences, and scored on {best.scored:,} of {self.study.final_name}. "
        text += f"{self.names[0]} scores {best.f1:.2f} F1"
        if len(self.names) == 1:
            return f"{text}."
        lead = self.resampling.difference(0, 1)
        interval = f"95% interval {lead.low:+z.2f} to {lead.high:+z.2f}".replace("-", "−")
        return f"{text}, which is {lead.value:.2f} above {self.names[1]} ({interval})."


def tables(ranking: Ranking) -> Iterator[Table]:
    names, pairs = ranking.names, list(combinations(range(len(ranking.names)), 2))
    tests = dict(zip(pairs, tested([ranking.resampling.difference(*pair) for pair in pairs]), strict=True))
    points = [
        Point(name, ranking.colors[name], ranking.resampling.estimate(n), seeds=final.by_seed().tolist())
        for n, (name, final) in enumerate(zip(names, ranking.finals, strict=True))
    ]
    yield _ranking(ranking, points, [pair for pair, test in tests.items() if test[-1] <= ALPHA])
    yield _costs(ranking, points)
    note = (
        f"Differences in F1 on {ranking.study.final_name}, with paired bootstrap intervals. "
        f"p is from a two-sided paired randomization test; Holm's p corrects for these {len(pairs):,} tests."
    )
    rows: Rows = [[names[a], names[b], *test] for (a, b), test in tests.items()]
    best, axes = names[: len(COLORS)], ("", "A row's lead in F1; dark where significant")
    cells = {(a, b - 1): (f"{t[0]:+z.2f}", t[-1] <= ALPHA) for (a, b), t in tests.items() if b < len(best)}
    charts = [Chart(heat_map, ((best[:-1], best[1:]), axes, cells))] if len(best) > 2 else []
    yield Table("pairs", "Every pair of systems", note, ["System", "Against", *TEST_HEADERS], rows, charts)


def _ranking(ranking: Ranking, points: list[Point], beats: list[tuple[int, int]]) -> Table:
    study, seeds = ranking.study, len(ranking.study.seeds)
    given = [", ".join(final.system.recipe.given) or "raw text" for final in ranking.finals]
    alike, rows = len(set(given)) == 1, []
    for place, (final, dev, *_) in enumerate(ranking.systems.values()):
        name, _, f1, *_ = points[place]
        on_dev = dev.f1 if dev and study.split == "test" else None
        scores = (
            on_dev,
            final.mean("precision"),
            final.mean("recall"),
            final.f1,
            final.spread,
            f1.low,
            f1.high,
        )
        beaten = _runs([b + 1 for a, b in beats if a == place]) if len(points) > 1 else None
        rows.append((place + 1, name, None if alike else given[place], *scores, beaten))
    headers = ["Rank", "System", "Given", "CV F1" if study.folds else "Dev F1", "P", "R", "F1", "SD"]
    note = f"Scores of {ranking.metric.name} on {study.final_name}, in percent"
    note += f", given {given[0]}. " if alike else ". "
    axis = "F1, 95% interval"
    if ranking.metric.share:
        note += "It is a share, so P, R and F1 are the same. "
    if seeds > 1:
        note += f"Each is the mean over {seeds} seeds, and SD is their standard deviation. "
        axis += " and a tick for each seed"
    note += "The interval is a bootstrap over sentences. Beats lists the ranks that are worse by a paired "
    note += f"randomization test, at {ALPHA} after Holm's correction."
    if study.trials > 1 and study.split == "dev":
        note += " The settings were chosen on these same sentences, so the scores are a little too good."
    charts = [Chart(intervals, (points, axis))]
    return Table("ranking", "Ranking", note, [*headers, "95% from", "95% to", "Beats"], rows, charts, True)


def _runs(numbers: list[int]) -> str:
    """[2, 4, 5, 6] -> "2, 4 to 6", which a spreadsheet does not take for a date."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    parts = (f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return ", ".join(parts) or "none"


def _costs(ranking: Ranking, points: list[Point]) -> Table:
    seconds = [Mean(fmean(result.training_seconds for result in final.each)) for final in ranking.finals]
    speeds = [round(fmean(result.sentences_a_second for result in final.each)) for final in ranking.finals]
    note = "CPU time on one core, without importing and compiling. "
    note += "A system is charged in full for each stage that it shares with others."
    rows = list(zip(ranking.names, (final.f1 for final in ranking.finals), seconds, speeds, strict=True))
    charts = [
        Chart(scatter, (points, seconds, "training time, in CPU seconds"), "training-time"),
        Chart(scatter, (points, speeds, "speed, in sentences a second"), "speed"),
    ]
    headers = "System", "F1", "Training seconds", "Sentences a second"
    return Table("cost", "What it costs", note, headers, rows, charts, headline=True)
