import csv
import io
import json
import random
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import parquet

import srlfw
from srlfw.streaming import workers
from support import write_jsonl

NEWS = 'id,body,day\n007,他买了书。她买了车。,周一\n8,,周二\n9,"书, ""新""\n报",周三\n'


def rows(text, delimiter=","):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline=""), delimiter=delimiter))


def records(text):
    return list(map(json.loads, text.splitlines()))


def cells_read(content, name="in.csv", format="csv:column=body"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(sentence.text, sentence.extra) for sentence in srlfw.read(name, format)]


@pytest.fixture
def label(cli, text_run):
    Path("news.csv").write_text(NEWS, "utf-8")
    return lambda *arguments, **options: cli("label", text_run.folder, *arguments, **options)


def test_a_csv_becomes_the_same_table_in_each_format(label, text_run):
    table = rows(label("news.csv", "--column", "body", "--to", "csv").out)
    assert list(table[0]) == [
        "id", "day", "sentence", "predicate", "sense", *text_run.model.roles,
        "confidence", "input_line", "input_start", "offsets",
    ]  # fmt: skip
    assert [(r["id"], r["input_line"], r["ARG0"], r["predicate"], r["ARG1"]) for r in table[:3]] == [
        ("007", "2", "他", "买", "书"), ("007", "2", "她", "买", "车"), ("8", "3", "", "", ""),
    ]  # fmt: skip
    assert [row["sentence"] for row in table[3:]] == ['书, "新"', "报"]
    for suffix in "tsv", "parquet":
        assert label("--column", "body", "--out", f"out.{suffix}", stdin=NEWS).status == 0
    assert rows(Path("out.tsv").read_bytes().decode(), "\t") == table
    typed = parquet.read_table("out.parquet").to_pylist()
    assert [{key: "" if cell is None else str(cell) for key, cell in row.items()} for row in typed] == table
    assert 0 < typed[0]["confidence"] <= 1


def test_an_empty_cell_keeps_its_line(label):
    labeled = records(label("news.csv", "--column", "body", "--to", "jsonl").out)
    assert [record["input_line"] for record in labeled if not record["words"]] == [3]


def test_the_advice_to_name_a_column_works_in_any_command(cli, label):
    assert "--format csv:column=NAME" in cli("convert", "news.csv").err
    assert cli("convert", "news.csv", "--format", "csv:column=body").status == 0


def test_an_empty_input_gives_the_header(label):
    assert label("--to", "csv").out.startswith("\ufeffsentence,predicate,sense,ARG0,")
    label("--out", "out.parquet")
    assert parquet.read_table("out.parquet").column_names[:2] == ["sentence", "predicate"]


def test_no_cell_runs_as_a_formula(label):
    cells = ["=1+1", " @SUM(A1)", "-2+3", "\t+x", "＝1", "-3.5", "a=b"]
    csv.writer(content := io.StringIO()).writerows([["text", "=x"], *(["=他买了书", cell] for cell in cells)])
    table = rows(label("--column", "text", "--to", "csv", stdin=content.getvalue()).out)
    assert [row["'=x"] for row in table] == [f"'{cell}" for cell in cells[:5]] + cells[5:]
    assert table[0]["sentence"] == "'=他买了书"


def test_markers_are_left_off_only_when_asked(label):
    def cell(*options):
        return rows(label("--to", "csv", *options, stdin="保险公司为学校提供服务。").out)[0]["ARG2"]

    assert (cell(), cell("--no-markers")) == ("为学校", "学校")
    assert "only in a table" in label("--no-markers").err


def test_a_key_that_only_a_late_record_has_gets_its_column(label, monkeypatch):
    monkeypatch.setattr(workers, "BLOCK_CHARACTERS", 1)
    own = [{"n": 1, "m": 1}, {"n": 2.5, "m": "x", "tags": ["a"], "predicate": True}]
    write_jsonl("in.jsonl", [{"text": "他买了书"} | keys for keys in own])
    assert [row["tags"] for row in rows(label("in.jsonl", "--to", "csv").out)] == ["", '["a"]']
    label("in.jsonl", "--out", "out.parquet")
    assert parquet.read_table("out.parquet", columns=["n", "m", "input_predicate"]).to_pydict() == {
        "n": [1.0, 2.5], "m": ["1", "x"], "input_predicate": [None, True],
    }  # fmt: skip


def test_a_column_is_never_taken_for_a_layer(label):
    (record,) = records(label("--column", "t", stdin="t,text,pos,relations,id\n他买了书😀,a,b,c,d").out)
    assert [record[key] for key in ("text", "input_text", "input_pos", "relations", "id")] == [
        "他买了书😀", "a", "b", "c", "d",
    ]  # fmt: skip


def test_parquet_keeps_the_types_of_its_columns(label):
    own = pa.table(
        {
            "at": pa.array([datetime(2024, 1, 2, 3, tzinfo=UTC), None], pa.timestamp("ns", "Asia/Shanghai")),
            "day": [date(2024, 1, 2), None],
            "price": [Decimal("1.10"), None],
            "big": pa.array([2**64 - 1, 0], pa.uint64()),
            "kind": pa.array(["a", "b"]).dictionary_encode(),
            "tags": [["x"], []],
            "who": [{"age": 3}, None],
        }
    )
    others = {"took": [timedelta(seconds=3), None], "Text": ["他买了书", None]}
    parquet.write_table(
        pa.table(dict(zip(own.column_names, own.columns, strict=True)) | others), "in.parquet"
    )
    assert label("in.parquet", "--out", "out.parquet").status == 0
    table = parquet.read_table("out.parquet")
    assert table.select(own.column_names).equals(own)
    assert table.select(["took", "ARG0"]).to_pydict() == {"took": ["PT3S", None], "ARG0": ["他", None]}


def test_several_files_and_a_folder_name_their_rows(label):
    Path("in/deep").mkdir(parents=True)
    for name, content in {
        "in/b.txt": "她买了车",
        "in/deep/a.csv": "text,n\n他买了书,1",
        "in/.x": "走",
        "c": "书",
    }.items():
        Path(name).write_text(content, "utf-8")
    table = rows(label("in", "c", "--to", "csv").out)
    assert [(Path(row["input_file"]).as_posix(), row["sentence"], row["n"]) for row in table] == [
        ("in/b.txt", "她买了车", ""), ("in/deep/a.csv", "他买了书", "1"), ("c", "书", ""),
    ]  # fmt: skip
    assert label("in", "--out", "in/out.jsonl").status == 0
    assert "is also an input" in label("in", "--out", "in/out.jsonl").err


def test_a_corpus_converts_to_a_table(cli, sample):
    table = rows(cli("convert", "sample", "--split", "dev", "--to", "csv").out)
    verbs = [s.words[prop.predicate] for s in sample.split("dev") for prop in s.props]
    assert [row["predicate"] for row in table if row["predicate"]] == verbs


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
        lambda text: text.encode("gb18030"),
        lambda text: text.replace(",", "\t").replace("书\t", "书,").encode("utf-16"),
        lambda text: "sep=;\n" + text.replace(",", ";").replace("书;", "书,"),
        lambda text: "Weekly news,,\n\n" + text + ",,\n\n",
        lambda text: text.replace("body", " Body "),
        lambda text: text.replace(",", ", ").replace("书, ", "书,"),
    ],
)
def test_a_table_as_people_save_it_is_read_alike(saved):
    assert cells_read(saved(NEWS)) == cells_read(NEWS)
    assert cells_read(NEWS)[2] == ('书, "新"\n报', {"id": "9", "day": "周三"})


def test_quotation_marks_in_an_unquoted_file_are_text():
    texts = ['"好"他说', '"他说', "走", '他"走"了']
    content = "body\tn\n" + "".join(f"{text}\t1\n" for text in texts)
    assert [text for text, _ in cells_read(content, "in.tsv", "tsv:column=body")] == texts


@pytest.mark.parametrize("delimiter", ",\t;")
def test_any_cells_that_the_csv_module_writes_are_read_back(delimiter):
    rng = random.Random(0)
    table = [
        ["x" + "".join(rng.choices(',\t;"\n |书', k=4))[: rng.randrange(5)] for _ in "abc"]
        for _ in range(300)
    ]
    table = [[rng.choice([cell, cell[::-1]]) for cell in row] for row in table]
    csv.writer(content := io.StringIO(), delimiter=delimiter).writerows([["a", "body", "c"], *table])
    assert [[own["a"], text, own["c"]] for text, own in cells_read(content.getvalue())] == table


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "in.csv",
            "id,body\n1,书",
            "in.csv, line 1: the table has no column 'text', but has 'id', 'body'.*--column",
        ),
        ("in.csv", "id,kind\n1,text\n2,书", "no column 'text'"),
        ("in.csv", "id,text\n1,书\n2,书,车", "in.csv, line 3: the row has 3 cells, and the header 2"),
        ("in.csv", 'id,text\n1,"书,\n2,车', "in.csv, line 2: a quotation mark"),
        ("in.parquet", "PAR1", "not a whole Parquet file"),
        ("in.xlsx", "PK", "save its sheet as CSV"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(name, content, message):
    with pytest.raises(srlfw.SrlfwError, match=message):
        cells_read(content, name, None)


def test_keep_going_passes_a_ragged_row(label):
    finished = label("--column", "text", "--to", "csv", "--keep-going", stdin="id,text\n1,书,车\n2,他买了书")
    assert (finished.status, [row["id"] for row in rows(finished.out)]) == (2, ["2"])
    assert "line 2: the row has 3 cells" in finished.err
