import json
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opencc import OpenCC

import srlfw
from srlfw import Sentence
from support import context_of, stage_of

AWKWARD = [
    *"他买了书我们的公司發展。，！？…“”《》.,'-· \t\n\r\u3000\u200b\u200d\u0301\ufeff\x00\x1c\ud800😀𠮷㍿ﬁİ",
    "1,000", "3.5%", "http://a.com/b?c", "👨‍👩‍👧", "ＧＤＰ", "don't", "Mr.", "保险公司", "New York",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.characters(), max_size=40).map("".join)
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


@pytest.fixture(scope="module")
def english():
    words = [f"{who} {verb} the book , too ." for who in ("I", "She", "We") for verb in ("read", "sold")]
    args = [srlfw.Argument(0, 1, "ARG0"), srlfw.Argument(2, 4, "ARG1")]
    tags = ["PRP", "VBD", "DT", "NN", ",", "RB", "."]
    train = [Sentence(text.split(), tags, props=[srlfw.Proposition(1, args)]) for text in words * 3]
    return srlfw.train(srlfw.load_recipe("en_text"), srlfw.Corpus("toy", {"train": train}, "en_ptb"))


@pytest.fixture(scope="module")
def models(text_run, english):
    with_terms = srlfw.load(text_run.folder, dictionary=["了书", "new york", "。他", "公司發"])
    return {"chinese": text_run.model, "dictionary": with_terms, "english": english}


def roles(sentences):
    return [(s.words[p.predicate], a.role, s.text_of(a)) for s in sentences for p in s.props for a in p.args]


@pytest.mark.parametrize("name", ["chinese", "dictionary", "english"])
@given(TEXTS)
def test_offsets_give_the_words_and_only_white_space_is_dropped(models, name, text):
    reached, kept = 0, ""
    for sentence in models[name].label([text], any_script=True):
        assert sentence.check().words and sentence.props is not None
        for word, (start, end) in zip(sentence.words, sentence.offsets, strict=True):
            assert sentence.text[start:end] == word == word.strip()
            start, end = start + sentence.input_start, end + sentence.input_start
            assert start >= reached and text[start:end] == word
            reached, kept = end, kept + word
    assert "".join(kept.split()) == "".join(text.split())


@given(st.lists(TEXTS, max_size=4))
def test_a_texts_answer_does_not_depend_on_its_batch(text_run, texts):
    def answers(sentences):
        return [(s.words, s.pos, s.props) for s in sentences]

    label = partial(text_run.model.label, any_script=True)
    assert answers(label(texts)) == answers(s for text in texts for s in label([text]))


def test_the_sample_is_learned_from_text_alone(text_run):
    f1 = {layer: tally.total.f1 for layer, tally in text_run.report.tallies.items()}
    assert f1["words"] > 91 and f1["pos"] > 84 and f1["predicates"] > 78 and f1["arguments"] > 60
    assert not any(" " in sentence.text for sentence in text_run.predictions)


def test_script_and_width_change_nothing_but_the_characters(text_run):
    text = "这家银行为企业提供了1,000笔贷款,GDP增长3.5%!"
    other = OpenCC("s2t").convert(text).translate(FULL_WIDTH)
    (plain,), (wide,) = text_run.model(text), text_run.model(other)
    assert "".join(wide.words) == other != text
    assert (wide.offsets, wide.pos, wide.props) == (plain.offsets, plain.pos, plain.props)


def test_english_is_tokenized_as_typed(english):
    first, second = english("We sold the book. Mr. Li didn’t pay $1,000?!👍🏽")
    assert roles([first]) == [("sold", "ARG0", "We"), ("sold", "ARG1", "the book")]
    assert second.words == ["Mr.", "Li", "did", "n’t", "pay", "$", "1,000", "?!", "👍🏽"]


def test_a_dictionary_file_keeps_terms_whole_in_any_script(cli, text_run):
    Path("terms").write_bytes("\ufeff買了\r\n\r\n 很多书 3 n\r\nmac pro\tcomputer\r\nart\r\n".encode())
    labeled = cli("label", text_run.folder, "--dictionary", "terms", stdin="他买了很多书和Mac Pro和start")
    assert json.loads(labeled.out)["words"] == ["他", "买了", "很多书", "和", "Mac Pro", "和", "start"]


@pytest.mark.parametrize(
    "line",
    [
        "他买了书",
        "他/她来了",
        "见https://a.com/x",
        "[1] 见 a/b",
        "新华社(记者:张三)电",
        "日期是2024/5/1",
        "(北京) 电",
        "#话题# 好",
    ],
)
def test_text_needs_no_format(cli, text_run, line):
    assert json.loads(cli("label", text_run.folder, stdin=line).out)["text"] == line


def test_a_table_is_not_taken_for_text(cli, text_run):
    assert "is a TSV table" in cli("label", text_run.folder, stdin="1\t他来\n2\t她走\n").err


def test_a_model_that_needs_words_says_what_to_train(cli, sample_run):
    refused = cli("label", sample_run.folder, stdin="他买了书")
    assert (refused.status, "srlfw run zh_text" in refused.err) == (2, True)


def test_labeled_text_scores_against_the_corpus_it_came_from(cli, text_run):
    for format in "text", "jsonl":
        cli("convert", "sample", "--split", "dev", "--to", format, "--out", format)
    cli("label", text_run.folder, "text", "--out", "labeled")
    scores = json.loads(cli("score", "jsonl", "labeled", "--json").out)
    assert scores["metrics"]["words"]["f1"] == text_run.report.tallies["words"].total.f1
    assert scores["f1"] == pytest.approx(text_run.report.f1, abs=1)


def test_a_training_word_is_known_only_from_other_folds(registry):
    stage = stage_of(registry, "tagging", ["known_labels"])
    gold = [Sentence(["常", f"罕{number}"], ["V" if number else "N", "N"]) for number in range(10)]
    units = stage.units(context_of(registry).batch(gold))
    units.lexicon = stage.lexicon(units, stage.encode(units, gold, None))
    assert units.entry(units.batch.words).values()[:4] == ["V", "unknown", "V N", "unknown"]


def test_sinica_dev_in_both_scripts(sinica):
    run = srlfw.run("zh_text", sinica, settings={"calibration.share": 0})
    simplify = OpenCC("tw2s").convert
    dev = [s.without([]) for s in sinica.split("dev")]
    for sentence in dev:
        characters = iter(simplify("".join(sentence.words)))
        sentence.words = ["".join(next(characters) for _ in word) for word in sentence.words]
    simplified = srlfw.evaluate(run.model, srlfw.Corpus("simplified", {"dev": dev})).report
    assert sum(a.words != b.words for a, b in zip(dev, sinica.split("dev"), strict=True)) > 900
    assert run.report.tallies["words"].total.f1 >= 92.5
    assert run.report.f1 >= 59
    assert abs(simplified.f1 - run.report.f1) < 1
    assert [s.text for s in run.model("他来了，她走了。")] == ["他来了，", "她走了。"]


def test_unannotated_text_in_a_corpus_is_left_out(sample):
    train, dev = (
        [one for s in sample.split(name)[:80] for one in (s, s.only([]))] for name in ("train", "dev")
    )
    run = srlfw.run("zh_text", srlfw.Corpus("mixed", {"train": train, "dev": dev}, "zh_ctb"))
    assert run.report.left_out["sentences"] == len(dev) // 2
    assert run.report.f1 > 30


def test_segmented_text_is_read_whatever_its_spaces(cli):
    converted = cli(
        "convert", "-", "--format", "segmented", "--to", "segmented", stdin="他\u3000来  了\n\u3000\n"
    )
    assert converted.out == "他 来 了\n"
