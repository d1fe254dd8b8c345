import os
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

import srlfw
from srlfw import SrlfwError
from srlfw.pipeline import pickling

TEXT = "他买了低息贷款。"


@pytest.fixture
def model(text_run):
    pickling._opened.cache_clear()  # as in a new process
    shutil.copy(text_run.folder / "model.srlfw", "m.srlfw")
    return srlfw.load("m.srlfw", dictionary=["低息贷款"])


def test_a_pickle_is_small_and_is_loaded_once_with_its_dictionary(model):
    first, second = (pickle.loads(sent := pickle.dumps(model)) for _ in range(2))
    assert len(sent) < 1000 and len(pickle.dumps(first)) < 1000
    assert first(TEXT) == model(TEXT) and "低息贷款" in first(TEXT)[0].words
    assert first.predictors is second.predictors


def test_another_process_gives_the_same_answers(model):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert list(pool.map(model, [TEXT, "她走了。"])) == [model(TEXT), model("她走了。")]


@pytest.mark.parametrize("cause", ["has changed", "is not here"])
def test_a_worker_without_the_same_file_refuses_when_it_is_used(model, sample_run, cause):
    sent, whole = pickle.dumps(model), pickle.dumps(model.self_contained())
    sample_run.model.save("m.srlfw") if cause == "has changed" else Path("m.srlfw").unlink()
    received = pickle.loads(sent)
    with pytest.raises(SrlfwError, match=f"m.srlfw, but that file {cause}"):
        received(TEXT)
    # The sender can see that its file is no longer the model, and then sends all of it.
    assert pickle.loads(whole)(TEXT) == pickle.loads(pickle.dumps(model))(TEXT) == model(TEXT)


def test_a_worker_finds_a_copy_by_the_same_name_in_its_own_folder(model):
    sent = pickle.dumps(model)
    Path("worker").mkdir()
    Path("m.srlfw").rename("worker/m.srlfw")
    os.chdir("worker")
    assert pickle.loads(sent)(TEXT) == model(TEXT)


def test_a_model_with_no_file_is_sent_whole(text_run):
    assert pickle.loads(pickle.dumps(text_run.model))(TEXT) == text_run.model(TEXT)
