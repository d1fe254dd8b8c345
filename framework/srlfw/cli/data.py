"""`srlfw data`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import srlfw
from srlfw.cli.terminal import console, printable, reporting
from srlfw.cli.views import table

app = Typer(help="List, get and check corpora.", no_args_is_help=True)


@app.command("list")
def list_corpora() -> None:
    """Show the corpora that srlfw knows by name."""
    rows = [
        (entry.name, entry.summary, entry.thing.license, _whereabouts(entry.thing.download))
        for entry in srlfw.Registry()
        if entry.kind == "corpus" and not entry.thing.model_fields  # one with options is a layout
    ]
    console().print(table(("corpus", "what it is", "license", "where"), rows, text_columns=4))


def _whereabouts(download: "srlfw.Download | None") -> str:
    return "bundled" if download is None else "here" if download.find() else "not downloaded"


@app.command()
def get(
    name: Annotated[str, Argument(help="A corpus's name.")],
    copy_of: Annotated[Path | None, Option("--from", help="Take its archive from this file.")] = None,
) -> None:
    """Download a public corpus, verify it and keep it in the cache."""
    reader = srlfw.Registry().create(srlfw.CorpusReader, name)
    if reader.download or copy_of:
        with reporting() as reporter:
            reader.files(reporter, copy_of)
    path = reader.download.find() if reader.download else "bundled with srlfw"
    print(printable(f"{name}: {path}\nLicense: {reader.license}"))
