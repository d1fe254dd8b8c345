import io
import os
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

import srlfw
from srlfw.cli.app import main
from srlfw.parallel import tune_process

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    """No test writes into the checkout or into the user's cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SRLFW_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="module", autouse=True)
def _no_drawing(request):
    """Drawing takes most of a small study's time, so only the tests of reports and of the manual draw."""
    with pytest.MonkeyPatch.context() as patch:
        if request.path.name not in ("test_reports.py", "test_docs.py"):
            patch.setattr("srlfw.views.charts.Chart.render", lambda chart: (b"<svg/>", b""))
        yield


@pytest.fixture(scope="session")
def registry():
    return srlfw.Registry()


@pytest.fixture(scope="session")
def sample():
    """The bundled corpus. It is shared: do not change its sentences."""
    return srlfw.load_corpus("sample")


@pytest.fixture(scope="session")
def sample_run(sample, tmp_path_factory):
    """`m2_svm`, trained on the bundled corpus."""
    return srlfw.run("m2_svm", sample, out=tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="session")
def text_run(sample, tmp_path_factory):
    """`zh_text`, trained on the bundled corpus."""
    return srlfw.run("zh_text", sample, out=tmp_path_factory.mktemp("text"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("encoder") and not find_spec("torch"):
        pytest.skip("needs the `encoder` extra")


def pytest_configure():
    tune_process()  # as the command does; the workers, which start later, get one BLAS thread each
    if folder := os.environ.get("SRLFW_DATA"):
        os.environ["SRLFW_DATA"] = str(Path(folder).resolve())  # tests change folder


@pytest.fixture(scope="session")
def data_folder():
    if not os.environ.get("SRLFW_DATA"):
        pytest.skip("needs the public corpora: set SRLFW_DATA")
    return Path(os.environ["SRLFW_DATA"])


@pytest.fixture(scope="session")
def sinica(data_folder):
    return srlfw.load_corpus("sinica")


@dataclass
class Finished:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the `srlfw` command in this process. An exception that would be a traceback fails the test."""

    def run(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        monkeypatch.setenv("COLUMNS", "200")
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Finished(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def ewt(data_folder):
    return srlfw.load_corpus("ewt")
