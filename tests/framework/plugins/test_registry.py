import subprocess
import sys

import pytest

import srlfw
from srlfw import SrlfwError

LEARNER = """
import srlfw

class Mine(srlfw.Learner):
    '''My own learner.'''
    name = {name!r}

@srlfw.hookimpl
def srlfw_learners():
    return [Mine]
"""


@pytest.fixture
def install(tmp_path, monkeypatch, request):
    """Installs a stranger's distribution with one module."""

    def write(source, target=""):
        module = f"stranger_{abs(hash(request.node.name))}"
        (tmp_path / f"{module}.py").write_text(source)
        (info := tmp_path / "stranger-1.0.dist-info").mkdir()
        (info / "METADATA").write_text("Name: stranger\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[srlfw]\nstranger = {module}{target}\n")
        monkeypatch.syspath_prepend(tmp_path)

    return write


def test_a_strangers_plugin_is_listed(install, cli):
    install(LEARNER.format(name="mine"))
    assert ["mine", "stranger", "My", "own", "learner."] in [
        line.split() for line in cli("plugins").out.splitlines()
    ]


def test_an_entry_point_may_name_a_class(install):
    hooks = "class Hooks:\n    @srlfw.hookimpl\n    def srlfw_learners(self):\n        return [Mine]"
    install(LEARNER.format(name="mine").replace("@srlfw.hookimpl", "") + hooks, ":Hooks")
    assert srlfw.Registry().create(srlfw.Learner, "mine").name == "mine"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_installed", "No module named 'not_installed'"),
        ("raise SystemExit(3)", "SystemExit"),
        (LEARNER.format(name="mine").replace("srlfw_learners", "srlfw_lerners"), "srlfw_lerners"),
        (LEARNER.format(name="mine") + "SRLFW_API = 99", "stranger is written for plugin API 99"),
    ],
)
def test_a_broken_plugin_stops_only_what_needs_it(install, cli, source, cause):
    install(source)
    assert cli("run", "chunk_svm").status == 0
    assert cause in cli("plugins").err
    needing = cli("run", "chunk_svm", "--set", "stages.chunks.learner=mine")
    assert needing.status == 2
    assert "stranger" in needing.err
    assert cause in needing.err


def test_two_plugins_with_one_name_are_both_named(install):
    install(LEARNER.format(name="svm"))
    with pytest.raises(
        SrlfwError, match=r"(stranger and srlfw|srlfw and stranger) both register the learner 'svm'"
    ):
        srlfw.load_recipe("chunk_svm")
    assert srlfw.load_recipe("chunk_crf")


@pytest.mark.parametrize(
    ("command", "heavy"),
    [("--help", "numpy numba scipy sklearn"), ("plugins", "numba scipy sklearn thinc torch")],
)
def test_light_commands_import_nothing_heavy(command, heavy):
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "srlfw", command],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "typer" in imported
    assert imported.isdisjoint(heavy.split())


def test_the_built_in_plugins_load_and_claim_no_name_twice(registry):
    assert registry.problems() == []
