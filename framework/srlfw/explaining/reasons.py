"""Reasons for one strategy's decisions, from any learner.

A feature's effect is how much the decision's lead over its runner-up shrinks when the learner scores
again without that feature. For a linear model this is exactly the difference of two weights.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from srlfw.arrays import Floats, Ints
from srlfw.explaining.gold import Gold
from srlfw.features.columns import Bag, Column
from srlfw.features.units import Units
from srlfw.learning.decoding import Labeling
from srlfw.learning.learner import FORBIDDEN, SegmentScores
from srlfw.stages.strategy import StrategyPredictor


class Evidence(NamedTuple):
    feature: str
    value: str
    effect: float  # above 0, it speaks for the label and against the runner-up


@dataclass(frozen=True)
class Decision:
    unit: str
    label: str
    runner_up: str | None  # None where nothing else was allowed
    lead: float  # of its own score. Below 0, its neighbors' labels decided
    evidence: list[Evidence]  # the strongest first
    gold: str | None = None  # what the input has there, if it has the layer
    is_mistake: bool = False  # whether gold and the prediction differ there


@dataclass(frozen=True)
class Step:
    """What one strategy did with one sentence, or one of its predicates."""

    stage: str  # its place in the recipe, such as `roles.identify`
    title: str
    method: str  # what an effect means for this learner
    decisions: list[Decision]


_Placed: TypeAlias = tuple[int, int, Decision]  # with its first unit and its last


def steps_of(predictor: StrategyPredictor, labeling: Labeling, gold: Gold | None = None) -> Iterator[Step]:
    """The reasons for a labeling of one sentence, and what any `gold` says of each decision."""
    units, learner, layer = (
        labeling.examples.units,
        predictor.strategy.learner,
        min(predictor.strategy.outputs),
    )
    places = gold.places_of(units.batch.sentences) if gold else []
    explain = _segment_decisions if isinstance(labeling.scores, SegmentScores) else _unit_decisions
    by_predicate: dict[str, list[Decision]] = {}
    for unit, last, decision in explain(predictor, labeling) if len(units) else ():
        about, predicate = "", None
        if units.predicates is not None:
            word = units.predicate[unit]
            about = f", for {_text(units, unit, word, word + 1)} (word {word - units.sentence_start[unit]})"
            predicate = places[word][0] if gold else None
        if gold and layer in gold.layers:
            said, is_mistake = gold.at(
                layer, predicate, places[units.start[unit]][0], places[units.last[last]][1]
            )
            decision = replace(decision, gold=said, is_mistake=is_mistake)
        by_predicate.setdefault(about, []).append(decision)
    for about, decisions in by_predicate.items():
        yield Step(
            predictor.name,
            f"{predictor.name}{about}",
            f"{learner.name}: {learner.meaning_of_effects}",
            decisions,
        )


def _text(units: Units, unit: int, start: int, end: int) -> str:
    base = units.sentence_start[unit]
    return " ".join(units.batch.sentences[units.sentence[unit]].words[start - base : end - base])


def _strongest(names: Sequence[str], values: Sequence[str], effects: Sequence[float]) -> list[Evidence]:
    return sorted(
        map(Evidence, names, values, map(float, effects)), key=lambda evidence: -abs(evidence.effect)
    )


def _unit_decisions(predictor: StrategyPredictor, labeling: Labeling) -> Iterator[_Placed]:
    examples, path = labeling.examples, labeling.path
    units, each, templates = examples.units, np.arange(len(path)), predictor.templates["templates"]
    others = np.where(np.eye(len(labeling.labels), dtype=bool)[path], FORBIDDEN, labeling.emissions)
    rivals = others.argmax(axis=1)

    def leads(without: int | None = None) -> Floats:
        scores = predictor.scorer(replace(examples, features=examples.features.without(without)))
        emissions = labeling.emissions_from(scores)
        return emissions[each, path] - emissions[each, rivals]

    full, columns = leads(), list(templates.columns(units))
    effects = np.transpose([full - leads(column) for column in range(len(columns))])
    for unit, label in enumerate(labeling.names()):
        text = _text(units, unit, units.start[unit], units.end[unit])
        if others[unit].max() == FORBIDDEN:
            yield unit, unit, Decision(text, label, None, 0, [])
        else:
            evidence = _strongest(templates.names, [column.show(unit) for column in columns], effects[unit])
            yield (
                unit,
                unit,
                Decision(text, label, labeling.labels[rivals[unit]], float(full[unit]), evidence),
            )


def _segment_decisions(predictor: StrategyPredictor, labeling: Labeling) -> Iterator[_Placed]:
    """A segment's runner-up is the best set of segments that lacks its span."""
    examples, scores, segments = labeling.examples, labeling.scores, labeling.examples.candidates
    assert isinstance(scores, SegmentScores)
    units, (own, whole) = examples.units, predictor.templates.values()

    def lead(scores: object, rival: Ints) -> float:
        assert isinstance(scores, SegmentScores)
        return _total(scores, segments.offsets, labeling.path) - _total(scores, segments.offsets, rival)

    rescored = [replace(examples, features=examples.features.without(n)) for n in range(len(own.names))]
    for n in range(len(whole.names)):
        lacking = replace(segments, describe=lambda spans, n=n: whole.features(spans).without(n))  # type: ignore[misc]
        rescored.append(replace(examples, segments=lacking))
    without, columns = list(map(predictor.scorer, rescored)), list(own.columns(units))
    chosen = set(map(tuple, labeling.path.tolist()))
    for first, last, label in labeling.path.tolist():
        barred = scores.whole.copy()
        barred[segments.offsets[last] + last - first] = FORBIDDEN
        rival = Labeling(examples, scores._replace(whole=barred)).path
        instead = [
            f"[{labeling.labels[k]} {_text(units, i, units.start[i], units.end[j])}]"
            for i, j, k in rival.tolist()
            if (i, j, k) not in chosen
        ]
        predicate = None if units.predicates is None else units.predicate[[first]]
        span = Units(units.batch, np.array([0, 1]), units.start[[first]], units.end[[last]], predicate)
        values = [_edges(column, first, last) for column in columns] + [
            c.show(0) for c in whole.columns(span)
        ]
        full = lead(scores, rival)
        evidence = _strongest(
            own.names + whole.names, values, [full - lead(other, rival) for other in without]
        )
        text = _text(units, first, units.start[first], units.end[last])
        yield (
            first,
            last,
            Decision(text, labeling.labels[label], " ".join(instead) or "nothing", full, evidence),
        )


def _total(scores: SegmentScores, offsets: Ints, segments: Ints) -> float:
    first, last, label = segments.T
    own = scores.first[first, label] + scores.whole[offsets[last] + last - first] + scores.last[last, label]
    return float(own.sum() + sum(scores.joined[b[0]] for a, b in pairwise(segments) if a[1] + 1 == b[0]))


def _edges(column: Column | Bag, first: int, last: int) -> str:
    return " … ".join(dict.fromkeys([column.show(first), column.show(last)]))
