"""The main job: train a recipe, score it, and write the run."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from srlfw.errors import SrlfwError
from srlfw.files import PathLike, refuse_to_overwrite, remove_leftovers, replacing
from srlfw.pipeline.evaluation import Run, evaluate_on
from srlfw.pipeline.overlap import to_score, trained_on
from srlfw.pipeline.ready import MODEL_FILE
from srlfw.pipeline.recipe import load_recipe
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
    recipe: PathLike,
    corpus: PathLike | Sequence[PathLike] | Corpus | None = None,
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
    _check_writable(Path("runs" if out is None else out))
    if not isinstance(corpus, Corpus):
        corpus = load_corpus(corpus or checked.corpus, format, encoding, registry=registry, reporter=reporter)
    for name in RUN_FILES if out is not None else ():
        refuse_to_overwrite(Path(out or "", name), *corpus.files)
    sentences = corpus.split("train")
    if checked.train_on_dev and split == "test":
        sentences = sentences + corpus.splits.get("dev", [])
    language = registry.create(Language, corpus.language or "generic")
    scored = to_score(corpus, split, trained_on(checked, sentences, language), language)

    began = time.process_time()
    model = train(checked, corpus, sentences, jobs=jobs, registry=registry, reporter=reporter)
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
