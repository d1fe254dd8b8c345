import errno
import zipfile

import numpy as np
import pytest

import srlfw
from srlfw import SrlfwError, storage

CONTENT = {"weights": [np.arange(600, dtype=np.int16), {"raw": b"\x00\xff"}], "name": "模型", "scale": 0.5}


@pytest.fixture
def saved(tmp_path):
    storage.save(CONTENT, path := tmp_path / "model.srlfw")
    return path


def test_arrays_bytes_and_json_come_back(saved):
    np.testing.assert_equal(storage.load(saved), CONTENT)


def test_no_damage_changes_what_is_loaded_unnoticed(saved):
    whole = saved.read_bytes()
    flipped = (whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in range(0, len(whole), 3))
    for damaged in [*flipped, *(whole[:size] for size in range(0, len(whole), 50))]:
        saved.write_bytes(damaged)
        try:
            loaded = storage.load(saved)
        except SrlfwError as error:
            assert "not a whole srlfw model" in str(error)
        else:  # a date or a flag of the zip, which means nothing
            np.testing.assert_equal(loaded, CONTENT)


def test_an_edited_member_fails_its_checksum(saved, tmp_path):
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(tmp_path / "edited", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"0.5", b"0.7"))
    with pytest.raises(SrlfwError, match="does not match its checksum"):
        storage.load(tmp_path / "edited")


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    storage.save({"format_version": 99}, tmp_path / "later")
    with pytest.raises(SrlfwError, match="upgrade srlfw"):
        storage.load(tmp_path / "later")


@pytest.mark.parametrize("value", [object(), np.array([object()])])
def test_what_would_need_a_pickle_is_refused_and_the_old_file_stays(saved, value):
    with pytest.raises((TypeError, ValueError)):
        storage.save({"state": value}, saved)
    assert list(saved.parent.iterdir()) == [saved]
    np.testing.assert_equal(storage.load(saved), CONTENT)


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_run_that_fails_while_writing_leaves_the_earlier_one_whole(sample, tmp_path, monkeypatch, failure):
    out = tmp_path / "run"
    srlfw.run("chunk_svm", sample, out=out)
    before = {path.name: path.read_bytes() for path in out.iterdir()}

    def fail(sentence):
        raise failure

    monkeypatch.setattr("srlfw.pipeline.running.to_json", fail)  # by then the new model is written
    with pytest.raises(type(failure)):
        srlfw.run("chunk_svm", sample, out=out, force=True, settings={"seed": 5})
    assert {path.name: path.read_bytes() for path in out.iterdir()} == before
