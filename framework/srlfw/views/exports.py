"""A table as CSV, Markdown and LaTeX. In each, a user's text stays text."""

import csv
import io
import re
from collections.abc import Iterable

from srlfw.reporting import never_a_formula
from srlfw.views.charts import one_line
from srlfw.views.table import Table, Value

CSV_DECIMALS = 6
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])")  # an underscore within a word is plain
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # after \\ they would be its options
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}", '"': r'\texttt{"}'}
)
_WRAPPED_CHARACTERS = 45


def to_csv(table: Table) -> str:
    """It starts with a byte order mark, without which Excel garbles Chinese."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_csv_value, row) for row in (table.headers, *table.rows))
    return "\ufeff" + text.getvalue()


def _csv_value(value: Value) -> Value:
    if isinstance(value, str):
        return never_a_formula(one_line(value))
    return None if value is None else round(value, CSV_DECIMALS)


def to_markdown(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    rule = line("---:" if numeric else "---" for numeric in table.numeric)
    head, *body = (line(map(_markdown, row)) for row in (table.headers, *table.shown_rows()))
    note = f"\n{_markdown(table.note)}\n" if table.note else ""
    return f"### {_markdown(table.title)}\n\n{head}{rule}{''.join(body)}{note}"


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def to_latex(table: Table) -> str:
    r"""A float to `\input`. It needs the packages booktabs and tabularx, and xeCJK if it has Chinese."""
    rows = [table.headers, *table.shown_rows()]
    kinds = [
        "r" if numeric else "X" if max(map(len, cells)) > _WRAPPED_CHARACTERS else "l"
        for numeric, cells in zip(table.numeric, zip(*rows, strict=True), strict=True)
    ]
    environment, width = ("tabularx", r"{\linewidth}") if "X" in kinds else ("tabular", "")
    head, *body = (" & ".join(map(_latex_cell, row)) + r" \\" for row in rows)
    lines = [
        r"% \usepackage{booktabs,tabularx}, and xeCJK for Chinese",
        r"\begin{table}\centering\small",
        rf"\begin{{{environment}}}{width}{{{''.join(kinds)}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        rf"\end{{{environment}}}",
        rf"\caption{{{_latex(f'{table.title}. {table.note}'.strip())}}}",
        rf"\label{{tab:{table.key}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _latex_cell(text: str) -> str:
    """A signed number gets a true minus. A bracket after a rule would be taken for that rule's option."""
    if re.fullmatch(r"[+-][0-9]+\.[0-9]+", text):
        return f"${text}$"
    return ("{}" if text.startswith("(") else "") + _latex(text)


def _latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", one_line(text).translate(_LATEX))
