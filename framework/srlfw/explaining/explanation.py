"""Labeling sentences with every strategy's reasons."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from importlib.resources import files

from srlfw.errors import SrlfwError
from srlfw.explaining.gold import Gold, Mistake
from srlfw.explaining.reasons import Step, steps_of
from srlfw.files import PathLike
from srlfw.learning.decoding import Labeling
from srlfw.pipeline.inputs import Input
from srlfw.pipeline.model import Model, opened
from srlfw.sentences.sentence import Sentence
from srlfw.stages.strategy import StrategyPredictor


@dataclass(frozen=True)
class Explanation:
    """A labeled sentence, and the steps that labeled it.

    Attributes:
        sentence: The sentence as the model labeled it.
        steps: What each strategy decided, and why.
        unexplained: The stages that have no features to show, such as a parser.
        gold: The input, if it has any of the layers that the model predicted for it.
        mistakes: Where the prediction differs from that.
    """

    sentence: Sentence
    steps: list[Step]
    unexplained: list[str]
    gold: Sentence | None = None
    mistakes: list[Mistake] = field(default_factory=list)

    def _repr_html_(self) -> str:
        return explanation_page([self], whole=False)


def explain(
    model: PathLike | Model, inputs: str | Iterable[Input], *, mistakes: bool = False
) -> Iterator[Explanation]:
    """Label a text or some sentences as `model.label` does, one at a time, and give the reasons.

    Args:
        model: A model, or its path or name.
        inputs: A text, or any inputs that `model.label` takes. Layers of theirs that it replaces are gold.
        mistakes: Give only the sentences and the decisions in which the model differs from gold.
    """
    model = opened(model)
    steps: list[Step] = []
    gold, has_gold = None, False

    def watch(predictor: StrategyPredictor, labeling: Labeling) -> None:
        steps.extend(steps_of(predictor, labeling, gold))

    watched = Model(model.content, model.registry, model.terms, watch)
    for given, prepared in model.prepare([inputs] if isinstance(inputs, str) else inputs):
        gold = Gold.of(given, prepared, model)
        has_gold |= gold is not None
        if mistakes and not (gold and gold.mistakes):
            continue
        due = [name for name, stage in model.recipe.stages.items() if not prepared.has_all(stage.outputs)]
        steps.clear()
        labeled = next(watched.complete([prepared]))
        shown = {step.stage.partition(".")[0] for step in steps}
        silent = [name for name in due if model.recipe.stages[name].kind == "stage" and name not in shown]
        own = _wrong_parts(steps) if mistakes else steps.copy()
        yield Explanation(labeled, own, silent, given if gold else None, gold.mistakes if gold else [])
    if mistakes and not has_gold:
        raise SrlfwError(
            f"the input has no gold {model.recipe.predicts[-1]} to find mistakes by; give an annotated file"
        )


def _wrong_parts(steps: Iterable[Step]) -> list[Step]:
    parts = (replace(step, decisions=[it for it in step.decisions if it.is_mistake]) for step in steps)
    return [step for step in parts if step.decisions]


def explanation_page(explanations: Iterable[Explanation], whole: bool = True) -> str:
    """HTML that needs no other file: each sentence's roles, chunks and tree, then its reasons."""
    from jinja2 import Template

    page = Template(files("srlfw.explaining").joinpath("page.html").read_text("utf-8"), autoescape=True)
    return page.render(explanations=explanations, whole=whole)
