"""Training a recipe's stages in turn, each on gold or on predicted earlier layers."""

from collections.abc import Collection, Sequence
from functools import partial

from srlfw.learning.learner import State
from srlfw.pipeline.recipe import Recipe
from srlfw.sentences.sentence import Sentence
from srlfw.stages.fitting import cross_validate, fit_annotated, predict_into
from srlfw.stages.stage import Context, Stage, StandIn
from srlfw.text.alignment import projected


def fit_stages(
    recipe: Recipe, gold: Sequence[Sentence], context: Context, learning: Collection[str], fills_gaps: bool
) -> dict[str, State]:
    """Train the stages named in `learning`. The others keep their states from `context.earlier`.

    With `fills_gaps`, a stage predicts its layers where gold lacks them, for later stages to train on.
    """
    states = dict(context.earlier or {})
    known: set[str] = set(recipe.given)
    stages = list(recipe.stages.items())
    predicted = (
        [sentence.only(known) for sentence in gold] if _wanted_predicted([*recipe.stages.values()]) else []
    )
    for place, (name, stage) in enumerate(stages):
        within, later = context.within(name), [later for _, later in stages[place + 1 :]]
        if stage.train_on == "gold":
            inputs, answers = [sentence.only(known) for sentence in gold], gold
        else:
            inputs, answers = predicted, list(map(partial(projected, layers=context.layers), gold, predicted))
        if name in learning:
            states[name] = fit_annotated(stage, inputs, answers, within)
        written = stage.outputs - known
        if written & _wanted_predicted(later):
            # Corrections must hold on what the corrected stages predict, so those are not cross-validated.
            if stage.learns_from and not context.earlier:
                cross_validate(stage, inputs, answers, predicted, recipe.folds, within)
            else:
                predict_into(stage.load(states[name], within), stage, predicted, within)
        if fills_gaps and any(written & other.inputs for other in later):
            gold = _filled(gold, stage, states[name], within)
        known |= written
    return states


def _filled(gold: Sequence[Sentence], stage: Stage, state: State, context: Context) -> list[Sentence]:
    """Copies of `gold` in which the stage has predicted whichever of its layers were unknown."""
    copies = [sentence.without(stage.outputs if isinstance(stage, StandIn) else ()) for sentence in gold]
    if gaps := [sentence for sentence in copies if not sentence.has_all(stage.outputs)]:
        predict_into(stage.load(state, context), stage, gaps, context)
    return copies


def _wanted_predicted(stages: Sequence[Stage]) -> set[str]:
    """The layers that these stages train on as predicted, and those that predicting them takes."""
    wanted: set[str] = set()
    for stage in reversed(stages):
        if stage.train_on == "predicted" or stage.outputs & wanted:
            wanted |= stage.inputs | stage.outputs
    return wanted
