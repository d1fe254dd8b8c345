"""Scoring a stream of predictions against gold, by every metric of the layers concerned."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from srlfw.errors import SrlfwError
from srlfw.files import PathLike
from srlfw.plugins.registry import Registry
from srlfw.reading.sources import read
from srlfw.scoring.metric import Counts, Metric, Tally, metrics_of
from srlfw.scoring.mismatch import Scheme, mismatches
from srlfw.scoring.pairing import paired
from srlfw.sentences.layers import Layers
from srlfw.sentences.sentence import Sentence

_BELOW = ("words", "pos", "predicates")  # scored unasked only where they were found from raw text
_INPUTS = ("lemmas", "features", "dependencies")  # files pass these through, so they are not scored unasked


@dataclass
class Report:
    """The scores of some predictions.

    Attributes:
        layer: The main layer, which `counts` and `f1` are of.
        metrics: The metrics that were used, by name.
        tallies: Each metric's counts, by label.
        sentences: The number of gold sentences.
        left_out: How many sentences and propositions were not scored, since gold does not annotate them.
        diagnoses: Further percentages that stages report, by title.
        details: The recipe, corpus, seed and the like of a run.
        warnings: What a reader of the figures must know.
    """

    layer: str
    metrics: dict[str, Metric]
    tallies: dict[str, Tally]
    sentences: int
    left_out: dict[str, int]
    diagnoses: dict[str, float] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @property
    def counts(self) -> Counts:
        """The total counts of the main layer."""
        return self.tallies[self.layer].total

    @property
    def f1(self) -> float:
        """The F1 of the main layer, from 0 to 100."""
        return self.counts.f1

    def _repr_html_(self) -> str:
        return import_module("srlfw.views.html").report_html(self)  # for notebooks alone

    def record(self) -> dict[str, Any]:
        """What `metrics.json` holds."""
        return {
            **self.counts.record(),
            "layer": self.layer,
            "sentences": self.sentences,
            "left_out": self.left_out,
            **self.details,
            "warnings": self.warnings,
            "diagnoses": self.diagnoses,
            "metrics": {name: _tally_record(tally) for name, tally in self.tallies.items()},
        }


def _tally_record(tally: Tally) -> dict[str, Any]:
    by_label = {label: counts.record() for label, counts in sorted(tally.items()) if label}
    return tally.total.record() | ({"by_label": by_label} if by_label else {})


def score_sentences(
    gold: Iterable[Sentence],
    predicted: Iterable[Sentence],
    layers: Sequence[str] | None = None,
    *,
    options: Mapping[str, Metric] | None = None,
    registry: Registry | None = None,
) -> Report:
    """Score predicted sentences against gold ones, whose words may be cut differently.

    Args:
        gold: The right annotation.
        predicted: The same sentences as a system labeled them.
        layers: The layers to score, of which the last is the main one. By default, all that both sides have.
        options: Metrics with other options than their defaults, by name.
        registry: The plugins to use; by default, all that are installed.
    """
    registry = registry or Registry()
    every = registry.layers
    candidates = every.in_order(layers) if layers else [name for name in every if name not in _INPUTS]
    metrics = metrics_of(candidates, registry, options)
    tallies = {name: Tally() for name in metrics}
    in_gold: Counter[str] = Counter()
    in_predicted: set[str] = set()
    sentences = unknown_propositions = 0
    resegmented, schemes = False, (Scheme(), Scheme())
    faults: dict[str, SrlfwError] = {}
    gold, predicted = (_well_formed(side, candidates, every, faults) for side in (gold, predicted))
    for truth, guess in paired(gold, predicted, every):
        sentences += 1
        resegmented |= guess.offsets is not None or "" in guess.words or "" in truth.words
        known = [layer for layer in candidates if every[layer].fits(truth)]
        in_gold.update(known)
        in_predicted.update(filter(guess.has, known))
        if "arguments" in known:
            unknown_propositions += sum(prop.args is None for prop in truth.props or ())
            schemes[0].add(truth)
            schemes[1].add(guess)
        metrics = {name: metric for name, metric in metrics.items() if metric.suits(truth)}
        for name, metric in metrics.items():
            if metric.layer in known:
                metric.count(truth, guess, tallies[name])

    if not layers:
        below = [layer for layer in _BELOW if resegmented and layer in in_predicted]
        layers = list(dict.fromkeys([*below, *_shared_layers(every.in_order(in_gold), in_predicted)]))
    for layer in filter(faults.__contains__, layers):
        raise faults[layer]
    main = layers[-1]
    if not in_gold[main]:
        raise SrlfwError(f"no gold sentence has {main} to score against")
    left_out = {"sentences": sentences - in_gold[main]}
    if main == "arguments":
        left_out["propositions"] = unknown_propositions
    shown = [
        name
        for layer in reversed(layers)
        for name, metric in metrics.items()
        if metric.layer == layer and (tallies[name] or name == main)
    ]
    return Report(
        main,
        {name: metrics[name] for name in shown},
        {name: tallies[name] for name in shown},
        sentences,
        left_out,
        warnings=list(mismatches(*schemes)) if "arguments" in layers else [],
    )


def _well_formed(
    sentences: Iterable[Sentence], names: Sequence[str], layers: Layers, faults: dict[str, SrlfwError]
) -> Iterator[Sentence]:
    """The sentences less any malformed layer. `faults` gets the first of each, in case that is scored."""
    for sentence in sentences:
        for name in names if sentence.extra else ():
            try:
                layers.check(sentence, [name])
            except SrlfwError as error:
                faults.setdefault(name, error)
                sentence = sentence.without([name])
        yield sentence


def _shared_layers(gold: list[str], predicted: set[str]) -> list[str]:
    """A file that has predicates, or nothing beyond tags, has still been asked for gold's last layer."""
    if not gold:
        raise SrlfwError("the gold file has no sentences")
    outputs = [layer for layer in gold if layer not in _BELOW and (layer != "senses" or layer in predicted)]
    shared = [
        layer
        for layer in outputs
        if layer in predicted or (layer == "arguments" and "predicates" in predicted)
    ]
    return shared or outputs[-1:] or gold


def score(
    gold: PathLike,
    predicted: PathLike,
    *,
    format: str | None = None,
    encoding: str | None = None,
    predicted_format: str | None = None,
    predicted_encoding: str | None = None,
    layer: str | None = None,
    registry: Registry | None = None,
) -> Report:
    """Score a file of predictions against a gold file with the same sentences.

    Args:
        gold: The gold file.
        predicted: The file of predictions.
        format: The format of both, if it is not recognized.
        encoding: The encoding of both, if it is not recognized.
        predicted_format: The format of the predictions, if it is not gold's.
        predicted_encoding: Their encoding, if it is not gold's.
        layer: The one layer to score. By default, all that both files have.
        registry: The plugins to use; by default, all that are installed.
    """
    registry = registry or Registry()
    truths = read(gold, format, encoding, registry=registry)
    guesses = read(predicted, predicted_format or format, predicted_encoding or encoding, registry=registry)
    return score_sentences(truths, guesses, [layer] if layer else None, registry=registry)
