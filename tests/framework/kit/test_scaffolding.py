import os
import subprocess
import sys
from pathlib import Path

import pytest

from srlfw.cli.plugins import Kind


def test_new_plugins_install_and_pass_their_own_tests(cli, tmp_path):
    for kind in Kind:
        assert cli("plugins", "new", f"My-{kind}", "--kind", kind).status == 0
    folders = [f"./My-{kind}" for kind in Kind]
    install = ["pip", "install", "-q", "--no-build-isolation", "--no-index", "--target", "site", *folders]
    path = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", "")]).rstrip(os.pathsep)
    for command in install, ["pytest", "-q", "--import-mode=importlib", *folders]:
        done = subprocess.run(
            [sys.executable, "-m", *command],
            env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True,
        )  # fmt: skip
        assert done.returncode == 0, done.stdout + done.stderr
    assert "skipped" not in done.stdout


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("../up", "cannot name"),
        ("class", "cannot name"),
        ("json", "already"),
        ("word", "already"),
        ("here", "exists"),
    ],
)
def test_a_name_that_would_not_work_is_refused(cli, name, message):
    Path("here").mkdir()
    refused = cli("plugins", "new", name)
    assert (refused.status, message in refused.err) == (2, True)


def test_show_gives_options_with_their_defaults(cli):
    assert ["beam", "4"] in [line.split()[:2] for line in cli("plugins", "show", "svm").out.splitlines()]


def test_the_reference_page_is_current(cli):
    page = Path(__file__).parents[3] / "docs" / "reference.md"
    advice = "run: srlfw plugins list --markdown > docs/reference.md"
    assert page.read_text("utf-8") == cli("plugins", "list", "--markdown").out, advice
