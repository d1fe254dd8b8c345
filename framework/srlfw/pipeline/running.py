"""The main job: train a recipe, score it, and write the run."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from srlfw.errors import SrlfwError
from srlfw.files import PathLike, refuse_to_overwrite, remove_leftovers, replacing
from srlfw.pipeline.evaluation import Run, evaluate_on
from srlfw.pipeline.inputs import Input
from srlfw.pipeline.model import Model, opened
from srlfw.pipeline.overlap import inherited, to_score, trained_on
from srlfw.pipeline.ready import MODEL_FILE
from srlfw.pipeline.recipe import Recipe, load_recipe
from srlfw.pipeline.recipe_files import shipped_names, with_settings
from srlfw.pipeline.training import train
from srlfw.plugins.registry import Registry
from srlfw.reading.corpus import Corpus
from srlfw.reading.loading import load_corpus
from srlfw.reporting import Reporter
from srlfw.sentences.records import to_json
from srlfw.sentences.splits import Split
from srlfw.text.language import Language

METRICS_FILE = "metrics.json"
PREDICTIONS_FILE = "predictions.jsonl"
RUN_FILES = (MODEL_FILE, PREDICTIONS_FILE, METRICS_FILE)


def run(
    recipe: PathLike | None = None,
    corpus: PathLike | Sequence[PathLike] | Corpus | None = None,
    *,
    from_model: PathLike | Model | None = None,
    teacher: PathLike | Model | None = None,
    unlabeled: PathLike | Iterable[Input] | None = None,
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
    """Train a recipe, score it, and write the run.

    Args:
        recipe: A recipe's file, or a shipped one's name. With `from_model`, it is by default that model's.
        corpus: A corpus, its name or path, or a list of those to join; by default, the recipe's.
        from_model: A model to go on from, or its path or name. One file is then trained on whole, and a
            corpus with no dev split is scored on its train split.
        teacher: A model, or its path or name, whose labels of `unlabeled` are trained on too.
        unlabeled: A file, or any inputs that the teacher's `label` takes.
        split: The split to score on.
        settings: Values, by dotted key, that replace the recipe's.
        jobs: How many cores to use.
        out: The run's folder; by default, a new one under `runs/`.
        force: Whether to replace an earlier run in that folder.
        format: The format of the corpus's files, if it is not to be recognized.
        encoding: Their encoding, likewise.
        registry: The plugins to use; by default, all that are installed.
        reporter: Hears notes and progress.
    """
    registry, reporter = registry or Registry(), reporter or Reporter()
    if from_model is not None and corpus is None:
        raise SrlfwError("--from needs --corpus, the annotated sentences to go on with")
    checked = None if recipe is None else load_recipe(recipe, settings, registry=registry)
    registry = registry.with_files(checked.plugins if checked else ())
    earlier = None if from_model is None else opened(from_model, registry, reporter)
    teacher = None if teacher is None else opened(teacher, registry, reporter)
    text_files = [Path(unlabeled)] if isinstance(unlabeled, str | os.PathLike) else []
    if checked is None:
        if earlier is None:
            raise SrlfwError(f"name a recipe file, or a shipped recipe: {shipped_names()}")
        registry, table = earlier.registry, with_settings(earlier.content["recipe"], settings or {})
        checked = Recipe.from_table(table, registry, "the model's recipe")
    if out is not None:
        _check_folder(Path(out), force)
    _check_writable(Path("runs" if out is None else out))
    if not isinstance(corpus, Corpus):
        reading: dict[str, Any] = {"registry": registry, "reporter": reporter}
        if earlier:
            reading |= {"language": earlier.context.language.name, "whole_as": "train"}
        corpus = load_corpus(corpus or checked.corpus, format, encoding, **reading)
    for name in RUN_FILES if out is not None else ():
        refuse_to_overwrite(Path(out or "", name), *corpus.files, *text_files)
    sentences = corpus.split("train")
    if checked.train_on_dev and split == "test":
        sentences = sentences + corpus.splits.get("dev", [])
    if earlier and split == "dev" and not corpus.splits.get("dev"):
        split = "train"
        reporter.note(f"{corpus.name} has no dev split, so the scores only show how much of it was learned.")
    language = registry.create(Language, corpus.language or "generic")
    known = trained_on(checked, sentences, language, *inherited(earlier, teacher))
    scored = to_score(corpus, split, known, language)

    began = time.process_time()
    model = train(
        checked, corpus, sentences, from_model=earlier, teacher=teacher, unlabeled=unlabeled,
        jobs=jobs, registry=registry, reporter=reporter,
    )  # fmt: skip
    seconds = time.process_time() - began
    result = evaluate_on(
        model, scored.within(corpus, split), split, jobs=jobs, reporter=reporter, trusted=True
    )
    scored.tell(result.report)
    result.report.details |= {"training_sentences": len(sentences), "training_seconds": round(seconds, 2)}
    scores = f"F1 {result.report.f1:.1f} for {result.report.layer}, on {corpus.name} {split}"
    model.content = {**model.content, "scores": scores}
    folder = _new_folder(checked.name) if out is None else Path(out)
    _write(result, folder, force)
    return replace(result, folder=folder)


def _check_folder(folder: Path, force: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise SrlfwError(f"{folder} is a file, and a run needs a folder")
    for path in filter(Path.is_dir, (folder / name for name in RUN_FILES)):
        raise SrlfwError(f"{path} is a folder, where a run writes a file; choose another --out")
    if not force and any((folder / name).exists() for name in RUN_FILES):
        raise SrlfwError(f"{folder} holds an earlier run; choose another --out, or add --force to replace it")


def _check_writable(folder: Path) -> None:
    """Try the folder, or the nearest one above it that exists, so that no training is lost at the end."""
    try:
        TemporaryFile(dir=next(path for path in (folder, *folder.parents) if os.path.lexists(path))).close()
    except OSError as error:
        raise SrlfwError(f"cannot write a run in {folder}: {error.strerror}; choose another --out") from None


def _new_folder(name: str) -> Path:
    """Claim `runs/NAME`, or the first of `runs/NAME-2`, `runs/NAME-3`, ... that is free."""
    for number in count(1):
        folder = Path("runs", Path(name).name + (f"-{number}" if number > 1 else ""))
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            if not folder.parent.is_dir():
                raise
            remove_leftovers(folder)
        else:
            return folder
    raise AssertionError


def _write(result: Run, folder: Path, force: bool) -> None:
    """All three files are whole before any takes its place, so a full disk spoils no earlier run."""
    with ExitStack() as stack:
        model, predictions, metrics = (stack.enter_context(replacing(folder / name)) for name in RUN_FILES)
        result.model.save(model)
        predictions.write_bytes("".join(map(to_json, result.predictions)).encode())
        metrics.write_text(json.dumps(result.report.record(), indent=2, ensure_ascii=False) + "\n", "utf-8")
        _check_folder(folder, force)  # another run may have ended there meanwhile
