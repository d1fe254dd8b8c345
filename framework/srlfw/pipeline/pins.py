"""What keeps a saved model's answers from changing.

A model holds copies of the files that its options name. Code it cannot hold, so it knows a local plugin by
the hash of its source, and any template from outside srlfw by its values on some made-up sentences.
"""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from srlfw.errors import SrlfwError
from srlfw.features.templates import Template, TemplateGroup, Templates
from srlfw.learning.decoding import Labeling
from srlfw.learning.learner import State
from srlfw.pipeline.recipe import Recipe
from srlfw.plugins.component import Options
from srlfw.plugins.local import LOCAL_VERSION
from srlfw.plugins.paths import STORED_AS
from srlfw.plugins.registry import Registry
from srlfw.sentences.records import from_json, to_json
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.spacing import running_text
from srlfw.stages.fitting import predict_into
from srlfw.stages.stage import Context, Stage
from srlfw.stages.strategy import StrategyPredictor
from srlfw.storage import content_key
from srlfw.text.language import Language

PROBE_SENTENCES = 50


def parts_of(value: Any) -> Iterator[Options | Template]:
    """Every component and template within some options, at any depth, and the templates' groups."""
    if isinstance(value, Options):
        yield value
        yield from parts_of(dict(value))
    elif isinstance(value, Templates):
        yield from value.used.values()
        yield from value.groups.values()
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from parts_of(item)


def groups_in(value: Any) -> dict[str, TemplateGroup]:
    """The template groups that are in use and have options, by name."""
    return {part.name: part for part in parts_of(value) if isinstance(part, TemplateGroup) and dict(part)}


def _own_groups(recipe: Recipe) -> dict[str, TemplateGroup]:
    """A borrowed stage may use a group of the same name, with the options of the model that it came from."""
    return {name: recipe.templates.get(name, group) for name, group in groups_in(recipe.stages).items()}


def with_pinned_groups(
    recipe: Recipe, gold: Sequence[Sentence], language: Language, registry: Registry, earlier: Recipe | None
) -> Recipe:
    """The recipe, with each of its template groups as it is trained on `gold` and stored."""
    groups, before = _own_groups(recipe), _own_groups(earlier) if earlier else {}
    if all(type(group).pinned is TemplateGroup.pinned for group in groups.values()):
        return recipe
    words = set(map(language.normalize, {word for sentence in gold for word in sentence.words}))
    pinned = {name: group.pinned(language, words, before.get(name)).table() for name, group in groups.items()}
    return Recipe.from_table(
        recipe.table() | {"templates": pinned, "plugins": recipe.plugins}, registry, recipe.name
    )


def stored_recipe(recipe: Recipe) -> dict[str, Any]:
    """The table that a model stores: it has every option that is in use, and files in place of paths."""
    return _stored(recipe.model_copy(update={"templates": _own_groups(recipe)}), str)


def _stored(value: Any, store: Callable[[Path], Any]) -> Any:
    if isinstance(value, Options):
        table, stores = value.table(), value.stores
        return table | {
            key: _stored(v, STORED_AS[stores.get(key, "copy")]) for key, v in value if key in table
        }
    if isinstance(value, Mapping):
        return {key: _stored(item, store) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_stored(item, store) for item in value]
    return store(value) if isinstance(value, Path) else value


def probes_of(
    recipe: Recipe,
    states: Mapping[str, State],
    gold: Sequence[Sentence],
    context: Context,
    registry: Registry,
    kept: State | None = None,
) -> State:
    """For each stage that has templates from outside srlfw, some sentences and the values that they get.

    Training that goes on takes the sentences from the `kept` probes of the earlier model.
    """
    probes, earlier = {}, set(recipe.given)
    for name, stage in recipe.stages.items():
        used = {part.name for part in parts_of(stage) if isinstance(part, Template)}
        if outside := sorted(own for own in used if registry.entry("template", own).package != "srlfw"):
            usable = [sentence for sentence in gold if sentence.words and sentence.has_all(stage.inputs)]
            shown = context.layers.in_order(earlier & {"words", *stage.inputs})
            sentences = [to_json(sentence.only(shown)) for sentence in _made_up(usable)]
            sentences = kept[name]["sentences"] if kept and name in kept else sentences
            values = _values(stage, states[name], sentences, outside, context.within(name))
            probes[name] = {"sentences": sentences, "values": values}
        earlier |= stage.outputs
    return probes


def _made_up(gold: Sequence[Sentence]) -> Iterator[Sentence]:
    """Some sentences with each word swapped for a common one of its tag, so that no text is given away."""

    def tags(sentence: Sentence) -> list[str]:
        return sentence.pos or [""] * len(sentence.words)

    chosen = gold[:: max(1, len(gold) // PROBE_SENTENCES)][:PROBE_SENTENCES]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in gold:
        for tag, word in zip(tags(sentence), sentence.words, strict=True):
            counts[tag][word] += 1
    stock, shuffle = {}, random.Random(0).shuffle
    for tag, wanted in Counter(tag for sentence in chosen for tag in tags(sentence)).items():
        common = [word for word, _ in counts[tag].most_common(wanted)]
        stock[tag] = [common[place % len(common)] for place in range(wanted)]
        shuffle(stock[tag])
    for sentence in chosen:
        words = [stock[tag].pop() for tag in tags(sentence)]
        yield replace(
            sentence.without(["lemmas"]), words=words, text=running_text(words), offsets=None,
            id=None, document=None, input_line=None, input_start=None,
        )  # fmt: skip


def _values(
    stage: Stage, state: State, sentences: list[str], names: Sequence[str], context: Context
) -> dict[str, str]:
    """A hash of all that each named template gives while the stage labels the sentences."""
    seen: dict[str, list[Any]] = defaultdict(list)

    def watch(predictor: StrategyPredictor, labeling: Labeling) -> None:
        for templates in predictor.templates.values():
            for name in filter(templates.used.__contains__, names):
                table = Templates([name], templates.scope).features(labeling.examples.units)
                seen[name] += table.offsets, table.hashes, table.values.round(3)

    watched = replace(context, watch=watch, wants_confidence=False)
    predict_into(stage.load(state, watched), stage, list(map(from_json, sentences)), watched)
    return {name: content_key(*values).hex() for name, values in seen.items()}


def check_pins(content: Mapping[str, Any], recipe: Recipe, context: Context, registry: Registry) -> None:
    """Refuse a model whose plugins no longer do what they did when it was trained."""
    if registry.files:
        modules = {part.__module__ for part in parts_of([recipe.stages, context.language])}
        for plugin in registry.files:
            if plugin.module_name in modules and plugin.versions.isdisjoint(content["plugins"].values()):
                known = any(version.startswith(LOCAL_VERSION) for version in content["plugins"].values())
                raise SrlfwError(
                    f"{plugin.path} {'has been edited since' if known else 'was not in use when'} the model "
                    "was trained, and might change its answers; give the file as it was, or train again"
                )
    for name, probe in content.get("probes", {}).items():
        stage, state, before = recipe.stages[name], content["stages"][name], probe["values"]
        now = _values(stage, state, probe["sentences"], list(before), context.within(name))
        for template in (template for template in before if now.get(template) != before[template]):
            raise SrlfwError(
                f"the template {template} of {registry.entry('template', template).package} gives other "
                "values than when the model was trained: its code, a library or a file that it reads has "
                "changed; undo that, or train again"
            )
