"""Supplying the layers that a recipe trains on and its corpus lacks."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from srlfw.arrays import ints, offsets_of
from srlfw.errors import SrlfwError
from srlfw.features.batch import Batch
from srlfw.features.columns import Texts
from srlfw.pipeline.recipe import Recipe
from srlfw.plugins.registry import Registry
from srlfw.reporting import Reporter
from srlfw.sentences.corrections import fit_words
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.tree import Tree
from srlfw.stages.fitting import predict_into
from srlfw.stages.stage import Context, Predictor, Stage, StandIn
from srlfw.text.language import Language

MIN_KNOWN_LABELS = 0.25  # with fewer, the labels follow other conventions and are no mere additions
MIN_CHECKED_LABELS = 20


def ready_to_train(
    recipe: Recipe, gold: Sequence[Sentence], corpus: str, registry: Registry, context: Context
) -> tuple[Recipe, Sequence[Sentence]]:
    """The recipe as this corpus can train it, and gold with every layer that it needs."""
    gold = with_rule_heads(gold, recipe, context.language, context.reporter)
    used = {layer for stage in recipe.stages.values() for layer in stage.inputs | stage.outputs}
    for sentence in gold:
        context.layers.check(sentence, used)
    stages = {}
    for name, stage in _without_optional_layers(recipe, gold, context).items():
        adapted = stages[name] = _for_corpus(stage, recipe, gold, registry, context.within(name))
        gold = _annotated_by(adapted, gold, context.within(name))
        for layer in lacking(adapted.inputs | adapted.outputs, gold)[:1]:
            raise SrlfwError(
                f"the stage {name} needs {layer} to train on, and no training sentence of {corpus} has it"
            )
    if not stages:
        raise SrlfwError(f"no training sentence of {corpus} has {' or '.join(recipe.predicts)}")
    return recipe.model_copy(update={"stages": stages}), gold


def lacking(layers: Collection[str], gold: Sequence[Sentence]) -> list[str]:
    """Those of `layers` that no sentence has. One with no predicate says nothing of senses or arguments."""
    telling = [sentence for sentence in gold if sentence.props != []] or gold
    return [layer for layer in sorted(layers) if not any(sentence.has(layer) for sentence in telling)]


def check_labels(labels: Sequence[str], known: Sequence[str], having: str, knowing: str) -> None:
    """Refuse `labels` that are of another set than the `known` ones. The message starts with `having`."""
    shared = sum(map(set(known).__contains__, labels))
    if known and len(labels) >= MIN_CHECKED_LABELS and shared < MIN_KNOWN_LABELS * len(labels):
        own, other = (", ".join(label for label, _ in Counter(it).most_common(4)) for it in (labels, known))
        raise SrlfwError(f"{having} {own}, and {knowing} {other}. The two must follow the same conventions.")


def _without_optional_layers(recipe: Recipe, gold: Sequence[Sentence], context: Context) -> dict[str, Stage]:
    """The stages, made to do without the optional layers that the corpus lacks and no stage can supply."""
    supplied = {layer for s in recipe.stages.values() if not s.learns_from for layer in s.outputs}
    optional = {name for name, layer in context.layers.items() if layer.optional} - supplied
    stages = {}
    for name, stage in recipe.stages.items():
        if absent := lacking(optional & (stage.inputs | stage.outputs), gold):
            outcome = "gives none" if stage.outputs.intersection(absent) else "does without them"
            context.within(name).note(
                f"no sentence has {' or '.join(absent)} to learn from, so the model {outcome}"
            )
        if lesser := stage.without(absent) if absent else stage:
            stages[name] = lesser
    return stages


def _for_corpus(
    stage: Stage, recipe: Recipe, gold: Sequence[Sentence], registry: Registry, context: Context
) -> Stage:
    """The stage, or a stand-in for it if the corpus lacks a layer that it gives and another needs."""
    if not stage.learns_from or not (absent := lacking(stage.outputs, gold)):
        return stage
    needed = [layer for layer in absent if any(layer in other.inputs for other in recipe.stages.values())]
    for entry in registry:
        if isinstance(entry.thing, type) and issubclass(entry.thing, StandIn) and entry.thing.gives in needed:
            context.note(f"no sentence has the {entry.thing.gives} to learn from. {entry.summary}")
            return registry.create(Stage, {entry.kind: entry.name})
    return stage


def _annotated_by(stage: Stage, gold: Sequence[Sentence], context: Context) -> Sequence[Sentence]:
    """A stage that learns nothing gives its layers to a corpus that lacks them, for the later stages."""
    replaced = stage.outputs if isinstance(stage, StandIn) else lacking(stage.outputs, gold)
    if stage.learns_from or not replaced:
        return gold
    quiet = replace(context, reporter=Reporter())
    predictor = stage.load(stage.fit(gold, gold, quiet), quiet)
    gold = [sentence.without(replaced) for sentence in gold]
    predict_into(predictor, stage, gold, quiet)
    return gold


def with_words(
    gold: Sequence[Sentence], recipe: Recipe, trained: Mapping[str, Predictor], context: Context
) -> Sequence[Sentence]:
    """Gold in which each sentence that came without words has some, cut to fit its spans.

    The recipe's first stage finds them: as it is already `trained`, or else as the other sentences train it.
    """
    if not (lacking := [sentence for sentence in gold if sentence.provisional_words]):
        return gold
    name, stage = next(iter(recipe.stages.items()))
    known = [sentence for sentence in gold if sentence.words and not sentence.provisional_words]
    if "words" not in recipe.predicts or (stage.learns_from and not known and not trained):
        raise SrlfwError(
            f"{lacking[0].where}: the sentence has no words, and nothing here can find them; "
            "go on from a model that reads raw text, with --from"
        )
    quiet = replace(context.within(name), reporter=Reporter())
    inputs = [] if trained else [sentence.only(()) for sentence in known]
    predictor = trained.get(name) or stage.load(stage.fit(inputs, known, quiet), quiet)
    copies = [sentence.without(()) if sentence.provisional_words else sentence for sentence in gold]
    fit_words(copies, lambda raw: predict_into(predictor, stage, raw, quiet))
    return copies


def with_rule_heads(
    gold: Sequence[Sentence], recipe: Recipe, language: Language, reporter: Reporter
) -> Sequence[Sentence]:
    """Gold with heads by the language's rules, if the recipe predicts heads and no tree has any."""
    if "heads" not in recipe.predicts or {s.has("heads") for s in gold if s.tree} != {False}:
        return gold
    reporter.note(f"These {len(gold):,} sentences mark no heads, so {language.name}'s head rules give them.")
    return rule_heads(gold, language)


def rule_heads(gold: Sequence[Sentence], language: Language) -> list[Sentence]:
    """Copies in which each phrase has the one head that the language's rules give it."""
    tagged = [(s.tree, s.pos) for s in gold if s.tree and s.pos]
    phrases = [(phrase, tags) for tree, tags in tagged for phrase in tree.phrases()]
    starts = offsets_of(ints(len(phrase.children) for phrase, _ in phrases))[:-1]
    parents = Texts.from_strings(phrase.label for phrase, _ in phrases for _ in phrase.children)
    children = Texts.from_strings(
        tags[c] if isinstance(c, int) else c.label for phrase, tags in phrases for c in phrase.children
    )
    heads = iter(
        (Batch([], language, {}).heads(starts, parents, children) - starts).tolist() if phrases else []
    )

    def headed(phrase: Tree) -> Tree:
        head = next(heads)  # parents come first, as in `phrases`
        below = [child if isinstance(child, int) else headed(child) for child in phrase.children]
        return Tree(phrase.label, below, [head], phrase.extra)

    return [replace(s, tree=headed(s.tree)) if s.tree and s.pos else s for s in gold]
