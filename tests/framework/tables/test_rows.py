import json
from multiprocessing import current_process

import pandas as pd
import pytest

import srlfw
from srlfw import Language, Sentence, SrlfwError
from srlfw.tables.rows import rows_of
from support import marked

NEWS = pd.DataFrame(
    {
        "body": ["他买了书。她买了车。", None, "书"],
        "day": pd.to_datetime(["2024-01-02"] * 3),
        "sense": [7, 8, 9],
    },
    index=["a", "b", "b"],
)


def test_a_row_joins_pieces_and_particles_and_keeps_twin_roles_apart():
    sentence = marked("[A1 It] [AM-ADV also] [AM-ADV just] [V gave] [C-A1 all hope] [C-V up]")
    for arg, chance in zip(sentence.props[0].args, [0.9, 0.4, 0.8, 0.7], strict=True):
        arg.confidence = chance
    (row,) = rows_of(sentence)
    assert [row[key] for key in ("predicate", "ARG1", "ARGM-ADV", "confidence")] == [
        "gave up", "It all hope", "also | just", 0.4,
    ]  # fmt: skip
    offsets = json.loads(row["offsets"])
    assert {key: [row["sentence"][start:end] for start, end in own] for key, own in offsets.items()} == {
        "predicate": ["gave", "up"], "ARG1": ["It", "all hope"], "ARGM-ADV": ["also", "just"],
    }  # fmt: skip


@pytest.mark.parametrize(
    ("language", "argument", "cell"),
    [
        ("zh_ctb", "A0 被/LB 他/PN 的/DEG 朋友/NN", "他的朋友"),
        ("zh_ctb", "A1 把/BA 门/NN", "门"),
        ("zh_ctb", "A2 向/P 受灾/VV 的/DEC 县/NN", "受灾的县"),
        ("zh_sinica", "goal 將/P07 書/Nab", "書"),
        ("zh_ctb", "A1 被/SB 盗/VV 的/DEC 车/NN", "被盗的车"),
        ("zh_ctb", "A0 由/P 三/CD 人/NN 组成/VV 的/DEC 小组/NN", "由三人组成的小组"),
        ("zh_ctb", "A1 把/BA 书/NN 还/VV 他/PN", "把书还他"),
        ("zh_ctb", "A1 对/P 经济/NN 的/DEG 影响/NN", "对经济的影响"),
        ("zh_ctb", "A1 将/AD 上涨/VV", "将上涨"),
        ("zh_ctb", "AM-LOC 在/P 北京/NR", "在北京"),
        ("en_ptb", "A0 by/IN the/DT man/NN who/WP left/VBD", "the man who left"),
        ("en_ptb", "A2 to/TO her/PRP", "her"),
        ("en_ptb", "A1 to/TO buy/VB it/PRP", "to buy it"),
        ("en_ptb", "A0 over/IN 50/CD people/NNS", "over 50 people"),
        ("en_ptb", "A0 at/IN least/JJS two/CD", "at least two"),
        ("en_ptb", "AM-TMP by/IN Monday/NNP", "by Monday"),
    ],
)
def test_only_a_true_marker_is_left_off(registry, language, argument, cell):
    (row,) = rows_of(marked(f"[{argument}] [V x/VV]"), registry.create(Language, language))
    role, ((start, end),) = json.loads(row["offsets"]).popitem()
    assert row[role] == row["sentence"][start:end] == cell


def test_a_models_roles_are_those_that_it_was_trained_on(text_run, sample_run, sample):
    seen = {arg.role for s in sample.split("train") for prop in s.props for arg in prop.args}
    assert set(text_run.model.roles) == {role.removeprefix("C-") for role in seen}
    assert {"ARG0", "ARGM-TMP"} < set(sample_run.model.roles) <= set(text_run.model.roles)
    assert text_run.model.roles[:3] == ["ARG0", "ARG1", "ARG2"]


def test_a_dataframe_keeps_its_index_its_types_and_every_row(text_run):
    table = text_run.model.table(NEWS, "body")
    assert list(table.columns[:5]) == ["day", "input_sense", "sentence", "predicate", "sense"]
    assert (list(table.index), list(table["input_sense"])) == (["a", "a", "b", "b"], [7, 7, 8, 9])
    assert list(table["sentence"]) == ["他买了书。", "她买了车。", "", "书"]
    assert list(table["ARG1"].fillna("")) == ["书", "车", "", ""]
    assert table.dtypes.equals(text_run.model.table(NEWS[:0], "body").dtypes)
    assert table["day"].dtype == NEWS["day"].dtype


def test_a_table_is_made_of_any_texts_or_sentences(text_run):
    table = text_run.model.table(iter(["", "他买了书", Sentence(["她", "买", "车"])]))
    assert list(table["ARG0"].dropna().items()) == [(1, "他"), (2, "她")]
    with pytest.raises(SrlfwError, match="unknown column 'text'; choose from: body"):
        text_run.model.table(NEWS)
    with pytest.raises(SrlfwError, match="row 1 holds 7"):
        text_run.model.table(NEWS, "sense")


def test_a_dask_dataframe_is_labeled_on_a_cluster(text_run):
    import dask.dataframe as dd
    from distributed import Client

    model = srlfw.load(text_run.folder)
    frame = pd.DataFrame({"n": range(12), "text": [f"他买了{n}本书。她走了。" for n in range(12)]})
    with Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as client:
        table = dd.from_pandas(frame, npartitions=3).map_partitions(model.table).compute()
        assert client.submit(lambda: current_process().pid).result() != current_process().pid
    pd.testing.assert_frame_equal(table, model.table(frame))
