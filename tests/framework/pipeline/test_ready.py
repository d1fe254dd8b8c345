import hashlib
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from rich.console import Console

import srlfw
from srlfw import SrlfwError
from srlfw.pipeline.ready import model_file
from srlfw.text.frames import senses_of
from srlfw.views.terminal import sentence_view
from support import marked


@pytest.fixture
def with_ready(registry, text_run):
    class Mine(srlfw.ReadyModel):
        """A model of my own."""

        name = "mine"
        file = text_run.folder / "model.srlfw"
        license = "CC0"
        limits = "Tiny."

    class Plugin:
        @srlfw.hookimpl
        def srlfw_models(self):
            return [Mine]

    return registry.with_plugin(Plugin, "mine")


def test_a_name_is_found_unless_a_model_has_that_path(with_ready, sample_run):
    assert srlfw.load("mine", registry=with_ready).recipe.name == "zh_text"
    Path("mine").mkdir()
    assert srlfw.load("mine", registry=with_ready).recipe.name == "zh_text"
    sample_run.model.save("mine/model.srlfw")
    assert srlfw.load("mine", registry=with_ready).recipe.name == "m2_svm"


def test_a_recipe_borrows_from_a_model_by_its_name(with_ready):
    Path("own.toml").write_text('extends = "zh_text"\nstages.words = { stage = "saved", model = "mine" }')
    assert srlfw.load_recipe("own.toml", registry=with_ready).stages["words"].outputs == {"words"}


@pytest.mark.parametrize("path", ["runs/zh_txet", "here/typo", "gone/model.srlfw", "a/b/c", "/owner/name"])
def test_a_mistyped_path_asks_no_server(registry, path, monkeypatch):
    Path("here").mkdir()
    monkeypatch.setattr("srlfw.pipeline.ready._downloaded", lambda *_: pytest.fail("it went to the hub"))
    with pytest.raises(SrlfwError, match="there is no model at"):
        model_file(path, registry)


def test_a_model_on_the_hub_loads_by_its_name(text_run, tmp_path):
    content = (text_run.folder / "model.srlfw").read_bytes()

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200 if self.path == "/someone/roles/resolve/main/model.srlfw" else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        own = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
        own |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(tmp_path / "hub")}
        done = subprocess.run(
            [sys.executable, "-m", "srlfw", "label", "someone/roles", "--to", "segmented"],
            input="他买了书。", env=own, capture_output=True, encoding="utf-8",
        )  # fmt: skip
        server.shutdown()
    assert done.stdout == "他 买 了 书 。\n", done.stderr


def test_any_model_is_described(cli, with_ready, sample_run):
    about = srlfw.describe(sample_run.folder)
    assert (about["recipe"], about["license"]) == ("m2_svm", "MIT")
    assert about["scores"] == f"F1 {sample_run.report.f1:.1f} for arguments, on sample dev"
    assert "words, pos, predicates" in cli("models", sample_run.folder).out
    ready = srlfw.describe("mine", registry=with_ready)
    assert (ready["what"], ready["license"], ready["limits"]) == ("A model of my own.", "CC0", "Tiny.")


def test_a_verbs_senses_are_shown(cli, sample_run):
    assert "ARG2  seller" in cli("senses", sample_run.folder, "買").out
    assert "no description" in cli("senses", sample_run.folder, "桌子").err


def test_an_english_verb_is_found_from_its_forms(registry):
    glossary = {"give.01": {}, "give_up.07": {}, "given.02": {}, "stop.01": {}}
    english = registry.create(srlfw.Language, "en_ptb")
    assert list(senses_of("Gives", glossary, english)) == ["give.01", "give_up.07"]
    assert list(senses_of("giving up", glossary, english)) == ["give_up.07"]
    assert list(senses_of("stopped", glossary, english)) == ["stop.01"]


@pytest.mark.parametrize(
    ("text", "particle", "shown"),
    [
        ("[ARG0 He] [V gave] up [ARG1 tea]", 2, "[ARG0 (quitter) He] [V gave up] [ARG1 tea]"),
        ("[ARG0 He] [V gave] [ARG1 it] up", 3, "[ARG0 (quitter) He] [V gave] [ARG1 it] [V up]"),
    ],
)
def test_the_readable_view_explains_roles_and_keeps_a_phrasal_verb_whole(text, particle, shown):
    sentence = marked(text)
    sentence.props[0].roleset, sentence.props[0].particles = "give_up.07", [particle]
    with (console := Console(width=200)).capture() as drawn:
        console.print(sentence_view(sentence, {"give_up.07": {"ARG0": "quitter"}}))
    assert shown in drawn.get()
