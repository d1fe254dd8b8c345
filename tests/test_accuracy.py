"""The quick recipes keep their accuracy on real corpora. docs/results.md has today's figures."""

import pytest

import srlfw


@pytest.mark.parametrize(("recipe", "floor"), [("m2_svm", 79.5), ("m1_svm", 78.5), ("fast", 79.5)])
def test_sinica_dev(sinica, recipe, floor):
    run = srlfw.run(recipe, sinica)
    assert run.report.f1 >= floor
    given = (sentence.only(run.model.recipe.given) for sentence in sinica.split("dev"))
    assert [s.props for s in srlfw.load(run.folder).label(given)] == [s.props for s in run.predictions]
