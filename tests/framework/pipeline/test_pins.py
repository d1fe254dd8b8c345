"""A saved model gives the answers that it gave, or refuses to open."""

import shutil
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from opencc import OpenCC

import srlfw
from srlfw import SrlfwError, storage
from srlfw.text import is_letter, is_mark, is_numeric

PLUGIN = """
from pathlib import Path
import srlfw

class Listed(srlfw.TemplateGroup):
    name = "listed"
    words: {annotation} = Path(__file__).with_name("usual.txt")

    @srlfw.template()
    def is_listed(self, units):
        known = (self.words / "list.txt" if self.words.is_dir() else self.words).read_text("utf-8").split()
        return units.batch.words.map(lambda word: str(word in known))[units.last]

@srlfw.unit_template()
def undeclared(unit):
    return unit.words[0] in WORDS

WORDS = Path(__file__).with_name("usual.txt").read_text("utf-8").split()

@srlfw.hookimpl
def srlfw_templates():
    return [Listed, undeclared]
"""
LISTED = "的 了 在 是 他"


@pytest.fixture
def trained(sample, registry, tmp_path):
    """Trains `child.toml`, which extends a recipe in another folder, and gives that model's answers."""

    def train(template, options="", annotation="srlfw.RelativePath"):
        Path("secret/lists").mkdir(parents=True)
        Path("secret/my.py").write_text(f"# {tmp_path.name}" + PLUGIN.format(annotation=annotation))
        for name in "usual.txt", "lists/list.txt":
            Path("secret", name).write_text(LISTED, "utf-8")
        Path("secret/base.toml").write_text(
            f'plugins = ["my.py"]\ngiven = ["words"]\n{options}\n'
            f'stages.chunks = {{ strategy = "chunking", templates = ["{template}"], learner = "crf" }}'
        )
        Path("child.toml").write_text('extends = "secret/base.toml"')
        model = srlfw.train(srlfw.load_recipe("child.toml"), sample, sample.split("train")[:60])
        model.save("model.srlfw")
        return answers(model, sample)

    return train


def answers(model, sample):
    return [sentence.chunks for sentence in model.label(s.words for s in sample.split("dev"))]


def reopened():
    for name in [name for name in sys.modules if name.startswith("srlfw_local_")]:
        del sys.modules[name]  # as in a new process
    return srlfw.load("model.srlfw", plugins=["secret/my.py"])


@pytest.mark.parametrize(
    ("options", "annotation"),
    [
        ('templates.listed.words = "lists/list.txt"', "srlfw.RelativePath"),
        ('templates.listed.words = "lists"', "Path"),
        ("", "Path"),
    ],
)
def test_a_model_holds_the_files_of_its_options_and_not_their_paths(trained, sample, options, annotation):
    before = trained("listed", options, annotation)
    shutil.rmtree("secret/lists")
    shutil.rmtree("cache")
    Path("secret/usual.txt").write_text("")
    assert answers(reopened(), sample) == before
    assert b"secret" not in Path("model.srlfw").read_bytes()


def test_a_borrowed_stage_brings_its_files(trained, sample):
    before = trained("listed", 'templates.listed.words = "lists/list.txt"')
    shutil.rmtree("secret/lists")
    Path("model.srlfw").rename("secret/lender.srlfw")
    Path("secret/borrow.toml").write_text(
        'plugins = ["my.py"]\nstages.chunks = { stage = "saved", model = "lender.srlfw", layer = "chunks" }'
        '\ngiven = ["words"]'
    )
    srlfw.train(srlfw.load_recipe("secret/borrow.toml"), sample).save("model.srlfw")
    Path("secret/lender.srlfw").unlink()
    shutil.rmtree("cache")
    assert answers(reopened(), sample) == before
    assert b"secret" not in Path("model.srlfw").read_bytes()


def test_a_held_file_cannot_land_outside_the_cache(trained):
    trained("listed")
    content = storage.load(Path("model.srlfw"))
    content["recipe"]["templates"]["listed"]["words"] = {"$copies": {"../../../out.txt": b""}}
    storage.save(content, Path("model.srlfw"))
    with pytest.raises(SrlfwError, match="outside its folder"):
        reopened()
    assert not Path("out.txt").exists()


def test_an_edited_plugin_is_refused_but_other_line_ends_are_not(trained, sample, cli):
    before, plugin = trained("listed"), Path("secret/my.py")
    plugin.write_bytes(b"\xef\xbb\xbf" + plugin.read_bytes().replace(b"\n", b"\r\n"))
    assert answers(reopened(), sample) == before
    plugin.write_bytes(plugin.read_bytes().replace(b"word in known", b"word not in known"))
    refused = cli("evaluate", "model.srlfw", "--corpus", "sample", "--plugin", plugin)
    assert refused.status == 2
    assert "my.py has been edited" in refused.err


def test_a_file_that_a_template_reads_by_itself_is_noticed(trained, sample):
    before = trained("undeclared")
    assert answers(reopened(), sample) == before
    manifest = zipfile.ZipFile("model.srlfw").read("manifest.json").decode()
    assert not any("".join(s.words) in manifest for s in sample.split("train")[:60] if len(s.words) > 5)
    Path("secret/usual.txt").write_text(LISTED.replace("在", ""), "utf-8")
    with pytest.raises(SrlfwError, match=r"the template undeclared of my\.py gives other values"):
        reopened()


def test_a_model_folds_characters_as_in_training_without_opencc(text_run, monkeypatch):
    text = "這家銀行為小型企業提供著低息貸款"
    monkeypatch.setattr("srlfw_languages.chinese._converter", None)
    language = srlfw.load(text_run.folder).context.language
    assert language.normalize(text) == OpenCC("t2s").convert(text).replace("著", "着")


def test_the_held_table_is_the_whole_of_opencc(registry):
    language = registry.create(srlfw.Language, "zh_ctb")
    every = "".join(chr(code) for code in range(0x2E80, 0x32400, 3) if not 0xD800 <= code < 0xE000)
    assert language.pinned().normalize(every) == language.normalize(every) != every


def test_an_rjieba_that_answers_otherwise_is_refused(text_run, monkeypatch):
    from srlfw_text import jieba

    own = jieba._jieba()
    other = SimpleNamespace(cut=own.cut, tag=lambda *given: [(word, "x") for word, _ in own.tag(*given)])
    monkeypatch.setattr(jieba._compiled_module(), "Jieba", lambda: other)
    monkeypatch.setattr(jieba, "_jieba", jieba._jieba.__wrapped__)
    with pytest.raises(SrlfwError, match="pip install rjieba=="):
        srlfw.load(text_run.folder)


def test_kinds_of_characters_do_not_depend_on_the_version_of_python():
    assert all(map(is_numeric, ["一", "兩", "零", "12", "½", "Ⅷ", "〇"]))
    assert not any(map(is_numeric, ["两", "京", "俩", "拐", "洞", "钩", "一两", ""]))
    assert is_letter("\U0002ebf0") and is_mark("\U0001fa77")  # both are new since Python 3.11


def test_a_model_keeps_the_rules_of_spacys_tokenizer(registry, monkeypatch):
    stage = registry.create(srlfw.Stage, {"stage": "tokenizer"})
    context = srlfw.Context(registry.create(srlfw.Language, "en_ptb"))
    text = "I can't pay $3.50 (e.g., at http://example.org/a-b) for well-known U.S. stamps :-) \U0001fa77ok"

    def words(state):
        batch = context.batch([srlfw.Sentence(text=text)])
        stage.load(state, context).predict(batch)
        return batch.sentences[0].words

    installed, state = words({}), stage.fit([], [], context)
    monkeypatch.setattr("spacy.blank", None)
    assert words(state) == installed
    assert {"ca", "n't", "U.S.", ":-)", "ok"} <= set(installed)


def test_paths_in_a_study_start_from_its_folder(trained, sample):
    trained("listed")
    Path("secret/lists/other.txt").write_text("了", "utf-8")
    Path("secret/study.toml").write_text(
        'seeds = [0]\n[systems.a]\nextends = "base"\ntemplates.listed.words = "lists/list.txt"\n'
        '[systems.b]\nextends = "base"\ngrid."templates.listed.words" = ["lists/list.txt", "lists/other.txt"]'
    )
    study = srlfw.study("secret/study.toml", sample, out="study")
    scores = [row["F1"] for row in study.tables["ranking"].records()]
    assert not study.failures and (len(scores), len(set(scores))) == (3, 2)
