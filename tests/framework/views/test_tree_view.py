from srlfw.views.tree import tree_lines
from treebanks import bracketed


def drawn(sentence):
    return [line.plain for line in tree_lines(sentence.tree, sentence)]


def test_a_tree_is_drawn_with_its_heads():
    assert drawn(bracketed("[S [NP [DP *这/DT] *人/NN] *[VP *看/VV [NP 新/JJ *书/NN]]]")) == [
        "  S",
        "  ├─ NP",
        "  │  ├─ DP *这/DT",
        "  │  └─ *人/NN",
        "  └─ *VP",
        "     ├─ *看/VV",
        "     └─ NP 新/JJ *书/NN",
    ]


def test_control_characters_stay_text():
    assert drawn(bracketed("[\x1bS \x1ba/\x1bn]")) == [r"  \x1bS \x1ba/\x1bn"]
