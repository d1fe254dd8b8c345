"""Prose is never taken for a format, and a format, a table or a page never for prose."""

import json
import random
from pathlib import Path

import pytest

import srlfw
from format_examples import EXAMPLES, parse, write
from srlfw.reading.sources import open_source

SENTENCES = [
    "老师讲了一个故事。", "雨停了,我们就出发。", "猫在窗台上睡觉", "The ferry left at noon.",
    "Well, nobody came, so we ate.", "共有1,200人报名",
]  # fmt: skip
LOOKALIKES = [
    "-", "--", "*", "* * *", "- *", "- 第一项", "* item", "备注 -", "(*)", "(a*)", "价格 * 数量", "_", "O",
    "V", "接口用的是USB/HDMI", "他会写C/C++", "输入/Input 输出/Output", "I/O R/W", "and/or he/she",
    "王丽/CEO 李强/CTO", "2023/11/02 10/20", "https://example.org/a/rel", "src/main/rel", "8元/kg",
    "yes/no/maybe a/b/c", "这道题选 B", "评级是 S", "维生素 E", "Plan B", "机型 B-52", "Send E-mail",
    "So am I", "维生素 B-12", "Henry V", "(记者 周明)", "(see below)", "(", ")", "((笑))", "(一) 总则",
    "(A) (B)", "(Photo (AP) by Lee)", "(NASA 供图)", "Globex(NYSE: GBX) fell.", "f(x:int)",
    "Note(time:10:30)", "#1 Hit(single: yes)", "#话题# 真好", "# Title", "[编辑 2023/11/02]", "[see TCP/IP]",
    "[1] 见 a/b", "[图片]", "[Music]", '["Stop," she said.]', "[", "1 a/b", "{name}, your parcel is here",
    "{", "{笑}", "<三国演义> 很好看", "<Ann> hi", "a <br> b", "1 < 2 > 0",
    "1 At dawn the 3 boats left 2 ports with 9 crews and 40 nets on board",
    "1 2 3 4 5 6 7 8 9 10 11 12 13 14", "Table 1 0 shows 2 * 3 in all cases", "第 1 章", "通 知",
    "你好 我是 小周", "Room 12 3 is free from 9:30-10:00 on 1:30-", "\t缩进的一段。", "　　全角缩进的一段。",
    '"Hello," he said.',
]  # fmt: skip
TABLES = {
    "CSV": [
        'no,remark\n1,很好吃。\n2,"不错, 下次再来"\n',
        "编号,评论内容\n甲,很好吃\n乙,太咸了\n",
        "text,mood\nIt rained all day.,Sad\n",
        'id,text\n1,"two\nlines"\n2,one line\n',
        "1,很好吃\n0,太咸了\n",
        "pos,I liked it\nneg,Too long\n",
        "id;text\n1;很好吃，真的\n2;太咸了\n",
        "id, text\n1, It was fine\n2, Too long\n",
        '"id","text"\n"1","fine"\n',
        "Monthly export\nid,text\n1,很好吃\n2,太咸了\n3,一般\n",
        "2024-03-01|很好吃\n2024-03-02|太咸了\n",
    ],
    "TSV": ["很好吃\t好评\n太咸了\t差评\n", "A title\nid\ttext\n1\t很好吃\n2\t-\n", "Ann\tB\nBob\tO\n"],
    "a table": [
        "| id | 说明 |\n|---|---|\n| 甲 | 很好吃 |\n",
        "1   Tea   hot\n2   Beer  cold\n",
        "Ann NNP B-NP B-PER\nsaw VBD B-VP O\nRome NNP B-NP B-LOC\n. . O O\n",
    ],
    "HTML": [
        "<!DOCTYPE html>\n<title>t</title>\n" + "正文。\n" * 9,
        "<div>\n<p>雨停了。</p>\n</div>\n",
        "<p>雨停了。</p>",
        '<?xml version="1.0"?>\n<a>雨停了。</a>\n',
    ],
    "binary": ["r\0a\0i\0n\0"],
}


@pytest.fixture
def format_of(registry):
    def recognized(text, name="input.txt", raw_text=True):
        Path(name).write_text(text, "utf-8")
        with open_source(name, registry, raw_text=raw_text) as source:
            return source.format.name

    return recognized


@pytest.mark.parametrize("line", LOOKALIKES)
def test_prose_with_a_line_like_a_format_is_text(format_of, line):
    for lines in [line], [line] * 3, [line, SENTENCES[0]], [SENTENCES[0], line, SENTENCES[3]]:
        assert format_of("\n".join(lines)) == "text", lines


def test_label_keeps_every_character_of_any_prose(cli, text_run, format_of):
    rng = random.Random(0)
    for number in range(300):
        pool = rng.sample(LOOKALIKES, rng.randint(1, 4)) + rng.sample(SENTENCES, rng.randint(0, 2))
        text = rng.choice(["\n", "\n\n", "\r\n"]).join(rng.choices(pool, k=rng.choice([2, 3, 5, 40])))
        assert format_of(text) == "text", text
        if number % 20 == 0:
            lines = cli("label", text_run.folder, "input.txt", "--any-script").out.splitlines()
            labeled = map(json.loads, lines)
            assert "".join(word for s in labeled for word in s["words"]) == "".join(text.split())


@pytest.mark.parametrize("format", EXAMPLES)
def test_a_format_is_not_taken_for_prose_or_for_its_suffix(format_of, format):
    for name in "input.txt", "input.props", "input.conllu", "input.json", "input.seg", "input.csv":
        assert format_of(EXAMPLES[format], name) == format, name


@pytest.mark.parametrize("format", sorted(set(EXAMPLES) - {"props", "tct"}))
@pytest.mark.parametrize("layers", [["words", "pos"], ["words", "pos", "predicates"]], ids=len)
def test_own_output_without_roles_is_not_taken_for_prose(format_of, sample, format, layers):
    assert format_of(write(format, [s.only(layers) for s in sample.split("dev")[:3]])) == format


@pytest.mark.parametrize("format", EXAMPLES)
def test_a_bad_first_line_is_named_with_the_guess(cli, text_run, format):
    refused = cli("label", text_run.folder, stdin="Made by ( me\n" + (EXAMPLES[format] + "\n") * 2)
    assert "line 1" in refused.err and f"taken for {format}. " in refused.err and "--format" in refused.err


def test_tags_of_no_known_language_count_once_they_recur(format_of, sample):
    renamed = [srlfw.Sentence(s.words, [f"t{tag}" for tag in s.pos]) for s in sample.split("dev")]
    assert format_of(write("slashed", renamed)) == "slashed"
    assert format_of(write("conll2000", sample.split("dev")[:2]).replace(" O\n", " _\n")) == "conll2000"
    assert format_of("猫 NN\n睡 VV\n了 AS\n") == "conll2000"


@pytest.mark.parametrize("suffix", [".props", ".seg", ".conllu", ".jsonl"])
def test_prose_under_a_formats_suffix(format_of, suffix):
    text = "雨停了。\n-\n我们出发了。\n猫还在睡。\n"
    assert format_of(text, f"a{suffix}") == "text"
    with pytest.raises(srlfw.SrlfwError, match=r"cannot tell the format .* --format \(\w+, text\)"):
        format_of(text, f"a{suffix}", raw_text=False)


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind in TABLES for text in TABLES[kind]])
def test_a_table_or_a_page_is_refused_by_name(format_of, kind, text):
    with pytest.raises(srlfw.SrlfwError, match=f"^input.txt is (a )?{kind}") as refusal:
        format_of(text)
    assert "--column" in str(refusal.value) or not kind.endswith("SV")


def test_one_column_is_a_table_by_its_suffix_and_text_on_request(cli, text_run):
    Path("a.csv").write_text("正文\n雨停了。\n", "utf-8")
    assert "--column" in cli("label", text_run.folder, "a.csv").err
    assert len(cli("label", text_run.folder, "a.csv", "--format", "text").out.splitlines()) == 2


@pytest.mark.parametrize(("gap", "encoding"), [("  ", "gb18030"), (" ", "utf-8-sig"), ("\u3000", "big5")])
def test_segmented_files_of_the_bakeoffs(format_of, gap, encoding):
    words = [
        ["今年", "的", "雨水", "很", "多", "，"],
        ["河水", "上升", "了", "３", "米", "。"],
        ["天氣", "預報"],
    ]
    text = "".join(gap.join(own) + f"{gap}\r\n" for own in words)
    assert format_of(text) == "segmented"
    Path("pku_training.utf8").write_bytes(text.encode(encoding))
    assert [sentence.words for sentence in srlfw.read("pku_training.utf8")] == words


def test_options_follow_a_formats_name(cli):
    text = "1\tran\trun\tVERB\tVBD\t_\t0\troot\t_\t_\n"
    assert json.loads(cli("convert", "-", "--format", "conllu:tags=xpos", stdin=text).out)["pos"] == ["VBD"]
    assert "did you mean 'tags'" in cli("convert", "-", "--format", "conllu:tag=xpos", stdin=text).err
    assert parse("penn:keep_empty=true", "(S (-NONE- *) (V go))")[0].words == ["*", "go"]
