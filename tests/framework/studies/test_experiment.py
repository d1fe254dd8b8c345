"""What a study measures."""

import copy
import hashlib
import json
import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import srlfw
from srlfw.studies.splits import DataSplit
from toy_studies import scores

TUNED = """
recipes = ["toy"]
trials = 3
tune.votes.power = [0.1, 1.0, 3.0]
"""


@pytest.mark.parametrize("split", ["dev", "test"])
def test_a_task_scores_as_run_does(bench, split):
    settings = {"stages.roles.train_on": "predicted", "train_on_dev": True}
    run = bench.run(f"""
        recipes = ["toy"]
        seeds = [4, 7]
        split = "{split}"
        common = {{ train_on_dev = true, stages.roles.train_on = "predicted" }}
    """)
    alone = [
        srlfw.run("toy.toml", bench.corpus, split=split, settings=settings | {"seed": s}) for s in (4, 7)
    ]
    final = run.experiments[0].systems["toy"].final
    first, second = (each.report.f1 for each in alone)
    assert first != second
    assert final.by_seed().tolist() == pytest.approx([first, second])
    assert final.predictions() == alone[0].predictions
    (row,) = run.tables["ranking"].records()
    assert (row["F1"], row["SD"]) == pytest.approx(((first + second) / 2, abs(first - second) / 2**0.5))
    metrics = {row["Metric"]: row["toy"] for row in run.tables["metrics"].records()}
    for title in alone[0].report.diagnoses:
        assert metrics[title] == pytest.approx(sum(each.report.diagnoses[title] for each in alone) / 2)
    assert metrics["chunks"] == pytest.approx(sum(a.report.tallies["chunks"].total.f1 for a in alone) / 2)


def test_only_the_setting_that_dev_chooses_meets_test(bench):
    run = bench.run(TUNED)
    trials = run.tables["tuning"].records()
    assert sorted(trial["Settings"] for trial in trials) == ["as written", "power=0.1", "power=3.0"]
    best = max(trials, key=lambda trial: trial["F1"])
    assert [trial["Outcome"] for trial in trials if trial is not best] == ["", ""]
    assert best["Outcome"] == "chosen" and best["Settings"] != "as written"
    assert run.tables["ranking"].records()[0]["Dev F1"] == best["F1"]
    assert run.tasks_run == 3 + 1
    assert {fit["power"] for fit in bench.fits() if fit["stage"] == "chunks"} == {1.0}

    spoiled = copy.deepcopy(bench.corpus)
    for sentence in spoiled.splits["test"]:
        for prop in sentence.props:
            prop.args = prop.args[:1]
    other = bench.run(TUNED, spoiled)
    assert other.tables["tuning"].rows == run.tables["tuning"].rows
    assert other.tables["ranking"].rows != run.tables["ranking"].rows


def test_a_study_on_dev_needs_no_test(bench):
    corpus = replace(bench.corpus, splits={split: bench.corpus.splits[split] for split in ("train", "dev")})
    assert "too good" in bench.run(TUNED + 'split = "dev"', corpus).tables["ranking"].note
    with pytest.raises(srlfw.SrlfwError, match="has no test sentences"):
        bench.run(TUNED, corpus)


def test_grids_curves_and_ablations(bench):
    run = bench.run("""
        recipes = ["toy"]
        sizes = [50, 0.25, 1.0, 5000]
        grid.stages.roles.unit = ["chunk_by_chunk", "word_by_word"]

        [[ablations]]
        system = "toy unit=chunk_by_chunk"
        [[ablations]]
        system = "toy unit=chunk_by_chunk"
        variants."gold chunks" = { given = ["words", "pos", "predicates", "chunks"], stages.chunks = false }
    """)
    systems = run.experiments[0].systems
    assert list(systems) == ["toy unit=chunk_by_chunk", "toy unit=word_by_word"]
    assert [row[0] for row in run.tables["curves"].rows] == [50, 96, 384]
    assert {fit["sentences"] for fit in bench.fits()} == {50, 96, 384}
    rows = {row["Variant"]: row for row in run.tables["ablation-toy-unit-chunk-by-chunk"].records()}
    assert set(rows) == {
        "without chunk in identify",
        "without link in identify",
        "without boundaries in classify",
        "without predicate in classify",
        "gold chunks",
    }
    alone = srlfw.run("toy.toml", bench.corpus, settings={"stages.roles.classify.templates": ["predicate"]})
    row = rows["without boundaries in classify"]
    assert row["F1"] == pytest.approx(alone.report.f1)
    assert row["Difference"] == pytest.approx(alone.report.f1 - systems["toy unit=chunk_by_chunk"].dev.f1)
    assert row["95% to"] < 0 and row["Holm's p"] < 0.05


def test_folds_predict_each_sentence_of_train_and_dev_once(bench):
    run = bench.run('recipes = ["toy"]\nfolds = 3\nsplit = "dev"')
    on = run.experiments[0]
    assert sorted(map(id, on.gold)) == sorted(
        map(id, bench.corpus.splits["train"] + bench.corpus.splits["dev"])
    )
    final = on.systems["toy"].final
    assert final.f1 == pytest.approx(srlfw.score_sentences(on.gold, final.predictions()).f1)
    assert [fit["sentences"] for fit in bench.fits()] == [288] * 9
    for fold, row in enumerate(run.tables["folds"].records()):
        folder, gold = run.folder / f"systems/toy/seed-0/fold-{fold + 1}", on.gold[144 * fold :][:144]
        report = srlfw.score_sentences(gold, srlfw.read(folder / "predictions.jsonl"))
        assert row == {"Fold": f"fold {fold + 1}", "Sentences": 144, "toy": pytest.approx(report.f1)}
    assert fold == 2


@given(st.lists(st.integers(0, 12), min_size=2, max_size=40), st.integers(2, 6), st.booleans())
def test_folds_keep_a_document_or_a_repeated_sentence_on_one_side(groups, count, by_document):
    sentences = [
        srlfw.Sentence([str(place)], document=group) if by_document else srlfw.Sentence([str(group)])
        for place, group in enumerate(groups)
    ]
    corpus = srlfw.Corpus("toy", {"train": sentences})
    if len(set(groups)) < count:
        return
    folds = [DataSplit(fold=(fold, count)).held_out(corpus).splits["dev"] for fold in range(count)]
    assert len(folds) == count and all(folds)
    assert sorted(id(s) for fold in folds for s in fold) == sorted(map(id, sentences))
    assert sum(len({s.document if by_document else s.words[0] for s in fold}) for fold in folds) == len(
        set(groups)
    )


def test_a_smaller_part_of_train_lies_within_a_larger(sample):
    small, large, other = (
        set(map(id, DataSplit(size=size).training(sample, seed, False)))
        for size, seed in ((30, 0), (90, 0), (30, 1))
    )
    assert small < large and small != other


def test_any_layer_can_be_the_main_one_on_several_corpora(bench, cli):
    assert cli("convert", "sample", "--to", "jsonl", "--out", "mine.jsonl").status == 0
    study = bench.write("""
        corpora = ["sample", "mine.jsonl"]
        common.plugins = ["toy.py"]
        [systems.word]
        given = ["words"]
        stages.tags = { strategy = "toy_tagging", templates = ["word"], learner = "votes" }
        [systems.before]
        extends = "word"
        "stages.tags.templates" = ["word[-1]"]
    """)
    run = srlfw.study(study)
    assert run.folder == Path("runs/study-study")
    for corpus in "sample", "mine-jsonl":
        ranking = run.tables[f"{corpus}-ranking"].records()
        assert [(row["System"], row["Beats"]) for row in ranking] == [("word", "2"), ("before", "none")]
        assert run.tables[f"{corpus}-by-label"].rows
    assert "Where two systems differ" in (run.folder / "report.html").read_text("utf-8")


def test_the_record_says_what_made_the_results(bench, cli):
    run = bench.run(TUNED + "seeds = [3]")
    record = json.loads((run.folder / "study.json").read_text("utf-8"))
    (corpus,) = record["corpora"]
    converted = cli("convert", "sample", "--split", "dev", "--to", "jsonl").out
    assert corpus["sha256"]["dev"] == hashlib.sha256(converted.encode()).hexdigest()
    assert corpus["systems"]["toy"]["f1_by_seed"] == {"3": run.tables["ranking"].records()[0]["F1"]}
    assert corpus["systems"]["toy"]["recipe"]["stages"]["roles"]["classify"]["learner"]["power"] != 1
    assert {"numpy", "srlfw", "srlfw_strategies", "toy.py"} <= record["versions"].keys()
    assert scores(bench.run(TUNED + "seeds = [3]")) == scores(run)


def test_the_same_models_are_scored_on_other_corpora_and_kept(bench):
    for place, sentence in enumerate(sentences := copy.deepcopy(list(chain(*bench.corpus.splits.values())))):
        sentence.extra = {"genre": "news" if place < 300 else "law"}
    Path("all.jsonl").write_text("".join(map(srlfw.to_json, sentences)), "utf-8")
    Path("all.toml").write_text('all = "all.jsonl"\nlanguage = "zh_ctb"')
    study = 'recipes = ["toy"]\ncorpora = ["all.toml:genre=news"]\ntest_on.law = "all.toml:genre=law"\n'
    news, law = (srlfw.load_corpus(f"all.toml:genre={genre}") for genre in ("news", "law"))
    everything = list(chain(*law.splits.values()))
    for more, gold in ("", law.splits["test"]), ("test_on_all_splits = true", everything):
        run = srlfw.study(bench.write(study + more))
        folder = run.folder / "systems/toy/seed-0"
        model = srlfw.load(folder, plugins=[bench.plugin])
        inside, outside = run.tables["domains"].records()
        assert inside["toy"] == pytest.approx(srlfw.evaluate(model, news, split="test").report.f1)
        alone = srlfw.evaluate(model, replace(law, splits={"dev": gold}))
        assert list(outside.values()) == ["law", "out of domain", len(gold), pytest.approx(alone.report.f1)]
        assert list(srlfw.read(folder / "predictions-law.jsonl")) == alone.predictions
    assert [fit["sentences"] for fit in bench.fits()] == [len(news.splits["train"])] * 3


def test_a_corpus_that_cannot_be_scored_is_refused_before_any_training():
    Path("mine.jsonl").write_text(
        '{"text": "猫追狗。", "props": [{"predicate": "追", "args": []}]}\n', "utf-8"
    )
    with pytest.raises(srlfw.SrlfwError, match=r"test_on: no sentence of mine\.jsonl has all of .*pos"):
        srlfw.study("learners", settings={"test_on.mine": "mine.jsonl"})
    assert not Path("runs").exists()


@pytest.mark.parametrize("metric", ["identification", "perfect_propositions", "chunks"])
def test_ranking_and_tuning_by_any_metric(bench, metric):
    run = bench.run(TUNED + f'split = "dev"\nrank_by = "{metric}"')
    alone = srlfw.run("toy.toml", bench.corpus).report.tallies[metric].total
    trials = [trial["F1"] for trial in run.tables["tuning"].records()]
    assert trials[0] == pytest.approx(alone.recall if metric == "perfect_propositions" else alone.f1)
    assert run.tables["ranking"].records()[0]["F1"] == max(trials)
    assert metric in run.tables["ranking"].note


def test_a_gain_is_what_mending_the_predictions_gives(bench):
    run = bench.run('recipes = ["toy"]')
    gold, gains = run.experiments[0].gold, dict(run.tables["gains"].rows)
    predictions = list(srlfw.read(run.folder / "systems/toy/seed-0/predictions.jsonl"))
    before, relabeled = srlfw.score_sentences(gold, predictions), 0
    for truth, guess in zip(gold, predictions, strict=True):
        for wanted, found in zip(truth.props, guess.props, strict=True):
            roles = {(arg.start, arg.end): arg.role for arg in wanted.args}
            for arg in found.args:
                relabeled += (role := roles.get((arg.start, arg.end), arg.role)) != arg.role
                arg.role = role
    assert relabeled == run.tables["errors"].records()[0]["Wrong role"] > 0
    assert gains["wrong role"] == pytest.approx(srlfw.score_sentences(gold, predictions).f1 - before.f1)
    matrix = {row.pop("Gold"): row for row in run.tables["confusions-toy"].records()}
    arg0 = before.tallies["arguments"]["ARG0"]
    assert (matrix["ARG0"]["ARG0"], sum(matrix["ARG0"].values())) == (
        arg0.correct,
        arg0.correct + arg0.missed,
    )
    assert sum(row[2] for row in run.tables["confusions"].rows) == relabeled


def test_the_report_counts_what_was_really_trained_and_scored(bench):
    """Half of each split has no roles, and none has chunks. A quarter of train calibrates."""
    splits = {
        name: [s.without(["chunks", "tree", *["predicates"] * (place % 2)]) for place, s in enumerate(split)]
        for name, split in bench.corpus.splits.items()
    }
    run = bench.run(
        'recipes = ["toy"]\ncommon.calibration.share = 0.25', replace(bench.corpus, splits=splits)
    )
    (trained,) = {fit["sentences"] for fit in bench.fits()}
    assert 130 < trained < 160
    assert [row[:3] for row in run.tables["recipes"].rows] == [["toy", "roles", trained]]
    page = (run.folder / "report.html").read_text("utf-8")
    assert f"Trained on {trained} sentences, and scored on 24 of test" in page


def test_domains_runs_on_part_of_zh_open():
    news = srlfw.load_corpus("zh_open:genre=news")
    news.splits["train"] = news.splits["train"][::40]
    settings = {"recipes": ["m2_svm"], "seeds": [0], "test_on_all_splits": False, "resamples": 100}
    rows = srlfw.study("domains", news, settings=settings).tables["domains"].records()
    genres = {s.extra["genre"] for s in srlfw.load_corpus("zh_open").splits["test"]}
    assert {row["Corpus"] for row in rows[2:]} == genres - {"news"}
    assert rows[1]["Sentences"] == sum(row["Sentences"] for row in rows[2:])


@pytest.mark.parametrize("split", ["dev", "test"])
def test_training_sentences_are_refused_or_reported_as_run_does(bench, split):
    train, own = bench.corpus.splits["train"], bench.corpus.splits[split]
    inside = replace(bench.corpus, splits=bench.corpus.splits | {split: train[:48]})
    with pytest.raises(srlfw.SrlfwError, match=f"48 of the 48 {split} sentences") as refusal:
        bench.run('recipes = ["toy"]', inside)
    with pytest.raises(srlfw.SrlfwError, match=re.escape(str(refusal.value))):
        srlfw.run("toy.toml", inside, split=split)
    assert not bench.fits()

    run = bench.run('recipes = ["toy"]', replace(inside, splits=inside.splits | {split: own + train[:3]}))
    assert "trained on 3 of the scored sentences" in (run.folder / "report.html").read_text("utf-8")
    (corpus,) = json.loads((run.folder / "study.json").read_text("utf-8"))["corpora"]
    assert corpus["overlap"][f"sample {split}"] == {"also_in_training": 3, "left_out_as_training": 0}


def test_a_file_to_test_on_is_scored_without_the_training_sentences(bench):
    mixed = bench.corpus.splits["train"][:30] + bench.corpus.splits["dev"]
    Path("mixed.jsonl").write_text("".join(map(srlfw.to_json, mixed)), "utf-8")
    run = bench.run('recipes = ["toy"]\ntest_on.mixed = "mixed.jsonl"')
    assert run.tables["domains"].rows[1][2:] == [48, run.tables["ranking"].records()[0]["Dev F1"]]
