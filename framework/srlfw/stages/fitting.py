"""Training one stage on what is annotated, and predicting its layer by cross-validation."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from srlfw.data.sentence import Layer, Proposition, Sentence
from srlfw.errors import SrlfwError
from srlfw.learning.learner import State
from srlfw.parallel import map_threads
from srlfw.reporting import Reporter
from srlfw.stages.batching import batches
from srlfw.stages.stage import Cache, Context, Predictor, Stage


def predict_into(predictor: Predictor, stage: Stage, targets: Sequence[Sentence], context: Context) -> None:
    for batch in batches(sentence for sentence in targets if has_all(sentence, stage.needs)):
        predictor.predict(context.batch(batch))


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
        predict_into(stage.load(state, quiet), stage, targets[start:end], quiet)

    def predict_folds() -> None:
        done = map_threads(predict_fold, range(folds), context.jobs)
        for _ in context.reporter.track(range(folds), f"Cross-validating {context.name}"):
            next(done)

    context.cache.annotate(predict_folds, targets, stage, inputs, gold, context, folds)
