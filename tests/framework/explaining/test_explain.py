from pathlib import Path

import numpy as np
import pytest

import srlfw
from srlfw import Proposition, Sentence, Texts
from srlfw.features import feature_hashes
from support import figure_1


@pytest.fixture(scope="module")
def text_model(sample, tmp_path_factory):
    return srlfw.run("zh_text", sample, out=tmp_path_factory.mktemp("text")).folder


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


def test_raw_text_is_explained_from_characters_to_spans(text_model):
    first, second = srlfw.explain(srlfw.load(text_model), "他买了书。你好！")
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
