"""Training a recipe's stages in turn, each on gold or on cross-validated earlier layers."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from srlfw.learning.learner import State
from srlfw.pipeline.gold import ready_to_train
from srlfw.pipeline.model import Model
from srlfw.pipeline.overlap import trained_on
from srlfw.pipeline.pins import probes_of, stored_recipe
from srlfw.pipeline.recipe import Recipe
from srlfw.plugins.registry import Registry
from srlfw.reading.corpus import Corpus
from srlfw.reporting import Reporter
from srlfw.scoring.calibration import Calibration, Outcomes
from srlfw.sentences.sentence import Sentence
from srlfw.stages.fitting import cross_validate, fit_annotated, predict_into
from srlfw.stages.stage import Context, Stage
from srlfw.text.alignment import projected
from srlfw.text.conventions import conventions_of
from srlfw.text.frames import frames_by_word, glossary_for
from srlfw.text.language import Language


def train(
    recipe: Recipe,
    corpus: Corpus,
    sentences: Sequence[Sentence] | None = None,
    *,
    jobs: int = 1,
    registry: Registry | None = None,
    reporter: Reporter | None = None,
    make_context: Callable[..., Context] = Context,
) -> Model:
    """Train on `sentences`, which are the corpus's train split unless given."""
    registry, reporter = (registry or Registry()).with_files(recipe.plugins), reporter or Reporter()
    gold = corpus.split("train") if sentences is None else sentences
    fit = partial(_fit_model, recipe, corpus, jobs=jobs, registry=registry, make_context=make_context)
    kept, held = recipe.calibration.split(gold)
    if "arguments" not in recipe.predicts or not any(sentence.has("arguments") for sentence in held):
        return Model(fit(gold, reporter=reporter), registry)
    content = fit(kept, reporter=reporter)
    trial = Model(content | {"calibration": Calibration()}, registry)
    held = [sentence for sentence in held if sentence.has_all(["words", *recipe.given])]
    calibration = Calibration.fit(
        Outcomes.of(held, trial.complete((s.only(recipe.given) for s in held), jobs))
    )
    if recipe.calibration.refit:
        content = fit(gold, reporter=reporter)
    else:
        reporter.note(f"Held out {len(held):,} of {len(gold):,} training sentences to calibrate confidence.")
        content["trained_on"] = trained_on(recipe, held, trial.context.language, content["trained_on"])
    return Model(content | {"calibration": list(calibration)}, registry)


def _fit_model(
    recipe: Recipe,
    corpus: Corpus,
    gold: Sequence[Sentence],
    *,
    jobs: int,
    registry: Registry,
    reporter: Reporter,
    make_context: Callable[..., Context],
) -> State:
    language = registry.create(Language, corpus.language or "generic").pinned()
    learn_frames = partial(frames_by_word, corpus.frames, language=language)
    context = make_context(
        language, learn_frames(gold), recipe.seed, jobs, reporter,
        layers=registry.layers, learn_frames=learn_frames,
    )  # fmt: skip
    recipe, gold = ready_to_train(recipe, gold, corpus.name, registry, context)
    tags = Counter(tag for sentence in gold for tag in sentence.pos or ())
    return {
        "recipe": stored_recipe(recipe),
        "corpus": {"name": corpus.name, "license": corpus.license},
        "plugins": registry.versions_in_use(),
        "language": language.table(),
        "tags": [tag for tag, _ in tags.most_common()],
        "frames": context.frames,
        "glossary": glossary_for(corpus.glossary, gold) if "arguments" in recipe.predicts else {},
        "conventions": conventions_of(gold, language),
        "trained_on": trained_on(recipe, gold, language),
        "stages": (states := _fit_stages(recipe, gold, context)),
        "probes": probes_of(recipe, states, gold, context, registry),
    }


def _fit_stages(recipe: Recipe, gold: Sequence[Sentence], context: Context) -> dict[str, State]:
    states = {}
    earlier: set[str] = set(recipe.given)
    predicted = [sentence.only(earlier) for sentence in gold]
    stages = list(recipe.stages.items())
    for place, (name, stage) in enumerate(stages):
        if stage.train_on == "gold":
            inputs, answers = [sentence.only(earlier) for sentence in gold], gold
        else:
            inputs, answers = predicted, list(map(partial(projected, layers=context.layers), gold, predicted))
        within = context.within(name)
        states[name] = fit_annotated(stage, inputs, answers, within)
        written = stage.outputs - earlier
        if written & _wanted_predicted([later for _, later in stages[place + 1 :]]):
            if stage.learns_from:
                cross_validate(stage, inputs, answers, predicted, recipe.folds, within)
            else:
                predict_into(stage.load(states[name], within), stage, predicted, within)
        earlier |= written
    return states


def _wanted_predicted(stages: Sequence[Stage]) -> set[str]:
    """The layers that these stages train on as predicted, and those that predicting them takes."""
    wanted: set[str] = set()
    for stage in reversed(stages):
        if stage.train_on == "predicted" or stage.outputs & wanted:
            wanted |= stage.inputs | stage.outputs
    return wanted
