"""Heads for a treebank that marks none, as those in the Penn style do not."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from srlfw.data.language import Language
from srlfw.data.sentence import Sentence
from srlfw.data.tree import Tree
from srlfw.pipeline.recipe import Recipe
from srlfw.reporting import Reporter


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
