import numpy as np
import pytest

import srlfw
from srlfw import Argument, Sentence
from srlfw.scoring.calibration import Calibration, Outcomes, keep_confident
from srlfw.stages import HeldOut
from support import marked


def test_the_error_is_the_weighted_gap_in_each_bin():
    outcomes = Outcomes(np.array([0.95, 0.95, 1.0, 0.25]), np.array([1, 0, 1, 1.0]))
    assert outcomes.calibration_error() == pytest.approx((0.9 + 0.75) / 4)


@pytest.mark.parametrize("sharpness", [0.3, 4])
def test_calibration_recovers_the_true_probabilities(sharpness):
    random = np.random.default_rng(0)
    logits = random.normal(1, 1.5, 20_000)
    true, said = 1 / (1 + np.exp(-logits)), 1 / (1 + np.exp(-sharpness * logits.clip(-3.5, 3.5)))
    args = [Argument(0, 1, "A0", confidence) for confidence in said]
    Calibration.fit(Outcomes(said, 1.0 * (random.random(len(true)) < true))).apply(args)
    assert abs([arg.confidence for arg in args] - true).mean() < 0.01


def test_outcomes_leave_out_what_gold_does_not_annotate():
    gold, guess = marked("[A0 a] [V b] [A1 c]"), marked("[ARG0 a] [V b] [A2 c]")
    guess.props[0].args[0].confidence, guess.props[0].args[1].confidence = 0.9, 0.6
    outcomes = Outcomes.of([gold, gold.without(["arguments"])], [guess, guess])
    assert (outcomes.confidences.tolist(), outcomes.right.tolist()) == ([0.9, 0.6], [1, 0])


def test_held_out_sentences_are_runs_across_the_corpus():
    sentences = [Sentence([str(number)]) for number in range(96)]
    kept, held = HeldOut(share=0.25).split(sentences)
    assert held == [sentences[start + place] for start in range(9, 96, 12) for place in range(3)]
    assert kept == [sentence for sentence in sentences if sentence not in held]
    assert HeldOut(share=0.25).split(sentences[:10]) == [sentences[:10], []]


def test_refitting_gives_confidence_and_changes_no_answer(sample):
    def answers(**calibration):
        predictions = srlfw.run("fast", sample, settings={"calibration": calibration}).predictions
        return [arg for sentence in predictions for prop in sentence.props for arg in prop.args]

    plain, calibrated = answers(share=0), answers(share=0.2, refit=True)
    assert all(0 < arg.confidence <= 1 for arg in calibrated)
    assert plain == [Argument(arg.start, arg.end, arg.role) for arg in calibrated]


def test_min_confidence_drops_just_the_less_confident(cli, sample_run):
    def arguments(*options):
        lines = cli(
            "label", sample_run.folder, sample_run.folder / "predictions.jsonl", *options
        ).out.splitlines()
        return [arg for line in lines for prop in srlfw.from_json(line).props for arg in prop.args]

    every, sure = arguments(), arguments("--min-confidence", "0.8")
    assert 0 < len(sure) < len(every)
    assert sure == [arg for arg in every if arg.confidence >= 0.8]


def test_a_piece_goes_with_its_argument_and_no_confidence_is_an_error():
    sentence = marked("[A1 a] [A0 b] [V c] [C-A1 d]")
    with pytest.raises(srlfw.SrlfwError, match="gives no confidence"):
        keep_confident(sentence, 0.5)
    for arg, confidence in zip(sentence.props[0].args, [0.2, 0.9, 0.9], strict=True):
        arg.confidence = confidence
    assert [arg.role for arg in keep_confident(sentence, 0.5).props[0].args] == ["A0"]
