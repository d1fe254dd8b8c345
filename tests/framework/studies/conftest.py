import pytest

from toy_studies import Bench


@pytest.fixture
def bench(tmp_path, monkeypatch, sample):
    made = Bench(tmp_path, sample)
    monkeypatch.setenv("TOY_LOG", str(made.log))
    return made


@pytest.fixture(autouse=True)
def _no_drawing(request, monkeypatch):
    """Drawing takes most of a small study's time, and only the tests of reports look at charts."""
    if request.path.name != "test_reports.py":
        monkeypatch.setattr("srlfw.views.charts.Chart.render", lambda chart: (b"<svg/>", b""))
