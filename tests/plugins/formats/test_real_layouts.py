"""Files as shared tasks and other tools lay them out, read with no option."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import srlfw
from format_examples import Notes, counts, parse, roles, tabbed, write

PLAIN = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
UP = "UP:PRED UP:ARGHEADS UP:ARGSPANS"
WORDS = [
    "1 Old old ADJ JJ _ 2 amod _ _",
    "2 dogs dog NOUN NNS _ 3 nsubj _ _",
    "3 want want VERB VBP _ 0 root _ _",
    "4 sleep sleep VERB VB _ 3 xcomp _ _",
]
ROLES = ["_ _ _", "_ _ _", "want.01 A1:4|A0:2 A1:4-4|A0:1-2", "sleep.01 _ _"]
MERGED = tabbed("\n".join(map(" ".join, zip(WORDS, ROLES, strict=True))))
TWINS = tabbed("""\
1 Geese goose geese NNS NN _ _ 2 0 SBJ ROOT _ _ A0
2 fly fly fly VBP NN _ _ 0 1 ROOT NMOD Y fly.01 _

""")


def read(text, name="file.txt"):
    Path(name).write_text(text, "utf-8")
    return list(srlfw.read(name))


def test_conll2008_is_read_by_its_split_words():
    text = tabbed("""\
1 Ice-cold ice-cold JJ JJ Ice ice NN 3 HMOD _ _
2 _ _ _ _ - - HYPH 1 HYPH _ _
3 _ _ _ _ cold cold JJ 4 NMOD _ _
4 rain rain NN NN rain rain NN 5 SBJ _ A1
5 fell fall VBD VBD fell fall VBD 0 ROOT fall.01 _

1 1990 1990 CD CD 1990 1990 CD 0 ROOT _
2 . . . . . . . 1 P _

""")
    first, second = read(text, "train.closed")
    assert first.words == ["Ice", "-", "cold", "rain", "fell"]
    assert (roles(first), first.props[0].roleset, second.props) == ({4: [(3, 4, "A1")]}, "fall.01", [])
    assert write("conll2008", [first, second]) == text


def test_conll2009_under_comments_and_with_dashes_for_blanks():
    clean = tabbed("""\
1 Owls owl owl NNS NNS _ _ 3 3 SBJ SBJ _ _ A0
2 - - - : : _ _ 3 3 P P _ _ _
3 hoot hoot hoot VBP VBP _ _ 0 0 ROOT ROOT Y hoot.01 _

1 Hush _ _ UH UH _ _ 0 0 ROOT ROOT _ _
""")
    assert [roles(sentence) for sentence in read(clean)] == [{2: [(0, 1, "A0")]}, {}]
    assert read(clean.replace("_", "-")) == read(clean)
    assert read("# by hand\n\n# 1\n" + clean.replace("\n\n", "\n\n# 2\n")) == read(clean)


def test_conll2009_gives_its_predicted_columns_and_gold_on_request(cli):
    for format, lemmas, tags, heads in [
        ("conll2009", ["geese", "fly"], ["NN", "NN"], [-1, 0]),
        ("conll2009:columns=gold", ["goose", "fly"], ["NNS", "VBP"], [1, -1]),
    ]:
        converted = cli("convert", "-", "--format", format, stdin=TWINS).out
        assert [json.loads(converted)[key] for key in ("lemmas", "pos", "dependency_heads")] == [
            lemmas, tags, heads
        ]  # fmt: skip
        assert cli("convert", "-", "--to", "conll2009", stdin=converted).out == TWINS


def test_conll2005_with_named_entities_second():
    (sentence,) = read("Ann (PER*) NNP (S(NP*) - - (A0*)\nswims * VBZ (VP*)) 01 swim (V*)\n")
    assert (sentence.pos, roles(sentence)) == (["NNP", "VBZ"], {1: [(0, 1, "A0")]})


def test_words_lemmas_and_span_tags_under_the_suffix_of_props():
    text = tabbed("猫 - B-A0 B-A0\n想 想 B-V O\n睡 睡 B-A1 B-V\n\n嗯 -\n\n走 走 B-V\n")
    sentences = read(text, "learners.props")
    assert list(map(roles, sentences)) == [{1: [(0, 1, "A0"), (2, 3, "A1")], 2: [(0, 1, "A0")]}, {}, {0: []}]
    assert [(s.words[0], s.pos) for s in sentences] == [("猫", None), ("嗯", None), ("走", None)]


@pytest.mark.parametrize("rows", ["Ann NNP ARG0\nswims VBZ _\n", "Ann NNP (A1*) (A0*)\nswims VBZ * (V*)\n"])
def test_roles_that_are_no_predicates_are_named(rows):
    with pytest.raises(srlfw.SrlfwError, match="line 1: column 3 has roles such as A"):
        read(rows, "a.conll2005")


def test_slashed_with_only_the_predicate_marked():
    text = "猫/NN 想/VV/rel 吃/VV 1/2/CD \n猫/NN 想/VV 吃/VV/rel 1/2/CD \n"
    (sentence,) = read(text)
    assert (sentence.words, roles(sentence)) == (["猫", "想", "吃", "1/2"], {1: None, 2: None})
    assert read(write("slashed", [sentence])) == [sentence]


def test_sinica_with_no_space_after_its_number():
    (sentence,) = read("#2:2.[15]S(theme:NP(Head:Nab:貓)|Head:VA12:睡)#。(PERIODCATEGORY)\n")
    assert (sentence.id, roles(sentence)) == ("2:2.[15]", {1: [(0, 1, "theme")]})


@pytest.mark.parametrize("header", [f"# global.columns = {PLAIN} {UP}\n", ""])
def test_universal_propositions_2_merged_with_its_words(header):
    first, second = read(header + MERGED + "\n" + tabbed("1 Oh oh INTJ UH _ 0 root _ _ _ _ _"))
    assert (roles(first), second.props) == ({2: [(1, 2, "A0"), (3, 4, "A1")], 3: []}, [])
    assert (first.words[1], first.props[0].roleset) == ("dogs", "want.01")
    assert roles(read(write("conllu", [first]))[0]) == roles(first)
    assert roles(parse("conllu:roles=spans", header + MERGED)[0])[2] == [(0, 2, "A0"), (3, 4, "A1")]


def test_universal_propositions_2_alone():
    rows = tabbed("1-2 _ _ _\n" + "\n".join(f"{number} {row}" for number, row in enumerate(ROLES, 1)))
    first, second = read(f"# global.columns = ID {UP}\n# sent_id = a\n{rows}\n# sent_id = b\n1\t_\t_\t_\n")
    assert (first.words, roles(first)[2]) == (["_"] * 4, [(1, 2, "A0"), (3, 4, "A1")])
    assert (second.id, second.props) == ("b", [])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1 go.01 A0", "line 4: 3 columns, where `# global.columns` names 4"),
        ("1 go.01 A0 _", "line 4: cannot read 'A0'"),
        ("1 _ A0:1 _", "line 4: the row has arguments, but no predicate"),
        ("1 go.01 A0:2 _", "line 4: "),
    ],
)
def test_a_fault_under_a_header_names_its_line(row, message):
    with pytest.raises(srlfw.SrlfwError, match=message):
        read(f"# global.columns = ID {UP}\n1 _ _ _\n\n{row}\n")


def test_columns_come_in_the_headers_order():
    (sentence,) = read("# global.columns = UPOS FORM\nNOUN\tIce cream\nVERB\tmelts\n")
    assert (sentence.words, sentence.pos, sentence.props) == (["Ice cream", "melts"], ["NOUN", "VERB"], None)


@pytest.mark.parametrize(
    ("header", "key"), [(f"# global.columns = {PLAIN} MY:ROLE\n", "MY:ROLE"), ("", "column_11")]
)
def test_a_column_that_is_not_understood_is_kept_and_named(header, key):
    (sentence,) = read(header + tabbed("\n".join(f"{row} *" for row in WORDS)))
    assert (sentence.props, sentence.extra[key]) == (None, ["*"] * 4)
    write("conllu", [sentence], notes := Notes())
    assert key in notes.heard[0]


def test_a_sentence_with_no_predicate_has_none_if_its_file_marks_them():
    bare, marked = (
        tabbed("1 Ach ach INTJ ITJ _ 0 root _ _\n\n"),
        tabbed("1 Geh gehen VERB V _ 0 root Y go.01 _\n\n"),
    )
    assert list(map(roles, read(bare + marked + bare))) == [{}, {0: []}, {}]
    assert list(map(roles, read(bare + bare))) == [None, None]


def test_public_samples(data_folder):
    assert counts(list(srlfw.read(data_folder / "srl4il/eng.l1.props")))[0] == 150
    assert all(s.props is not None for s in srlfw.read(data_folder / "samples/de-up-dev.conllu"))


@pytest.mark.parametrize("indent", [None, 0, 2])
@given(st.lists(st.text('猫a"\\{}[],:\n', min_size=1), max_size=4), st.booleans())
def test_a_json_array_is_read_like_its_records(indent, texts, bare):
    records = texts if bare else [{"text": text, "more": [{"a": [1]}]} for text in texts]
    assert [sentence.text for sentence in parse("jsonl", json.dumps(records, indent=indent))] == texts


@pytest.mark.parametrize(
    "text", ['["雨停了。",\n "猫睡了。"]', '{\n "text": "雨停了。"\n}\n{\n "text": "猫睡了。"\n}']
)
def test_label_takes_json_that_is_not_in_lines(cli, text_run, text):
    lines = cli("label", text_run.folder, stdin=text).out.splitlines()
    assert [json.loads(line)["text"] for line in lines] == ["雨停了。", "猫睡了。"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[\n{"text": "a"},\n{"text": "b"', "line 3: the JSON ends before its brackets close"),
        ('[{"text": "a"}]\n[{"text": "b"}]', "line 2: more follows"),
        ('[\n{"text": "a"},\n7]', "line 3: Expected `object`"),
        (r'{"text": "\ud83d\ude00 \\ud800 \ud83e"}', r"line 1: \\ud83e is half of a character"),
        (r'{"text": "\ude00 and more"}', r"line 1: \\ude00 is half of a character"),
    ],
)
def test_bad_json_names_its_line_and_cause(text, message):
    with pytest.raises(srlfw.SrlfwError, match=message):
        read(text, "a.json")
