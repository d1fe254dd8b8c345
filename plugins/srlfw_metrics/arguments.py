"""Scores of arguments. `arguments` counts as CoNLL-2005's srl-eval.pl does, without its traps."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from srlfw import Metric, Proposition, Sentence
from srlfw.scoring import Tally, argument_pieces, whole_arguments
from srlfw.sentences import Item


class Arguments(Metric):
    """An argument is right when its predicate, its role and all its pieces are."""

    name = "arguments"
    layer = "arguments"
    title = "Arguments"

    def of(self, prop: Proposition) -> Iterable[Item]:
        return whole_arguments(prop)

    def items(self, sentence: Sentence) -> Iterator[Item]:
        for prop in sentence.props or ():
            for label, key in self.of(prop):
                yield label, (prop.predicate, key)

    def count(self, gold: Sentence, predicted: Sentence, tally: Tally) -> None:
        if unknown := {prop.predicate for prop in gold.props or () if prop.args is None}:
            predicted = replace(
                predicted, props=[p for p in predicted.props or () if p.predicate not in unknown]
            )
        super().count(gold, predicted, tally)


class ArgumentPieces(Arguments):
    """Each piece of a split argument counts by itself."""

    name = "argument_pieces"
    title = "  piece by piece"

    def of(self, prop: Proposition) -> Iterable[Item]:
        return ((role, (start, end)) for start, end, role in argument_pieces(prop))


class Identification(Arguments):
    """The spans of arguments' pieces, whatever their roles."""

    name = "identification"
    title = "  identification alone"

    def of(self, prop: Proposition) -> Iterable[Item]:
        return (("", (start, end)) for start, end, _ in argument_pieces(prop))


class PerfectPropositions(Metric):
    """The share of gold propositions with no argument in excess or missed."""

    name = "perfect_propositions"
    layer = "arguments"
    title = "Perfect propositions"
    share = True

    def count(self, gold: Sentence, predicted: Sentence, tally: Tally) -> None:
        found = {prop.predicate: whole_arguments(prop) for prop in predicted.props or ()}
        for prop in gold.props or ():
            if prop.args is not None:
                tally.judge(found.get(prop.predicate, []) == whole_arguments(prop))


class RolesOfIdentified(Metric):
    """The share of rightly identified pieces that have the right role."""

    name = "roles_of_identified"
    layer = "arguments"
    title = "Right roles among the identified spans"
    share = True

    def count(self, gold: Sentence, predicted: Sentence, tally: Tally) -> None:
        found = {
            (p.predicate, start, end): role
            for p in predicted.props or ()
            for start, end, role in argument_pieces(p)
        }
        for prop in gold.props or ():
            for start, end, role in argument_pieces(prop):
                if (prop.predicate, start, end) in found:
                    tally.judge(found[prop.predicate, start, end] == role)


class ChunkCeiling(Metric):
    """The share of gold arguments that cut no predicted chunk but the predicate's own."""

    name = "chunk_ceiling"
    layer = "arguments"
    title = "Recall that the chunks' boundaries allow"
    share = True

    def count(self, gold: Sentence, predicted: Sentence, tally: Tally) -> None:
        if predicted.chunks is None:
            return
        for prop in gold.props or ():
            others = (chunk for chunk in predicted.chunks if not chunk.start <= prop.predicate < chunk.end)
            inside = {edge for chunk in others for edge in range(chunk.start + 1, chunk.end)}
            for _, spans in whole_arguments(prop):
                tally.judge(all(map(inside.isdisjoint, spans)))


METRICS = Arguments, ArgumentPieces, Identification, PerfectPropositions, RolesOfIdentified, ChunkCeiling
