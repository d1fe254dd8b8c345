"""Supplying the layers that a recipe trains on and its corpus lacks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from srlfw.data.language import Language
from srlfw.data.sentence import Sentence
from srlfw.data.tree import Tree
from srlfw.errors import SrlfwError
from srlfw.pipeline.recipe import Recipe
from srlfw.plugins.registry import Registry
from srlfw.reporting import Reporter
from srlfw.stages.fitting import has_all, predict_into
from srlfw.stages.stage import Context, Stage


def ready_to_train(
    recipe: Recipe, gold: Sequence[Sentence], corpus: str, registry: Registry, context: Context
) -> tuple[Recipe, Sequence[Sentence]]:
    """The recipe as this corpus can train it, and gold with every layer that it needs."""
    gold = with_rule_heads(gold, recipe, context.language, context.reporter)
    gold = _borrow_missing_layers(recipe, gold, context)
    recipe, gold = _use_stand_ins(recipe, gold, registry, context)
    _check_layers(recipe, gold, corpus)
    return recipe, gold


def with_rule_heads(
    gold: Sequence[Sentence], recipe: Recipe, language: Language, reporter: Reporter
) -> Sequence[Sentence]:
    """Gold with heads by the language's rules, if the recipe predicts heads and no tree has any."""
    if "heads" not in recipe.predicts or {s.has("heads") for s in gold if s.tree} != {False}:
        return gold
    reporter.note(f"These {len(gold):,} sentences mark no heads, so {language.name}'s head rules give them.")
    return rule_heads(gold, language)


def rule_heads(gold: Sequence[Sentence], language: Language) -> list[Sentence]:
    head_rank = cache(language.head_rank)

    def headed(phrase: Tree, tags: Sequence[str]) -> Tree:
        children = [c if isinstance(c, int) else headed(c, tags) for c in phrase.children]
        claims = [head_rank(phrase.label, tags[c] if isinstance(c, int) else c.label) for c in children]
        order = [(rank, place if leftmost else -place) for place, (rank, leftmost) in enumerate(claims)]
        return Tree(phrase.label, children, [order.index(min(order))], phrase.extra)

    return [replace(s, tree=headed(s.tree, s.pos)) if s.tree and s.pos else s for s in gold]


def _use_stand_ins(
    recipe: Recipe, gold: Sequence[Sentence], registry: Registry, context: Context
) -> tuple[Recipe, Sequence[Sentence]]:
    """Replace each stage that a later one needs and the corpus cannot train, and let gold have its layer."""
    needed = {layer for stage in recipe.stages.values() for layer in stage.needs}
    for name, stage in recipe.stages.items():
        if stage.stand_in and stage.gives in needed and not any(s.has(stage.gives) for s in gold):
            stage = registry.create(Stage, {stage.kind: stage.stand_in})
            recipe = recipe.model_copy(update={"stages": recipe.stages | {name: stage}})
        if stage.is_stand_in:
            summary = registry.entry(stage.kind, stage.name).summary
            context.within(name).note(f"no sentence has the {stage.gives} to learn from. {summary}")
            gold = [sentence.without([stage.gives]) for sentence in gold]
            stage.load({}, context).predict(context.batch([s for s in gold if has_all(s, stage.needs)]))
    return recipe, gold


def _borrow_missing_layers(recipe: Recipe, gold: Sequence[Sentence], context: Context) -> Sequence[Sentence]:
    """A stage that is already trained annotates a corpus that lacks its layer, for the later stages."""
    for name, stage in recipe.stages.items():
        if not stage.learns and not any(sentence.has(stage.gives) for sentence in gold):
            quiet = replace(context.within(name), reporter=Reporter())
            predictor = stage.load(stage.fit(gold, gold, quiet), quiet)
            gold = [sentence.without([stage.gives]) for sentence in gold]
            predict_into(predictor, stage, gold, quiet)
    return gold


def _check_layers(recipe: Recipe, gold: Sequence[Sentence], corpus: str) -> None:
    for name, stage in recipe.stages.items():
        for layer in sorted({*stage.needs, *stage.fills, stage.gives}):
            if not any(sentence.has(layer) for sentence in gold):
                raise SrlfwError(
                    f"the stage {name} needs {layer} to train on, and no training sentence of {corpus} has it"
                )
