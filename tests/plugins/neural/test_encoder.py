"""The encoder learner, on a tiny model with random weights."""

import json
import shutil

import numpy as np
import pytest

import srlfw
from srlfw import Learner, Proposition, Sentence, SrlfwError, Units
from support import context_of

pytestmark = pytest.mark.encoder
pretrained = pytest.importorskip("srlfw_neural.pretrained", reason="needs the encoder extra")


@pytest.fixture
def folder(tmp_path, sample):
    letters = "".join(word for sentence in sample.split("train") for word in sentence.words)
    pretrained.write_random_encoder(tmp_path / "tiny", letters)
    return tmp_path / "tiny"


def reader_of(registry, folder, **options):
    from srlfw_neural.bilstm.word_vectors import Transformer

    return Transformer.fetched(registry.create(Learner, {"name": "encoder", **options}), str(folder))


@pytest.mark.parametrize("tuned_layers", [0, 1])
def test_the_recipe_trains_and_its_model_needs_no_other_file(sample, folder, tuned_layers):
    learner = {
        "name": "encoder",
        "pretrained": str(folder),
        "tuned_layers": tuned_layers,
        "epochs": 2,
        "hidden": 16,
    }
    settings = {
        "stages.roles.members.neural.learner": learner,
        "stages.tree": {"stage": "pcfg", "cycles": 0},
        "folds": 2,
    }
    run = srlfw.run("encoder", sample, settings=settings)
    assert run.report.f1 > 60

    original = reader_of(run.model.registry, folder).state()["weights"]
    trained = run.model.content["stages"]["roles"]["members"]["neural"]["learner"]["reader"]["weights"]
    changed = {name.split(".")[2] for name in original if (original[name] != trained[name]).any()}
    assert changed == ({"1"} if tuned_layers else set())

    shutil.rmtree(folder)
    model = srlfw.load(run.folder)
    assert list(model.label(s.only(model.recipe.given) for s in sample.split("dev"))) == run.predictions
    long = Sentence(["他", "看", "书", "，"] * 20, ["PN", "VV", "NN", "PU"] * 20, props=[Proposition(77)])
    assert next(model.label([long])).props[0].args


@pytest.mark.parametrize("length", [1, 12, 13, 18, 19, 50])
def test_each_piece_is_read_in_just_one_window_with_context_around_it(registry, folder, length):
    pieces, mask, words = reader_of(registry, folder).windows.of([["书"] * length, ["看书"]])
    assert words[words >= 0].tolist() == [*range(length), length, length]
    assert pieces.shape[1] <= 14
    assert (pieces[:, 0] == 2).all()  # [CLS]
    assert (pieces[range(len(mask)), mask.sum(axis=1) - 1] == 3).all()  # [SEP]
    assert (words[1:-1, :4] < 0).all()


def test_a_units_vector_is_its_words_mean_beside_its_predicates(registry, folder):
    batch = context_of(registry).batch([Sentence(["我"]), Sentence(["他", "看", "书"])])
    reader = reader_of(registry, folder)
    words = reader.read(Units.of_words(batch), np.arange(4)[:, None], is_train=False)[0][:, 0, :8]
    span = Units(batch, np.array([0, 1]), np.array([2]), np.array([4]), np.array([1]))
    found = reader.read(span, np.zeros((1, 1), int), is_train=False)[0].ravel()
    assert found == pytest.approx([*words[2:].mean(axis=0), *words[1]], abs=1e-5)


def test_code_in_an_encoders_folder_is_never_run(registry, folder, tmp_path):
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((folder / "config.json").read_text())
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (folder / "config.json").write_text(json.dumps(config | own))
    with pytest.raises(SrlfwError, match="cannot load the encoder"):
        reader_of(registry, folder)
    assert not (tmp_path / "ran").exists()
