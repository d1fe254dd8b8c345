"""An encoder that Hugging Face's cache has is used from there, in silence."""

from pathlib import Path

import huggingface_hub
import pytest

from srlfw import SrlfwError
from srlfw_neural.sources import fetched, provenance, revision_of

NAME, COMMIT = "someone/tiny", "a" * 40


@pytest.fixture
def snapshot(tmp_path, monkeypatch):
    """The encoder's folder in the cache, with no weights yet. Any download fails."""
    repository, download = tmp_path / "models--someone--tiny", huggingface_hub.snapshot_download
    (folder := repository / "snapshots" / COMMIT).mkdir(parents=True)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(COMMIT)
    (folder / "README.md").write_text("---\nlicense: mit\n---\n")

    def from_the_cache(*arguments, **options):
        if not options.get("local_files_only"):
            raise ConnectionError("it went to the hub")
        return download(*arguments, **options)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.snapshot_download", from_the_cache)
    monkeypatch.setattr("huggingface_hub.ModelCard.load", lambda _: pytest.fail("it went to the hub"))
    return folder


@pytest.mark.parametrize("revision", [None, COMMIT])
@pytest.mark.parametrize("weights", ["model.safetensors", "pytorch_model.bin"])
def test_a_cached_encoder_needs_no_server(snapshot, weights, revision, capfd):
    Path(snapshot, weights).touch()
    assert revision_of(fetched(NAME, revision)) == COMMIT
    assert provenance(NAME)["license"] == "mit"
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", [NAME, "someone/other"])
def test_an_encoder_whose_weights_are_not_cached_is_downloaded(snapshot, name):
    with pytest.raises(SrlfwError, match=r"cannot get the encoder .*: it went to the hub"):
        fetched(name)
