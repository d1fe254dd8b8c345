"""The models that a release stored still open, and give the answers that they gave then."""

import json
from pathlib import Path

import pytest

import srlfw

MODELS = sorted(Path(__file__).parent.glob("*/*.srlfw"))


def rounded(line):
    """Arithmetic may differ in its last digits from one machine to another."""
    return json.loads(line, parse_float=lambda number: pytest.approx(float(number), abs=0.002))


@pytest.mark.parametrize(
    "file",
    [
        pytest.param(
            file, id=f"{file.parent.name}-{file.stem}", marks=[pytest.mark.encoder] * (file.stem == "encoder")
        )
        for file in MODELS
    ],
)
def test_a_released_model_gives_the_same_answers(file, registry):
    model = srlfw.load(file, plugins=file.parent.glob(f"{file.stem}.py"), registry=registry)
    answers = list(srlfw.read(file.with_suffix(".jsonl")))
    given = model.recipe.given
    inputs = [sentence.only(given) if given else sentence.text for sentence in answers]
    labeled = [json.loads(srlfw.to_json(sentence)) for sentence in model.label(inputs)]
    assert labeled == [rounded(srlfw.to_json(sentence)) for sentence in answers]


def test_a_released_model_lends_a_stage(sample):
    file = Path(__file__).parent / "0.1.0/zh_text.srlfw"
    recipe = srlfw.load_recipe("zh_words", {"stages.words": {"stage": "saved", "model": str(file)}})
    answer = next(iter(srlfw.read(file.with_suffix(".jsonl"))))
    assert srlfw.train(recipe, sample)(answer.text)[0].words == answer.words
