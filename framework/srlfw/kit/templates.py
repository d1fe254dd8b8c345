"""The contract of a template, checked on the units of a strategy that it can describe."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from srlfw.data.sentence import LAYERS, Layer, Sentence
from srlfw.features.templates import Templates
from srlfw.kit.bench import CheckFailed, require
from srlfw.kit.stages import Lesson
from srlfw.plugins.component import Scope
from srlfw.plugins.registry import Registry

SENTENCES = 12


class Trial(NamedTuple):
    templates: Templates
    lesson: Lesson
    shown: list[Sentence]  # with all of gold
    needs: set[Layer]

    def values(self, sentences: Sequence[Sentence]) -> list[list[tuple[int, float]]]:
        units = self.lesson.strategy.units(self.lesson.context.batch(sentences))
        table = self.templates.features(units)
        pairs = list(zip(table.hashes.tolist(), table.values.tolist(), strict=True))
        return [pairs[table.offsets[unit] : table.offsets[unit + 1]] for unit in range(len(units))]


def trials(name: str, registry: Registry, lessons: Iterable[Lesson]) -> Iterator[Trial]:
    templates = Templates([name], Scope(registry))
    needs = {need for template in templates.used.values() for need in template.needs}
    layers, traits = cast(set[Layer], needs.intersection(LAYERS)), needs.difference(LAYERS)
    fitting = (
        it for it in lessons if traits <= it.strategy.provides and (traits or it.strategy.gives != "words")
    )
    if not (lesson := next(fitting, None)):
        raise CheckFailed(
            f"no installed strategy has units with all that it needs: {', '.join(sorted(traits))}"
        )
    # Where the strategy's own input has spans, those are its units, and stay.
    shown = [
        replace(truth, props=given.props) if given.has("arguments") else truth
        for given, truth in zip(lesson.inputs[:SENTENCES], lesson.gold, strict=False)
    ]
    own: set[Layer] = {"arguments"} if all(given.has("arguments") for given in lesson.inputs) else set()
    yield Trial(templates, lesson, shown, layers | lesson.strategy.needs | own)


def gives_the_same_with_gold_hidden(trial: Trial) -> None:
    seen = trial.values(trial.shown)
    advice = "it reads a layer that it does not name in `template(...)`, or the answers"
    try:
        hidden = trial.values([sentence.only(trial.needs) for sentence in trial.shown])
    except Exception as error:
        raise CheckFailed(f"{advice}: {type(error).__name__}: {error}") from error
    require(hidden == seen, advice)


def gives_the_same_in_any_batch(trial: Trial) -> None:
    alone = [row for sentence in trial.shown for row in trial.values([sentence])]
    require(alone == trial.values(trial.shown), "a unit's values depend on the other sentences of its batch")


CHECKS: list[Callable[[Trial], None]] = [gives_the_same_with_gold_hidden, gives_the_same_in_any_batch]
