"""`srlfw run`, `evaluate` and `score`."""

from __future__ import annotations

import json
import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated, Any, cast

from typer import Argument, Option

import srlfw
from srlfw.cli.options import (
    CORPORA_HELP,
    AsJson,
    Encoding,
    FormatName,
    Jobs,
    ModelPath,
    PluginFiles,
    ScoredSplit,
    SplitName,
    registry_with,
)
from srlfw.cli.study import show_comparison
from srlfw.cli.terminal import console, printable, reporting, say
from srlfw.pipeline.recipe_files import parse_settings, shipped_names
from srlfw.views.terminal import report_view, sentence_view

SHOWN_SENTENCES = 3


def run(
    recipe: Annotated[
        str | None,
        Argument(
            help=f"A recipe file, or a shipped recipe: {shipped_names()}.", show_default="that of --from"
        ),
    ] = None,
    corpus: Annotated[list[str] | None, Option(help=CORPORA_HELP, show_default="the recipe's")] = None,
    from_model: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Go on training this model, as on corrections.")
    ] = None,
    teacher: Annotated[
        str | None, Option(metavar="MODEL", help="Train on this model's labels of --unlabeled too.")
    ] = None,
    unlabeled: Annotated[str | None, Option(metavar="FILE", help="Text for the teacher to label.")] = None,
    split: ScoredSplit = SplitName.dev,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one key of the recipe.")
    ] = None,
    jobs: Jobs = 1,
    out: Annotated[Path | None, Option(help="The run's folder.", show_default="a new one in runs/")] = None,
    force: Annotated[bool, Option("--force", help="Replace an earlier run in that folder.")] = False,
    format: FormatName = None,
    encoding: Encoding = None,
    plugins: PluginFiles = None,
) -> None:
    """Train a recipe, score it, and save the model with its predictions."""
    with reporting() as reporter:
        result = srlfw.run(
            recipe, corpus, split=split.value, settings=parse_settings(settings or ()), jobs=jobs,
            from_model=from_model, teacher=teacher, unlabeled=unlabeled,
            out=out, force=force, format=format, encoding=encoding,
            registry=registry_with(plugins), reporter=reporter,
        )  # fmt: skip
    _show(result.report, as_json=False)
    console().print()
    readable = [s for s in result.predictions if 5 <= len(s.words) <= 14 and s.props != []]
    for sentence in (readable or result.predictions)[:SHOWN_SENTENCES]:
        console().print(sentence_view(sentence, result.model.glossary, result.model.registry.layers.added))
    folder = cast(Path, result.folder)
    command = [_program(), "label", str(folder / "model.srlfw"), str(folder / "predictions.jsonl")]
    command += [f"--plugin={plugin.path}" for plugin in result.model.registry.files]
    advice = "label a file of sentences"
    if "words" in result.model.recipe.predicts:
        advice, command[3:4] = "label sentences as you type them", []
    say(f"Saved the model, metrics and predictions in {folder}. Next, {advice}:")
    say(f"  {shlex.join(command)}", "bold")


def _program() -> str:
    """How to call this srlfw again, even if its environment is not on the PATH."""
    path = Path(sys.argv[0])
    return "srlfw" if path.stem != "srlfw" or shutil.which("srlfw") == str(path) else sys.argv[0]


def evaluate(
    model: ModelPath,
    corpus: Annotated[list[str], Option(help=CORPORA_HELP)],
    split: ScoredSplit = SplitName.dev,
    as_json: AsJson = False,
    jobs: Jobs = 1,
    format: FormatName = None,
    encoding: Encoding = None,
    plugins: PluginFiles = None,
) -> None:
    """Score a saved model on a corpus's split, or on the sentences of a file that it was not trained on."""
    with reporting() as reporter:
        loaded = srlfw.load(model, plugins=plugins or (), reporter=reporter)
        result = srlfw.evaluate(
            loaded, corpus, split=split.value, jobs=jobs, format=format, encoding=encoding, reporter=reporter
        )
    _show(result.report, as_json)


def score(
    gold: Annotated[str, Argument(help="The file of right answers.")],
    predicted: Annotated[
        str, Argument(help="The file of predictions for the same sentences, or a run's folder.")
    ],
    other: Annotated[
        str | None, Argument(help="A second such file, to test whether the two differ.", show_default=False)
    ] = None,
    format: FormatName = None,
    encoding: Encoding = None,
    predicted_format: Annotated[str | None, Option(help="The predictions' own format.")] = None,
    predicted_encoding: Annotated[str | None, Option(help="The predictions' own encoding.")] = None,
    layer: Annotated[
        str | None, Option(help="The layer to score.", show_default="the last that both files have")
    ] = None,
    as_json: AsJson = False,
    plugins: PluginFiles = None,
) -> None:
    """Score a file of predictions, or compare two, whoever made them."""
    predicted, other = _predictions(predicted), other and _predictions(other)
    reading: dict[str, Any] = {
        "format": format, "encoding": encoding, "registry": registry_with(plugins),
        "predicted_format": predicted_format, "predicted_encoding": predicted_encoding,
    }  # fmt: skip
    if other is None:
        _show(srlfw.score(gold, predicted, layer=layer, **reading), as_json)
        return
    comparison = srlfw.compare(gold, predicted, other, layer=layer, **reading)
    if as_json:
        print(json.dumps(comparison.record(), indent=2, ensure_ascii=False))
    else:
        show_comparison(comparison)
        for warning in dict.fromkeys(w for report in comparison.reports for w in report.warnings):
            say(warning, "yellow")


def _predictions(path: str) -> str:
    from srlfw.pipeline.running import PREDICTIONS_FILE

    return str(Path(path, PREDICTIONS_FILE)) if Path(path).is_dir() else path


def _show(report: srlfw.Report, as_json: bool) -> None:
    if as_json:
        print(json.dumps(report.record(), indent=2, ensure_ascii=False))
        return
    if details := report.details:
        given = ", ".join(details["given"]) or "raw text"
        title = (
            "{recipe} on {corpus} {split}".format_map(details)
            + f" ({report.sentences:,} sentences), given {given}"
        )
        console().print(printable(title), style="bold", end="\n\n")
    console().print(report_view(report))
