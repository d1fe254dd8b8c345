"""Labeling sentences with every strategy's reasons."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.resources import files

from srlfw.explaining.reasons import Step, steps_of
from srlfw.pipeline.inputs import Input
from srlfw.pipeline.model import Model
from srlfw.sentences.sentence import Sentence


@dataclass(frozen=True)
class Explanation:
    """A labeled sentence, and the steps that labeled it.

    Attributes:
        sentence: The labeled sentence.
        steps: Each strategy's decisions, with their evidence.
        unexplained: The stages that have no features to show, such as a parser.
    """

    sentence: Sentence
    steps: list[Step]
    unexplained: list[str]

    def _repr_html_(self) -> str:
        return explanation_page([self], whole=False)


def explain(model: Model, inputs: str | Iterable[Input]) -> Iterator[Explanation]:
    """Label `inputs`, a text or some sentences, one at a time as `model.label` does, and give the reasons."""
    steps: list[Step] = []
    watched = Model(model.content, model.registry, model.terms, lambda *seen: steps.extend(steps_of(*seen)))
    for prepared in model.prepare([inputs] if isinstance(inputs, str) else inputs):
        due = [name for name, stage in model.recipe.stages.items() if not prepared.has_all(stage.outputs)]
        labeled = next(watched.complete([prepared]))
        silent = [name for name in due if model.recipe.stages[name].kind == "stage"]
        shown = {step.stage.partition(".")[0] for step in steps}
        yield Explanation(labeled, steps.copy(), [name for name in silent if name not in shown])
        steps.clear()


def explanation_page(explanations: Iterable[Explanation], whole: bool = True) -> str:
    """HTML that needs no other file: each sentence's roles, chunks and tree, then its reasons."""
    from jinja2 import Template

    page = Template(files("srlfw.explaining").joinpath("page.html").read_text("utf-8"), autoescape=True)
    return page.render(explanations=explanations, whole=whole)
