import pytest

from head_word_corpus import parsed
from support import context_of, stage_of

HIRED = parsed(
    "Ann/Ann/PROPN/2/nsubj:pass was/be/AUX/2/aux:pass hired/hire/VERB/-1/root by/by/ADP/4/case "
    "Bob/Bob/PROPN/2/obl to/to/PART/6/mark sing/sing/VERB/2/advcl",
    (2, "hire.01", {}),
    (6, "sing.01", {}),
)
HIRED.extra["features"] = ["Case=Nom|Number=Sing", "_", "VerbForm=Part", "_", "_", "_", "_"]


@pytest.mark.parametrize(
    ("name", "ann_for_sing", "bob_for_hired"),
    [
        ("relation_path", "advcl↑|↓nsubj:pass", "|↓obl"),
        ("tag_path", "VERB↑|↓PROPN|VERB", "|↓PROPN|VERB"),
        ("path_steps", "1|1", "0|1"),
        ("path_top", "hired", "∅"),
        ("lemma", "ann", "bob"),
        ("morphology", "Case=Nom Number=Sing", ""),
        ("marker", "∅", "by"),
        ("child_relations", "", "case"),
        ("left_child_word", "∅", "by"),
        ("right_child_pos", "∅", "∅"),
        ("left_sibling_relation", "∅", "aux:pass"),
        ("right_sibling_relation", "aux:pass", "advcl"),
        ("voice", "active", "passive"),
        ("predicate_head_word", "hired", "∅"),
        ("predicate_morphology", "", "VerbForm=Part"),
        ("predicate_subcategorization", "mark", "nsubj:pass_aux:pass_obl_advcl"),
        ("predicate_child_markers", "mark|∅", "nsubj:pass|∅ aux:pass|∅ obl|by advcl|to"),
        ("predicate_sense", "sing.01", "hire.01"),
    ],
)
def test_values(registry, name, ann_for_sing, bob_for_hired):
    stage = stage_of(registry, "one_stage", [name], unit="word_by_word")
    (column,) = stage.templates.columns(stage.units(context_of(registry).batch([HIRED, HIRED])))
    assert [column.show(row) for row in (7, 4, 21, 18)] == [ann_for_sing, bob_for_hired] * 2
