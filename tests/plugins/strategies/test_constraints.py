import numpy as np
import pytest

import srlfw
from srlfw import Corpus, Scores, SrlfwError
from support import context_of, marked, stage_of

TAGS = ["B-A0", "B-A1", "B-A3", "B-C-A1", "B-TMP", "B-V", "O"]
# Each word's liking for each tag, best first.
LIKES = {"a": ["B-C-A1", "B-TMP"], "b": ["B-A0", "B-A1"], "v": [], "c": ["B-A0"], "d": ["B-A3"]}


@pytest.mark.parametrize(
    ("constraints", "roles"),
    [
        ([], "C-A1 A0 A0 A3"),
        (["continuations_follow"], "TMP A0 A0 A3"),
        (["unique_core_roles"], "C-A1 A1 A0 A3"),
        (["framed_roles"], "C-A1 A0 A0"),
    ],
)
def test_an_argument_that_breaks_a_constraint_gets_its_next_best_label(registry, constraints, roles):
    stage = stage_of(registry, "one_stage", unit="word_by_word", constraints=constraints)
    context = context_of(registry, frames={"v": [["ARG0"], ["ARG0", "ARG1"]]})
    predictor = stage.load({"labels": TAGS, "templates": ["word"], "only": "O"}, context)
    rows = [
        [5 - likes.index(tag) if tag in likes else tag == "O" for tag in TAGS] for likes in LIKES.values()
    ]
    predictor.scorer = lambda examples: Scores(np.array(rows, np.float32))
    sentence = marked("a b [V v] c d").without(["arguments"])
    predictor.predict(context.batch([sentence]))
    assert " ".join(arg.role for arg in sentence.props[0].args) == roles


def test_spans_alone_learn_roles_too(sample):
    stage = srlfw.load_recipe("fast").stages["roles"].identify.table()
    assert srlfw.run("fast", sample, settings={"stages.roles": stage}).report.f1 > 70


@pytest.mark.parametrize(
    ("learner", "reason"), [("crf", "only these structures"), ("svm", 'loss = "sequence"')]
)
def test_a_learner_that_cannot_score_segments_is_refused(learner, reason):
    with pytest.raises(SrlfwError, match=f"cannot run under spans.*{reason}"):
        srlfw.load_recipe("fast", {"stages.roles.identify.learner": learner})


def test_a_combination_learns_whom_to_trust_and_keeps_no_overlap(sample, tmp_path):
    (tmp_path / "both.toml").write_text("""
        calibration.share = 0
        [stages.roles]
        strategy = "combination"
        select = { templates = ["proposals"], learner = "crf", constraints = ["unique_core_roles"] }
        members.good = { extends = "fast" }
        members.poor = { strategy = "one_stage", unit = "word_by_word", templates = ["pos"], learner = "svm" }
    """)
    both, poor = (
        srlfw.run("both.toml", sample, settings=s) for s in ({}, {"stages.roles.members.good": False})
    )
    assert both.report.f1 > 75 > 55 > poor.report.f1
    for prop in (prop for sentence in both.predictions for prop in sentence.props):
        assert all(a.end <= b.start for a, b in zip(prop.args, prop.args[1:], strict=False))
        assert all(arg.confidence >= 0.4 and arg.extra is None for arg in prop.args)
        assert [arg.role for arg in prop.args].count("ARG0") <= 1

    few = Corpus("few", {"train": sample.split("train")[:20], "dev": sample.split("dev")}, "zh_ctb")
    with pytest.raises(SrlfwError, match="too few sentences to hold some out"):
        srlfw.run("both.toml", few)
