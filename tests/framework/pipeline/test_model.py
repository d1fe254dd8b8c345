from dataclasses import replace

import pytest

import srlfw
from srlfw import Chunk, Proposition, Sentence, SrlfwError
from support import figure_1

GIVEN = ["words", "pos", "predicates"]


@pytest.fixture(scope="module")
def model(sample_run):
    return srlfw.load(sample_run.folder)


def label(model, sentence, **options):
    return next(model.label([sentence], **options))


def test_a_loaded_model_repeats_the_run_from_the_given_layers_alone(model, sample, sample_run):
    assert list(model.label(s.only(GIVEN) for s in sample.split("dev"))) == sample_run.predictions


def test_gold_in_the_input_is_replaced_and_never_used(model, sample, sample_run):
    labeled = list(model.label(sample.split("dev")))
    assert [(s.chunks, s.props) for s in labeled] == [(s.chunks, s.props) for s in sample_run.predictions]
    assert [s.tree for s in labeled] == [s.tree for s in sample.split("dev")]


def test_a_predicates_arguments_do_not_depend_on_the_others(model, sample_run):
    for sentence in sample_run.predictions:
        for prop in sentence.props:
            assert label(model, replace(sentence, props=[Proposition(prop.predicate)])).props == [prop]


def test_the_papers_example_is_labeled_and_the_input_left_alone(model):
    sentence = figure_1()
    args = [(arg.start, arg.end, arg.role) for arg in label(model, sentence).props[0].args]
    assert {(4, 5, "ARGM-ADV"), (5, 8, "ARG2"), (9, 11, "ARG1")} <= set(args)
    assert sentence == figure_1()


def test_keep_uses_the_inputs_chunks(model):
    sentence = replace(figure_1(), chunks=[Chunk(0, 8, "NP")])
    assert label(model, sentence, keep=["chunks"]).chunks == sentence.chunks != label(model, sentence).chunks


@pytest.mark.parametrize("sentence", [Sentence([], [], props=[]), Sentence(["书"], ["NN"], props=[])])
def test_a_sentence_with_no_predicate_is_no_error(model, sentence):
    assert label(model, sentence).props == []


def test_both_scripts_and_lower_case_tags_give_the_same_answer(model):
    sentence = figure_1()
    traditional = "截止 目前 保險 公司 已 為 三峽 工程 提供 保險 服務".split()  # noqa: SIM905
    labeled = label(model, replace(sentence, words=traditional, pos=[tag.lower() for tag in sentence.pos]))
    assert (labeled.words, labeled.props) == (traditional, label(model, sentence).props)


@pytest.mark.parametrize("tags", [["Nhaa", "VC2", "Nab"], ["r", "v", "n"], ["PRP", "VBP", "NN"]])
def test_tags_of_another_tag_set_are_refused(model, tags):
    with pytest.raises(SrlfwError, match="another tag set"):
        label(model, Sentence(["我", "看", "书"], tags, props=[Proposition(1)]))


@pytest.mark.parametrize("layer", ["pos", "predicates"])
def test_a_layer_that_the_model_cannot_predict_is_asked_for(model, layer):
    with pytest.raises(SrlfwError, match=f"has no {layer}, and this model cannot predict it"):
        label(model, figure_1().without([layer]))
    with pytest.raises(SrlfwError, match=f"cannot replace {layer}"):
        label(model, figure_1(), replace=[layer])


def test_a_model_says_what_made_it(model):
    assert model.content["corpus"] == {"name": "sample", "license": "MIT"}
    assert "srlfw" in model.content["plugins"]
