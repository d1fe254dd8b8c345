import re
from pathlib import Path

import pytest

import srlfw
import srlfw_models
from srlfw_neural.sources import fetched

FIGURE_1 = "截至目前，保险公司已为三峡工程提供保险服务。"
ITS_ROLES = {
    "ARGM-TMP": "截至目前", "ARG0": "保险公司", "ARGM-ADV": "已", "ARG2": "为三峡工程", "ARG1": "保险服务",
}  # fmt: skip
MODELS = srlfw_models.srlfw_models()


def roles(sentence):
    return {
        sentence.words[prop.predicate]: {arg.role: sentence.text_of(arg) for arg in prop.args}
        for prop in sentence.props
    }


def test_zh_small_labels_the_papers_figure():
    (sentence,) = srlfw.load("zh_small")(FIGURE_1)
    assert roles(sentence) == {"提供": ITS_ROLES}


def test_zh_small_still_scores_what_it_did_when_it_was_trained():
    model = srlfw.load("zh_small")
    assert model.content["scores"].startswith(f"F1 {srlfw.evaluate(model, 'zh_open').report.f1:.1f} ")


def test_zh_small_gives_a_sentence_the_same_roles_alone_and_among_others():
    model = srlfw.load("zh_small")
    texts = ["".join(sentence.words) for sentence in srlfw.load_corpus("zh_open").split("dev")[::5]]
    alone = [roles(sentence) for text in texts for sentence in model(text)]
    assert [roles(sentence) for sentence in model("\n".join(texts))] == alone


def test_together_they_are_under_30_megabytes():
    assert sum(model.file.stat().st_size for model in MODELS) < 30e6


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_the_scores_that_a_model_states_are_on_the_results_page(model):
    page = (Path(__file__).parents[3] / "docs/results.md").read_text("utf-8")
    raw, given = re.findall(r"\d\d\.\d", model.scores)
    assert f"| {raw} | {given} |" in page


def test_every_function_takes_a_name_or_a_loaded_model():
    Path("in.txt").write_text(FIGURE_1, "utf-8")
    corpus = srlfw.Corpus("figure", {"dev": list(srlfw.load("zh_small")(FIGURE_1))})
    for model in "zh_small", srlfw.load("zh_small"):
        srlfw.label_file(model, "in.txt", "out.csv")
        assert "为三峡工程" in Path("out.csv").read_text("utf-8")
        assert roles(next(srlfw.explain(model, FIGURE_1)).sentence) == {"提供": ITS_ROLES}
        assert srlfw.evaluate(model, corpus).report.f1 == 100
        assert srlfw.describe(model)["license"] == "MIT"
        assert srlfw.senses(model, "提供")["提供.01"]["ARG0"] == "provider"


@pytest.mark.encoder
@pytest.mark.parametrize(
    ("name", "base", "text", "expected"),
    [
        ("zh", "google-bert/bert-base-chinese", FIGURE_1, {"提供": ITS_ROLES}),
        (
            "en",
            "FacebookAI/roberta-base",
            "The bank sold the building.",
            {"sold": {"ARG0": "The bank", "ARG1": "the building"}},
        ),
    ],
    ids=["zh", "en"],
)
def test_a_neural_model_prepares_itself_from_its_base_model(name, base, text, expected):
    try:
        fetched(base)
    except srlfw.SrlfwError as error:
        pytest.skip(str(error))
    (sentence,) = srlfw.load(name)(text)
    assert roles(sentence) == expected


def test_fifty_corrections_of_zh_small_hold_and_spare_the_rest():
    corpus, before = srlfw.load_corpus("zh_open"), srlfw.load("zh_small")
    fixes = srlfw.Corpus("fixes", {"train": corpus.split("test")[::10][:50]})
    run = srlfw.run(from_model=before, corpus=fixes)
    assert run.report.f1 > 95
    assert srlfw.evaluate(run.model, corpus).report.f1 > srlfw.evaluate(before, corpus).report.f1 - 1.5
