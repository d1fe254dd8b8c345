"""Two files of predictions for the same gold, whoever made them."""

from dataclasses import asdict, dataclass
from typing import Any, get_args

from srlfw.errors import SrlfwError
from srlfw.files import PathLike, display_name
from srlfw.plugins.registry import Registry
from srlfw.reading.sources import read
from srlfw.scoring.pairing import paired
from srlfw.scoring.report import Report, score_sentences
from srlfw.statistics.counts import SentenceCounts
from srlfw.statistics.resampling import RESAMPLES, Difference, Estimate, Figure, Resampling


@dataclass(frozen=True)
class Comparison:
    """What `compare` found.

    Attributes:
        files: The names of the two files.
        reports: The scores of each.
        f1: The F1 of each, with its bootstrap interval.
        differences: The first file's precision, recall and F1 less the second's, with significance.
        resamples: How many resamples were drawn.
    """

    files: list[str]
    reports: list[Report]
    f1: list[Estimate]
    differences: dict[Figure, Difference]
    resamples: int

    def record(self) -> dict[str, Any]:
        systems = [
            {"file": file, **report.record(), "f1_interval": [f1.low, f1.high]}
            for file, report, f1 in zip(self.files, self.reports, self.f1, strict=True)
        ]
        differences = {figure: asdict(difference) for figure, difference in self.differences.items()}
        return {"systems": systems, "differences": differences, "resamples": self.resamples}


def compare(
    gold: PathLike,
    first: PathLike,
    second: PathLike,
    *,
    format: str | None = None,
    encoding: str | None = None,
    predicted_format: str | None = None,
    predicted_encoding: str | None = None,
    layer: str | None = None,
    resamples: int = RESAMPLES,
    registry: Registry | None = None,
) -> Comparison:
    """Score two files of predictions, with bootstrap intervals and a paired randomization test.

    Args:
        gold: The gold file.
        first: One file of predictions.
        second: The other.
        format: The format of all three, if it is not recognized.
        encoding: Their encoding, if it is not recognized.
        predicted_format: The format of the predictions, if it is not gold's.
        predicted_encoding: Their encoding, if it is not gold's.
        layer: The layer to compare. By default, the last that the files have.
        resamples: How many resamples to draw.
        registry: The plugins to use; by default, all that are installed.
    """
    registry = registry or Registry()
    truths = list(read(gold, format, encoding, registry=registry))
    format, encoding = predicted_format or format, predicted_encoding or encoding
    systems = [list(read(path, format, encoding, registry=registry)) for path in (first, second)]
    files = [display_name(first), display_name(second)]
    reports = [score_sentences(truths, s, [layer] if layer else None, registry=registry) for s in systems]
    main = reports[0].layer
    if reports[1].layer != main:
        raise SrlfwError(
            f"{files[0]} predicts {main}, and {files[1]} {reports[1].layer}; choose one with --layer"
        )
    count = reports[0].metrics[main].count
    counts = [SentenceCounts.counted(count, main, list(paired(truths, s, registry.layers))) for s in systems]
    resampling = Resampling([own.by_sentence()[:, None] for own in counts], resamples)
    differences = {figure: resampling.difference(0, 1, figure) for figure in get_args(Figure)}
    return Comparison(
        files, reports, [resampling.estimate(0), resampling.estimate(1)], differences, resamples
    )
