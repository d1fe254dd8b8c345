"""The part of a report that is particular to arguments: where each system fails, and how."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from srlfw.sentences.roles import CONTINUATION
from srlfw.sentences.sentence import Sentence
from srlfw.studies.arguments import DISTANCES, ERRORS, LENGTHS, WRONG_LABEL, Whole, propositions
from srlfw.studies.reports import charts
from srlfw.studies.reports.breakdowns import by_label, columns_by, common_scores, scores_by
from srlfw.studies.reports.standings import Standings
from srlfw.studies.reports.svg import Scale
from srlfw.studies.reports.table import COUNT, Column, Table, columns
from srlfw.studies.results import Scored

MAPPED_ROLES = 12


def tables(standings: Standings) -> Iterator[Table]:
    errors = {system.name: _mean_errors(system.final) for system in standings.systems}
    yield _errors(errors)
    yield _by_size(standings, "length", LENGTHS, "words in the argument")
    yield _by_size(standings, "distance", list(DISTANCES.values()), "words between argument and predicate")
    yield by_label(standings, "role")
    yield _confusions(errors)


def _by_size(standings: Standings, what: str, order: Sequence[str], meaning: str) -> Table:
    rows = scores_by(standings, f"argument_{what}", order)
    table = Table(
        f"by-{what}",
        f"F1 by {what}",
        f"The {what} is the number of {meaning}. Recall is over the gold arguments of a {what}, "
        "and precision over the predicted ones.",
        columns_by(standings, what.title()),
        rows,
    )
    common = common_scores(standings, rows)
    series = {
        system.name: [(x, scores[system.name]) for x, scores in enumerate(common.values())]
        for system in standings.drawn
    }
    if len(common) < 2:
        return table
    x = Scale.categories(list(common))
    return replace(table, charts=[charts.lines(table.key, series, standings.colors, x, meaning)])


def _mean_errors(scored: Scored) -> dict[tuple[str, ...], float]:
    """By kind, gold role and predicted role."""
    found = scored.by_label("argument_errors")
    return {tuple(json.loads(label)): float(seeds[:, 2].mean()) for label, seeds in found.items()}


def _errors(errors: dict[str, dict[tuple[str, ...], float]]) -> Table:
    bars = {
        name: [sum(count for error, count in found.items() if error[0] == kind) for kind in ERRORS]
        for name, found in errors.items()
    }
    return Table(
        "errors",
        "Kinds of error",
        "A wrong label has a gold argument's span. A wrong boundary overlaps a gold argument, whatever its "
        "role. Each costs both precision and recall. The missed and the spurious are all that is then left.",
        [Column("System"), *columns(COUNT, *map(str.capitalize, ERRORS), "All")],
        [[name, *counts, sum(counts)] for name, counts in bars.items()],
        [charts.stacked_bars("errors", bars, ERRORS, "errors")],
        headline=True,
    )


def _confusions(errors: dict[str, dict[tuple[str, ...], float]]) -> Table:
    confused = {
        name: {(gold, guess): count for (kind, gold, guess), count in found.items() if kind == WRONG_LABEL}
        for name, found in errors.items()
    }
    totals = sum(map(Counter, confused.values()), Counter[tuple[str, str]]())
    best, counts = next(iter(confused.items()))
    weights: defaultdict[str, float] = defaultdict(float)
    for roles, count in counts.items():
        for role in roles:
            weights[role] += count
    mapped = sorted(weights, key=lambda role: (-weights[role], role))[:MAPPED_ROLES]
    cells = dict.fromkeys(permutations(mapped, 2), ("", 0.0)) | {
        pair: (f"{count:.0f}" if count > 0.5 else "", (count / max(counts.values())) ** 0.6)
        for pair, count in counts.items()
    }
    return Table(
        "confusions",
        "Role confusions",
        "How often an argument had the right span and the wrong role.",
        [*columns(None, "Gold", "Predicted"), *columns(",.1f", *confused)],
        [
            [*pair, *(found.get(pair, 0) for found in confused.values())]
            for pair in sorted(totals, key=lambda pair: (-totals[pair], pair))
        ],
        [charts.heat_map("confusions", cells, mapped, mapped, ("gold", f"predicted by {best}"))]
        if cells
        else [],
    )


def spans(gold: Sentence, sentence: Sentence) -> dict[int | None, set[tuple[int, int, str]]]:
    """The pieces of each predicate's arguments."""

    def pieces(wholes: list[Whole]) -> set[tuple[int, int, str]]:
        return {
            (*piece, CONTINUATION + role if number else role)
            for role, parts in wholes
            for number, piece in enumerate(parts)
        }

    return {predicate: pieces(found) for predicate, _, found in propositions(gold, sentence)}
