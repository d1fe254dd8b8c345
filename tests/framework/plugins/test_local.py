import zipfile
from pathlib import Path

import pytest
from typer.main import get_command

import srlfw
from srlfw.cli.app import app

PLUGIN = """
from srlfw import hookimpl
from srlfw import unit_template


@unit_template()
def mine(unit):
    return len(unit.words[0])


@hookimpl
def srlfw_templates():
    return [mine]
"""
RECIPE = """
plugins = ["my.py"]
given = ["words", "pos"]
stages.chunks = { strategy = "chunking", templates = ["pos", "mine"], learner = "svm" }
"""


@pytest.fixture
def recipe():
    folder = Path("experiment")
    folder.mkdir()
    (folder / "my.py").write_text(PLUGIN)
    (folder / "recipe.toml").write_text(RECIPE)
    return folder / "recipe.toml"


def test_a_model_runs_a_local_plugin_only_when_asked(cli, recipe):
    trained = cli("run", recipe, "--out", "run")
    assert trained.status == 0
    assert "--plugin=" in trained.err
    assert b"experiment" not in zipfile.ZipFile("run/model.srlfw").read("manifest.json")

    for command in ("label", "run", "run/predictions.jsonl"), ("evaluate", "run", "--corpus", "sample"):
        refused = cli(*command)
        assert refused.status == 2
        assert "my.py" in refused.err and "--plugin FILE" in refused.err
        assert cli(*command, "--plugin", "experiment/my.py").status == 0
        assert len(refused.err) < 1000
    Path("other.py").write_text("import srlfw")
    for plugins in [], ["other.py"]:
        with pytest.raises(srlfw.SrlfwError, match="plugins="):
            srlfw.load("run", plugins=plugins)

    label = "label", "run", "run/predictions.jsonl", "--plugin", "experiment/my.py"
    assert cli(*label, "--jobs", 2).out == cli(*label).out != ""


def test_the_callers_registry_stays_as_it_was(recipe, registry):
    srlfw.load_recipe(recipe, registry=registry)
    assert "mine" not in registry.names("template")


def test_an_edit_counts_at_once(recipe, registry):
    srlfw.load_recipe(recipe, registry=registry)
    plugin = recipe.with_name("my.py")
    plugin.write_text(plugin.read_text().replace("mine", "ours"))
    with pytest.raises(srlfw.SrlfwError, match="unknown template 'mine'"):
        srlfw.load_recipe(recipe, registry=registry)


def test_plugins_add_up_through_extends(recipe):
    Path("more.py").write_text("")
    Path("child.toml").write_text(
        'extends = "experiment/recipe.toml"\nplugins = ["more.py", "experiment/my.py"]'
    )
    assert {Path(file).name for file in srlfw.load_recipe("child.toml").plugins} == {"my.py", "more.py"}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\n1 / 0", "my.py, line 2: the plugin failed to load: ZeroDivisionError"),
        ("def f(:", "SyntaxError"),
        ("import srlfw\n@srlfw.hookimpl\ndef srlfw_template(): ...", "srlfw_template"),
        (None, "there is no plugin at experiment/my.py"),
    ],
)
def test_a_broken_plugin_is_named(cli, recipe, source, message):
    plugin = recipe.with_name("my.py")
    plugin.unlink() if source is None else plugin.write_text(source)
    finished = cli("run", recipe)
    assert finished.status == 2
    assert message in finished.err


def test_a_file_with_no_hook_is_told_to_have_one(cli):
    Path("bare.py").write_text("def srlfw_templates():\n    return []\n")
    assert "@srlfw.hookimpl" in cli("plugins", "check", "bare.py").err


def test_plugins_must_be_a_list(cli):
    finished = cli("run", "chunk_svm", "--set", "plugins=my.py")
    assert finished.status == 2
    assert '["my.py"]' in finished.err


def test_every_command_takes_a_plugin(cli, recipe):
    def leaves(command, words=()):
        inner = getattr(command, "commands", {})
        yield from (leaf for name, own in inner.items() for leaf in leaves(own, (*words, name)))
        if not inner:
            yield words, {flag for parameter in command.params for flag in parameter.opts}

    assert [words for words, flags in leaves(get_command(app)) if "--plugin" not in flags] == [
        ("plugins", "new")
    ]
    plugin = "--plugin", "experiment/my.py"
    assert "of my.py" in cli("plugins", "show", "mine", *plugin).out
    assert cli("run", "chunk_crf", "--set", "stages.chunks.templates.add=mine", *plugin).status == 0
    Path("study.toml").write_text(
        'seeds = [0]\n[systems.a]\nextends = "chunk_crf"\nstages.chunks.templates.add = ["mine"]'
    )
    assert cli("study", "study.toml", *plugin).status == 0
