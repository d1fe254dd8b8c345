"""The role labeling paper's features, on its own examples."""

import pytest

import srlfw
from srlfw_templates.verb_formation import ADVERBIALS, COMPLEMENTS, OBJECT_HEADS, Formation, analyze
from support import context_of, figure_1, marked, stage_of

FRAMES = {"提供": [["ARG0", "ARG1"], ["ARG0"]]}


def described(registry, stage, unit, sentence=None):
    """The readable value of each feature of one unit, which has another sentence on either side."""
    sentence = sentence or figure_1()
    units = stage.units(context_of(registry, frames=FRAMES).batch([sentence] * 3))
    columns = stage.templates.columns(units)
    return dict(zip(stage.templates.names, (c.show(units.offsets[1] + unit) for c in columns), strict=True))


def classifier(*templates, **settings):
    recipe = srlfw.load_recipe("m2_svm", {"stages.roles.classify.templates": list(templates), **settings})
    return recipe.stages["roles"].classify


def test_the_window_has_18_features(registry):
    values = list(described(registry, stage_of(registry, "chunking", ["window"]), 3).values())
    assert values[:10] == ["目前", "保险", "公司", "已", "为", "NT", "NN", "NN", "AD", "P"]
    assert values[10:] == ["目前|保险", "保险|公司", "公司|已", "已|为", "NT|NN", "NN|NN", "NN|AD", "AD|P"]


def test_the_word_formation_patterns(registry):
    stage = stage_of(registry, "chunking", ["word_formation"])
    assert list(described(registry, stage, 8).values()) == ["程|NN|VV", "提|NN|VV", "2|NN|2|VV|2|NN"]


def test_the_features_of_a_chunk(registry):
    stage = stage_of(registry, "one_stage", ["chunk", "predicate", "predicate_context", "link"])
    assert described(registry, stage, 2) == {
        "chunk_type": "NP", "length": "2", "head_word": "公司", "head_pos": "NN", "head_iob": "I-NP",
        "word_before": "目前", "word_after": "已", "pos_before": "NT", "pos_after": "AD",
        "pos_chain": "NN_NN", "position": "before",
        "predicate_word": "提供", "predicate_pos": "VV", "verb_class": "C1C2",
        "predicate_iob_context": "B-NP|B-NP|B-VP|B-NP|I-NP",
        "pos_before_predicate": "NN", "pos_after_predicate": "NN", "number_of_predicates": "1",
        "path": "NN|ADVP_PP_NP_NP|VV", "distance": "5", "vp_distance": "0",
    }  # fmt: skip
    last = described(registry, stage, 8)
    assert (last["position"], last["word_after"], last["path"]) == ("after", "∅", "VV||NN")
    assert described(registry, stage, 7)["position"] == "here"


def test_verbs_are_counted_by_tag_and_vp_chunks_on_the_way(registry):
    sentence = marked("他/PN 想/VV 去/VV [V 买/VV]", chunks=marked("[NP 他] [VP 想] [VP 去] [VP 买]").chunks)
    stage = stage_of(registry, "one_stage", ["number_of_predicates", "vp_distance"])
    assert described(registry, stage, 0, sentence) == {"number_of_predicates": "3", "vp_distance": "2"}


def test_the_combining_features(registry):
    assert list(described(registry, stage_of(registry, "one_stage", ["combined"]), 8).values()) == [
        "after|服务", "after|提供", "after|服务|提供", "after|C1C2", "after|服务|C1C2",
        "after|NN|提供", "after|NN", "after|NN|C1C2",
    ]  # fmt: skip


def test_the_features_of_an_argument(registry):
    frames = [described(registry, classifier("frame"), unit)["coarse_frame"] for unit in (1, 4)]
    assert frames == ["XP+!XP+XP+XP+V+XP", "XP+XP+XP+XP+V+!XP"]
    edges = list(described(registry, classifier("boundaries"), 3).values())
    assert edges[:-1:2] == ["公司", "已", "为", "三峡", "工程", "为", "三峡", "工程", "提供", "保险"]
    assert edges[1::2] == ["NN", "AD", "P", "NR", "NN", "P", "NR", "NN", "VV", "NN"]
    assert list(described(registry, classifier("boundaries_combined"), 3).values()) == [
        "已|提供", "公司|保险", "before|为|工程", "为|工程|提供", "before|为|工程|提供",
        "AD|VV", "NN|NN", "before|P|NN", "P|NN|提供", "before|P|NN|提供",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("word", "is_vv", "expected"),
    [
        ("商量商量", True, Formation(head="商")),  # analyzed as c1 c3, as the paper has it
        ("笑眯眯", False, Formation(head="笑", complement="眯")),
        ("看看", True, Formation(head="看")),
        ("走", True, Formation(head="走")),
        ("超出", True, Formation(head="超", complement="出")),
        ("找不到", True, Formation(head="找", complement="不到")),
        ("杰出", False, Formation()),
        ("误用", True, Formation(head="用", adverbial="误")),
        ("不满意", False, Formation(head="满意", adverbial="不")),
        ("理发", True, Formation(head="理", object="发")),
        ("理智", False, Formation()),
        ("追逐", True, Formation()),
    ],
)
def test_each_branch_of_algorithm_1(word, is_vv, expected):
    assert analyze(word, is_vv, ADVERBIALS.split(), OBJECT_HEADS.split(), COMPLEMENTS.split()) == expected


def test_a_recipe_can_replace_the_character_sets(registry):
    sentence = marked("[A0 他/PN] [V 理发/VV]")
    usual = described(registry, classifier("verb_characters", "verb_formation"), 0, sentence)
    assert list(usual.values()) == [
        "理",
        "发",
        "2",
        "2|理",
        "2|发",
        "before|理",
        "before|发",
        "理",
        "",
        "",
        "发",
    ]
    own = classifier("verb_formation", **{"templates.verb_formation.complements": ["發"]})
    assert list(described(registry, own, 0, sentence).values()) == ["理", "", "发", ""]
