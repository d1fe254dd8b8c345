from itertools import accumulate, pairwise
from pathlib import Path

import pytest

import srlfw
from srlfw.text.dictionary import Dictionary, read_terms


def imposed(registry, words, terms):
    words = words.split("/")
    sentence = srlfw.Sentence(text="".join(words))
    edges = pairwise(accumulate(map(len, words), initial=0))
    sentence.take_offsets([edge for edge, word in zip(edges, words, strict=True) if word != " "])
    Dictionary(terms, registry.create(srlfw.Language, "zh_ctb")).impose(sentence)
    return "/".join(sentence.words)


@pytest.mark.parametrize(
    ("line", "words", "expected"),
    [
        ("Red Fox书店 30 nt", "去/Red/ /Fox/书店", "去/Red Fox书店"),
        ("T恤衫 n", "买/T/恤衫", "买/T恤衫"),
        ("共享单车 9 NN", "共享/单车", "共享单车"),
        ("共享单车 ORG", "共享/单车", "共享单车"),
        ("共享单车\u30009", "共享/单车", "共享单车"),
        ("Red Fox 30 nz", "Red/ /Fox", "Red Fox"),
        ("Red Fox nz", "Red/ /Fox", "Red Fox"),
        ("Red Fox 30", "Red/ /Fox", "Red Fox"),
        ("星舟 14 Pro", "星舟/ /14/ /Pro", "星舟 14 Pro"),
        ("Red Fox Inn", "Red/ /Fox/ /Red/ /Fox/ /Inn", "Red/Fox/Red Fox Inn"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entries_of_a_file(registry, line, words, expected, encoding):
    Path("terms").write_text(f"{line}\n", encoding)
    assert imposed(registry, words, read_terms("terms")) == expected


@pytest.mark.parametrize(
    ("terms", "words", "expected"),
    [
        (["上海"], "晚上/海风/很/大", "晚上/海风/很/大"),
        (["上海"], "馬上/海邊/見", "馬上/海邊/見"),
        (["和服"], "产品/和/服务", "产品/和/服务"),
        (["国有企业"], "美国/有/企业", "美国/有/企业"),
        (["上海", "海风"], "晚上/海/风", "晚上/海风"),
        (["上海"], "在上/海住", "在/上海/住"),
        (["长江大桥"], "武汉/市长/江/大桥", "武汉/市/长江大桥"),
        (["低息贷款"], "低息/贷/款项/目", "低息贷款/项/目"),
    ],
)
def test_a_term_breaks_no_real_word_of_its_neighbors(registry, terms, words, expected):
    assert imposed(registry, words, terms) == expected
