"""Input in a script that the model never saw."""

import json
from pathlib import Path

import pytest

import srlfw
from format_examples import Notes
from srlfw.text.scripts import scripts_of

CHINESE, ENGLISH = "老师讲了一个故事。", "The ferry left the harbor at noon."
RELEASED = Path(__file__).parents[2] / "released/0.1.0"


def test_a_corpus_has_the_scripts_of_most_of_its_words(text_run):
    assert text_run.model.scripts == ["Chinese"]
    assert scripts_of(["Größe", "für", "ＡＢ", "3", "。"] * 9 + ["α"]) == ["Latin"]
    assert scripts_of(["私", "は", "パン", "を", "食べた"]) == ["Kana", "Chinese"]


@pytest.mark.parametrize(
    ("text", "script"),
    [
        (ENGLISH, "Latin"),
        ("Паром ушёл в полдень.", "Cyrillic"),
        ("배가 정오에 떠났다.", "Hangul"),
        ("ねこは窓のそばでねています。", "Kana"),
        (f"{ENGLISH}\n" * 9 + CHINESE, "Latin"),
    ],
)
def test_a_foreign_text_is_refused_by_name(cli, text_run, text, script):
    model, message = (
        text_run.model,
        f"mostly in {script} script, and this model was trained on Chinese script",
    )
    for call in model, lambda text: model(text.split()), lambda text: list(model.label(iter([text]))):
        with pytest.raises(srlfw.SrlfwError, match=f"{message}|is no word"):
            call(text)
    for options in [], ["--keep-going"], ["--out", "out.jsonl"]:
        refused = cli("label", text_run.folder, *options, stdin=text)
        assert (refused.status, refused.out) == (2, "") and message in " ".join(refused.err.split())
    assert cli("label", text_run.folder, "--any-script", stdin=text).out
    assert list(model.label([text], any_script=True))


@pytest.mark.parametrize(
    "text", ["我用Mac Book Pro写Python。", "OK", "Good luck", "https://a.org/b/c/d?e=f", "12, 13 和 14", "😀"]
)
def test_names_and_addresses_pass(text_run, text):
    assert text_run.model(text)


@pytest.mark.parametrize("place", [0, 30])
def test_a_stray_line_passes_even_in_a_block_of_its_own(cli, text_run, monkeypatch, place):
    monkeypatch.setattr("srlfw.streaming.files.block_characters", lambda model: 1)
    lines = [CHINESE] * 30
    lines.insert(place, ENGLISH)
    assert len(list(text_run.model.label(lines))) == 31
    assert len(cli("label", text_run.folder, stdin="\n".join(lines)).out.splitlines()) == 31


def test_only_the_text_of_a_record_counts(cli, text_run):
    record = {"text": CHINESE, "note": ENGLISH * 9}
    assert cli("label", text_run.folder, stdin=json.dumps(record)).status == 0


@pytest.mark.parametrize("name", ["zh_text", "parser"])
def test_a_model_of_format_1_knows_its_script(name):
    assert srlfw.load(RELEASED / f"{name}.srlfw").scripts == ["Chinese"]


def test_evaluate_notes_another_script(text_run):
    english = srlfw.Sentence(ENGLISH.split(), props=[])
    srlfw.evaluate(text_run.model, srlfw.Corpus("en", {"dev": [english]}), reporter=(notes := Notes()))
    assert any("mostly in Latin script" in note for note in notes.heard)
