"""`srlfw data`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.console import Group, RenderableType
from rich.text import Text
from typer import Argument, Option, Typer

import srlfw
from srlfw.cli.options import CORPUS_HELP, Encoding, FormatName, PluginFiles, registry_with
from srlfw.cli.terminal import console, printable, reporting
from srlfw.views.terminal import table

if TYPE_CHECKING:
    from srlfw.reading import Download

app = Typer(help="List, get and check corpora.", no_args_is_help=True)


@app.command("list")
def list_corpora(plugins: PluginFiles = None) -> None:
    """Show the corpora that srlfw knows by name."""
    rows = [
        (entry.name, entry.summary, entry.thing.license, _whereabouts(entry.thing.download))
        for entry in registry_with(plugins)
        if entry.kind == "corpus" and not entry.thing.model_fields  # one with options is a layout
    ]
    console().print(table(("corpus", "what it is", "license", "where"), rows, text_columns=4))


def _whereabouts(download: "Download | None") -> str:
    return "bundled" if download is None else "here" if download.find() else "not downloaded"


@app.command()
def get(
    name: Annotated[str, Argument(help="A corpus's name.")],
    copy_of: Annotated[Path | None, Option("--from", help="Take its archive from this file.")] = None,
    plugins: PluginFiles = None,
) -> None:
    """Download a public corpus, verify it and keep it in the cache."""
    registry = registry_with(plugins)
    if registry.entry("corpus", name).options:
        raise srlfw.SrlfwError(f"{name} is a layout for files of your own, which a corpus TOML names")
    reader = registry.create(srlfw.CorpusReader, name)
    if reader.download or copy_of:
        with reporting() as reporter:
            reader.files(reporter, copy_of)
    path = reader.download.find() if reader.download else "bundled with srlfw"
    print(printable(f"{name}: {path}\nLicense: {reader.license}"))


@app.command()
def check(
    corpus: Annotated[str, Argument(help=CORPUS_HELP, metavar="NAME|PATH")],
    format: FormatName = None,
    encoding: Encoding = None,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
    plugins: PluginFiles = None,
) -> None:
    """Count what a corpus holds, and show what could spoil training or scoring."""
    registry = registry_with(plugins)
    with reporting() as reporter:
        loaded = srlfw.load_corpus(corpus, format, encoding, registry=registry, reporter=reporter)
        report = srlfw.check_corpus(loaded, registry=registry)
    if as_json:
        print(json.dumps(asdict(report), indent=2, ensure_ascii=False))
    else:
        console().print(Group(*_check_view(report)))


def _check_view(report: "srlfw.CorpusCheck") -> Iterator[RenderableType]:
    yield Text(printable(f"{report.corpus}, under the language rules {report.language}\n"), "bold")
    for title, by_split in ("", report.counts), ("role", report.roles):
        rows = []
        for name in dict.fromkeys(name for counts in by_split.values() for name in counts):
            counts = [own.get(name, 0) for own in by_split.values()]
            adds_up = title or " " not in name  # lengths and shares do not
            rows.append((name, *counts, sum(counts) if adds_up else ""))
        if rows:
            yield from (table((title, *by_split, "all"), rows), "")
    found = [(finding.split, finding.what, finding.first, finding.count) for finding in report.findings]
    found += [("", f"left out: {reason}", "", count) for reason, count in report.left_out.items()]
    headers = "split", "to look into", "first at", "count"
    yield table(headers, found, text_columns=3) if found else "Nothing to look into."
