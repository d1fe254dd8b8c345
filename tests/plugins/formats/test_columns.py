"""The formats with a row for each word, and `slashed`."""

import pytest

import srlfw
from format_examples import EXAMPLES, chunks, counts, parse, roles, tabbed, write
from srlfw import Argument, Proposition, Sentence, Tree


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("props", "-\n\ngo (V*)\n- (A1*\n- *\n", r"line 4: the span \(A1\* is never closed"),
        ("props", "go (V*)\n- *)\n", "line 2: .* closes a span that is not open"),
        ("props", "go (V*)\n- (A1*A0)\n", "line 2: .* closes a span that is not open"),
        ("props", "go (V*)\n- A1\n", "line 2: cannot read 'A1'"),
        ("props", "go (V*) *\n- * *\n", "line 1: 1 predicates, but 2 columns"),
        ("props", "go\n- *\n- *\n", "line 1: 1 columns, where the sentence's other rows have 2"),
        ("conll2005", "a X - (A0*)\nb V go (V*)\nc V go *\n", "line 1: 2 predicates, but 1 columns"),
        ("conll2005", "a X - (A0*)\nb V go (V*)\nc X - A1\n", "line 3: cannot read 'A1'"),
        ("conll2005", "a X (S* - (A0*)\nb V * go (V*)\n", r"line 1: the span \(S\* is never closed"),
        ("conll2005", "a X B-A0\nb V O\n", "line 1: .*no predicate"),
        ("conll2012", "d 0 0 a X * -\n", "line 1: 7 columns, where a row has at least 8"),
        ("conll2012", "d 0 0 a X (S* - -\nd 0 1 b X * - -\n", "line 1: the bracket of 'S' is never closed"),
        ("conll2012", "d 0 0 a X * - -\nd 0 1 b X *) - -\n", "line 2: a bracket closes that was never"),
        ("conll2012", "d 0 0 a X * - -\nd 1 0 b X * - -\n", "line 2: the word numbers start again"),
        ("conll2000", "a X B-NP\nb X NP\n", "line 2: cannot read the tag 'NP'"),
        ("conll2000", "a X B-NP O\n", "line 1: 4 columns"),
        ("conll2000", "a X O\n" * 1001, "line 1: 1,001 words is past the limit of 1,000"),
        ("conll2000", "\n" + "a X O\n" * 20_000, "line 2: no blank line follows"),
        ("conllu", "# c\n1 a _ X _ _ 0 r _ _\n3 b _ X _ _ 1 r _ _\n", "line 3: the row is numbered '3'"),
        ("conllu", "# c\n1-2 ab\n1 a _ X _ _ 7 r _ _\n", "line 3: the head '7' is not 0 or one of the 1"),
        ("conllu", "1 a _ X _ _ 0 r _ _ _ A0\n", "line 1: 0 predicates, but 1 columns"),
        ("conllu", "1 a _ X\n", "line 1: 4 columns, where a row has at least 10"),
        ("conll2009", "1 a a a X X _ _ 0 0 r r Y a.01 _ _\n", "line 1: 1 predicates, but 2 columns"),
        ("slashed", "a/X/O\na/X/S-A0 b/V/rel c/X\n", "line 2: cannot read 'c/X'"),
        ("slashed", "a/X/A0 b/V/rel\n", "line 1: word 0: cannot read the tag 'A0'"),
        ("slashed", "a/X/A0 b/V/V c/X/A1\n", "line 1: word 0: cannot read the tag 'A0'"),
        ("slashed", "a/X/S-A0 b/V/O\n", "line 1: the line has arguments, but no word whose role is rel"),
        ("cpb", "chtb_001.fid 0 1 gold 看.01 ----- 1:0-rel\n", "line 1: .*corpus TOML"),
    ],
    ids=lambda value: value[:30],
)
def test_malformed_record_names_its_line_and_cause(format, text, message):
    with pytest.raises(srlfw.SrlfwError, match=f"^file, {message}"):
        parse(format, text)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("B-ARGM-LOC I-ARGM-LOC O", [(0, 2, "ARGM-LOC")]),
        ("B I B", [(0, 2, "X"), (2, 3, "X")]),
        ("I-NP I-NP I-VP O I-VP", [(0, 2, "NP"), (2, 3, "VP"), (4, 5, "VP")]),
        ("I-NP B-NP I-NP", [(0, 1, "NP"), (1, 3, "NP")]),
        ("B-NP E-NP E-NP S-NP I-NP", [(0, 2, "NP"), (2, 3, "NP"), (3, 4, "NP"), (4, 5, "NP")]),
        ("O O", []),
    ],
)
def test_tags_of_every_scheme(tags, expected):
    (chunked,) = parse("conll2000", "".join(f"# # {tag}\n" for tag in tags.split()))
    (labeled,) = parse("slashed", "".join(f"a/b/N/{tag} " for tag in tags.split()) + "go/V/rel")
    assert chunks(chunked) == expected
    assert roles(labeled) == {len(tags.split()): expected}
    assert (chunked.words[0], labeled.words[0]) == ("#", "a/b")


def test_tabs_let_a_word_hold_a_space():
    for text in "New York\tNNP\tB-NP\n", "New York\tNNP\tB-NP\nis\tVBZ\tO\n":
        assert parse("conll2000", text)[0].words[0] == "New York"
    assert "\tNew York\t" in write("conllu", [Sentence(["New York"])])


def test_two_columns_are_tags_or_chunks():
    tagged, chunked = parse("conll2000", "a DT\ndog NN\n\na B-NP\ndog I-NP\n")
    assert (tagged.pos, tagged.chunks) == (["DT", "NN"], None)
    assert (chunked.pos, chunks(chunked)) == (None, [(0, 2, "NP")])


@pytest.mark.parametrize(
    "rows",
    [
        ("We - (A0*)", "left leave (V*)", "Rome - (A1*)"),
        ("We PRP - (A0*)", "left VBD leave (V*)", "Rome NNP - (A1*)"),
        ("We PRP\t- (A0*)", "left VBD\tleave (V*)", "Rome NNP\t- (A1*)"),
        ("We PRP (A0*)", "left VBD (V*)", "Rome NNP (A1*)"),
        ("We PRP - B-A0", "left VBD leave B-V", "Rome NNP - B-A1"),
        ("We PRP S-A0", "left VBD rel", "Rome NNP S-A1"),
    ],
)
def test_columns_of_other_toolkits_are_known_by_shape(rows, tmp_path):
    (tmp_path / "train.txt").write_text("\n".join(rows))
    (sentence,) = srlfw.read("train.txt")
    assert sentence.words == ["We", "left", "Rome"]
    assert sentence.pos == (["PRP", "VBD", "NNP"] if "PRP" in rows[0] else None)
    assert roles(sentence) == {1: [(0, 1, "A0"), (2, 3, "A1")]}
    assert (sentence.tree, sentence.chunks) == (None, None)


def test_all_of_conll2005s_columns_at_once():
    (sentence,) = parse(
        "conll2005",
        """We   *      PRP (NP*) (S* (S(NP*)  -  -     (A0*)
           left *      VBD (VP*) *   (VP*     01 leave (V*)
           Rome (LOC*) NNP (NP*) *)  (NP*)))  -  -     (A1*)""",
    )
    assert sentence.pos == ["PRP", "VBD", "NNP"]
    assert chunks(sentence) == [(0, 1, "NP"), (1, 2, "VP"), (2, 3, "NP")]
    assert sentence.tree == Tree("S", [Tree("NP", [0]), Tree("VP", [1, Tree("NP", [2])])])
    assert (sentence.props[0].lemma, sentence.props[0].roleset) == ("leave", "leave.01")


def test_ontonotes_lemma_without_a_roleset_is_no_predicate():
    sentence = parse("conll2012", EXAMPLES["conll2012"])[0]
    assert [prop.roleset for prop in sentence.props] == ["想.01", "看.02"]
    assert sentence.document == "d/1"


def test_skeleton_has_masked_words_and_particles():
    (sentence,) = parse("conll2012", "d 3 0 [WORD] VB (VP* give give_up.07 (V*\nd 3 1 [WORD] RP *) - - *)\n")
    assert sentence.words == ["_", "_"]
    assert sentence.props == [Proposition(0, [], "give", "give_up.07", [1])]


def test_same_verb_twice_and_nested_arguments():
    props = [Proposition(0, [Argument(1, 4, "A1"), Argument(1, 2, "A2")]), Proposition(2, [])]
    text = write("props", [Sentence(["say", "I", "say", "so"], props=props)])
    assert text == "say\t(V*)\t*\n-\t(A1(A2*)\t*\nsay\t*\t(V*)\n-\t*)\t*\n\n"


def test_conllu_comes_back_as_it_was():
    text = tabbed("""\
# newdoc id = d
# note = kept
# sent_id = 1
# text = Don't #go
1-2 Don't _ _ _ _ _ _ _ _
1 Do do AUX VBP Mood=Imp 3 aux 3:aux _
2 n't not PART RB _ 3 advmod 3:advmod _
2.1 you you PRON PRP _ _ _ 3:nsubj _
3 #go go VERB VB _ 0 root 0:root SpaceAfter=No

1 _ _ SYM NFP _ 0 root _ _

""")
    first, second = parse("conllu", text)
    assert (first.words, first.pos, first.props) == (["Do", "n't", "#go"], ["AUX", "PART", "VERB"], None)
    assert (first.id, first.text, second.document) == ("1", "Don't #go", "d")
    assert write("conllu", parse("jsonl", write("jsonl", [first, second]))) == text
    assert parse({"name": "conllu", "tags": "xpos"}, text)[0].pos == ["VBP", "RB", "VB"]


def test_conllu_with_marks_in_place_of_its_last_columns():
    text = "# sentence-text: 我 走\n1 我 _ PRON _ _ 2 r _ _ A0\n2 走 _ VERB _ _ 0 r Y go.01 _\n\n"
    labeled, none = parse("conllu", text + "# sentence-text: 好\n\n1 好 _ ADJ _ _ 0 r _ _\n")
    assert (roles(labeled), labeled.props[0].roleset, none.props) == ({1: [(0, 1, "A0")]}, "go.01", [])


def test_conll2009_keeps_its_predicted_columns_and_falls_back_on_them():
    assert write("conll2009", parse("conll2009", EXAMPLES["conll2009"])) == EXAMPLES["conll2009"] + "\n"
    (blind,) = parse("conll2009", "1 ran _ run _ VBD _ _ _ 0 _ ROOT Y\n")
    assert (blind.pos, blind.props) == (["VBD"], [Proposition(0, None, "run")])


def test_predicate_may_be_its_own_argument_and_a_word_may_have_two_roles():
    (sentence,) = parse("conll2009", "1 owner _ _ NN NN _ _ 0 0 r r Y owner.01 A0|A2\n")
    assert roles(sentence) == {0: [(0, 1, "A0"), (0, 1, "A2")]}


@pytest.mark.parametrize(("name", "senses"), [("en_ewt-up-dev.conllu", 10), ("zh-up-dev.conllu", 9)])
def test_samples_equal_an_independent_count(name, senses, data_folder):
    path = data_folder / "samples" / name
    rows = [line.split("\t") for line in path.read_text("utf-8").split("\n") if line.split("\t")[0].isdigit()]
    assert counts(list(srlfw.read(path))) == (
        sum(row[0] == "1" for row in rows),
        len(rows),
        sum(row[senses] not in ("_", "") for row in rows),
        sum(cell not in ("_", "", "V", "C-V") for row in rows for cell in row[senses + 1 :]),
    )


@pytest.mark.parametrize("words", [["1/2", "a"], ["1/2", "3/4"], ["a/b"]])
def test_slashed_without_roles_has_words_with_slashes(words):
    sentence = Sentence(words, ["I"] * len(words))
    assert parse("slashed", write("slashed", [sentence])) == [sentence]
