import json
import random
from pathlib import Path

import pytest

import srlfw
from format_examples import parse, write
from srlfw import SrlfwError
from support import write_jsonl

TEXT = "他买了三本书。"
WORDS = {"text": TEXT, "words": ["他", "买", "了", "三本书", "。"], "pos": ["PN", "VV", "AS", "NN", "PU"]}


def read(record, predicate, *args):
    props = [{"predicate": predicate, "args": [{"role": "ARG1", **arg} for arg in args]}]
    return parse("jsonl", json.dumps(record | {"props": props}))[0]


def spans(sentence):
    return [
        (
            sentence.offsets[p.predicate],
            [(a.role, sentence.offsets[a.start][0], sentence.text_of(a)) for a in p.args],
        )
        for p in sentence.props
    ]


@pytest.mark.parametrize("record", [WORDS, {"text": TEXT}])
@pytest.mark.parametrize(
    "predicate", ["买", {"char_start": 1, "char_end": 2}, {"text": "买", "char_start": 1}]
)
@pytest.mark.parametrize(
    "arg", [{"text": "书"}, {"char_start": 5, "char_end": 6}, {"char_start": 5, "text": "书"}]
)
def test_a_span_is_its_text_or_its_characters(record, predicate, arg):
    sentence = read(record, predicate, arg)
    assert spans(sentence) == [((1, 2), [("ARG1", 5, "书")])]
    assert (sentence.provisional_words, sentence.pos) == ("words" not in record, None)
    assert srlfw.from_json(srlfw.to_json(sentence)) == sentence


def test_without_words_start_and_end_count_characters():
    sentence = read({"text": TEXT}, {"start": 1, "end": 2}, {"start": 3, "end": 6})
    assert spans(sentence) == [((1, 2), [("ARG1", 3, "三本书")])]
    assert "words" not in json.loads(srlfw.to_json(sentence))
    with pytest.raises(SrlfwError, match="it has no words"):
        write("slashed", [sentence])


def test_characters_correct_what_label_wrote_and_words_are_cut_to_fit():
    sentence = read(WORDS, "买了", {"start": 3, "end": 4, "text": "三本书", "char_start": 5, "char_end": 6})
    assert sentence.words == ["他", "买了", "三本", "书", "。"]
    assert spans(sentence) == [((1, 3), [("ARG1", 5, "书")])]


def test_words_that_already_fit_keep_their_tags():
    assert read(WORDS, 1, {"text": "三本书"}) == read(WORDS, 1, {"start": 3, "end": 4, "text": "三 本 书"})
    assert read(WORDS, 1, {"text": "三本书"}).pos == WORDS["pos"]


@pytest.mark.parametrize(
    ("record", "text", "kept"), [(WORDS, "三本书", True), (WORDS, "书", False), ({"text": TEXT}, "书", False)]
)
def test_a_plugins_layers_are_dropped_with_the_words_that_they_count(cli, record, text, kept):
    on_words = {"entities": [{"start": 3, "end": 4, "label": "X"}], "links": [[3, 3]]}
    others = {"genre": "story", "mine": [3, 4]}
    props = [{"predicate": "买", "args": [{"role": "ARG1", "text": text}]}]
    write_jsonl("in.jsonl", [record | on_words | others | {"props": props}])
    finished = cli("convert", "in.jsonl", "--plugin", Path(__file__).parents[2] / "entity_plugin.py")
    assert srlfw.from_json(finished.out).extra == others | (on_words if kept else {})


def test_english_text_is_whole_words_and_a_phrasal_verb_has_particles():
    sentence = read(
        {"text": "Then he gave up the fight."}, "gave up", {"text": "he"}, {"start": 15, "end": 25}
    )
    assert spans(sentence) == [((8, 12), [("ARG1", 5, "he"), ("ARG1", 16, "the fight")])]
    assert [sentence.words[word] for word in sentence.props[0].particles] == ["up"]
    assert srlfw.from_json(srlfw.to_json(sentence)) == sentence


@pytest.mark.parametrize(
    ("record", "predicate", "arg", "message"),
    [
        (WORDS, 1, {"start": 3, "end": 4, "text": "书"}, "count words, give '三本书'; delete whichever"),
        (WORDS, 1, {"char_start": 3, "char_end": 5, "text": "书"}, "count characters, give '三本'"),
        (WORDS, 1, {"start": 0, "end": 1, "char_start": 3, "char_end": 5, "text": "书"}, "give '三本'"),
        (WORDS, 1, {"start": 5, "end": 6, "text": "书"}, "outside the 5 words"),
        (WORDS, 1, {"text": "车"}, "not in the sentence"),
        (WORDS, 1, {"start": 1}, "both start and end"),
        (WORDS, 1, {}, "needs its text"),
        (WORDS, 3, {"text": "书"}, "inside the predicate '三本书'"),
        (WORDS | {"text": "她卖了"}, 1, {"char_start": 0, "char_end": 1}, "that its words spell"),
        ({"text": TEXT}, 1, {"text": "书"}, 'has no "words"'),
        ({"text": TEXT}, "买", {"start": 3, "end": 4, "text": "三本书"}, "count characters, give '三'"),
        ({"text": TEXT}, "买", {"start": 5, "end": 9}, "outside the 7"),
        ({"text": TEXT}, "买", {"start": -2, "end": 6}, "outside the 7"),
        ({"text": "书店卖书"}, "卖", {"text": "书"}, 'more than once.*"char_start": 0 or 3'),
        ({"text": "卖" + "书" * 1000}, "卖", {"start": 1, "end": 2}, "past the limit"),
    ],
)
def test_a_doubtful_span_is_refused_with_its_line(record, predicate, arg, message):
    with pytest.raises(SrlfwError, match=f"^file, line 1: .*{message}"):
        read(record, predicate, arg)


def test_any_spans_survive_reading_and_a_models_words(text_run, sample):
    rng = random.Random(0)
    for text in (sentence.raw_text() for sentence in sample.split("dev")):
        a, b, c, d, e = sorted(rng.sample(range(len(text) + 1), 5))
        sentence = read(
            {"text": text}, {"start": b, "end": c}, {"start": a, "end": b}, {"start": d, "end": e}
        )
        (cut,) = text_run.model.label([sentence], keep=["arguments"])
        assert spans(cut) == spans(sentence) == [((b, c), [("ARG1", a, text[a:b]), ("ARG1", d, text[d:e])])]
        assert "".join(cut.words) == text and len(cut.pos) == len(cut.words) and not cut.provisional_words


def test_spans_by_characters_are_scored_and_their_provisional_words_are_not(text_run):
    args = [{"role": "ARG0", "text": "他"}, {"role": "ARG1", "text": "书"}]
    write_jsonl("gold.jsonl", [{"text": "他买了书。", "props": [{"predicate": "买", "args": args}]}])
    report = srlfw.evaluate(text_run.model, "gold.jsonl").report
    assert (report.f1, report.counts.correct, "words" in report.tallies) == (100, 2, False)


def events(cli, model, texts):
    records = map(json.loads, cli("label", model, stdin="\n".join(texts)).out.splitlines())
    return [
        {(r["words"][p["predicate"]], arg["role"], arg["text"]) for p in r["props"] for arg in p["args"]}
        for r in records
    ]


def test_labels_own_output_is_corrected_by_characters_and_learned(cli, text_run):
    record = json.loads(cli("label", text_run.folder, stdin="他买了大苹果。").out)
    del record["pos"]
    assert "果" not in record["words"]
    record["props"][0]["args"][-1] |= {"char_start": 5, "char_end": 6}
    write_jsonl("corrected.jsonl", [record])
    finished = cli("run", "--from", text_run.folder, "--corpus", "corrected.jsonl", "--out", "new")
    assert finished.status == 0, finished.err
    assert events(cli, "new", [record["text"]]) == [{("买", "ARG0", "他"), ("买", "ARG1", "果")}]
    assert "pos: corrected.jsonl has nothing to teach it" in finished.err


def test_another_labelers_spans_are_learned_with_the_models_words(cli, text_run):
    wanted = {
        "星澜科技昨天并购华岭。": {("并购", "ARG0", "星澜科技"), ("并购", "ARG2", "华岭")},
        "她去了北京。": {("去", "ARG0", "她"), ("去", "ARGM-DIR", "北京")},
    }

    def place(text, part):
        return {"start": text.index(part), "end": text.index(part) + len(part)}

    args = {
        text: [{"role": role, **place(text, part)} for _, role, part in own] for text, own in wanted.items()
    }
    records = [
        {"text": text, "props": [{"predicate": place(text, min(own)[0]), "args": args[text]}]}
        for text, own in wanted.items()
    ]
    write_jsonl("other.jsonl", records * 5)
    assert cli("run", "--from", text_run.folder, "--corpus", "other.jsonl", "--out", "new").status == 0
    assert events(cli, "new", wanted) == list(wanted.values()) != events(cli, text_run.folder, wanted)
    assert "昨天" in srlfw.load("new")("星澜科技昨天并购华岭。")[0].words
    with pytest.raises(SrlfwError, match=r"other.jsonl, line 1: .*no words.*--from"):
        srlfw.train(srlfw.load_recipe("zh_text"), srlfw.load_corpus("other.jsonl", whole_as="train"))


def test_sentences_without_words_train_beside_others(sample):
    own = [*sample.split("train")[:40], read({"text": TEXT}, "买", {"text": "他", "role": "ARG9"})]
    recipe = srlfw.load_recipe("zh_text", {"calibration.share": 0})
    assert "ARG9" in srlfw.train(recipe, sample, own).roles
