"""Runs the examples of the README and of each page under docs/, in order, in an empty folder.

A fenced block's first word says what is done with it:

    python       It runs. A page's blocks share their names.
    pycon        It runs as a doctest, with the same names.
    console      Each `$ ` line runs in bash and must succeed. If output is shown, it must match.
    toml title=  A block of any kind with title="NAME" is written to that file.

In shown output, `...` stands for any text. Any other block, and one marked `no-run`, is left alone.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FENCE = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_python(code, names, page, line):
    exec(compile("\n" * line + code, page, "exec"), names)


def run_pycon(code, names, page, line):
    test, failures = doctest.DocTestParser().get_doctest(code, names, page, page, line), []
    doctest.DocTestRunner(optionflags=LOOSELY, verbose=False).run(
        test, out=failures.append, clear_globs=False
    )
    assert not failures, "".join(failures)
    names.update(test.globs)


def run_console(code, names, page, line):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.MULTILINE):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", env=environment,
        )  # fmt: skip
        assert done.returncode == 0, f"{page}:{line}: {command}\n{done.stderr}"
        matches = not shown.strip() or doctest.OutputChecker().check_output(shown, done.stdout, LOOSELY)
        assert matches, f"{page}:{line}: {command}\n{done.stdout}"


RUNNERS = {"python": run_python, "pycon": run_pycon, "console": run_console}


def has_examples(page):
    return any(
        kind in RUNNERS and "no-run" not in rest for kind, rest, _ in FENCE.findall(page.read_text("utf-8"))
    )


def run_page(page):
    text, names = page.read_text("utf-8"), {"__name__": "__main__"}
    for block in FENCE.finditer(text):
        kind, rest, code = block.groups()
        if title := re.search(r'title="(.+?)"', rest):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(code, "utf-8")
        elif kind in RUNNERS and "no-run" not in rest:
            RUNNERS[kind](code, names, str(page), text.count("\n", 0, block.start(3)))


PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if has_examples(page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page):
    run_page(page)


@pytest.mark.parametrize(
    "block", ["python\nassert 0", "pycon\n>>> 1\n2", "console\n$ false | cat", "console\n$ echo 1\n2"]
)
def test_a_wrong_example_fails(block):
    Path("page.md").write_text(f"```{block}\n```\n")
    with pytest.raises(AssertionError):
        run_page(Path("page.md"))
