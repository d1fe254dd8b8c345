"""The joint stage on a tiny encoder with random weights, from training to the exported model."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import srlfw
from srlfw import Proposition, Sentence, SrlfwError, storage
from support import marked

pytestmark = pytest.mark.encoder

TEXTS = ["他昨天买了三本书。", "价格上涨了，我们不买。", "好", "公司 向 读者免费提供iPhone 15😀。"]


def with_senses(sentence):
    props = [replace(prop, roleset=f"{sentence.words[prop.predicate]}.01") for prop in sentence.props]
    return replace(sentence, props=props)


@pytest.fixture(scope="module")
def corpus(sample):
    return replace(sample, splits={name: list(map(with_senses, own)) for name, own in sample.splits.items()})


@pytest.fixture(scope="module")
def encoder(sample, tmp_path_factory):
    from srlfw_neural.pretrained import write_random_encoder

    letters = "".join(word for sentence in sample.split("train") for word in sentence.words)
    write_random_encoder(folder := tmp_path_factory.mktemp("tiny"), letters, window=24, width=64)
    return folder


def recipe_of(encoder, **options):
    options = {"pretrained": str(encoder), "width": 64, "rank": 8, "tuning_rate": 2e-3, "depth": 2} | options
    return srlfw.load_recipe("zh_neural", {f"stages.joint.{key}": value for key, value in options.items()})


@pytest.fixture(scope="module")
def model(corpus, encoder, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SRLFW_CACHE", str(tmp_path_factory.mktemp("cache")))
        recipe = recipe_of(encoder, epochs=15, batch_pieces=200, learn_rate=1e-2, dropout=0)
        held_out = recipe.calibration.model_copy(update={"share": 0.05})
        return srlfw.train(recipe.model_copy(update={"calibration": held_out}), corpus)


def test_every_head_learns_and_what_it_learned_survives_quantizing(model, corpus):
    known = corpus.split("train")
    report = srlfw.score_sentences(known, model.complete(s.only([]) for s in known), model.recipe.predicts)
    f1 = {layer: report.tallies[layer].total.f1 for layer in model.recipe.predicts}
    assert list(f1) == ["words", "pos", "predicates", "senses", "arguments"]
    assert min(f1["words"], f1["pos"], f1["predicates"], f1["senses"]) > 50, f1
    assert f1["arguments"] > 20, f1


def test_an_answer_depends_on_neither_the_batch_nor_the_jobs(model, corpus):
    texts = [sentence.raw_text() for sentence in corpus.split("dev")] + TEXTS
    together = list(model.label(Sentence(text=text) for text in texts))
    assert together == [sentence for text in texts for sentence in model(text)]
    assert together * 40 == list(model.label((Sentence(text=text) for text in texts * 40), jobs=2))
    assert all(0 < arg.confidence <= 1 for s in together for prop in s.props for arg in prop.args)


def test_given_words_tags_and_predicates_are_kept(model):
    words = ["他昨", "天买", "了三本书", "iPhone"]
    assert next(model.label([Sentence(words)])).words == words
    sentence = model(words, pos=["NN"] * 4, predicates=[3])
    assert (sentence.pos, [prop.predicate for prop in sentence.props]) == (["NN"] * 4, [3])
    assert sentence.props[0].args is not None
    assert model(["😀"]).props == []


def test_text_past_the_window_keeps_every_character(model):
    (sentence,) = model(text := "他买了书，" * 40 + "\u200b𠀀x" + "a" * 200)
    assert "".join(sentence.words) == text
    assert [text[start:end] for start, end in sentence.offsets] == sentence.words
    assert max(prop.predicate for prop in sentence.props) > 100


def test_a_term_stays_whole_and_the_later_layers_follow_it(model):
    model.save("model.srlfw")
    (sentence,) = srlfw.load("model.srlfw", dictionary=["昨天买了三本书"])(TEXTS[0])
    assert "昨天买了三本书" in sentence.words
    (again,) = model.label([Sentence(sentence.words)])
    assert sentence.props == again.props
    assert sentence.pos == again.pos


def test_labeling_imports_no_pytorch(model):
    model.save("model.srlfw")
    code = "import srlfw, sys; srlfw.load('model.srlfw')('他买了书。')"
    code += "; print({'torch', 'transformers'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_graph_cannot_read_another_file(model):
    import onnx

    stage = model.content["stages"]["joint"]
    graph = onnx.load_from_string(stage["graphs"]["words"])
    onnx.save(graph, "outside.onnx", save_as_external_data=True, location="weights.bin", size_threshold=0)
    graphs = stage["graphs"] | {"words": Path("outside.onnx").read_bytes()}
    storage.save(model.content | {"stages": {"joint": stage | {"graphs": graphs}}}, Path("model.srlfw"))
    with pytest.raises(SrlfwError, match="network cannot be loaded"):
        srlfw.load("model.srlfw")


def test_a_model_names_no_path_of_the_code_that_made_it(model):
    graphs = model.content["stages"]["joint"]["graphs"]
    assert not any(b".py" in graphs[name] for name in ("pieces", "words", "roles"))


def test_a_model_without_its_encoder_builds_the_same_graphs_once(model, encoder, tmp_path):
    shutil.copytree(encoder, base := tmp_path / "base")
    light = {key: value for key, value in model.content["stages"]["joint"].items() if key != "graphs"}
    recipe = model.content["recipe"]
    recipe = recipe | {"stages": {"joint": recipe["stages"]["joint"] | {"pretrained": str(base)}}}
    storage.save(model.content | {"recipe": recipe, "stages": {"joint": light}}, Path("light.srlfw"))

    weights = (base / "model.safetensors").read_bytes()
    (base / "model.safetensors").write_bytes(weights[:-1] + bytes([weights[-1] ^ 1]))
    with pytest.raises(SrlfwError, match="not those that this model was trained on"):
        srlfw.load("light.srlfw")
    (base / "model.safetensors").write_bytes(weights)
    assert srlfw.load("light.srlfw")(TEXTS[1]) == model(TEXTS[1])
    shutil.rmtree(base)
    assert srlfw.load("light.srlfw")(TEXTS[1]) == model(TEXTS[1])


def trained(recipe, gold, registry, reporter=None, earlier=None):
    from srlfw_neural.joint.training import train

    language = registry.create(srlfw.Language, "zh_ctb")
    context = srlfw.Context(language, reporter=reporter or srlfw.Reporter(), name="joint", earlier=earlier)
    return train(recipe.stages["joint"], registry, gold, context)


def test_training_goes_on_from_a_checkpoint_to_the_same_weights(corpus, encoder, registry, monkeypatch):
    class Killing(srlfw.Reporter):
        def __init__(self, after):
            self.left, self.notes = after, []
            self.note = self.notes.append

        def advance(self, task, steps=1):
            self.left -= 1
            if not self.left:
                raise KeyboardInterrupt

    monkeypatch.setattr("srlfw_neural.joint.checkpoints.SECONDS_BETWEEN", 0)
    recipe, gold = recipe_of(encoder, epochs=2), corpus.split("dev")
    whole = trained(recipe, gold, registry)["weights"]
    with pytest.raises(KeyboardInterrupt):
        trained(recipe, gold, registry, Killing(after=7))
    resumed = trained(recipe, gold, registry, reporter := Killing(after=-1))["weights"]
    assert "going on from a checkpoint" in reporter.notes[0]
    assert all(np.array_equal(whole[name], resumed[name]) for name in whole)
    assert not list(Path("cache/checkpoints").iterdir())


def test_a_head_learns_only_from_the_sentences_that_have_its_layer(registry):
    from srlfw_neural.joint.heads import Head

    full = marked("[ARG0 他/PN] [V 放/VV] 下/VV [ARG1 书/NN]")
    full.props[0].particles = [2]
    full.props.insert(0, Proposition(2))
    gold = [Sentence(["我", "来"]), full]
    context = srlfw.Context(registry.create(srlfw.Language, "zh_ctb"))
    assert list(Head.learned("words", gold, registry, context)[1]) == [0, 1]
    assert list(Head.learned("pos", gold, registry, context)[1]) == [1]
    head, answers = Head.learned("arguments", gold, registry, context)
    assert answers[1][0].tolist() == [-1] * 4
    assert [head.labels[label] for label in answers[1][1]] == ["B-ARG0", "B-V", "B-C-V", "B-ARG1"]


def test_a_corpus_without_senses_gets_no_head_for_them(sample, encoder):
    from srlfw.pipeline.gold import ready_to_train

    registry = srlfw.Registry()
    context = srlfw.Context(registry.create(srlfw.Language, "zh_ctb"))
    recipe, _ = ready_to_train(recipe_of(encoder), sample.split("dev"), "sample", registry, context)
    assert recipe.predicts == ["words", "pos", "predicates", "arguments"]


def test_a_run_goes_on_from_corrections_that_lack_tags_and_senses(model, encoder):
    fix = replace(marked("[ARG0 他] [TOOL 用 笔] [V 写] [ARG1 信]"), pos=None)
    recipe = recipe_of(encoder, epochs=60, learn_rate=5e-2, dropout=0)
    new = srlfw.train(recipe, srlfw.Corpus("fixes", {"train": [fix]}), from_model=model)
    (prop,) = new(fix.words, predicates=[3]).props
    assert [arg.role for arg in prop.args] == ["ARG0", "TOOL", "ARG1"] and prop.roleset
    assert {"what": "pretrained encoder", "name": encoder.name, "license": "unknown"} in new.content[
        "sources"
    ]
    with pytest.raises(SrlfwError, match=r"joint\.rank is 4 in the recipe, and 8 in the model"):
        srlfw.train(recipe_of(encoder, rank=4), srlfw.Corpus("fixes", {"train": [fix]}), from_model=model)
