"""Frames that are learned from gold never describe the sentences that a model is then asked about."""

import pytest

import srlfw
from srlfw import Argument, Proposition, Sentence

SELECT = {"templates": ["position"], "learner": "crf"}


@pytest.mark.parametrize(
    "stages",
    [
        {"roles": {"stage": "peek"}, "later": {"stage": "later", "train_on": "predicted"}},
        {"roles": {"strategy": "combination", "members": {"only": {"stage": "peek"}}, "select": SELECT}},
    ],
)
def test_no_frame_comes_from_held_out_sentences(stages, registry):
    asked = []

    class Peek(srlfw.Stage):
        name = "peek"
        gives = "arguments"
        needs = ("words", "predicates")

        def fit(self, inputs, gold, context):
            return {"verbs": [sentence.words[1] for sentence in gold]}

        def load(self, state, context):
            class Peeking(srlfw.Predictor):
                def predict(self, batch):
                    for sentence in batch.sentences:
                        asked.append((sentence.words[1] in state["verbs"], sentence.words[1] in batch.frames))
                        sentence.props[0].args = [Argument(0, 1, "ARG0")]

            return Peeking()

    class Later(Peek):
        name = "later"
        gives = "chunks"
        needs = ("words", "arguments")

    class Plugin:
        @srlfw.hookimpl
        def srlfw_stages(self):
            return [Peek, Later]

    # Each verb is common enough to get a frame, and has a document of its own.
    props = [Proposition(1, [Argument(0, 1, "ARG0")])]
    train = [
        Sentence([str(n), f"v{n // 5}"], ["NN", "VV"], [], None, props, document=n // 5) for n in range(400)
    ]
    registry = registry.with_plugin(Plugin, "test")
    recipe = srlfw.Recipe.from_table({"stages": stages, "calibration": {"share": 0}}, registry, "test")
    model = srlfw.train(recipe, srlfw.Corpus("toy", {"train": train}, "zh_ctb"), registry=registry)
    assert len(model.content["frames"]) == 80
    assert set(asked) == {(False, False)}
