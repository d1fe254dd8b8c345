"""Which tables a report has, and in what order."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import TypeVar

from srlfw.sentences.layers import BUILT_IN
from srlfw.studies.reports import arguments, breakdowns, development, planned, provenance, ranking
from srlfw.studies.reports.contrasts import contrasts
from srlfw.studies.reports.standings import Standings, final_name
from srlfw.studies.reports.table import Chapter, Chart, Table, columns
from srlfw.studies.results import CorpusResult, Results

Keyed = TypeVar("Keyed", Table, Chart)

MAX_KEY_CHARACTERS = 80


def chapters(results: Results, sentences: bool) -> list[Chapter]:
    """Without `sentences`, none of them quotes the corpus."""
    keys = _Keys()
    failures = [[title, failure.message] for title, failure in results.failures.items()]
    note = "Whatever needs one of them is left out of this report. Calling the study again retries them."
    failed = Table("failures", "Failed cells", note, columns(None, "Cell", "Cause"), failures, headline=True)
    found = [Chapter("Failures", "", keys.given([failed]))]
    for on in results.corpora:
        found += _corpus_chapters(results, on, sentences, keys)
    found.append(Chapter("What made these results", "", keys.given(provenance.tables(results))))
    return [chapter for chapter in found if chapter.tables]


def _corpus_chapters(results: Results, on: CorpusResult, sentences: bool, keys: "_Keys") -> Iterator[Chapter]:
    study, corpus = results.study, on.corpus.name
    prefix = corpus if len(results.corpora) > 1 else ""
    yield Chapter(f"Findings on {corpus}", "", keys.given(planned.tables(study, on), prefix))
    mains = [system.final.layer for system in on.systems.values()]
    layers = [layer for layer in reversed(dict.fromkeys([*BUILT_IN, *mains])) if layer in mains]
    for layer in layers:
        standings = Standings(study, on, layer)
        best = standings.systems[0].final
        yield Chapter(
            f"{layer.title()} on {corpus}",
            f"Trained on {best.training_sentences:,} sentences, and scored on {len(on.gold):,} of "
            f"{final_name(study)}. {_verdict(standings)}",
            keys.given(_tables(standings), f"{prefix} {layer if len(layers) > 1 else ''}"),
            [contrast for contrast in contrasts(standings) if contrast.examples] if sentences else [],
        )


def _verdict(standings: Standings) -> str:
    best = f"{standings.names[0]} scores {standings.systems[0].final.f1:.2f} F1"
    if len(standings.systems) == 1:
        return f"{best}."
    lead = standings.resampling.difference(0, 1)
    interval = f"95% interval {lead.low:+z.2f} to {lead.high:+z.2f}".replace("-", "−")
    return f"{best}, which is {lead.value:.2f} above {standings.names[1]} ({interval})."


def _tables(standings: Standings) -> Iterator[Table]:
    yield from ranking.tables(standings)
    yield from development.curves(standings)
    yield from development.ablations(standings)
    yield from (
        arguments.tables(standings) if standings.layer == "arguments" else [breakdowns.by_label(standings)]
    )
    yield breakdowns.other_metrics(standings)
    yield development.tuning(standings)


class _Keys:
    """Gives each table and chart a key that is safe as a file's name, and that no other has."""

    def __init__(self) -> None:
        self._taken: set[tuple[type, str]] = set()

    def given(self, tables: Iterable[Table], prefix: str = "") -> list[Table]:
        return [
            replace(self._keyed(table, prefix), charts=[self._keyed(chart, prefix) for chart in table.charts])
            for table in tables
            if table.rows
        ]

    def _keyed(self, thing: Keyed, prefix: str) -> Keyed:
        stem = (
            "-".join(re.findall("[a-z0-9]+", f"{prefix} {thing.key}".lower()))[:MAX_KEY_CHARACTERS] or "table"
        )
        keys = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        key = next(key for key in keys if (type(thing), key) not in self._taken)
        self._taken.add((type(thing), key))
        return replace(thing, key=key)
