"""A study's folder: its cache, `report.html`, `study.json`, and a file for each table and chart."""

import json
from pathlib import Path
from typing import Any

from srlfw.errors import SrlfwError
from srlfw.files import write_texts
from srlfw.studies.reports import provenance
from srlfw.studies.reports.exports import to_csv, to_latex, to_markdown
from srlfw.studies.reports.page import page
from srlfw.studies.reports.table import Chapter
from srlfw.studies.results import Results

CACHE, REPORT, RECORD, TABLES, CHARTS = _OURS = "cache", "report.html", "study.json", "tables", "charts"
_EXPORTS = {"csv": to_csv, "md": to_markdown, "tex": to_latex}


def claim_folder(folder: Path) -> Path:
    """Make the folder a study's, unless that would overwrite files that no study wrote."""
    if folder.exists() and not folder.is_dir():
        raise SrlfwError(f"{folder} is a file, and a study needs a folder")
    if _written(folder) is None:
        if taken := [name for name in _OURS if (folder / name).exists()]:
            raise SrlfwError(f"{folder / taken[0]} is something that no study wrote; choose another --out")
        _write_record({"srlfw": "", "files": []}, folder)
    (folder / CACHE).mkdir(exist_ok=True)
    return folder


def write_report(results: Results, chapters: list[Chapter], folder: Path) -> None:
    tables = [table for chapter in chapters for table in chapter.tables]
    texts = {REPORT: page(results, chapters)}
    texts |= {f"{TABLES}/{t.key}.{suffix}": export(t) for t in tables for suffix, export in _EXPORTS.items()}
    texts |= {f"{CHARTS}/{chart.key}.svg": chart.svg for table in tables for chart in table.charts}
    # A table that an earlier call wrote, and this one does not, would pass for a result of this one.
    outdated = set(_written(folder) or ()) - texts.keys()
    for file in (*folder.glob(f"{TABLES}/*"), *folder.glob(f"{CHARTS}/*")):
        if file.relative_to(folder).as_posix() in outdated:
            file.unlink()
    _write_record(provenance.record(results) | {"files": list(texts)}, folder)
    for name, text in texts.items():
        write_texts([text], folder / name)


def _written(folder: Path) -> list[str] | None:
    """The files that a study last wrote here, or None if none has been here."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    return record.get("files") if isinstance(record, dict) and "srlfw" in record else None


def _write_record(record: dict[str, Any], folder: Path) -> None:
    write_texts([json.dumps(record, indent=1, ensure_ascii=False, default=str), "\n"], folder / RECORD)
