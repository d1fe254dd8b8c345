"""Scores of trees, as in CIPS-ParsEval-2009: without heads, with partial heads and with complete heads."""

from collections import defaultdict
from itertools import accumulate
from typing import ClassVar, NamedTuple

from pydantic import Field

from srlfw import Metric, Sentence, Tree
from srlfw.scoring import Tally
from srlfw.sentences import bare_label

Span = tuple[int, int]


class Bracket(NamedTuple):
    label: str
    span: Span
    heads: frozenset[Span] | None  # the spans of its head children


class Brackets(Metric):
    """A phrase is right when its label and span are, as in evalb. The root counts; function tags do not."""

    name = "tree"
    layer: ClassVar[str] = "tree"
    title = "Without heads"

    min_words: int = Field(1, ge=1, description="Shorter sentences are not scored; the parsing paper has 2")
    ignore: list[str] = Field(
        [], description="Labels that do not count, and gold tags whose words do not: evalb's DELETE_LABEL"
    )
    same: dict[str, str] = Field({}, description="Labels to count as others: evalb's EQ_LABEL")

    def count(self, gold: Sentence, predicted: Sentence, tally: Tally) -> None:
        if len(gold.words) >= self.min_words:
            counted = (tag not in self.ignore for tag in gold.pos or [""] * len(gold.words))
            places = list(accumulate(counted, initial=0))
            self.compare(self._brackets(gold.tree, places), self._brackets(predicted.tree, places), tally)

    def compare(self, gold: list[Bracket], predicted: list[Bracket], tally: Tally) -> None:
        tally.match(*([(label, span) for label, span, _ in side] for side in (gold, predicted)))

    def _brackets(self, tree: Tree | None, places: list[int]) -> list[Bracket]:
        """`places` has, for each word, how many that count come before it."""
        found = []

        def visit(phrase: Tree) -> Span:
            spans = [visit(c) if isinstance(c, Tree) else (places[c], places[c + 1]) for c in phrase.children]
            label, start, end = bare_label(phrase.label), spans[0][0], spans[-1][1]
            if start < end and label not in self.ignore:
                heads = None if phrase.heads is None else frozenset(spans[head] for head in phrase.heads)
                found.append(Bracket(self.same.get(label, label), (start, end), heads))
            return start, end

        if tree:
            visit(tree)
        return found


class CompleteHeads(Brackets):
    """A phrase is right when its label, its span and the spans of all its head children are."""

    name = "heads"
    layer = "heads"
    title = "Complete heads"

    def agree(self, gold: frozenset[Span], predicted: frozenset[Span]) -> bool:
        return gold == predicted

    def compare(self, gold: list[Bracket], predicted: list[Bracket], tally: Tally) -> None:
        wanted = defaultdict(list)
        for label, span, heads in gold:
            wanted[label, span].append(heads)
            tally[label].missed += 1
        for label, span, heads in predicted:
            rivals = wanted[label, span]
            # Where gold does not know a phrase's heads, any will do. Where a prediction does not, it misses.
            fits = [r for r in rivals if r is None or (heads is not None and self.agree(r, heads))]
            if fits:
                rivals.remove(heads if heads in fits else fits[0])
                tally[label].correct += 1
                tally[label].missed -= 1
            else:
                tally[label].excess += 1


class PartialHeads(CompleteHeads):
    """A phrase is right when its label and span are, and one head child too, or it rightly has none."""

    name = "partial_heads"
    title = "Partial heads"

    def agree(self, gold: frozenset[Span], predicted: frozenset[Span]) -> bool:
        return gold == predicted or not gold.isdisjoint(predicted)


METRICS = CompleteHeads, PartialHeads, Brackets
