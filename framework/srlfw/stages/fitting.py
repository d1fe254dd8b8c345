"""Training one stage on the annotated sentences, and predicting its layers by cross-validation."""

from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from itertools import compress

from srlfw.errors import SrlfwError
from srlfw.features.batch import Batch
from srlfw.learning.learner import State
from srlfw.parallel import map_threads
from srlfw.reporting import Reporter
from srlfw.sentences.annotations import Proposition
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.splits import folds
from srlfw.stages.batching import batches
from srlfw.stages.stage import Context, Predictor, Stage

_PARTS = {"arguments": "args", "senses": "roleset"}  # the layers that some propositions may lack


def predict_batch(predictor: Predictor, outputs: Collection[str], batch: Batch) -> None:
    """Predict a stage's `outputs`. A sentence keeps one that it had, unless another of them rests on that."""
    layers = [batch.layers[name] for name in outputs] if len(outputs) > 1 else []
    bases = {base for layer in layers for base in layer.rests_on}
    free = (layer for layer in layers if layer.name not in bases)
    had = [(layer, s, own) for layer in free for s in batch.sentences if (own := layer.get(s)) is not None]
    for sentence in batch.sentences:
        sentence.extra = sentence.extra.copy()  # the stage may write into it, and the input shares it
    predictor.predict(batch)
    for layer, sentence, own in had:
        layer.set(sentence, own)


def predict_into(predictor: Predictor, stage: Stage, targets: Sequence[Sentence], context: Context) -> None:
    """Write the stage's layers into those of `targets` that have what it needs."""
    needed = stage.inputs
    for batch in batches(sentence for sentence in targets if sentence.has_all(needed)):
        predict_batch(predictor, stage.outputs, context.batch(batch))


def fit_annotated(
    stage: Stage, inputs: Sequence[Sentence], gold: Sequence[Sentence], context: Context
) -> State:
    """Train a stage on the sentences that have its layers, and say how many others are left out."""
    needed, wanted = stage.inputs, stage.learns_from
    pairs = [
        pair for pair in zip(inputs, gold, strict=True) if pair[0].has_all(needed) and pair[1].has_all(wanted)
    ]
    names = " and ".join(context.layers.in_order(wanted or needed))
    if not pairs:
        raise SrlfwError(f"{context.name}: no training sentence has {names} and all that it needs")
    if left_out := len(gold) - len(pairs):
        context.note(f"left out {left_out:,} training sentences that lack {names} or an input layer")
    for part in (part for layer, part in _PARTS.items() if layer in wanted and "predicates" in needed):
        if unknown := sum(getattr(p, part) is None for _, truth in pairs for p in truth.props or ()):
            context.note(f"left out {unknown:,} training propositions that have no `{part}`")
        pairs = [_known_propositions(*pair, part) for pair in pairs]
    return context.fit(stage, [given for given, _ in pairs], [truth for _, truth in pairs])


def _known_propositions(given: Sentence, truth: Sentence, part: str) -> tuple[Sentence, Sentence]:
    known = [prop for prop in truth.props or () if getattr(prop, part) is not None]
    shown = {prop.predicate: prop for prop in given.props or ()}
    asked = [replace(shown.get(prop.predicate) or Proposition(prop.predicate)) for prop in known]
    return replace(given, props=asked), replace(truth, props=known)


def cross_validate(
    stage: Stage,
    inputs: Sequence[Sentence],
    gold: Sequence[Sentence],
    targets: Sequence[Sentence],
    count: int,
    context: Context,
) -> None:
    """Write the stage's layers into each of `targets`, by a model that did not train on that sentence."""
    wanted = stage.learns_from
    is_annotated = [truth.has_all(wanted) for truth in gold]
    own = folds(list(compress(gold, is_annotated)), count)
    if not any(own):  # they are all one sentence, so repeats cannot stay together
        own = [place % count for place in range(len(own))]
    annotated = iter(own)
    if (count := len(set(own))) < 2:
        raise SrlfwError(f'{context.name}: too few sentences to cross-validate; use train_on = "gold"')
    fold_of = [next(annotated) if known else 0 for known in is_annotated]

    def predict_folds(context: Context) -> None:
        # A plain context, since only the predictions are worth sharing.
        plain = Context(**{field.name: getattr(context, field.name) for field in fields(Context)})
        quiet = replace(plain, reporter=Reporter(), jobs=1)

        def predict_fold(fold: int) -> None:
            rest = [its != fold for its in fold_of]
            own = quiet.holding_out(kept := list(compress(gold, rest)))
            state = fit_annotated(stage, list(compress(inputs, rest)), kept, own)
            held = [target for target, its in zip(targets, fold_of, strict=True) if its == fold]
            predict_into(stage.load(state, own), stage, held, own)

        done = map_threads(predict_fold, range(count), context.jobs)
        for _ in context.reporter.track(range(count), f"Cross-validating {context.name}"):
            next(done)

    context.annotate(predict_folds, targets, stage, inputs, gold, count)
