import pytest

from toy_studies import Bench


@pytest.fixture
def bench(tmp_path, monkeypatch, sample):
    made = Bench(tmp_path, sample)
    monkeypatch.setenv("TOY_LOG", str(made.log))
    return made
