"""The report of a study whose words, roles and names all look like markup."""

import copy
import csv
import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import srlfw
from toy_studies import Bench

AWKWARD = ["<script>", "=1+1", "[red]", "50%", r"\input{x}_$#&^~", "*a*|`b`", "\x1b[2J"]
SHOWN = [text.replace("\x1b", r"\x1b") for text in AWKWARD]
SECRET = "SECRETWORD"
STUDY = """
description = "<script>document.title = 'ran'</script>"
seeds = [0, 1]
sizes = [0.25]
resamples = 1000
ablations = [{ system = "[red]", leave_out = ["stages.roles.classify.templates"] }]
systems."<script>" = { extends = "toy" }
systems."=1+1" = { extends = "toy", stages.roles.identify.learner.power = 2.0 }
systems."[red]" = { extends = "toy", stages.roles.classify.learner.power = 2.0 }
systems."50%" = { extends = "toy", stages.roles.classify.learner.power = 3.0 }
"""
MEASURE = """
<iframe src="{}" style="width: 1300px; height: 900px" onload="
  const page = this.contentDocument;
  const outside = (inner, outer) => inner.left < outer.left - 2 || inner.right > outer.right + 2
    || inner.top < outer.top - 2 || inner.bottom > outer.bottom + 2;
  const texts = (selector) => [...page.querySelectorAll(selector)].map((element) => element.textContent);
  document.body.textContent = JSON.stringify({{
    title: page.title,
    scripts: page.scripts.length,
    fetched: this.contentWindow.performance.getEntriesByType('resource').length,
    links: [...page.links].every((link) => page.getElementById(link.hash.slice(1))),
    overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
    charts: [...page.querySelectorAll('svg')].map((svg) => svg.getBoundingClientRect().height),
    cut: [...page.querySelectorAll('svg text')]
      .filter((text) => outside(text.getBoundingClientRect(), text.ownerSVGElement.getBoundingClientRect()))
      .map((text) => text.textContent),
    headings: texts('h3'), words: texts('.word'), marks: texts('.mark'),
    cells: texts('td'), labels: texts('text'),
  }});
"></iframe>
"""


@pytest.fixture(scope="module")
def bench(tmp_path_factory, sample):
    corpus = copy.deepcopy(sample)
    common = ["ARG0", "ARG1", "ARGM-ADV", "ARGM-TMP", "ARG2", "ARGM-LOC", "ARGM-MNR"]
    roles = dict(zip(common, AWKWARD, strict=True))
    for sentence in (sentence for split in corpus.splits.values() for sentence in split):
        sentence.words = [*AWKWARD[:4], SECRET, *sentence.words[5:]][: len(sentence.words)]
        for arg in (arg for prop in sentence.props for arg in prop.args):
            arg.role = roles.get(arg.role, arg.role)
    made = Bench(tmp_path_factory.mktemp("awkward"), corpus)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOY_LOG", str(made.log))
        made.done = made.run(STUDY)
    return made


def test_the_page_in_a_browser(bench):
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not browser:
        pytest.skip("needs Chromium on the PATH")
    shutil.copy(bench.done.folder / "report.html", ".")  # alone, as it would be when mailed
    Path("measure.html").write_text(MEASURE.format("report.html"))
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-sync",
        "--disable-component-update",
        "--allow-file-access-from-files",
        "--user-data-dir=profile",
        "--dump-dom",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = [browser, *flags, Path("measure.html").resolve().as_uri()]
    dumped = subprocess.run(command, capture_output=True, check=True, encoding="utf-8", timeout=120).stdout
    page = json.loads(html.unescape(re.search(r"<body>(.*})", dumped, re.DOTALL)[1]))

    assert (page["title"], page["scripts"], page["fetched"]) == ("study: a study", 0, 0)
    assert page["links"] and not page["overflows"] and not page["cut"]
    assert len(page["charts"]) == 15 and min(page["charts"]) > 80
    assert [h for h in page["headings"] if "matrix" not in h][:14] == [
        "Ranking",
        "What it costs",
        "Every pair of systems",
        "Learning curves",
        "Ablations of [red]",
        "Kinds of error",
        "What mending each kind gains",
        "F1 by length",
        "F1 by distance",
        "F1 by role",
        "Role confusions",
        "Other metrics",
        "Where two systems differ",
        "Recipes",
    ]
    assert set(SHOWN[:4]) <= set(page["words"]) and set(SHOWN[:2]) <= set(page["marks"])
    assert set(SHOWN) <= set(page["cells"]) and set(SHOWN) <= set(page["labels"])


def test_charts_stand_alone(bench):
    chart = ElementTree.parse(bench.done.folder / "charts/by-role.svg")
    assert set(SHOWN) <= {text.text for text in chart.iter("{http://www.w3.org/2000/svg}text")}


def test_a_pdf_has_its_text_as_text(bench):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext on the PATH")
    command = ["pdftotext", bench.done.folder / "charts/by-role.pdf", "-"]
    printed = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    assert all(text in printed for text in SHOWN)


def test_csv(bench):
    with (bench.done.folder / "tables/by-role.csv").open(encoding="utf-8-sig", newline="") as file:
        head, *rows = csv.reader(file)
    safe = [text.replace("=1+1", "'=1+1") for text in SHOWN]
    assert set(head[2:]) == set(safe[:4]) and set(safe) <= {row[0] for row in rows}
    assert list(map(float, rows[0][1:])) == pytest.approx(bench.done.tables["by-role"].rows[0][1:])
    assert ",-" in (bench.done.folder / "tables/ablation-red.csv").read_text("utf-8")  # a number stays one


def test_markdown(bench):
    text = (bench.done.folder / "tables/by-role.md").read_text("utf-8")
    cells = re.findall("<td>(.*)</td>", MarkdownIt("commonmark").enable("table").render(text))
    assert not any("<" in cell for cell in cells)
    assert set(SHOWN) <= set(map(html.unescape, cells))


def test_latex_spells_out_what_is_special(bench):
    text = (bench.done.folder / "tables/by-role.tex").read_text("utf-8")
    for start in (
        r"\textless{}script\textgreater{}",
        "=1+1",
        "{[}red{]}",
        r"50\%",
        r"\textbackslash{}input\{x\}\_",
    ):
        assert f"\n{start}" in text


def test_latex_compiles_to_the_same_text(bench):
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext on the PATH")
    tables = "".join(
        file.read_text("utf-8") + r"\clearpage" for file in bench.done.folder.glob("tables/*.tex")
    )
    preamble = r"\documentclass{article}\usepackage{booktabs,tabularx}"
    Path("all.tex").write_text(preamble + r"\begin{document}" + tables + r"\end{document}", "utf-8")
    subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], check=True, stdin=subprocess.DEVNULL)
    printed = subprocess.run(["pdftotext", "all.pdf", "-"], capture_output=True, encoding="utf-8").stdout
    assert all(text in printed for text in [*SHOWN[:4], r"\input{x}"])


def test_the_terminal_and_leaving_out_the_sentences(bench, cli, monkeypatch):
    monkeypatch.setenv("TOY_LOG", str(bench.log))
    Path("corpus").mkdir()
    for split, sentences in bench.corpus.splits.items():
        Path(f"corpus/{split}.jsonl").write_text("".join(map(srlfw.to_json, sentences)), "utf-8")
    command = "study", bench.write(STUDY), "--corpus", "corpus", "--set", "seeds=[0]", "--out", "out"

    def quoting():
        files = (file for file in Path("out").rglob("*.*") if file.parent.name != "cache")
        return {file.name for file in files if SECRET.encode() in file.read_bytes()}

    finished = cli(*command, "--all-tables")
    assert finished.status == 0 and "\x1b" not in finished.out
    assert all(f"\n{text} " in finished.out for text in SHOWN)
    assert quoting() >= {"report.html", "predictions.jsonl"}
    brief = cli(*command, "--no-sentences")
    assert brief.out.startswith("Ranking") and "Versions" in finished.out and "Versions" not in brief.out
    assert not quoting() and not Path("out/systems").exists()
