"""What must hold before training goes on from an earlier model, and which of its stages learn."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from srlfw.errors import SrlfwError
from srlfw.pipeline.gold import check_labels, lacking
from srlfw.pipeline.model import Model
from srlfw.pipeline.pins import groups_in
from srlfw.pipeline.recipe import Recipe
from srlfw.plugins.component import Component, Options
from srlfw.plugins.paths import STORED_AS
from srlfw.reporting import Reporter
from srlfw.sentences.sentence import Sentence
from srlfw.stages.stage import Stage, StandIn
from srlfw.tables.rows import role_columns

SHOWN_DIFFERENCES = 5


def matched(recipe: Recipe, model: Model) -> Recipe:
    """The recipe, adapted as the model's corpus adapted it. It may differ only in tunable options."""
    old, layers = model.recipe, model.context.layers
    stages: dict[str, Stage] = {}
    for name, stage in recipe.stages.items():
        absent = stage.outputs - {*old.given, *old.predicts}
        absent |= {layer for layer in stage.inputs - {*old.needs, *old.predicts} if layers[layer].optional}
        if isinstance(old.stages.get(name), StandIn):
            stages[name] = old.stages[name]
        elif not absent or not all(layers[layer].optional for layer in absent):
            stages[name] = stage
        elif reduced := stage.without(absent):
            stages[name] = reduced
    differences = [
        *_differences("given", layers.in_order(recipe.given), layers.in_order(old.given)),
        *_differences("stages", stages, old.stages),
        *_differences("templates", groups_in(stages), groups_in(old.stages)),
    ]
    if differences:
        raise SrlfwError(
            f"the recipe {recipe.name} does not match the model, which was trained by {old.name}:\n"
            + "".join(f"  {difference}\n" for difference in differences[:SHOWN_DIFFERENCES])
            + "Leave the recipe out to go on by the model's own."
        )
    return recipe.model_copy(update={"stages": stages})


def _differences(key: str, new: Any, old: Any) -> Iterator[str]:
    if isinstance(new, Options) and type(new) is type(old):
        tunable = {option for base in type(new).__mro__ for option in getattr(base, "tunable", ())}
        new, old = ({option: value for option, value in own if option not in tunable} for own in (new, old))
    if isinstance(new, Mapping) and isinstance(old, Mapping):
        for inner in {**new, **old}:
            yield from _differences(f"{key}.{inner}", new.get(inner), old.get(inner))
    elif new != old and not (isinstance(new, Path) and isinstance(old, Path) and _same_content(new, old)):
        yield f"{key} is {_shown(new)} in the recipe, and {_shown(old)} in the model"


def _same_content(new: Path, old: Path) -> bool:
    return STORED_AS["copy"](new) == STORED_AS["copy"](old)


def _shown(value: Any) -> str:
    return "missing" if value is None else value.name if isinstance(value, Component) else str(value)


def note_new_roles(model: Model, gold: Sequence[Sentence], reporter: Reporter) -> None:
    """A role that the model does not have may be meant, or may be a slip of the keyboard."""
    known, first = set(model.roles), dict[str, str]()
    for sentence in gold if known else ():
        roles = (arg.role for prop in sentence.props or () for arg in prop.args or ())
        for role in role_columns(roles, model.context.language):
            first.setdefault(role, sentence.where)
    if new := [f"{role} (first at {where})" for role, where in first.items() if role not in known]:
        reporter.note(f"These roles are new to the model, so check their spelling: {', '.join(new)}")


def learning_stages(recipe: Recipe, model: Model, gold: Sequence[Sentence], corpus: str) -> list[str]:
    """The stages that `gold` can teach. All of them must be able to go on."""
    needed = {layer for stage in recipe.stages.values() for layer in stage.inputs}
    for sentence in gold:
        model.context.layers.check(sentence, {*needed, *recipe.predicts})
    for layer in lacking(needed.intersection(recipe.given), gold):
        raise SrlfwError(f"no training sentence of {corpus} has {layer}, which the model cannot predict")
    tags = [tag for sentence in gold for tag in sentence.pos or ()] if "pos" in needed else []
    check_labels(tags, model.content["tags"], f"{corpus} has the tags", "the model knows")
    learning = []
    for name, stage in recipe.stages.items():
        taught = stage.outputs.difference(recipe.given, lacking(stage.outputs, gold))
        if stage.learns_from and taught:
            if reason := stage.cannot_continue():
                raise SrlfwError(
                    f"the stage {name} cannot go on from a model: {reason}. Train without --from, or leave "
                    f"{' and '.join(sorted(taught))} out of {corpus} to keep that stage as it is."
                )
            learning.append(name)
    if not learning:
        raise SrlfwError(f"no training sentence of {corpus} has {' or '.join(recipe.predicts)} to learn from")
    return learning
