from pathlib import Path

import numpy as np
import pytest

import srlfw
from srlfw import Proposition, Sentence, Texts
from srlfw.features import feature_hashes
from support import figure_1


def test_explaining_changes_no_label_and_shows_each_stage(sample_run):
    (explanation,) = srlfw.explain(sample_run.model, [figure_1()])
    assert [explanation.sentence] == list(sample_run.model.label([figure_1()]))
    chunks, identify, classify = explanation.steps
    assert (chunks.title, classify.title) == ("chunks", "roles.classify, for 提供 (word 8)")
    assert [d.label for d in classify.decisions] == [arg.role for arg in explanation.sentence.props[0].args]
    assert ("pos_chain", "NN_NN") in [evidence[:2] for evidence in identify.decisions[-1].evidence]
    assert identify.decisions[-2].runner_up is None  # the predicate


def test_a_linear_models_effects_are_its_stored_weights(sample):
    model = srlfw.run("m2_crf", sample, settings={"stages.roles.identify.learner": "svm"}).model
    state = model.content["stages"]["roles"]["classify"]
    weights, labels = state["learner"]["weights"], state["labels"]
    decision = next(srlfw.explain(model, [figure_1()])).steps[-1].decisions[-1]
    row = weights["hashes"].tolist().index(feature_hashes("last_pos", Texts.from_strings(["NN"]).hashes)[0])
    by_label, entries = np.zeros(len(labels)), slice(*weights["offsets"][row : row + 2])
    by_label[weights["outputs"][entries]] = weights["weights"][entries]
    pair = [labels.index(decision.label), labels.index(decision.runner_up)]

    effects = {evidence.feature: evidence.effect for evidence in decision.evidence}
    assert effects["last_pos"] == pytest.approx(by_label[pair] @ [1, -1], abs=1e-4)
    assert sum(effects.values()) + weights["bias"][pair] @ [1, -1] == pytest.approx(decision.lead, abs=1e-3)


def test_raw_text_is_explained_from_characters_to_spans(text_run):
    first, second = srlfw.explain(text_run.model, "他买了书。你好！")
    assert [step.title.split(",")[0] for step in first.steps] == [
        "words",
        "pos",
        "predicates",
        "roles.identify",
        "roles.classify",
    ]
    assert second.sentence.text == "你好！"
    for span in first.steps[3].decisions:
        assert span.lead > 0
        assert span.runner_up
        assert span.evidence[0].effect != 0


def test_a_parser_says_that_it_has_no_features(sample):
    model = srlfw.run("pcfg_heads", sample, settings={"stages.tree.cycles": 0}).model
    (explanation,) = srlfw.explain(model, [figure_1()])
    assert (explanation.unexplained, [step.title for step in explanation.steps]) == (["tree"], ["heads"])


def test_users_words_stay_text_on_the_page_and_the_terminal(cli, sample_run):
    line = srlfw.to_json(Sentence(["<script>", "看", "[red]"], ["NN", "VV", "NN"], props=[Proposition(1)]))
    shown = cli("explain", sample_run.folder, "--limit", "1", stdin=line * 2)
    assert "[red]" in shown.out
    assert "first 1 sentences" in shown.err
    assert cli("explain", sample_run.folder, "--html", "why.html", stdin=line).status == 0
    page = Path("why.html").read_text("utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page


def with_a_wrong_gold(model):
    """The model's own answer as gold, but for the role of its last argument."""
    (gold,) = model.label([figure_1()])
    last = gold.props[0].args[-1]
    predicted, last.role = last.role, "<A9>"
    return gold, predicted


def test_gold_stands_beside_each_decision(sample_run):
    gold, predicted = with_a_wrong_gold(sample_run.model)
    (explanation,) = srlfw.explain(sample_run.model, [gold])
    assert explanation.mistakes == [("arguments", "提供", "保险服务", "<A9>", predicted)]
    chunks, _, classify = explanation.steps
    assert [d.gold for d in classify.decisions] == [arg.role for arg in gold.props[0].args]
    assert [d.unit for d in classify.decisions if d.is_mistake] == ["保险 服务"]
    assert (chunks.decisions[-1].gold, chunks.decisions[-1].is_mistake) == ("[NP 保险服务]", False)
    assert next(srlfw.explain(sample_run.model, [gold.without(["arguments", "chunks"])])).gold is None


def test_the_mistakes_are_those_that_scoring_counts(text_run, sample):
    gold = sample.split("dev")[:12]
    counts = srlfw.score_sentences(gold, text_run.model.label(gold)).tallies["argument_pieces"].total
    found = [m for it in srlfw.explain(text_run.model, gold, mistakes=True) for m in it.mistakes]
    assert sum(m.gold != "none" for m in found) == counts.missed > 0
    assert sum(m.predicted != "none" for m in found) == counts.excess


def test_gold_is_found_past_marks_that_the_model_does_not_see(text_run):
    (gold,) = text_run.model.label([Sentence(["😀", "他", "😀", "买", "了", "书", "。"])])
    (explanation,) = srlfw.explain(text_run.model, [gold])
    decisions = explanation.steps[-1].decisions
    assert [(d.gold, d.is_mistake) for d in decisions] == [(d.label, False) for d in decisions] != []


def test_only_the_mistakes_can_be_shown(cli, sample_run):
    gold, _ = with_a_wrong_gold(sample_run.model)
    right = srlfw.to_json(next(sample_run.model.label([gold])))
    shown = cli("explain", sample_run.folder, "--mistakes", "--limit", "1", stdin=right + srlfw.to_json(gold))
    assert (shown.out.count("Gold"), shown.out.count("<A9> ✗"), shown.err) == (
        1,
        2,
        "",
    )  # identified, then classified
    assert "chunks" not in shown.out
    assert "no mistake" in cli("explain", sample_run.folder, "--mistakes", stdin=right).err
    cli("explain", sample_run.folder, "--mistakes", "--html", "why.html", stdin=srlfw.to_json(gold))
    assert "<mark>gold: &lt;A9&gt;</mark>" in Path("why.html").read_text("utf-8")
    bare = cli(
        "explain", sample_run.folder, "--mistakes", stdin=srlfw.to_json(gold.without(["arguments", "chunks"]))
    )
    assert (bare.status, "no gold arguments" in bare.err) == (2, True)
