from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from xml.etree import ElementTree

import pytest

import srlfw
from srlfw import SrlfwError, Tree
from support import marked

WORDS = ["他", "买", "了", "书"]


@pytest.fixture(scope="module")
def model(text_run):
    return srlfw.load(text_run.folder)


def cells(html):
    return [[cell.text or "" for cell in row] for row in ElementTree.fromstring(html).iter("tr")]


def test_a_model_takes_a_text_words_or_a_stream(model):
    (from_text,) = model("他买了书")
    assert [(arg.role, from_text.text_of(arg)) for arg in from_text.props[0].args] == [
        ("ARG0", "他"),
        ("ARG1", "书"),
    ]
    assert model(WORDS).props == from_text.props
    assert model(WORDS, predicates=[]).props == []
    assert model(WORDS, pos=["NR", "VV", "AS", "NN"]).pos[0] == "NR"
    streamed = model(iter(["他来了。她走了。\n", "\n", WORDS]))
    assert [(s.input_line, s.input_start) for s in streamed] == [(1, 0), (1, 4), (3, None)]


def test_an_endless_stream_is_labeled_as_it_comes(model):
    assert len(list(islice(model(f"他买了{number}本书" for number in count()), 3))) == 3


def test_nothing_gives_nothing_and_no_verb_no_proposition(model):
    assert model("") == model(" \n") == list(model.label([])) == []
    assert [model(text)[0].props for text in ("书", "。", "😀")] == [[], [], []]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model(["他来了。", "她走了。"]), "for a list of texts"),
        (lambda model: model(["他买了书", "她去了北京"]), "for a list of texts"),
        (lambda model: model(["他买了书"]), "for a list of texts"),
        (lambda model: model(["价格上涨", "公司的新产品"]), "for a list of texts"),
        (lambda model: model(WORDS, pos=["PN"]), "4 words, but 1"),
        (lambda model: model(WORDS, predicates=[4]), "out of range"),
        (lambda model: model("他来了", predicates=[1]), "go with a list of words"),
        (lambda model: model(float("nan")), "is nan, which is neither text"),
        (lambda model: list(model.label("他来了")), "on one string"),
        (lambda model: list(model.label([None])), "input 1 is None"),
    ],
)
def test_a_wrong_call_says_how_to_call(model, call, message):
    with pytest.raises(SrlfwError, match=message):
        call(model)


def test_real_words_are_never_taken_for_texts(model, sample):
    coarse = [["保险公司", "提供", "保险服务"], ["中华人民共和国", "成立"], ["他", "吃饭"], ["北京大学"]]
    for words in [*coarse, *(sentence.words for sentence in sample.split("dev"))]:
        assert model(words).words == words


def test_threads_can_share_a_model(model, sample):
    texts = [sentence.raw_text() for sentence in sample.split("train")[:200]]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(model, texts)) == list(map(model, texts))


def test_a_sentence_draws_its_layers_and_its_words_stay_text():
    sentence = marked("[A0 <b>/N &/N] [V 来/V]", tree=Tree("S", [Tree("<i>", [0, 1]), 2], [0]))
    sentence.props[0].args.append(srlfw.Argument(1, 2, '"X"', 0.5))
    assert cells(sentence._repr_html_()) == [
        ["", "S"], ["", "*<i>", ""], ["", "<b>", "&", "来"], ["tags", "N", "N", "V"],
        ["来", "A0", "V"], ["来", "", '"X" 50%', ""],
    ]  # fmt: skip


def test_results_draw_themselves(model, text_run):
    assert model("他来了。她走了。")._repr_html_().count("<table") == 2
    assert cells(text_run._repr_html_())[1][::6] == ["Arguments", f"{text_run.report.f1:.2f}"]
