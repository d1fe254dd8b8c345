"""Files that hold no sentences to read and are no prose either: tables, markup and binary data."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

MIN_REGULAR_ROWS = 2 / 3  # a table may have a title, or a few ragged rows

_INSIST = "or give --format text to take each line as it is"
_TABLE_SUFFIXES = {".csv": "CSV", ".tsv": "TSV", ".tab": "TSV"}
_MARKUP_SUFFIXES = {".html", ".htm", ".xhtml", ".xml"}
_PAGE = re.compile(r"(?i)<(?:!doctype|\?xml|html|head|body)\b|\{\\rtf")
_EDGE_TAG = re.compile(r"^</?[A-Za-z!][^<>]*>|</?[A-Za-z][^<>]*>$")
_CLOSING_TAG = re.compile(r"</[A-Za-z][\w:-]*>")
_THOUSANDS = re.compile(r"(?<![\d,])\d{1,3}(?:,\d{3})+(?![\d,])(?=.)")
_CODE = re.compile(r"(?a)[-+$]?\d[\d.:/ T%-]*|[A-Za-z_-]*\d[\w-]*|[a-z_]+|[A-Z]+(?<!OK)|True|False")
_TAGS = re.compile(r"[!-/:-`{-~][ -`{-~]*")  # ASCII that is no number, and has no small letter
_HEADING = re.compile(r"[\w ./()（）#-]{0,24}")
_USUAL_HEADING = re.compile(
    r"(?i)\w+_\w+|(?:id|text|content|sentence|review|comment|title|label|score|name|body|date)s?\d?"
    r"|\w{0,3}(?:文本|内容|內容|正文|评论|評論|句子|标题|標題|标签|標籤|编号|編號|序号|序號|评分|評分|姓名|日期)"
)


def describe(lines: Sequence[str], suffix: str) -> str | None:
    """What a file is and what to do with it, or None if it may be prose.

    Args:
        lines: Its first lines that are not blank, stripped.
        suffix: That of its name.
    """
    if 10 * sum(line.count("\0") for line in lines) > sum(map(len, lines)):
        return "binary data, or UTF-16 with no byte order mark; for that, give --encoding utf-16-le"
    if suffix in _MARKUP_SUFFIXES or _is_markup(lines):
        return f"HTML or other markup, not prose; save its text alone, {_INSIST}"
    if kind := _TABLE_SUFFIXES.get(suffix) or _delimited(lines):
        return f"a {kind} table, not prose; name the column that holds the text with --column, {_INSIST}"
    if _is_tagged_rows(lines):
        return f"a table of words and tags in a layout that srlfw does not know; name a --format, {_INSIST}"
    if _is_drawn_table(lines):
        return f"a table, not prose; save it as CSV and name its column of text with --column, {_INSIST}"
    return None


def _is_markup(lines: Sequence[str]) -> bool:
    tagged = sum(bool(_EDGE_TAG.search(line)) for line in lines)
    return bool(_PAGE.match(lines[0])) or (3 * tagged >= len(lines) and any(map(_CLOSING_TAG.search, lines)))


def _delimited(lines: Sequence[str]) -> str | None:
    if _regular_rows(lines, "\t") or (len(lines) > 1 and all("\t" in line for line in lines)):
        return "TSV"
    # Prose has commas too, so there the cells must show a table.
    marks = ",;" if lines[0].startswith("|") else ",;|"
    unspaced = [_THOUSANDS.sub("0", line) for line in lines]
    return "CSV" if any(_has_fields(_regular_rows(unspaced, mark)) for mark in marks) else None


def _regular_rows(lines: Sequence[str], delimiter: str) -> list[list[str]]:
    """The rows of the usual width, if most rows have it and it is more than one."""
    rows = list(csv.reader(lines, delimiter=delimiter)) if any(delimiter in line for line in lines) else []
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    is_regular = width > 1 and count > 1 and count > MIN_REGULAR_ROWS * len(rows)
    return [row for row in rows if len(row) == width] if is_regular else []


def _has_fields(rows: list[list[str]]) -> bool:
    """Whether the rows have a header, or a column of numbers or codes."""
    if not rows:
        return False
    header = [cell.strip() for cell in rows[0]]
    if all(map(_HEADING.fullmatch, header)) and any(map(_USUAL_HEADING.fullmatch, header)):
        return True
    body = rows[1:] if all(map(_HEADING.fullmatch, header)) and len(rows) > 2 else rows
    is_spaced = all(cell.startswith(" ") for row in body for cell in row[1:] if cell)  # as prose is
    return not is_spaced and any(all(map(_CODE.fullmatch, column)) for column in zip(*body, strict=True))


def _is_tagged_rows(lines: Sequence[str]) -> bool:
    """A word on each row, and two or more tags after it."""
    rows = _regular_rows([re.sub(" +", "\t", line.replace('"', "'")) for line in lines], "\t")
    tags = [" ".join(row[-2:]) for row in rows if len(row) > 2]
    return len(set(tags)) > 3 and all(map(_TAGS.fullmatch, tags))


def _is_drawn_table(lines: Sequence[str]) -> bool:
    """Between bars, or aligned by spaces."""
    barred = sum(line[0] in "|+│┌├└" and line[-1] in "|+│┐┤┘" for line in lines)
    rows = _regular_rows([re.sub(" {2,}", "\t", line) for line in lines], "\t")
    return barred > max(1, MIN_REGULAR_ROWS * len(lines)) or (_has_fields(rows) and len(rows[0]) > 2)
