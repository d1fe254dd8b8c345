import gzip
import io
import json
import os
import select
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

import srlfw
from srlfw import SrlfwError
from srlfw.cli.app import main
from srlfw.streaming import workers
from srlfw.streaming.blocks import Labeler

LINES = [f"他买了{number}本书。她走了。\n" for number in range(40)]
JOURNAL = Path("out.srlfw-resume")


@pytest.fixture
def labeled_lines(monkeypatch):
    """Makes each five lines a block, and lists the lines that are really labeled."""
    lines, label = [], Labeler.__call__
    monkeypatch.setattr(workers, "BLOCK_CHARACTERS", 500)
    monkeypatch.setattr(
        Labeler,
        "__call__",
        lambda self, work: lines.extend(r.line for r in work.records) or label(self, work),
    )
    Path("in").write_text("".join(LINES), "utf-8")
    return lines


class Interrupting(srlfw.Reporter):
    blocks = 3

    def advance(self, task, steps=1):
        if (blocks := self.blocks) == 0:
            raise KeyboardInterrupt
        self.blocks = blocks - 1


def interrupted(model, **options):
    with pytest.raises(KeyboardInterrupt):
        srlfw.label_file(model, "in", "out", reporter=Interrupting(), **options)
    assert not Path("out").exists()


def whole(model, **options):
    srlfw.label_file(model, "in", stream := io.StringIO(), **options)
    return stream.getvalue()


def tear(path):
    path.write_bytes(path.read_bytes()[:-7])


def edit(path):
    path.write_text(path.read_text("utf-8").replace("7本", "八本", 1), "utf-8")


@pytest.mark.parametrize(
    ("change", "first_redone"),
    [(lambda: None, 16), (lambda: tear(JOURNAL), 11), (lambda: edit(Path("in")), 6)],
)
@pytest.mark.parametrize("to", ["jsonl", "conllu", "csv"])
def test_a_run_goes_on_from_its_last_sound_block(text_run, labeled_lines, change, first_redone, to):
    interrupted(text_run.model, to=to)
    change()
    labeled_lines.clear()
    srlfw.label_file(text_run.model, "in", "out", to=to)
    assert labeled_lines == list(range(first_redone, 41))
    assert Path("out").read_bytes().decode() == whole(text_run.model, to=to)
    assert {path.name for path in Path().iterdir()} == {"in", "out"}


def test_other_settings_start_afresh(text_run, labeled_lines):
    interrupted(text_run.model)
    other = srlfw.load(text_run.folder, dictionary=["本书"])
    srlfw.label_file(other, "in", "out")
    assert Path("out").read_text("utf-8") == whole(other) != whole(text_run.model)


def test_two_runs_cannot_write_one_file(text_run, labeled_lines):
    with FileLock(f".{JOURNAL}.lock"), pytest.raises(SrlfwError, match="another srlfw is writing"):
        srlfw.label_file(text_run.model, "in", "out")


def test_a_killed_command_resumes_with_nothing_lost_or_doubled(cli, text_run):
    text = "".join(LINES * 100).encode()
    command = [sys.executable, "-m", "srlfw", "label", text_run.folder, "--out", "out.gz"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write(text * 2)  # more than a pipe holds, so by its end a block has been kept
        process.stdin.flush()
        process.kill()
    resumed = cli("label", text_run.folder, "--out", "out.gz", stdin=text * 2)
    assert "Resuming" in resumed.err
    lines = [
        json.loads(line)["input_line"] for line in gzip.decompress(Path("out.gz").read_bytes()).splitlines()
    ]
    assert lines == [line for line in range(1, 8001) for _ in range(2)]
    assert [path.name for path in Path().iterdir() if path.is_file()] == ["out.gz"]


def test_keep_going_puts_an_error_record_in_each_bad_lines_place(cli, sample_run):
    good = json.dumps({"words": ["来"], "pos": ["VV"], "props": [{"predicate": 0}]}).encode()
    lines = [b"oops", good, b"", b'{"words": ["\xff"]}', b'{"id": "x", "words": ["a"]}', good]
    Path("in.jsonl").write_bytes(b"\n".join(lines))
    finished = cli("label", sample_run.folder, "in.jsonl", "--keep-going", "--out", "out")
    records = list(map(json.loads, Path("out").read_text("utf-8").splitlines()))
    assert [(r["input_line"], "error" in r) for r in records] == [(1, 1), (2, 0), (4, 1), (5, 1), (6, 0)]
    assert (records[0]["input"], records[3]["id"]) == ("oops", "x")
    assert (finished.status, "3 of the records" in finished.err, "line 4" in finished.err) == (2, True, True)


def test_each_part_of_a_record_keeps_its_id_and_other_keys(cli, text_run):
    records = [{"id": 7, "text": " 他来了。\n她走了。", "source": "x"}, {"id": 8, "text": " "}]
    out = cli("label", text_run.folder, stdin="\n".join(map(json.dumps, records))).out
    found = [
        (r["id"], r.get("source"), r.get("input_start"), r["props"] != [])
        for r in map(json.loads, out.splitlines())
    ]
    assert found == [(7, "x", 1, True), (7, "x", 6, True), (8, None, None, False)]


def test_a_long_line_is_labeled_whole(cli, text_run):
    line = "他买了书，" * 400 + "好" * 3000  # each part is past the limit of a sentence
    assert (
        "".join(json.loads(s)["text"] for s in cli("label", text_run.folder, stdin=line).out.splitlines())
        == line
    )


def test_a_typed_line_is_answered_at_once(text_run):
    keyboard, terminal = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "srlfw", "label", text_run.folder]
    environment = os.environ | {"NO_COLOR": "1", "TERM": "dumb"}
    with subprocess.Popen(
        command, stdin=terminal, stdout=terminal, stderr=terminal, env=environment
    ) as process:
        try:
            os.write(keyboard, "他买了书\n".encode())
            shown = b""
            while "[V 买]".encode() not in shown:
                assert select.select([keyboard], [], [], 120)[0], shown
                shown += os.read(keyboard, 4096)
        finally:
            os.write(keyboard, b"\x04")
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("options", "header", "line"),
    [
        ([], "", "他买了{}本书\n\n"),
        (["--jobs", "2"], "", '{{"text": "他买了{}本书"}}\n'),
        (["--column", "body", "--to", "csv"], "id,body\n", "1,他买了{}本书\n"),
    ],
)
def test_a_pipe_gets_each_lines_answer_before_it_sends_the_next(text_run, options, header, line):
    command = [sys.executable, "-m", "srlfw", "label", text_run.folder, *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(header.encode())
        for number in range(3):
            process.stdin.write(line.format(number).encode())
            shown = b""
            while f"他买了{number}本书".encode() not in shown:
                assert select.select([process.stdout], [], [], 120)[0], shown
                shown += process.stdout.read(4096) or pytest.fail(shown.decode())
    assert process.returncode == 0


def test_two_jobs_write_what_one_does_and_keep_errors_in_order(text_run, labeled_lines):
    Path("in").write_text("".join(json.dumps({"text": line}) + "\n" for line in LINES), "utf-8")
    model = srlfw.load(text_run.folder)
    alone = whole(model)
    labeled_lines.clear()
    assert whole(model, jobs=2) == alone
    assert 0 < len(labeled_lines) < len(LINES)  # this process did a share
    Path("in").write_text(Path("in").read_text().replace("}", "", 1)[:-3])
    with pytest.raises(SrlfwError, match="in, line 1: "):
        whole(model, jobs=2, format="jsonl")


@pytest.mark.parametrize("to", ["jsonl", "csv"])
def test_a_large_key_is_written_once_and_a_small_one_each_time(cli, text_run, to):
    def written(sentences):
        record = {
            "id": "the id",
            "text": "他买了书。" * sentences,
            "page": "x" * 30_000,
            "source": "the source",
        }
        out = cli("label", text_run.folder, "--to", to, stdin=json.dumps(record)).out
        return [out.count(record[key]) for key in ("id", "source", "page")]

    assert (written(3), written(300)) == ([3, 3, 3], [300, 300, 1])


def test_no_input_is_replaced_by_the_output(cli, text_run, labeled_lines):
    shutil.copy(text_run.folder / "model.srlfw", "m.srlfw")
    Path("link").hardlink_to("in")
    Path("corpus").mkdir()
    for split in "train", "dev":
        Path(f"corpus/{split}.jsonl").write_text(json.dumps({"words": [split]}))
    Path("corpus.toml").write_text('train = "corpus/t*.jsonl"')
    for command in [
        ("label", "m.srlfw", "in", "--out", "link"),
        ("label", "m.srlfw", "in", "--to", "jsonl", "--out", "m.srlfw"),
        ("explain", "m.srlfw", "in", "--html", "m.srlfw"),
        ("convert", "corpus", "--split", "dev", "--out", "corpus/train.jsonl"),
        ("convert", "corpus.toml", "--out", "corpus/train.jsonl"),
    ]:
        assert "is also an input" in cli(*command).err, command
    for command in [
        ("label", "m.srlfw", "--out"),
        ("convert", "-", "--out"),
        ("explain", "m.srlfw", "--html"),
    ]:
        with Path("in").open() as sys.stdin, pytest.raises(SystemExit, match="2"):
            main([*command, "in"])
    assert Path("in").read_text("utf-8") == "".join(LINES)


def test_an_unknown_suffix_needs_a_format(cli, text_run):
    for command in ("label", text_run.folder), ("convert", "sample"):
        assert "no format has the suffix .xlsx" in cli(*command, "--out", "out.xlsx", stdin="书").err
    assert not list(Path().glob("*out*"))
    assert cli("label", text_run.folder, "--out", "out.txt", "--to", "text", stdin="书").status == 0


@pytest.mark.parametrize("to", ["slashed", "conllu", "text", "jsonl", "csv"])
def test_no_format_sends_a_terminal_its_escape_sequences(text_run, to):
    Path("in").write_text("他买了\x1b[2J\x9b书", "utf-8")
    (terminal := io.StringIO()).isatty = lambda: True
    srlfw.label_file(text_run.model, "in", terminal, to=to)
    assert "书" in terminal.getvalue() and not {"\x1b", "\x9b", "\r"} & set(terminal.getvalue())
    assert "\x9b" in whole(text_run.model, to=to)
