"""Measures the tables of docs/results.md, and writes each into its place there.

    SRLFW_DATA=FOLDER python tests/benchmarks/results.py [TABLE ...] [--work FOLDER]

With no table named, it measures all, each in a process of its own so that none counts another's memory.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

import tables_of_models
import tables_of_recipes
from recipes import script

PAGE = Path(__file__).parents[2] / "docs/results.md"
TABLES = {table.__name__: table for table in (*tables_of_models.TABLES, *tables_of_recipes.TABLES)}


def cell(value):
    if isinstance(value, float):
        return f"{value:.1f}" if abs(value) >= 0.1 else f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else value or ""


def markdown(rows):
    columns = list(dict.fromkeys(key for row in rows for key in row))
    rule = ["---" if isinstance(rows[0].get(column), str) else "---:" for column in columns]
    lines = [columns, rule, *([cell(row.get(column)) for column in columns] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def write(name, work):
    rows = []
    for row in TABLES[name](work):
        print(row, flush=True)
        rows.append(row)
    place = re.compile(rf"(<!-- {name} -->\n)(?:\|.*\n)*")
    page, count = place.subn(lambda match: match[1] + markdown(rows), PAGE.read_text("utf-8"))
    assert count == 1, f"{PAGE} has no place for {name}"
    PAGE.write_text(page, "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
    parser.add_argument("--work", type=Path, help="where to keep the runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        (work := options.work or Path(temporary)).mkdir(parents=True, exist_ok=True)
        if len(options.tables) == 1:
            write(options.tables[0], work)
        else:
            for name in options.tables or TABLES:
                subprocess.run(script("results", name, "--work", work), check=True)


if __name__ == "__main__":
    main()
