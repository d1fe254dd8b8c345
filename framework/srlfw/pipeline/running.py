"""The whole jobs: train and score a recipe, evaluate a model, score two files."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from srlfw.data.corpus import Corpus, Split
from srlfw.data.loading import load_corpus
from srlfw.data.reading import read
from srlfw.data.records import to_json
from srlfw.data.sentence import Layer, Sentence
from srlfw.errors import SrlfwError
from srlfw.files import PathLike
from srlfw.pipeline.model import MODEL_FILE, Model
from srlfw.pipeline.recipe import load_recipe
from srlfw.pipeline.rule_heads import with_rule_heads
from srlfw.pipeline.training import train
from srlfw.plugins.registry import Registry
from srlfw.reporting import Reporter
from srlfw.scoring.calibration import Outcomes
from srlfw.scoring.metric import Counts
from srlfw.scoring.scorer import Report, score_sentences
from srlfw.text.alignment import projected

METRICS_FILE = "metrics.json"
PREDICTIONS_FILE = "predictions.jsonl"
RUN_FILES = (MODEL_FILE, PREDICTIONS_FILE, METRICS_FILE)


@dataclass(frozen=True)
class Run:
    """A model, with its predictions and scores on one split."""

    model: Model
    report: Report
    predictions: list[Sentence] = field(repr=False)
    folder: Path | None = None
    diagnoses: dict[str, dict[int, Counts]] = field(
        default_factory=dict, repr=False
    )  # by the sentence's place

    def _repr_html_(self) -> str:
        return self.report._repr_html_()


def run(
    recipe: PathLike,
    corpus: PathLike | Corpus | None = None,
    *,
    split: Split = "dev",
    settings: Mapping[str, Any] | None = None,
    jobs: int = 1,
    out: PathLike | None = None,
    force: bool = False,
    format: str | None = None,
    encoding: str | None = None,
    registry: Registry | None = None,
    reporter: Reporter | None = None,
) -> Run:
    """Train a recipe, score it on `split`, and write the run into `out` or a new folder under `runs/`."""
    registry, reporter = registry or Registry(), reporter or Reporter()
    checked = load_recipe(recipe, settings, registry=registry)
    registry = registry.with_files(checked.plugins)
    if out is not None:
        _check_folder(Path(out), force)
    if not isinstance(corpus, Corpus):
        corpus = load_corpus(corpus or checked.corpus, format, encoding, registry=registry, reporter=reporter)
    sentences = corpus.split("train")
    corpus.split(split)
    if checked.train_on_dev and split == "test":
        sentences = sentences + corpus.splits.get("dev", [])

    began = time.process_time()
    model = train(checked, corpus, sentences, jobs=jobs, registry=registry, reporter=reporter)
    seconds = time.process_time() - began
    result = evaluate_on(model, corpus, split, jobs=jobs, reporter=reporter, trusted=True)
    result.report.details |= {"training_sentences": len(sentences), "training_seconds": round(seconds, 2)}
    folder = _new_folder(checked.name) if out is None else Path(out)
    _write(result, folder, force)
    return replace(result, folder=folder)


def evaluate(
    model: Model,
    corpus: PathLike | Corpus,
    *,
    split: Split = "dev",
    jobs: int = 1,
    format: str | None = None,
    encoding: str | None = None,
    reporter: Reporter | None = None,
) -> Run:
    """Score a model on a corpus's split, showing it only the layers that its recipe gives."""
    reporter = reporter or Reporter()
    if not isinstance(corpus, Corpus):
        corpus = load_corpus(corpus, format, encoding, registry=model.registry, reporter=reporter)
    return evaluate_on(model, corpus, split, jobs=jobs, reporter=reporter)


def evaluate_on(
    model: Model, corpus: Corpus, split: Split, *, jobs: int, reporter: Reporter, trusted: bool = False
) -> Run:
    """A `trusted` corpus is the one that the model was trained on, so its tags need no check."""
    recipe = model.recipe
    gold = with_rule_heads(corpus.split(split), recipe, model.context.language, reporter)
    needed = [layer for layer in recipe.given if any(layer in s.needs for s in recipe.stages.values())]
    predictions = [sentence.only(recipe.given) for sentence in gold]
    usable = [place for place, sentence in enumerate(predictions) if all(map(sentence.has, needed))]
    if "words" not in recipe.given:
        usable = [place for place in usable if gold[place].has("words")]
    if not usable:
        raise SrlfwError(f"no {split} sentence of {corpus.name} has all of {', '.join(needed)}")
    inputs = reporter.track([predictions[place] for place in usable], f"Labeling {split}")
    trusted |= "words" not in recipe.given  # and a corpus's text must not be split again
    labeled = model.complete(inputs, jobs) if trusted else model.label(inputs, jobs=jobs)
    # `label` takes a stand-in's layer away again, and the diagnoses need it.
    whole = list(model.complete(labeled, jobs) if recipe.stand_ins else labeled)
    for place, sentence in zip(usable, whole, strict=True):
        predictions[place] = sentence.without(recipe.stand_ins) if recipe.stand_ins else sentence

    layers = [layer for layer in recipe.predicts if layer not in recipe.stand_ins]
    report = score_sentences(gold, predictions, layers, options=recipe.metrics, registry=model.registry)
    judged = whole, [projected(gold[place], predictions[place]) for place in usable]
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
        sentence.extra = truth.extra
    return Run(model, report, predictions, diagnoses=diagnoses)


def score(
    gold: PathLike,
    predicted: PathLike,
    *,
    format: str | None = None,
    encoding: str | None = None,
    predicted_format: str | None = None,
    predicted_encoding: str | None = None,
    layer: Layer | None = None,
    registry: Registry | None = None,
) -> Report:
    """Score a file of predictions against a gold file with the same sentences."""
    registry = registry or Registry()
    truths = read(gold, format, encoding, registry=registry)
    guesses = read(predicted, predicted_format or format, predicted_encoding or encoding, registry=registry)
    return score_sentences(truths, guesses, [layer] if layer else None, registry=registry)


def _check_folder(folder: Path, force: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise SrlfwError(f"{folder} is a file, and a run needs a folder")
    if not force and any((folder / name).exists() for name in RUN_FILES):
        raise SrlfwError(f"{folder} holds an earlier run; choose another --out, or add --force to replace it")


def _new_folder(name: str) -> Path:
    """Claim `runs/NAME`, or the first of `runs/NAME-2`, `runs/NAME-3`, ... that is free."""
    for number in count(1):
        folder = Path("runs", Path(name).name + (f"-{number}" if number > 1 else ""))
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            if not folder.parent.is_dir():
                raise
        else:
            return folder
    raise AssertionError


def _write(result: Run, folder: Path, force: bool) -> None:
    """All three files are whole before any takes its place, so a full disk spoils no earlier run."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
        result.model.save(Path(scratch, MODEL_FILE))
        Path(scratch, PREDICTIONS_FILE).write_bytes("".join(map(to_json, result.predictions)).encode())
        metrics = json.dumps(result.report.record(), indent=2, ensure_ascii=False)
        Path(scratch, METRICS_FILE).write_text(metrics + "\n", "utf-8")
        _check_folder(folder, force)  # another run may have ended there meanwhile
        for name in RUN_FILES:
            Path(scratch, name).replace(folder / name)
