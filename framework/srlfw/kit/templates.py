"""The contract of a template, checked on words, or on the units of a strategy that has what it needs."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from srlfw.features.table import Features
from srlfw.features.templates import Template, Templates
from srlfw.features.units import Units
from srlfw.kit import stages
from srlfw.kit.common import CheckFailed, require
from srlfw.kit.fixtures import FEW, Fixtures
from srlfw.learning.segments import Segments
from srlfw.pipeline.pins import parts_of
from srlfw.plugins.component import Scope
from srlfw.plugins.registry import Entry
from srlfw.sentences.sentence import Sentence
from srlfw.stages.strategy import Strategy


class Case(NamedTuple):
    """A template, with the units that it is to describe."""

    describe: Callable[[Sequence[Sentence]], list[Features]]
    sentences: Sequence[Sentence]  # with all of gold
    needs: Collection[str]  # the layers that the template and its units may read
    candidates: Callable[[Sequence[Sentence]], Segments] | None = None  # if it can describe whole ones

    def values(self, sentences: Sequence[Sentence]) -> list[list[tuple[int, float]]]:
        return _rows(self.describe(sentences))


def _rows(tables: Iterable[Features]) -> list[list[tuple[int, float]]]:
    """The features of each unit."""
    return [
        list(zip(table.hashes[start:end].tolist(), table.values[start:end].tolist(), strict=True))
        for table in tables
        for start, end in pairwise(table.offsets)
    ]


def cases(entry: Entry, fixtures: Fixtures) -> Iterator[Case]:
    group = entry.thing.group if isinstance(entry.thing, Template) else entry.thing
    language, layers = fixtures.context.language, fixtures.context.layers
    for options in (
        [{group.name: own.pinned(language, ())} for own in fixtures.configured(group)] if group else [{}]
    ):
        templates = Templates([entry.name], Scope(fixtures.registry, template_options=options))
        traits = {need for template in templates.used.values() for need in template.needs} - templates.needs
        if traits <= {"predicate"}:
            case = _on_words(templates, bool(traits), fixtures)
        else:
            case = _on_units_of(_strategy_with(traits, fixtures), templates, fixtures)
        yield case._replace(needs=layers.with_bases([*templates.needs, *case.needs, *layers.sparse]))


def _on_words(templates: Templates, has_predicate: bool, fixtures: Fixtures) -> Case:
    units_of = Units.around_predicates if has_predicate else Units.of_words

    def candidates(sentences: Sequence[Sentence]) -> Segments:
        units = Units.around_predicates(fixtures.context.batch(sentences))
        return Segments.within(units, units.start != units.predicate, 1, templates.features)

    return Case(
        lambda sentences: [templates.features(units_of(fixtures.context.batch(sentences)))],
        fixtures.sentences[:FEW],
        ["predicates" if has_predicate else "words"],
        candidates if has_predicate else None,
    )


def _on_units_of(trained: stages.TrainedStrategy, templates: Templates, fixtures: Fixtures) -> Case:
    def describe(sentences: Sequence[Sentence]) -> list[Features]:
        tables: list[Features] = []
        context = replace(
            fixtures.context, watch=lambda _, seen: tables.append(templates.features(seen.examples.units))
        )
        trained.strategy.load(trained.state, context).predict(context.batch(deepcopy(sentences)))
        return tables

    # Where the strategy's own input has spans, those are its units, and stay.
    has_spans = all(given.has("arguments") for given in trained.inputs)
    sentences = [
        replace(truth, props=given.props if has_spans else truth.props, text=given.text)
        for given, truth in zip(trained.inputs[:FEW], trained.gold, strict=False)
    ]
    return Case(describe, sentences, [*trained.strategy.inputs, *["arguments"] * has_spans])


def _strategy_with(traits: set[str], fixtures: Fixtures) -> stages.TrainedStrategy:
    """Of the strategies whose units have these traits, the one with the fewest others."""
    found: list[tuple[int, str, Entry]] = []
    for entry in (entry for entry in fixtures.registry if entry.kind == "strategy"):
        with suppress(Exception):  # a broken strategy fails its own checks, and no template's
            inner = (it for it in parts_of(fixtures.configured(entry.thing)) if isinstance(it, Strategy))
            found += [(len(it.unit_traits), it.name, entry) for it in inner if traits <= set(it.unit_traits)]
    if not found:
        raise CheckFailed(
            f"it needs {', '.join(sorted(traits))}, which no layer is and no strategy's units have"
        )
    _, name, entry = min(found, key=itemgetter(0))
    trained = (own for case in fixtures.cases(entry, stages.cases) for own in case.strategies)
    return next(own for own in trained if own.strategy.name == name)


def gives_the_same_with_gold_hidden(case: Case) -> None:
    seen = case.values(case.sentences)
    advice = "it reads a layer that it does not name in `template(...)`, or the answers"
    try:
        hidden = case.values([sentence.only(case.needs) for sentence in case.sentences])
    except Exception as error:
        raise CheckFailed(f"{advice}: {type(error).__name__}: {error}") from error
    require(hidden == seen, advice)


def gives_the_same_in_any_batch(case: Case) -> None:
    alone = [row for sentence in case.sentences for row in case.values([sentence])]
    require(
        alone == case.values(case.sentences), "a unit's values depend on the other sentences of its batch"
    )


def gives_the_same_for_some_of_the_propositions(case: Case) -> None:
    """The strategy `spans` describes its candidates for a few of a batch's propositions at a time."""
    if case.candidates:
        segments = case.candidates(case.sentences)
        halves = np.array_split(np.arange(len(segments.units.offsets) - 1), 2)
        require(
            _rows(block.features for half in halves for block in segments.blocks(half))
            == _rows(block.features for block in segments.blocks()),
            "a unit's values depend on the number of its sequence; to find its proposition, use "
            "`units.proposition`",
        )


CHECKS: list[Callable[[Case], None]] = [
    gives_the_same_with_gold_hidden,
    gives_the_same_in_any_batch,
    gives_the_same_for_some_of_the_propositions,
]
