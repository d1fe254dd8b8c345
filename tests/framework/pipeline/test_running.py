"""What `run` reads and writes, and what it must not."""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

import srlfw
from srlfw import Argument
from support import write_jsonl

QUICK = "chunk_crf", "--set", 'stages.chunks.templates=["pos"]'


def test_predictions_as_written_have_given_lemmas_and_no_gold_sense(cli, sample_run, sample):
    gold = [
        replace(s, props=[replace(p, lemma=f"lemma{p.predicate}", roleset="gold.07") for p in s.props])
        for s in sample.split("dev")
    ]
    write_jsonl("gold.jsonl", gold)
    write_jsonl("run.jsonl", srlfw.evaluate(sample_run.model, "gold.jsonl").predictions)
    lemmas = [prop.lemma for sentence in gold for prop in sentence.props]
    for command in ("convert", "run.jsonl"), ("label", sample_run.folder, "gold.jsonl"):
        for format in "jsonl", "conll2005", "conll2009", "conll2012", "conllu", "props":
            assert cli(*command, "--to", format, "--out", "written").status == 0
            written = [prop for sentence in srlfw.read("written", format) for prop in sentence.props]
            assert [prop.lemma for prop in written] == lemmas
            assert {prop.roleset for prop in written} == {None}


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        (lambda arg: arg, None),
        (lambda arg: Argument(arg.start, arg.end, "agent" if "0" in arg.role else "theme"), "one role set"),
        (lambda arg: Argument(arg.end - 1, arg.end, arg.role), "on head words"),
    ],
)
def test_scores_against_another_scheme_say_so(cli, sample_run, sample, change, warning):
    dev = sample.split("dev")
    write_jsonl(
        "gold.jsonl",
        [replace(s, props=[replace(p, args=list(map(change, p.args))) for p in s.props]) for s in dev],
    )
    predicted = sample_run.folder / "predictions.jsonl"
    for command in (
        ("evaluate", sample_run.folder, "--corpus", "gold.jsonl"),
        ("score", "gold.jsonl", predicted),
        ("score", predicted, "gold.jsonl", "--json"),
        ("score", "gold.jsonl", predicted, predicted),
    ):
        finished = cli(*command)
        said = finished.out + finished.err
        assert said.count("mean nothing") == bool(warning) and (warning or "") in said


@pytest.mark.parametrize("out", ["file/run", "taken"])
def test_an_unwritable_folder_fails_before_training(cli, monkeypatch, out):
    Path("file").touch()
    Path("taken/metrics.json").mkdir(parents=True)
    monkeypatch.setattr("srlfw.pipeline.running.train", None)
    finished = cli("run", *QUICK, "--out", out, "--force")
    assert finished.status == 2 and "choose another --out" in finished.err


def test_a_run_never_replaces_a_file_of_its_corpus(cli, sample):
    Path("run").mkdir()
    before = Path(write_jsonl("run/predictions.jsonl", sample.split("dev"))).read_bytes()
    Path("corpus.toml").write_text('train = "sample"\ndev = "run/*.jsonl"')
    for corpus in "run/predictions.jsonl", "corpus.toml":
        finished = cli("run", *QUICK, "--corpus", corpus, "--out", "run", "--force")
        assert finished.status == 2 and "also an input" in finished.err
    assert Path("run/predictions.jsonl").read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="there, a leftover is known by its age")
@pytest.mark.parametrize("options", [(), ("--out", "runs/chunk_crf")])
def test_what_a_killed_run_left_is_removed(cli, options):
    script = (
        "import pathlib, sys, srlfw.files\n"
        "with srlfw.files.replacing(pathlib.Path('runs/chunk_crf/model.srlfw')) as scratch:\n"
        "    scratch.touch(); print(flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", script], **pipes) as killed,
        subprocess.Popen([sys.executable, "-c", script], **pipes) as alive,
    ):
        killed.stdout.readline(), alive.stdout.readline()
        killed.kill(), killed.wait()
        srlfw.files.remove_leftovers.cache_clear()
        assert cli("run", *QUICK, *options).status == 0
        (left,) = Path("runs").rglob(".partial-*")
        assert f".{alive.pid}-" in left.name


def test_an_early_interrupt_prints_no_traceback():
    script = (
        "import runpy, sys\n"
        "class Interrupting:\n"
        "    def find_spec(name, *rest):\n"
        "        if name == 'typer': raise KeyboardInterrupt\n"
        "sys.meta_path.insert(0, Interrupting)\n"
        "runpy.run_module('srlfw', run_name='__main__')"
    )
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (finished.returncode, finished.stderr) == (130, b"")


def test_the_temporary_folder_may_have_a_chinese_name(cli, monkeypatch, tmp_path):
    Path("张三").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "张三"))
    assert cli("run", *QUICK).status == 0
