import pytest

import srlfw
from srlfw import Proposition, Sentence, Tree
from srlfw.text.marks import marks_hidden
from support import marked


def labeled(registry, sentence, answer):
    with marks_hidden([sentence], "、", registry.create(srlfw.Language, "zh_sinica")) as (bare,):
        assert bare.words == answer.words
        bare.pos, bare.props, bare.tree = answer.pos, answer.props, answer.tree
    return sentence


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ("[A0 他 、 她] [V 来]", "[A0 他 、 她] [V 来] 。 😀"),
        ("[A0 他] [V 读] [A1 书]", "— [A0 他] 😀 [V 读] [A1 《 书 》] 。"),
        ("[A0 甲 的 人] [V 说] [A1 好]", "“ [A0 「 甲 」 的 人] [V 说] [A1 好] 。 ”"),
        ("[V 看] [A1 台风 海葵]", "[V 看] [A1 台风 “ 海葵 ”]"),
    ],
)
def test_marks_come_back_outside_arguments_unless_they_pair_up(registry, found, expected):
    expected = marked(expected)
    assert labeled(registry, Sentence(expected.words), marked(found)) == expected


def test_marks_get_a_tag_and_a_place_in_the_tree(registry):
    answer = Sentence(["甲", "乙", "来"], ["N", "N", "V"], tree=Tree("S", [Tree("NP", [0, 1], [1]), 2], [1]))
    sentence = labeled(registry, Sentence(["“", "甲", "—", "乙", "来", "。"]), answer)
    assert sentence.pos == ["PU", "N", "PU", "N", "V", "PU"]
    assert sentence.tree == Tree("S", [0, Tree("NP", [1, 2, 3], [2]), 4, 5], [2])


def test_given_tags_and_predicates_stay(registry):
    sentence = Sentence(["“", "我", "❤", "你"], ["Q", "N", "V", "N"], props=[Proposition(2)])
    sentence = labeled(registry, sentence, marked("[A0 我/N] [V ❤/V] [A1 你/N]"))
    assert sentence == marked("“/Q [A0 我/N] [V ❤/V] [A1 你/N]")
