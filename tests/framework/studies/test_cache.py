"""What is shared is trained once, and what has changed is trained again."""

import copy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import srlfw
from srlfw import storage
from srlfw.plugins.component import Scope, validate
from srlfw.studies.keys import Keys
from toy_studies import scores

ONE = 'recipes = ["toy"]\nsplit = "dev"\n'
ALL_STAGES = {"chunks": 1, "roles.identify": 1, "roles.classify": 1}


def test_shared_stages_steps_and_folds_are_trained_once(bench):
    study = """
        recipes = ["toy"]
        common.stages.roles.train_on = "predicted"
        grid.stages.roles.classify.learner.power = [1.0, 2.0]
    """
    chunker = """
        [systems.chunker]
        plugins = ["toy.py"]
        given = ["words", "pos"]
        stages.chunks = { strategy = "chunking", templates = ["pos", "pos[-1] & pos"], learner = "votes" }
    """
    run = bench.run(study)
    assert bench.stages_fitted() == {"chunks": 1 + 2, "roles.identify": 1, "roles.classify": 2}
    for power in 1.0, 2.0:  # one of them has taken the folds' predictions from the cache
        settings = {"stages.roles.train_on": "predicted", "stages.roles.classify.learner.power": power}
        alone = srlfw.run("toy.toml", bench.corpus, settings=settings)
        assert run.experiments[0].systems[f"toy power={power}"].dev.predictions() == alone.predictions

    bench.fits()
    again = bench.run(study)
    assert (again.tasks_run, again.tasks_reused) == (0, 4)
    assert again.tables == run.tables
    assert bench.run(chunker).tasks_run == 2
    assert not bench.fits()


def test_every_task_is_charged_for_a_shared_stage(bench):
    run = bench.run(ONE + """
        common.stages.chunks.learner.burn = 0.3
        common.stages.roles.identify.learner.burn = 0.2
        grid.stages.roles.classify.learner.power = [1.0, 2.0]
    """)  # fmt: skip
    assert bench.stages_fitted() == ALL_STAGES | {"roles.classify": 2}
    assert [row["Training seconds"] >= 0.5 for row in run.tables["cost"].records()] == [True, True]


def _with_other_gold(corpus):
    changed = copy.deepcopy(corpus)
    changed.splits["train"][100].chunks[0].label = "OTHER"
    return changed


@pytest.mark.parametrize(
    ("more", "change_corpus", "retrained"),
    [
        ("seeds = [1]", None, ALL_STAGES),
        ("", _with_other_gold, ALL_STAGES),
        ("", lambda corpus: replace(corpus, frames=corpus.frames | {"new": [["ARG0"]]}), ALL_STAGES),
        ("", lambda corpus: replace(corpus, language="generic"), ALL_STAGES),
        ("common.stages.chunks.learner.power = 2.0", None, {"chunks": 1}),
        ('common.stages.roles.identify.templates = ["chunk"]', None, {"roles.identify": 1}),
        ('common.description = "new"', lambda corpus: replace(corpus, name="renamed"), {}),
    ],
)
def test_what_changes_is_trained_again(bench, more, change_corpus, retrained):
    bench.run(ONE)
    assert bench.stages_fitted() == ALL_STAGES
    bench.run(ONE + more, change_corpus and change_corpus(bench.corpus))
    assert bench.stages_fitted() == retrained


def test_code_options_and_files_of_a_template_count_only_where_it_is_used(bench):
    plugin, words = Path("listed.py"), Path("words.txt")
    plugin.write_text("""
import srlfw

class Listed(srlfw.TemplateGroup):
    name = "listed"
    words: srlfw.RelativePath
    at: int = 0

    @srlfw.template()
    def is_listed(self, units):
        known = self.words.read_text().split()
        return srlfw.Texts.from_strings(str(unit.words[self.at] in known) for unit in units.each())

@srlfw.hookimpl
def srlfw_templates():
    return [Listed]
""")
    words.write_text("a")
    study = ONE + """
        [common]
        plugins = ["listed.py"]
        stages.roles.classify.templates = ["listed"]
        templates.listed.words = "words.txt"
    """  # fmt: skip
    assert not bench.run(study).failures
    bench.fits()
    for change in (
        lambda: plugin.write_text(plugin.read_text().replace(" in known", " not in known")),
        lambda: words.write_text("b"),
    ):
        change()
        bench.run(study)
        assert bench.stages_fitted() == {"roles.classify": 1}
    bench.run(study + "templates.listed.at = -1")
    assert bench.stages_fitted() == {"roles.classify": 1}


def test_a_helper_counts_however_it_is_imported(bench):
    """Each call is a new process. Only training imports the helper, from a path of its own."""
    Path("hidden").mkdir()
    helper = Path("hidden/helper.py")
    imports = "import sys; sys.path.append('hidden'); power = __import__('hel' + 'per').POWER"
    source = bench.plugin.read_text().replace("** self.power", "** power")
    bench.plugin.write_text(source.replace("        known, rows", f"        {imports}\n        known, rows"))

    def study(more=""):
        code = "import srlfw.views.charts as charts; charts.Chart.render = lambda _: (b'<svg/>', b''); "
        code += "import srlfw; srlfw.study('study.toml', settings={'resamples': 100})"
        bench.write(ONE + "common.stages.roles = false\n" + more)
        subprocess.run([sys.executable, "-B", "-c", code], check=True)
        return bench.stages_fitted()

    helper.write_text("POWER = 1")
    assert study() == {"chunks": 1}
    assert not study("common.description = 'another task, with the same stage'")
    helper.write_text("POWER = 2")
    assert study("common.description = 'another task, with the same stage'") == {"chunks": 1}


def test_a_plugins_package_counts_by_all_its_files_and_a_library_by_its_version(monkeypatch, registry):
    monkeypatch.syspath_prepend(Path.cwd())
    Path("my_package").mkdir()
    Path("my_package/__init__.py").write_text(
        "import srlfw\nclass Mine(srlfw.Learner):\n name = 'mine'\n"
        "@srlfw.hookimpl\ndef srlfw_learners(): return [Mine]"
    )
    registry = registry.with_plugin(__import__("my_package"), "mine")
    code = Keys(registry).loaded()
    del sys.modules["my_package"]
    assert code["numpy"] == [np.__version__] and not Keys(registry).changed(code)
    assert Keys(registry).changed(code | {"numpy": ["1.0"]}) == ["numpy"]
    Path("my_package/lexicon.txt").write_text("new")
    assert Keys(registry).changed(code) == ["my_package"]


def test_a_local_encoders_files_count(registry):
    Path("encoder").mkdir()
    keys = set()
    for weights in "old", "new", "old":
        Path("encoder/model.safetensors").write_text(weights)
        encoder = registry.entry("learner", "encoder").thing
        keys.add(Keys(registry).of(validate(encoder, {"pretrained": "encoder"}, Scope(registry), "")))
    assert len(keys) == 2


def test_a_folder_of_the_first_release_can_be_run_again(bench):
    """Its entries name no code, and have keys that are never asked for."""
    out = bench.folder / "out"
    storage.save({"value": {}, "seconds": 1}, entry := out / "cache/stage-0123.zip")
    (out / "tables").mkdir()
    for name in "report.html", "tables/ranking.csv":
        (out / name).write_text("old")
    (out / "study.json").write_text('{"srlfw": "0.1.0", "files": ["report.html", "tables/ranking.csv"]}')
    stored = entry.read_bytes()
    assert not bench.run(ONE).failures
    assert entry.read_bytes() == stored and "toy" in (out / "tables/ranking.csv").read_text("utf-8")


def test_a_damaged_entry_is_made_anew(bench):
    run = bench.run(ONE)
    for entry in (run.folder / "cache").glob("*.zip"):
        entry.write_bytes(entry.read_bytes()[:-100])
    bench.fits()
    assert scores(bench.run(ONE)) == scores(run)
    assert bench.stages_fitted() == ALL_STAGES
