import json
import random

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
