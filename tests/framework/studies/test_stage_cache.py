"""What is shared is trained once, and what has changed is trained again."""

import copy
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import srlfw
from srlfw.studies.fingerprints import Fingerprints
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
        assert run.results.corpora[0].systems[f"toy power={power}"].dev.predictions() == alone.predictions

    bench.fits()
    again = bench.run(study)
    assert (again.results.cells_run, again.results.cells_reused) == (0, 4)
    assert again.tables == run.tables
    assert bench.run(chunker).results.cells_run == 2
    assert not bench.fits()


def test_every_cell_is_charged_for_a_shared_stage(bench):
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
    assert not bench.run(study).results.failures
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


def test_an_installed_plugin_counts_by_its_source_and_by_what_it_imports(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    Path("my_package").mkdir()
    Path("my_package/__init__.py").write_text(
        "import srlfw\nclass Mine(srlfw.Learner):\n name = 'mine'\n def fit(self): import my_helper, sklearn"
    )
    files = [Path("my_helper.py"), Path("my_package/lexicon.txt"), Path("my_package/kernel.py")]
    for file in files:
        file.write_text("1")
    learner = __import__("my_package").Mine()
    key, code = Fingerprints().of(learner)
    keys = {key, Fingerprints().of(learner)[0]}
    for file in files:
        file.write_text("2")
        keys.add(Fingerprints().of(learner)[0])
    del sys.modules["my_package"]
    assert len(keys) == 1 + len(files)
    assert {"my_helper", "my_package", "scikit-learn"} <= code.keys()


def test_a_damaged_entry_is_made_anew(bench):
    run = bench.run(ONE)
    for entry in (run.folder / "cache").glob("*.zip"):
        entry.write_bytes(entry.read_bytes()[:-100])
    bench.fits()
    assert scores(bench.run(ONE)) == scores(run)
    assert bench.stages_fitted() == ALL_STAGES
