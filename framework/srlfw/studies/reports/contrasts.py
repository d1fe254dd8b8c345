"""Sentences on which two systems differ, ready to be drawn one under the other."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import TypeAlias

import numpy as np

from srlfw.sentences.sentence import Sentence
from srlfw.sentences.tree import Tree, span_of
from srlfw.studies.reports import arguments
from srlfw.studies.reports.standings import Standings
from srlfw.studies.reports.table import Contrast, Example, Mark

Spans: TypeAlias = set[tuple[int, int, str]]

EXAMPLES_EACH_WAY = 5
READABLE_WORDS = 16


def contrasts(standings: Standings) -> Iterator[Contrast]:
    """The best system against each of the next, by the first seed's predictions."""
    best, *others = (system.final for system in standings.drawn)
    gold, guesses = standings.on.gold, best.predictions()
    long = np.array([len(sentence.words) > READABLE_WORDS for sentence in gold])
    for other in others:
        lead = (other.counts() - best.counts())[:, 0, 1:].sum(axis=1)  # how many errors fewer the best makes
        order = np.lexsort((-abs(lead), long))
        wins, losses = order[lead[order] > 0].tolist(), order[lead[order] < 0].tolist()
        systems = {best.name: guesses, other.name: other.predictions()}
        shown = chain.from_iterable(zip_longest(wins[:EXAMPLES_EACH_WAY], losses[:EXAMPLES_EACH_WAY]))
        examples = [
            _example(place, standings.layer, gold[place], {name: s[place] for name, s in systems.items()})
            for place in shown
            if place is not None
        ]
        summary = f"fewer errors in {len(wins):,} sentences, and more in {len(losses):,}"
        yield Contrast(best.name, other.name, summary, list(filter(None, examples)))


def _example(place: int, layer: str, gold: Sentence, systems: dict[str, Sentence]) -> Example | None:
    """The part of a sentence, such as one proposition, on which the two systems differ most."""
    if any(sentence.words != gold.words for sentence in systems.values()):  # cut otherwise from raw text
        return None
    if layer == "heads" and not gold.has("heads"):
        layer = "tree"
    sides = [_spans(layer, gold, sentence) for sentence in (gold, *systems.values())]
    parts = {focus: [side.get(focus, set()) for side in sides] for focus in chain(*sides)}
    if not parts:
        return None
    focus = max(parts, key=lambda focus: len(parts[focus][1] ^ parts[focus][2]))
    truth, first, second = parts[focus]
    # Of a tree or of tags, what all three agree on would only hide the difference.
    agreed = truth & first & second if layer in ("tree", "heads", "pos") else set()
    lanes = [_lines(spans - agreed, truth) for spans in parts[focus]]
    return Example(place + 1, gold.words, focus, list(zip(("gold", *systems), lanes, strict=True)))


def _spans(layer: str, gold: Sentence, sentence: Sentence) -> dict[int | None, Spans]:
    """A layer as labeled spans, by the word that they are about, if any."""
    match layer:
        case "arguments":
            return arguments.spans(gold, sentence)
        case "chunks":
            return {None: {(chunk.start, chunk.end, chunk.label) for chunk in sentence.chunks or ()}}
        case "tree" | "heads" if sentence.tree:
            phrases = sentence.tree.phrases()
            return {
                None: {
                    (p.start, p.end, _with_heads(p, gold) if layer == "heads" else p.label) for p in phrases
                }
            }
        case "pos":
            return {None: {(place, place + 1, tag) for place, tag in enumerate(sentence.pos or ())}}
        case "predicates":
            return {None: {(p.predicate, p.predicate + 1, "V") for p in sentence.props or ()}}
    return {}


def _with_heads(phrase: Tree, sentence: Sentence) -> str:
    heads = (sentence.words[slice(*span_of(phrase.children[head]))] for head in phrase.heads or ())
    return " ▸ ".join([phrase.label, *(" ".join(w if len(w) < 3 else [w[0], "…", w[-1]]) for w in heads)])


def _lines(spans: Spans, truth: Spans) -> list[list[Mark]]:
    lines: list[list[Mark]] = [[]]
    for span in sorted(spans, key=lambda span: (span[0], -span[1], span[2])):
        line = next((line for line in lines if not line or line[-1].end <= span[0]), None)
        if line is None:
            lines.append(line := [])
        line.append(Mark(*span, right=span in truth))
    return lines
