"""Training a recipe's stages in turn, each on gold or on cross-validated earlier layers."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from srlfw.data.corpus import Corpus
from srlfw.data.frames import frames_by_word
from srlfw.data.language import Language
from srlfw.data.sentence import Layer, Proposition, Sentence
from srlfw.errors import SrlfwError
from srlfw.learning.learner import State
from srlfw.parallel import map_threads
from srlfw.pipeline.batching import batches
from srlfw.pipeline.model import Model
from srlfw.pipeline.recipe import Recipe
from srlfw.pipeline.rule_heads import with_rule_heads
from srlfw.pipeline.stage import Cache, Context, Predictor, Stage
from srlfw.plugins.registry import Registry
from srlfw.reporting import Reporter
from srlfw.scoring.calibration import Calibration, Outcomes
from srlfw.text.alignment import projected
from srlfw.text.conventions import conventions_of


def train(
    recipe: Recipe,
    corpus: Corpus,
    sentences: Sequence[Sentence] | None = None,
    *,
    jobs: int = 1,
    registry: Registry | None = None,
    reporter: Reporter | None = None,
    cache: Cache | None = None,
) -> Model:
    """Train on `sentences`, which are the corpus's train split unless given."""
    registry, reporter = (registry or Registry()).with_files(recipe.plugins), reporter or Reporter()
    gold = corpus.split("train") if sentences is None else sentences
    fit = partial(_fit_model, recipe, corpus, jobs=jobs, registry=registry, cache=cache or Cache())
    kept, held = recipe.calibration.split(gold)
    if "arguments" not in recipe.predicts or not any(sentence.has("arguments") for sentence in held):
        return Model(fit(gold, reporter=reporter), registry)
    content = fit(kept, reporter=reporter)
    trial = Model(content | {"calibration": Calibration()}, registry)
    held = [sentence for sentence in held if has_all(sentence, ["words", *recipe.given])]
    calibration = Calibration.fit(
        Outcomes.of(held, trial.complete((s.only(recipe.given) for s in held), jobs))
    )
    if recipe.calibration.refit:
        content = fit(gold, reporter=reporter)
    else:
        reporter.note(f"Held out {len(held):,} of {len(gold):,} training sentences to calibrate confidence.")
    return Model(content | {"calibration": list(calibration)}, registry)


def _fit_model(
    recipe: Recipe,
    corpus: Corpus,
    gold: Sequence[Sentence],
    *,
    jobs: int,
    registry: Registry,
    reporter: Reporter,
    cache: Cache,
) -> State:
    language = registry.create(Language, corpus.language or "generic")
    frames = frames_by_word(corpus.frames, gold, language)
    context = Context(language, frames, recipe.seed, jobs, reporter, cache=cache)
    gold = with_rule_heads(gold, recipe, language, reporter)
    gold = _borrow_missing_layers(recipe, gold, context)
    recipe, gold = _use_stand_ins(recipe, gold, registry, context)
    _check_layers(recipe, gold, corpus.name)
    tags = Counter(tag for sentence in gold for tag in sentence.pos or ())
    return {
        "recipe": recipe.table(),
        "corpus": {"name": corpus.name, "license": corpus.license},
        "plugins": registry.versions_in_use(),
        "language": language.table(),
        "tags": [tag for tag, _ in tags.most_common()],
        "frames": context.frames,
        "conventions": conventions_of(gold, language) if "words" in recipe.predicts else None,
        "stages": _fit_stages(recipe, gold, context),
    }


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
            context.within(name).note(f"there are no {stage.gives} to learn from. {summary}")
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
            _predict(predictor, stage, gold, quiet)
    return gold


def _predict(predictor: Predictor, stage: Stage, targets: Sequence[Sentence], context: Context) -> None:
    for batch in batches(sentence for sentence in targets if has_all(sentence, stage.needs)):
        predictor.predict(context.batch(batch))


def _check_layers(recipe: Recipe, gold: Sequence[Sentence], corpus: str) -> None:
    for name, stage in recipe.stages.items():
        for layer in sorted({*stage.needs, *stage.fills, stage.gives}):
            if not any(sentence.has(layer) for sentence in gold):
                raise SrlfwError(
                    f"the stage {name} needs {layer} to train on, and no training sentence of {corpus} has it"
                )


def _fit_stages(recipe: Recipe, gold: Sequence[Sentence], context: Context) -> dict[str, State]:
    states = {}
    earlier: set[Layer] = set(recipe.given)
    predicted = [sentence.only(earlier) for sentence in gold]
    stages = list(recipe.stages.items())
    for place, (name, stage) in enumerate(stages):
        if stage.train_on == "gold":
            inputs, answers = [sentence.only(earlier) for sentence in gold], gold
        else:
            inputs, answers = predicted, list(map(projected, gold, predicted))
        within = context.within(name)
        states[name] = fit_annotated(stage, inputs, answers, within)
        written = {stage.gives, *stage.fills} - earlier
        if written & _wanted_predicted([later for _, later in stages[place + 1 :]]):
            if stage.learns:
                cross_validate(stage, inputs, answers, predicted, recipe.folds, within)
            else:
                _predict(stage.load(states[name], within), stage, predicted, within)
        earlier |= written
    return states


def _wanted_predicted(stages: Sequence[Stage]) -> set[Layer]:
    """The layers that these stages train on as predicted, and those that predicting them takes."""
    wanted: set[Layer] = set()
    for stage in reversed(stages):
        if stage.train_on == "predicted" or stage.gives in wanted:
            wanted |= stage.needs | stage.fills
    return wanted


def fit_annotated(
    stage: Stage, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context
) -> State:
    """Fit on what is annotated. An unknown layer is not an empty one, so it is left out and counted."""
    pairs = [
        _known_propositions(given, truth) if stage.gives == "arguments" else (given, truth)
        for given, truth in zip(inputs, gold, strict=True)
        if has_all(truth, [stage.gives, *stage.fills]) and has_all(given, stage.needs)
    ]
    if not pairs:
        raise SrlfwError(f"{context.name}: no training sentence has {stage.gives} and all that it needs")
    if left_out := len(gold) - len(pairs):
        context.note(f"left out {left_out:,} training sentences that lack {stage.gives} or an input layer")
    if stage.gives == "arguments" and (
        unknown := sum(p.args is None for s in gold if s.has("arguments") for p in s.props or ())
    ):
        context.note(f"left out {unknown:,} training propositions that have no `args`")
    return context.fit(stage, [given for given, _ in pairs], [truth for _, truth in pairs])


def has_all(sentence: Sentence, layers: Collection[Layer]) -> bool:
    return all(map(sentence.has, layers))


def _known_propositions(given: Sentence, truth: Sentence) -> tuple[Sentence, Sentence]:
    known = [prop for prop in truth.props or () if prop.args is not None]
    asked = [Proposition(prop.predicate) for prop in known]
    return replace(given, props=asked), replace(truth, props=known)


def cross_validate(
    stage: Stage,
    inputs: Sequence[Sentence],
    gold: Sequence[Sentence],
    targets: Sequence[Sentence],
    folds: int,
    context: Context,
) -> None:
    """Write the stage's layer into each of `targets`, by a model that did not train on that sentence.

    Folds are runs of neighboring sentences, so that a document mostly stays on one side.
    """
    annotated = [index for index, truth in enumerate(gold) if truth.has(stage.gives)]
    folds = min(folds, len(annotated))
    if folds < 2:
        raise SrlfwError(f'{context.name}: too few sentences to cross-validate; use train_on = "gold"')
    cuts = [0, *(annotated[len(annotated) * fold // folds] for fold in range(1, folds)), len(gold)]
    quiet = replace(context, reporter=Reporter(), jobs=1, cache=Cache())  # only the predictions are kept

    def predict_fold(fold: int) -> None:
        start, end = cuts[fold], cuts[fold + 1]
        state = fit_annotated(stage, [*inputs[:start], *inputs[end:]], [*gold[:start], *gold[end:]], quiet)
        _predict(stage.load(state, quiet), stage, targets[start:end], quiet)

    def predict_folds() -> None:
        done = map_threads(predict_fold, range(folds), context.jobs)
        for _ in context.reporter.track(range(folds), f"Cross-validating {context.name}"):
            next(done)

    context.cache.annotate(predict_folds, targets, stage, inputs, gold, context, folds)
