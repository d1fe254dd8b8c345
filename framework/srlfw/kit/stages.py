"""The contract of a stage or a strategy, checked by training it alone on sample sentences."""

from collections.abc import Callable, Collection, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from srlfw.errors import SrlfwError
from srlfw.kit.common import CheckFailed, reloaded, require
from srlfw.kit.fixtures import FEW, Fixtures, on_head_words
from srlfw.learning.learner import State
from srlfw.plugins.registry import Entry
from srlfw.scoring.report import score_sentences
from srlfw.sentences.records import from_json, to_json
from srlfw.sentences.renumbering import renumbered
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.spacing import squeezed
from srlfw.stages.fitting import fit_annotated, predict_into
from srlfw.stages.stage import Context, Predictor, Stage
from srlfw.stages.strategy import Strategy

MIN_ORACLE_F1 = 97  # some gold arguments cut a chunk, and no labeling gives those back
MIN_LEARNED_F1 = 50


class TrainedStrategy(NamedTuple):
    """A strategy, which may be inside another stage, with its state and what it was trained on."""

    strategy: Strategy
    state: State
    inputs: Sequence[Sentence]
    gold: Sequence[Sentence]


@dataclass(frozen=True)
class _RecordingContext(Context):
    trained: list[TrainedStrategy] = field(default_factory=list)

    def fit(self, stage: Stage, inputs: Sequence[Sentence], gold: Sequence[Sentence]) -> State:
        state = super().fit(stage, inputs, gold)
        if isinstance(stage, Strategy):
            self.trained.append(TrainedStrategy(stage, state, inputs, gold))
        return state


class Case:
    """A stage under one of its settings, trained on gold input."""

    def __init__(self, stage: Stage, fixtures: Fixtures) -> None:
        self.stage, self.fixtures = stage, fixtures
        self.gold, self.layers = fixtures.sentences, fixtures.context.layers
        if "dependencies" in stage.inputs:
            self.gold = list(map(on_head_words, self.gold))
        self.gives = self.layers.in_order(stage.outputs)
        self.needs = self.layers.with_bases([*stage.inputs, *self.layers.sparse])
        for base in set(self.layers.with_bases(self.gives)).difference(self.gives, self.needs):
            raise CheckFailed(f"what it gives rests on {base}, so `needs` must list that")
        self.inputs = [sentence.only(self.needs) for sentence in self.gold]
        context = _RecordingContext(**vars(fixtures.context))
        self.state = fit_annotated(stage, deepcopy(self.inputs), deepcopy(self.gold), context)
        self.strategies = context.trained
        self._predictor = stage.load(self.state, fixtures.context)

    def predict(self, sentences: Sequence[Sentence], predictor: Predictor | None = None) -> list[Sentence]:
        copies = deepcopy(sentences)
        predict_into(predictor or self._predictor, self.stage, copies, self.fixtures.context)
        return list(copies)

    @cached_property
    def predictions(self) -> list[Sentence]:
        return self.predict(self.inputs)

    @cached_property
    def with_other_layers(self) -> list[Sentence]:
        """A few inputs with all the gold that does not depend on the stage's own layers."""
        hidden = self.layers.with_dependents(self.gives)
        return [sentence.without(hidden) for sentence in self.gold[:FEW]]

    def f1(self, layer: str) -> float:
        """The score of one layer on the training sentences, given the gold of the stage's earlier ones."""
        found = self.predict(
            [s.only([*self.needs, *self.gives[: self.gives.index(layer)]]) for s in self.gold]
        )
        return score_sentences(self.gold, found, [layer], registry=self.fixtures.registry).f1

    def written(self, sentences: Sequence[Sentence], names: Collection[str]) -> list[str]:
        """These layers of the sentences, in a form that can be compared."""
        shown = self.layers.with_bases(names)
        return [to_json(sentence.only(shown)) for sentence in sentences]


def cases(entry: Entry, fixtures: Fixtures) -> Iterator[Case]:
    return (Case(stage, fixtures) for stage in fixtures.configured(entry.thing))


def writes_its_layers(case: Case) -> None:
    for name in case.gives:
        lacking = sum(not sentence.has(name) for sentence in case.predictions)
        require(not lacking, f"it left {name} unknown in {lacking} sentences; for none, write an empty list")


def writes_well_formed_layers(case: Case) -> None:
    for given, sentence in zip(case.inputs, case.predictions, strict=True):
        try:
            case.layers.check(sentence.check(), case.gives)
            case.layers.check(from_json(to_json(sentence)).check(), case.gives)
        except (SrlfwError, TypeError) as error:
            raise CheckFailed(str(error)) from None
        if "words" in case.gives and sentence.words:
            require(sentence.offsets, "its words have no offsets; set them with `take_offsets`")
            spelled = squeezed("".join(sentence.words)) == squeezed(given.raw_text())
            require(spelled, f"its words do not spell the text {given.raw_text()!r}")


def leaves_other_layers_alone(case: Case) -> None:
    for before in case.inputs[:FEW], case.with_other_layers:
        for given, sentence in zip(before, case.predict(before), strict=True):
            for name in (name for name in case.layers if name not in case.gives):
                if given.has(name):
                    is_same = case.written([given], [name]) == case.written([sentence], [name])
                else:  # a sentence with no predicate has all their arguments
                    is_same = not sentence.has(name) or sentence.props == [] != given.props
                require(is_same, f"it changed {name}, which is not under `gives`")


def keeps_what_a_sentence_has(case: Case) -> None:
    for count in range(1, len(case.gives)):
        known = case.gives[:count]
        before = [sentence.only([*case.needs, *known]) for sentence in case.gold[:FEW]]
        is_same = case.written(case.predict(before), known) == case.written(before, known)
        require(is_same, f"it replaced the {known[-1]} that a sentence came with")


def reads_only_what_it_needs(case: Case) -> None:
    found = case.written(case.predict(case.with_other_layers), case.gives)
    require(
        found == case.written(case.predict(case.inputs[:FEW]), case.gives),
        "its answers change when it is shown layers that are not under `needs`",
    )


def learns_its_training_sentences(case: Case) -> None:
    for name in case.gives if case.stage.learns_from and not case.strategies else ():
        f1 = case.f1(name)
        require(f1 >= MIN_LEARNED_F1, f"its {name} score F1 {f1:.1f} on the sentences that it was trained on")


def labels_turn_back_into_annotation(case: Case) -> None:
    for name in case.gives if case.strategies else ():
        f1 = case.f1(name)
        require(
            f1 >= MIN_ORACLE_F1,
            f"with every label right it scores F1 {f1:.1f}; `annotate` must undo `encode`",
        )


def copes_with_an_empty_sentence(case: Case) -> None:
    """One of nothing but punctuation has no words left once that is hidden."""
    first = case.inputs[0]
    if first.words:
        empty = renumbered(first, [], [range(0)] * len(first.words), layers=case.layers)
        case.predict([empty, first, deepcopy(empty)])
        case.predict([empty])


def survives_saving_and_loading(case: Case) -> None:
    predictor, inputs = case.stage.load(reloaded(case.state), case.fixtures.context), case.inputs[:FEW]
    is_same = case.predict(inputs, predictor) == case.predict(inputs)
    require(is_same, "its answers differ once its state has been saved and loaded")


CHECKS: list[Callable[[Case], None]] = [
    writes_its_layers,
    writes_well_formed_layers,
    leaves_other_layers_alone,
    keeps_what_a_sentence_has,
    reads_only_what_it_needs,
    learns_its_training_sentences,
    labels_turn_back_into_annotation,
    copes_with_an_empty_sentence,
    survives_saving_and_loading,
]
