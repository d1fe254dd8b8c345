"""Sentences on which two systems differ, ready to be drawn one under the other."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import NamedTuple, TypeAlias

import numpy as np

from srlfw.scoring.arguments import argument_pieces
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.tree import Tree, span_of
from srlfw.studies.reports.ranking import Ranking
from srlfw.views.charts import COLORS

Span: TypeAlias = tuple[int, int, str]

EXAMPLES_EACH_WAY = 5
READABLE_WORDS = 16


class Example(NamedTuple):
    number: int
    words: list[str]
    focus: int | None  # the word that the spans are about
    gold: set[Span]
    lanes: list[tuple[str, list[list[Span]]]]  # for gold and each system, lines of spans that do not overlap


class Contrast(NamedTuple):
    first: str
    second: str
    wins: int
    losses: int
    examples: list[Example]


def contrasts(ranking: Ranking) -> Iterator[Contrast]:
    """The best system against each of the next, by the first seed's predictions."""
    best, *others = ranking.finals[: len(COLORS)]
    gold, guesses = ranking.on.gold, best.predictions()
    long = np.array([len(sentence.words) > READABLE_WORDS for sentence in gold])
    for other in others:
        lead = (other.counts() - best.counts())[:, 0, 1:].sum(axis=1)  # how many errors fewer the best makes
        order = np.lexsort((-abs(lead), long))
        wins, losses = order[lead[order] > 0].tolist(), order[lead[order] < 0].tolist()
        names, lanes = ("gold", best.system.name, other.system.name), (gold, guesses, other.predictions())
        shown = [
            n for pair in zip_longest(wins[:EXAMPLES_EACH_WAY], losses[:EXAMPLES_EACH_WAY]) for n in pair
        ]
        found = (
            _example(n, ranking.metric.layer, names, [s[n] for s in lanes]) for n in shown if n is not None
        )
        if examples := list(filter(None, found)):
            yield Contrast(*names[1:], len(wins), len(losses), examples)


def _example(place: int, layer: str, names: tuple[str, ...], sentences: list[Sentence]) -> Example | None:
    """The part of a sentence, such as one proposition, on which the two systems differ most."""
    gold = sentences[0]
    sides = [_spans("tree" if layer == "heads" and not gold.has("heads") else layer, s) for s in sentences]
    unknown = {prop.predicate for prop in gold.props or () if prop.args is None}
    parts = {
        focus: [side.get(focus, set()) for side in sides] for focus in chain(*sides) if focus not in unknown
    }
    if not parts or any(
        sentence.words != gold.words for sentence in sentences
    ):  # cut otherwise from raw text
        return None
    focus = max(parts, key=lambda focus: len(parts[focus][1] ^ parts[focus][2]))
    # Of a tree or of tags, what all three agree on would only hide the difference.
    agreed = set.intersection(*parts[focus]) if layer in ("tree", "heads", "pos") else set()
    lanes = [(name, _lines(spans - agreed)) for name, spans in zip(names, parts[focus], strict=True)]
    return Example(place + 1, gold.words, focus, parts[focus][0], lanes)


def _spans(layer: str, sentence: Sentence) -> dict[int | None, set[Span]]:
    """A layer as labeled spans, by the word that they are about, if any."""
    match layer:
        case "arguments":
            return {prop.predicate: set(argument_pieces(prop)) for prop in sentence.props or ()}
        case "chunks":
            return {None: {(chunk.start, chunk.end, chunk.label) for chunk in sentence.chunks or ()}}
        case "tree" | "heads" if sentence.tree:
            phrases = sentence.tree.phrases()
            return {
                None: {
                    (p.start, p.end, _headed(p, sentence) if layer == "heads" else p.label) for p in phrases
                }
            }
        case "pos":
            return {None: {(place, place + 1, tag) for place, tag in enumerate(sentence.pos or ())}}
        case "predicates":
            return {None: {(p.predicate, p.predicate + 1, "V") for p in sentence.props or ()}}
    return {}


def _headed(phrase: Tree, sentence: Sentence) -> str:
    heads = (sentence.words[slice(*span_of(phrase.children[head]))] for head in phrase.heads or ())
    return " ▸ ".join([phrase.label, *(" ".join(w if len(w) < 3 else [w[0], "…", w[-1]]) for w in heads)])


def _lines(spans: set[Span]) -> list[list[Span]]:
    lines: list[list[Span]] = [[]]
    for span in sorted(spans, key=lambda span: (span[0], -span[1], span[2])):
        if (line := next((line for line in lines if not line or line[-1][1] <= span[0]), None)) is None:
            lines.append(line := [])
        line.append(span)
    return lines
