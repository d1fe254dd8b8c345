"""The formats of bracketed trees."""

import pytest

import srlfw
from format_examples import EXAMPLES, parse, roles, write
from srlfw import Sentence, Tree
from srlfw.sentences import MAX_TREE_DEPTH

SGML = """\
<DOC>
<DOCID>XH.(1996).0001</DOCID>
<HEADER>
新华社 (电)
<DATE>1996-02-15</DATE>
</HEADER>
<BODY>
<HEADLINE>
<S ID=1>
( (IP-HLN (NP-PN-SBJ-1(NR 上\u3000海))

          (VP=2 (VV 发展) (NP-OBJ (-NONE- *T*-1)))) )
</S>
</HEADLINE>
<S ID=2>( (FRAG (PU <)
  (NN 完)) (PU -RRB-) )</S>
</BODY>
</DOC>
"""


def test_trees_among_sgml(tmp_path):
    (tmp_path / "unnamed").write_text(SGML, "gb18030")
    first, second = srlfw.read("unnamed", encoding="gb18030")
    assert first.words == ["上\u3000海", "发展"]
    assert first.tree == Tree("IP-HLN", [Tree("NP-PN-SBJ-1", [0]), Tree("VP=2", [1])])
    assert (second.words, second.tree) == (["<", "完", ")"], Tree("TOP", [Tree("FRAG", [0, 1]), 2]))
    assert (first.origin.line, second.origin.line) == (10, 15)


def test_empty_elements_can_be_kept():
    assert parse({"name": "penn", "keep_empty": True}, EXAMPLES["penn"])[0].words[2] == "*PRO*"


def test_penn_writes_brackets_as_the_treebank_does():
    assert write("penn", [Sentence(["(", "a"], ["-LRB-", "X"], tree=Tree("S", [0, 1]))]) == (
        "(S (-LRB- -LRB-) (X a))\n"
    )


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("penn", "(S (X a))\n\n(S (NP (X a)\n(S (X b))\n", "line 3: the tree that starts here never closes"),
        ("penn", "(S (X a))\n(S\n(X a)))\n", "line 3: a bracket closes that was never opened"),
        ("penn", "(S (X a)) (S (X b))\n", "line 1: the brackets do not make one tree"),
        ("penn", "(S (X a b))\n", "line 1: 'a b..' is no part of a tree"),
        ("penn", "(S (X a) b)\n", "line 1: 'b.' is no part of a tree"),
        ("penn", "(S (NP) (X a))\n", r"line 1: \(NP\) has neither a word nor children"),
        ("penn", "(S (X a))\nstray\n", "line 2: 'stray' is no part of a tree"),
        ("penn", "\n<HEADER>\n(S (X a))\n", "line 2: <HEADER> is never closed"),
        ("tct", "[np-0 a/n ]\n[np-0 a/n\n", "line 2: the tree that starts here never closes"),
        ("tct", "[np-2 a/n b/n ]\n", "line 1: 'np' has head 2, but 2 children"),
        ("tct", "[np-0 a b/n ]\n", "line 1: cannot read 'a'"),
        ("tct", "[np ]\n", "line 1: the phrase 'np' has no children"),
        ("sinica", "#1 NP(Head:Na:a)#\n#2 NP(Head:a)#\n", "line 2: cannot read the word 'Head:a'"),
        ("sinica", "S(agent:NP(Head:Na:a)#\n", "line 1: the bracket of 'S' is never closed"),
        ("sinica", "S(Head:Na:a))#\n", "line 1: a bracket closes that was never opened"),
        ("sinica", "just words\n", "line 1: a line is like"),
    ],
)
def test_malformed_tree_names_its_line_and_cause(format, text, message):
    with pytest.raises(srlfw.SrlfwError, match=f"^file, {message}"):
        parse(format, text)


NESTED = {
    "penn": lambda n: "(S " * n + "(X a)" + ")" * n,
    "tct": lambda n: "[s " * n + "a/x" + " ]" * n,
    "sinica": lambda n: "Head:S(" * n + "Head:X:a" + ")" * n,
    "conll2012": lambda n: "d 0 0 a X " + "(S" * n + "*" + ")" * n + " - -",
    "conll2005": lambda n: "a X " + "(S" * n + "*" + ")" * n + " -",
    "jsonl": lambda n: (
        '{"words": ["a"], "tree": ' + '{"label": "S", "children": [' * n + "0" + "]}" * n + "}"
    ),
}


@pytest.mark.parametrize("format", NESTED)
def test_depth_limit(format):
    deepest = parse(format, NESTED[format](MAX_TREE_DEPTH))
    assert len(list(parse(format, write(format, deepest))[0].tree.phrases())) == MAX_TREE_DEPTH
    for depth in MAX_TREE_DEPTH + 1, 100_000:
        with pytest.raises(srlfw.SrlfwError, match=f"line 1: .*limit.* {MAX_TREE_DEPTH} levels"):
            parse(format, NESTED[format](depth))


def test_tct_heads_relations_and_brackets_as_words():
    headed, plain = parse("tct", "12 [np-0-2 [/wLB 和/cC [np 1/2/m]]\n[np-DZ a/n\n\n ]/wRB ]\n")
    assert (headed.id, headed.words) == ("12", ["[", "和", "1/2"])
    assert headed.tree == Tree("np", [0, 1, Tree("np", [2], [])], [0, 2])
    assert (plain.words, plain.tree) == (["a", "]"], Tree("np-DZ", [0, 1]))
    assert write("tct", [headed]) == "12 [np-0-2 [/wLB 和/cC [np 1/2/m ] ]\n"


def test_tct_does_not_turn_an_index_into_a_head():
    (sentence,) = parse("tct", write("tct", parse("penn", "(NP-1 (X a) (X b))")))
    assert sentence.tree == Tree("NP=1", [0, 1])


@pytest.mark.parametrize("tail", ["#。(PERIODCATEGORY)", "# 。(PERIODCATEGORY)", "#\u3000。", "#", ""])
def test_sinica_quirks(tail):
    (sentence,) = parse("sinica", f"#3:3.[9]S(topic[+theme]:Caa[P1}}:和|Head:Head:VH11[+ASP]:好){tail}\n")
    assert (sentence.id, sentence.words, sentence.pos) == ("3:3.[9]", ["和", "好"], ["Caa", "VH11"])
    assert roles(sentence) == {1: [(0, 1, "topic")]}
    assert sentence.extra == ({"mark": "。"} if "。" in tail else {})


@pytest.mark.parametrize(
    "line",
    [
        "NP(property:VH11:好|Head:Nab:人)",
        "NP(Head:VH11:好)",
        "VP(Head:VA4:走|Head:VA4:跑)",
        "S(theme:Nab:人|Head:VP(head:VA4:走))",
        "S(theme:Nab:人|Head:Nab:王)",
    ],
)
def test_sinica_proposition_needs_a_clause_with_one_verb_as_head(line):
    assert parse("sinica", line)[0].props == []


def test_sinica_writes_its_own_lines():
    line = EXAMPLES["sinica"].splitlines(keepends=True)[0]
    assert write("sinica", parse("sinica", line)) == line
