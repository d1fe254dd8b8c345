"""A study's folder: its cache, its report and `study.json`, and files for each table, chart and system."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Any

from srlfw import storage
from srlfw.errors import SrlfwError
from srlfw.files import replacing, write_texts
from srlfw.pipeline.ready import MODEL_FILE
from srlfw.studies.cache import Cache
from srlfw.studies.experiment import Experiment
from srlfw.studies.keys import digest
from srlfw.studies.reports import contents, provenance
from srlfw.studies.runner import Runner
from srlfw.views.exports import to_csv, to_latex, to_markdown
from srlfw.views.table import Table

CACHE, REPORT, RECORD = "cache", "report.html", "study.json"
TABLES, CHARTS, SYSTEMS = _FOLDERS = "tables", "charts", "systems"
MAX_NAME_CHARACTERS = 80


def claim_folder(folder: Path) -> Path:
    """Make the folder a study's, unless that would overwrite files that no study wrote."""
    if folder.exists() and not folder.is_dir():
        raise SrlfwError(f"{folder} is a file, and a study needs a folder")
    if _written(folder) is None:
        if taken := [name for name in (CACHE, REPORT, RECORD, *_FOLDERS) if (folder / name).exists()]:
            raise SrlfwError(f"{folder / taken[0]} is something that no study wrote; choose another --out")
        _write_record({"srlfw": "", "files": []}, folder)
    (folder / CACHE).mkdir(exist_ok=True)
    return folder


def write_report(
    experiments: list[Experiment], runner: Runner, folder: Path, sentences: bool
) -> dict[str, Table]:
    """Write everything but the cache, and return the tables by the names of their files."""
    record = provenance.record(experiments, runner)
    chapters = [chapter for chapter in contents.chapters(experiments, record, sentences) if chapter.tables]
    files = dict(
        chain(_tables(chapters, runner.cache), _systems(experiments, runner.cache) if sentences else ())
    )
    files[REPORT] = contents.page(experiments, chapters).encode()
    # A file that an earlier call wrote, and this one does not, would pass for a result of this one.
    outdated = set(_written(folder) or ()) - files.keys()
    for file in [file for part in _FOLDERS for file in (folder / part).rglob("*")]:
        if file.relative_to(folder).as_posix() in outdated:
            file.unlink()
            with suppress(OSError):
                os.removedirs(file.parent)
    _write_record(record | {"files": list(files)}, folder)
    for name, content in files.items():
        if isinstance(content, Path):
            storage.save(storage.load(content)["model"], folder / name)
        else:
            with replacing(folder / name) as scratch:
                scratch.write_bytes(content)
    return {table.key: table for chapter in chapters for table in chapter.tables}


def _tables(chapters: list[contents.Chapter], cache: Cache) -> Iterator[tuple[str, bytes | Path]]:
    """The files of each table and chart, which get their final keys here."""
    tables, charts = set[str](), set[str]()
    for prefix, table in ((chapter.prefix, table) for chapter in chapters for table in chapter.tables):
        for chart in table.charts:
            chart.key = _file_name(f"{prefix} {chart.key or table.key}", charts)
            key = f"chart-{digest(chart.key, chart.draw.__name__, repr(chart.arguments))}"
            chart.svg, pdf = cache.remember(key, chart.render)
            yield from ((f"{CHARTS}/{chart.key}.svg", chart.svg), (f"{CHARTS}/{chart.key}.pdf", pdf))
        table.key = _file_name(f"{prefix} {table.key}", tables)
        for suffix, export in ("csv", to_csv), ("md", to_markdown), ("tex", to_latex):
            yield f"{TABLES}/{table.key}.{suffix}", export(table).encode()


def _systems(experiments: list[Experiment], cache: Cache) -> Iterator[tuple[str, bytes | Path]]:
    """The predictions of each final task, and the cache entry that has its model."""
    taken: set[str] = set()
    for on, final in [(own, scores.final) for own in experiments for scores in own.systems.values()]:
        name = final.system.name
        own = _file_name(f"{on.corpus.name} {name}" if len(experiments) > 1 else name, taken, r"\w+")
        for seed, keys, results in zip(on.study.seeds, final.keys, final.results, strict=True):
            for fold, (key, result) in enumerate(zip(keys, results, strict=True), 1):
                place = f"{SYSTEMS}/{own}/seed-{seed}" + (f"/fold-{fold}" if len(keys) > 1 else "")
                yield f"{place}/{MODEL_FILE}", cache.path(key)
                names: set[str] = set()
                for corpus, found in result.evaluations.items():
                    yield f"{place}/{_file_name(f'predictions {corpus}', names)}.jsonl", found.predictions


def _file_name(text: str, taken: set[str], word: str = "[a-z0-9]+") -> str:
    """A safe name for a file. It is not among the `taken`, to which it is then added."""
    stem = "-".join(re.findall(word, text.lower()))[:MAX_NAME_CHARACTERS] or "table"
    taken.add(name := next(n for n in (f"{stem}-{i}" if i > 1 else stem for i in count(1)) if n not in taken))
    return name


def _written(folder: Path) -> list[str] | None:
    """The files that a study last wrote here, or None if none has been here."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    return record.get("files") if isinstance(record, dict) and "srlfw" in record else None


def _write_record(record: dict[str, Any], folder: Path) -> None:
    write_texts([json.dumps(record, indent=1, ensure_ascii=False, default=str), "\n"], folder / RECORD)
