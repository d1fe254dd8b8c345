"""A miniature corpus in the Chinese PropBank's layout. A model wrote and labeled its sentences."""

import json
from pathlib import Path

import pytest

import srlfw
from format_examples import roles

TREES = """\
<DOC>
<DOCID>XH.(1).{number}</DOCID>
<HEADER>
<DATE>1996-01-02</DATE>
</HEADER>
<BODY>
<HEADLINE>
<S ID=1>
( (IP-HLN (NP-PN-SBJ(NR 王\u3000喆))
          (VP (VRD (VV 走) (VV 出))
              (NP-OBJ (NN 家门)))) )
</S>
</HEADLINE>
<TEXT><P>
<S ID=2>
( (IP (NP-SBJ (CP (WHNP-1 (-NONE- *OP*))
                  (CP (IP (NP-SBJ (-NONE- *pro*))
                          (VP (VV 买) (NP-OBJ (-NONE- *T*-1))))

                      (DEC 的)))
              (NP (NN 书)))
      (VP=2 (ADVP (AD 很)) (VP (VA 贵)))
      (PU 。)) )
</S>
<S ID=3>
( (IP (IP-TPC-2 (NP-SBJ (NN 天)) (VP (VA 冷)))
      (PU ，)
      (NP-SBJ (PN 他))
      (VP (VV 说) (IP-OBJ (-NONE- *T*-2)) (IP (VP (VV 回家))))) )
</S>
<S ID=4>
( (IP (NP-TPC (NN 工厂)) (NP-SBJ (NN 产量)) (VP (VV 提高))) )
</S>
<S ID=5>
( (FRAG (PU （) (VV 完) (PU ）)) )
</S>
</P></TEXT>
</BODY>
</DOC>
"""
LINES = [
    "0 1 gold 走出.01 ----- 0:1-ARG0 1:1-rel 3:1-ARG1",
    "1 2 gold 买.01 ----- 1:1-ARG0 3:1*0:1*5:1-ARG1 2:0-rel",
    "1 7 gold 贵.01 ----- 0:3-ARG0 6:1-ARGM-ADV 7:0-rel",
    "2 4 gold 说.01 ----- 3:1-ARG0 4:0-rel 5:1*0:2,6:2-ARG1",
    "2 1 gold 冷.01 ----- 0:1-ARG0 1:0-rel",
    "3 2 gold 提高.01 ----- 0:1-ARG1-PSR 1:1-ARG1-PSE 2:0-rel",
]
FRAMES = """<?xml version="1.0" encoding="gb2312"?>
<!DOCTYPE verb SYSTEM "verb.dtd">
<verb><id> 买 </id>
<frameset id="f1"><role argnum="0" argrole="buyer"/><role argnum="1" argrole="goods"/></frameset>
<frameset id="f2"><role argnum="0" argrole="buyer"/></frameset>
</verb>"""
NUMBERS = 1, 40, 41, 80, 81, 82, 500, 899, 900, 931


def save(name, text, encoding="gb18030"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))


def miniature(*more_lines, toml="", change=str, encoding="gb18030"):
    for number in (*NUMBERS, 1001):
        save(f"ctb/data/bracketed/chtb_{number:03}.fid", change(TREES.format(number=number)), encoding)
        save(f"ctb/data/postagged/chtb_{number:03}.pos", "他_PN")
    lines = [f"ctb5.1/bracketed/chtb_{number:03}.fid {line}" for number in NUMBERS for line in LINES]
    save("cpb/data/cpb1.0.txt", change("\n".join([*lines, *more_lines]) + "\n"), encoding)
    save("cpb/data/frames/0001-mai.xml", FRAMES)
    save("cpb.toml", f'format = "cpb"\ntrees = "ctb"\npropositions = "cpb"\nframes = "cpb"\n{toml}', "utf-8")
    return srlfw.load_corpus("cpb.toml")


def test_each_awkward_construct():
    corpus = miniature()
    compound, traced, split, suffixed, bare = corpus.split("test")[:5]
    assert compound.words == ["王\u3000喆", "走", "出", "家门"]
    assert (roles(compound), compound.props[0].particles) == ({1: [(0, 1, "ARG0"), (3, 4, "ARG1")]}, [2])
    assert traced.words == ["买", "的", "书", "很", "贵", "。"]
    assert roles(traced) == {0: [(2, 3, "ARG1")], 4: [(0, 3, "ARG0"), (3, 4, "ARGM-ADV")]}
    assert roles(split) == {1: [(0, 1, "ARG0")], 4: [(0, 2, "ARG1"), (3, 4, "ARG0"), (5, 6, "C-ARG1")]}
    assert roles(suffixed) == {2: [(0, 1, "ARG1-PSR"), (1, 2, "ARG1-PSE")]}
    assert bare.props == []
    assert (corpus.language, corpus.frames) == ("zh_ctb", {"买": [["ARG0", "ARG1"], ["ARG0"]]})
    assert corpus.left_out == {
        "arguments that cover only empty elements": 10,
        "tree files that are in no split": 1,
    }


def test_files_are_split_as_in_the_paper():
    numbers = {
        name: sorted({int(s.document[5:]) for s in split}) for name, split in miniature().splits.items()
    }
    assert numbers == {"train": [81, 82, 500, 899], "dev": [41, 80], "test": [1, 40, 900, 931]}


def test_options():
    corpus = miniature(toml='suffixes = false\ntrain = "1, 1001"\ndev = "40"\ntest = ""')
    assert roles(corpus.split("dev")[3]) == {2: [(0, 1, "ARG1"), (1, 2, "ARG1")]}
    assert [sentence.props for sentence in corpus.split("train")[5:]] == [None] * 5  # never annotated
    assert corpus.left_out["propositions in files that are in no split"] == 8 * len(LINES)


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8"])
def test_files_as_people_save_them(encoding):
    clean = miniature().splits
    saved = miniature(
        change=lambda text: "\ufeff" + text.replace("\n", " \r\n\r\n").rstrip(), encoding=encoding
    )
    assert saved.splits == clean


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("chtb_082.fid 9 0 gold 走.01 ----- 0:0-rel", "whose sentence or terminal the tree file lacks"),
        ("chtb_082.fid 4 9 gold 走.01 ----- 9:0-rel", "whose sentence or terminal the tree file lacks"),
        ("chtb_082.fid 4 1 gold 走.01 ----- 1:0-rel", "whose predicate is not their frameset's verb"),
        ("chtb_082.fid 1 0 gold 走.01 ----- 0:0-rel", "whose predicate is not their frameset's verb"),
        ("chtb_082.fid 4 1 gold 完.01 ----- 1:0-rel 0:7-ARG0", "with a pointer to no node"),
        ("chtb_082.fid " + LINES[0], "that repeat an earlier one's predicate"),
        ("chtb_083.fid " + LINES[0], "whose tree file is not there"),
    ],
)
def test_unusable_proposition_is_counted_with_its_reason(line, reason):
    corpus = miniature(line)
    assert corpus.left_out[f"propositions {reason}"] == 1
    assert sum(len(s.props or ()) for split in corpus.splits.values() for s in split) == 10 * len(LINES)


def test_another_release_of_the_treebank_is_refused():
    with pytest.raises(srlfw.SrlfwError, match=r"20 of 60 propositions do not fit.*line 2 .*right release"):
        miniature(change=lambda text: text.replace("(WHNP-1 (-NONE- *OP*))", ""))


@pytest.mark.parametrize(
    ("lines", "toml", "message"),
    [
        (["chtb_001.fid 0 one gold 走.01 ----- 0:0-rel"], "", "cpb1.0.txt, line 61: a line is like"),
        (["chtb_001.fid 0 1 gold 走.01 ----- 1-rel"], "", "line 61: cannot read the argument '1-rel'"),
        ([], 'dev = "1-80"', "tree file 1 is in both dev and test"),
        ([], 'dev = "first"', "cpb.toml: dev: "),
        ([], 'train = "2"\ndev = ""\ntest = ""', "no proposition of cpb is in a file"),
        ([], 'encoding = "utf-8"', "line 1: its bytes are not utf-8"),
    ],
)
def test_bad_input(lines, toml, message):
    with pytest.raises(srlfw.SrlfwError, match=message):
        miniature(*lines, toml=toml)


def test_english_chain_keeps_its_relative_pronoun():
    save(
        "t/wsj_0001.mrg",
        "( (NP (NP (NNS men)) (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBD went))))) )",
    )
    save("prop.txt", "wsj/00/wsj_0001.mrg 0 3 gold go.01 vp--a 1:1*2:1*0:1-ARG0 3:0-rel")
    save("c.toml", 'format = "cpb"\ntrees = "t"\npropositions = "prop.txt"')
    assert roles(srlfw.load_corpus("c.toml").split("test")[0]) == {2: [(0, 1, "ARG0"), (1, 2, "R-ARG0")]}


def test_papers_experiment_runs_from_one_command(cli):
    miniature()
    for number in 1, 40, 900, 931:  # the test files, which may not repeat the training text
        (file,) = Path().rglob(f"chtb_{number:03}.fid")
        save(
            file,
            file.read_text("gb18030")
            .translate(str.maketrans("家书天厂完", "校笔水地续"))
            .replace("回校", "回家"),
        )
    done = cli("run", "recipes/m2_svm.toml", "--corpus", "cpb.toml", "--split", "test", "--out", "run")
    assert (done.status, "cover only empty elements: 10" in done.err) == (0, True)
    metrics = json.loads(Path("run/metrics.json").read_text())
    assert metrics["correct"] + metrics["missed"] == 4 * 10
    assert metrics["f1"] > 80  # the files differ in one word of each sentence
