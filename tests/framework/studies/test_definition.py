"""Study files: the shipped ones, and mistakes in a user's."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import srlfw
from srlfw.pipeline.recipe_files import SHIPPED
from srlfw.studies.definition import load_study
from srlfw.studies.systems import ablated, systems_of

TOY = 'recipes = ["toy"]\n'
ROW = '[[tables]]\ntitle = "t"\nrows = [{{ name = "r", {} }}]'


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ("", "a study needs systems"),
        ("recipes = [", "is not valid TOML"),
        ('recipes = ["m2_svn"]', "did you mean 'm2_svm'?"),
        ('recipes = ["toy", "toy.toml"]', "two systems have one name"),
        ('systems.a.extends = "b"\nsystems.b.extends = "a"', "extends itself"),
        (TOY + "seed = [1]", "did you mean 'seeds'?"),
        (TOY + "seeds = [1, 1]", "seeds has a value twice"),
        (TOY + "sizes = [1.5]", "neither a number of sentences nor a share"),
        (TOY + "folds = 5000", "too few different sentences"),
        (TOY + 'rank_by = "argument"', "did you mean 'arguments'?"),
        (TOY + 'test_on.web = "web.jsonl"', "no file matches"),
        (TOY + "grid.seed = [1, 2]", "under the study's own key `seeds`"),
        (TOY + "grid.folds = 3", "grid: folds: give a list"),
        (TOY + "grid.folds = [3, 3]", "the grid gives toy folds=3 twice"),
        (TOY + f"grid.folds = {list(range(2, 500))}", "past the limit"),
        (
            TOY + 'grid.stages.chunks.learner = ["svm", "svn"]',
            "toy learner=svn: stages.chunks.learner: unknown",
        ),
        (TOY + "tune.votes.power = [2.0]", "tune needs `trials`"),
        (TOY + "trials = 3\ntune.votes.power = [1.0, 2.0]", "every system gets 3 trials, but toy has only 2"),
        (TOY + "trials = 2\ntune.vote.power = [2.0]", "did you mean 'votes'?"),
        (TOY + "trials = 2\ntune.votes.powers = [2.0]", "did you mean 'power'?"),
        (TOY + 'ablations = [{ system = "toys" }]', "did you mean 'toy'?"),
        (TOY + 'ablations = [{ system = "toy", leave_out = ["stages.roles.templates"] }]', "unknown list"),
        (TOY + 'ablations = [{ system = "toy", variants.v.stages.roles = false }]', "gives no arguments"),
        (TOY + ROW.format('system = "other"'), "unknown system 'other'"),
        (TOY + ROW.format('system = "toy", metric = "chunk"'), "did you mean 'chunks'?"),
        (TOY + ROW.format("published = [1, 2]"), "published is [precision, recall, F1]"),
        (TOY + 'systems.b = { extends = "toy", corpus = "sinica" }', "name different corpora"),
    ],
)
def test_a_mistake_stops_the_study_before_any_work(bench, cli, study, message):
    finished = cli("study", bench.write(study))
    assert finished.status == 2
    assert message in finished.err
    assert not bench.fits() and not Path("runs").exists()


def test_a_study_overwrites_nothing_that_is_not_a_studys(bench, cli):
    Path("mine").mkdir()
    Path("mine/report.html").write_text("mine")
    finished = cli("study", bench.write(TOY), "--out", "mine")
    assert finished.status == 2 and "that no study wrote" in finished.err
    assert [file.read_text() for file in Path("mine").iterdir()] == ["mine"]


def test_an_outdated_table_goes_and_a_users_file_stays(bench):
    tables = bench.run(TOY + "sizes = [40]").folder / "tables"
    (tables / "mine.csv").touch()
    assert (tables / "curves.csv").exists()
    bench.run(TOY)
    assert not (tables / "curves.csv").exists() and (tables / "mine.csv").exists()


@pytest.mark.parametrize("name", [file.stem for file in (SHIPPED / "studies").glob("*.toml")])
def test_shipped_studies_are_valid(name, registry):
    assert systems_of(*load_study(name, {}, registry), registry)


def test_learners_has_each_learner_under_each_strategy(registry):
    field = systems_of(*load_study("learners", {}, registry), registry).values()
    found = {
        (trials[0].recipe.stages["roles"].name, learner["name"], len(trials))
        for trials, _ in field
        for learner in trials[0].options_named("learner").values()
    }
    learners = "svm", "perceptron", "crf", "thinc"
    assert found == {(s, name, 3) for s in ("one_stage", "two_stage") for name in learners}


def test_paper_gives_its_tables_row_for_row(sample):
    run = srlfw.study("paper", sample, settings={"seeds": [0]}, out="out")
    assert [len(run.tables[f"table-{number}"].rows) for number in (2, 3, 4, 5)] == [2, 4, 8, 11]
    assert len(run.tables["claims"].rows) == 4
    assert run.tables["table-4"].headers == ["", "P", "R", "Accuracy", "F1"]

    systems = run.experiments[0].systems
    last, without, with_all = (
        systems[name].final.system.recipe.stages["roles"] for name in ("M2-AI+SRC", "M2-", "M2+")
    )
    assert last.identify.table() == without.identify.table() != with_all.identify.table()
    assert last.classify.table() == with_all.classify.table() != without.classify.table()
    alone = srlfw.evaluate(
        srlfw.train(systems["M2-"].final.system.recipe, sample), sample, split="test"
    ).report
    rows = {row[""]: row for row in run.tables["table-4"].records()}
    assert rows["M2-/AI"]["F1"] == pytest.approx(alone.tallies["identification"].total.f1)
    assert [rows["M2-/SRC"]["Accuracy"]] == pytest.approx(list(alone.diagnoses.values()))
    assert run.tables["table-3"].records()[1]["F1"] == pytest.approx(alone.tallies["chunks"]["NP"].f1)

    assert sample.reader == "sample" and "cpb" in srlfw.Registry().names("corpus")
    licensed = srlfw.study("paper", replace(sample, reader="cpb"), settings={"seeds": [0]}, out="out")
    rows = {row[""]: row for row in licensed.tables["table-4"].records()}
    assert (rows["(Xue, 2008)"]["F1"], rows["(Xue, 2008)"]["Published F1"]) == (None, 71.9)
    assert (rows["M1+"]["F1"], rows["M1+"]["Published F1"]) == (systems["M1+"].final.f1, 74.12)


def test_the_manuals_examples_are_valid(registry):
    manual = (Path(__file__).parents[3] / "docs/studies.md").read_text("utf-8")
    whole, domains, tables = re.findall("```toml\n(.*?)```", manual, re.DOTALL)
    for text, systems in (whole, 4), (domains, 2), ('recipes = ["m1_svm", "m2_svm"]\n' + tables, 2):
        Path("example.toml").write_text(text)
        assert len(systems_of(*load_study("example.toml", {}, registry), registry)) == systems


def test_a_stage_may_extend_another_recipes_wherever_a_study_changes_one(registry):
    change = 'stages.chunks.extends = "chunk_crf"\n'
    Path("mine.toml").write_text(
        f'[systems.own]\nextends = "m1_svm"\n{change}'
        f'[systems.plain]\nextends = "m1_svm"\n[[ablations]]\nsystem = "plain"\nvariants.crf.{change}'
    )
    own, plain = systems_of(*load_study("mine.toml", {}, registry), registry).values()
    for system in own.systems[0], *ablated(plain.systems[0], plain.ablations):
        assert system.recipe.stages["chunks"].learner.name == "crf"
