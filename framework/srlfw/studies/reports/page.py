"""`report.html`: one file, with no script and nothing to fetch."""

from collections import defaultdict
from itertools import cycle

from jinja2 import Environment, PackageLoader, StrictUndefined

from srlfw.reporting import printable
from srlfw.studies.reports.standings import dev_name, final_name
from srlfw.studies.reports.svg import COLORS
from srlfw.studies.reports.table import Chapter
from srlfw.studies.results import Results

OPEN_ROWS = 12  # a longer table of details starts folded


def page(results: Results, chapters: list[Chapter]) -> str:
    environment = Environment(
        loader=PackageLoader("srlfw.studies.reports", "html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    study = results.study
    return printable(
        environment.get_template("report.html").render(
            study=study,
            results=results,
            systems=len({name for on in results.corpora for name in on.systems}),
            chapters=chapters,
            dev=dev_name(study),
            final=final_name(study),
            label_colors=defaultdict(cycle([color for color in COLORS if color != COLORS[1]]).__next__),
            open_rows=OPEN_ROWS,
        )
    )
