"""Scoring a model on a corpus, from the layers that its recipe gives."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from srlfw.arrays import Hashes
from srlfw.errors import SrlfwError
from srlfw.files import PathLike
from srlfw.pipeline.gold import with_rule_heads
from srlfw.pipeline.model import Model, opened
from srlfw.pipeline.overlap import among, to_score
from srlfw.reading.corpus import Corpus
from srlfw.reading.loading import is_one_file, load_corpus
from srlfw.reading.user_corpus import split_whole
from srlfw.reporting import Reporter
from srlfw.scoring.calibration import Outcomes
from srlfw.scoring.metric import Counts
from srlfw.scoring.report import Report, score_sentences
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.splits import Split
from srlfw.stages.fitting import predict_into
from srlfw.stages.stage import StandIn
from srlfw.text.alignment import projected
from srlfw.text.scripts import ScriptCheck


@dataclass(frozen=True)
class Run:
    """A model, with its predictions and scores on one split.

    Attributes:
        model: The model.
        report: Its scores.
        predictions: The sentences as it labeled them.
        folder: Where the run was written, if it was.
        diagnoses: The counts behind each of the report's diagnoses, by sentence.
    """

    model: Model
    report: Report
    predictions: list[Sentence] = field(repr=False)
    folder: Path | None = None
    diagnoses: dict[str, dict[int, Counts]] = field(default_factory=dict, repr=False)

    def _repr_html_(self) -> str:
        return self.report._repr_html_()


def evaluate(
    model: PathLike | Model,
    corpus: PathLike | Sequence[PathLike] | Corpus,
    *,
    split: Split = "dev",
    jobs: int = 1,
    format: str | None = None,
    encoding: str | None = None,
    reporter: Reporter | None = None,
) -> Run:
    """Score a model on a corpus's split, showing it only the layers that its recipe gives.

    One file is scored whole, less the model's training sentences. The very file that the model was trained
    on is split as it was then.

    Args:
        model: A model, or its path or name.
        corpus: A corpus, its name or path, or a list of those to join.
        split: The split to score on.
        jobs: How many cores to use.
        format: The format of the corpus's files, where their names and shape leave doubt.
        encoding: Their encoding, if it is not recognized.
        reporter: Where notes and progress go.
    """
    model = opened(model, reporter=reporter)
    reporter, language = reporter or Reporter(), model.context.language
    known = model.content.get("trained_on", np.zeros(0, np.uint64))
    if "trained_on" not in model.content:
        reporter.note(
            "This model is too old to know its training sentences. Take care not to score it on them."
        )
    if not isinstance(corpus, Corpus):
        sources = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
        corpus = load_corpus(
            sources, format, encoding, whole_as=split, registry=model.registry, reporter=reporter
        )
        if len(sources) == 1 and is_one_file(sources[0], model.registry):
            corpus = _split_if_trained_on(model, corpus, split, known)
    scored = to_score(corpus, split, known, language)
    result = evaluate_on(model, scored.within(corpus, split), split, jobs=jobs, reporter=reporter)
    scored.tell(result.report)
    return result


def _split_if_trained_on(model: Model, corpus: Corpus, split: Split, known: Hashes) -> Corpus:
    """One file, split three ways if the model was trained on it so, which keeps dev and test apart."""
    splits, language = split_whole(corpus.split(split), Reporter()), model.context.language
    if "trained_on" in model.content:
        is_same = all(among(known, splits["train"], language)) and not all(
            among(known, splits["test"], language)
        )
    else:
        is_same = corpus.name == model.content["corpus"]["name"]
    return replace(corpus, splits=splits) if is_same else corpus


def inputs_to_score(
    gold: Sequence[Sentence], given: Collection[str], needs: Collection[str], what: str
) -> tuple[list[Sentence], list[int]]:
    """Copies of `gold` with only the `given` layers, and the places of those that have what a model `needs`.

    If none has, the error calls them `what`.
    """
    shown = [sentence.only(given) for sentence in gold]
    places = [place for place, sentence in enumerate(shown) if sentence.has_all(needs)]
    if "words" not in given:
        places = [place for place in places if gold[place].has("words")]
    if not places:
        raise SrlfwError(f"no {what} has all of {', '.join(needs)}")
    return shown, places


def evaluate_on(
    model: Model, corpus: Corpus, split: Split, *, jobs: int, reporter: Reporter, trusted: bool = False
) -> Run:
    """A `trusted` corpus is the one that the model was trained on, so its tags need no check."""
    recipe = model.recipe
    gold = with_rule_heads(corpus.split(split), recipe, model.context.language, reporter)
    for sentence in gold:
        model.context.layers.check(sentence, [*recipe.given, *recipe.predicts])
    predictions, usable = inputs_to_score(
        gold, recipe.given, recipe.needs, f"{split} sentence of {corpus.name}"
    )
    (scripts := ScriptCheck(model.scripts)).count(gold, lambda sentence: sentence)
    if scripts.mismatch:  # only noted, since people do test across languages
        reporter.note(scripts.mismatch)
    inputs = reporter.track([predictions[place] for place in usable], f"Labeling {split}")
    trusted |= "words" not in recipe.given  # and a corpus's text must not be split again
    labeled = model.complete(inputs, jobs) if trusted else model.label(inputs, any_script=True, jobs=jobs)
    for place, sentence in zip(usable, labeled, strict=True):
        predictions[place] = sentence
    report = score_sentences(
        gold, predictions, recipe.predicts, options=recipe.metrics, registry=model.registry
    )
    seen = [predictions[place].without(()) for place in usable]
    for name, stage in recipe.stages.items():
        if isinstance(stage, StandIn):  # the diagnoses run stages that need its layer
            predict_into(model.predictors[name], stage, seen, model.context)
    judged = seen, [projected(gold[place], predictions[place], model.context.layers) for place in usable]
    diagnoses = {
        title: dict(zip(usable, counts, strict=True))
        for predictor in model.predictors.values()
        for title, counts in predictor.diagnose(*judged).items()
    }
    report.diagnoses = {title: sum(counts.values(), Counts()).recall for title, counts in diagnoses.items()}
    report.details |= {
        "recipe": recipe.name,
        "corpus": corpus.name,
        "split": split,
        "given": recipe.given,
        "seed": recipe.seed,
    }
    if "arguments" in recipe.predicts and len((outcomes := Outcomes.of(gold, predictions)).right):
        report.details["calibration_error"] = outcomes.calibration_error()
    for sentence, truth in zip(predictions, gold, strict=True):
        # Gold's own keys pass through, but no layer that would be taken for a prediction.
        added = (layer.name for layer in model.context.layers.added if layer.fits(truth))
        sentence.extra = truth.without([*recipe.predicts, *added]).extra | sentence.extra
        if "predicates" in recipe.given:  # the official scorers pair propositions by their lemmas
            lemmas = {prop.predicate: prop.lemma for prop in truth.props or ()}
            for prop in sentence.props or ():
                prop.lemma = lemmas.get(prop.predicate)
    return Run(model, report, predictions, diagnoses=diagnoses)
