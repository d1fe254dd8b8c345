"""A local plugin for the tests of studies: a quick learner that logs its work, and misbehaves on request."""

import json
import os
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info

import srlfw
from srlfw.arrays import rows_of

FULL_SIZE = 21  # more sentences than a warm-up has


class Votes(srlfw.Learner):
    """Each feature votes for the labels that it was seen with."""

    name = "votes"
    power: float = 1.0
    burn: float = 0  # not 0.0, as a real plugin might have it
    fault: str = ""

    def fit(self, examples, answers, training):
        sentences = len(examples.units.batch.sentences)
        if sentences >= FULL_SIZE:
            self._misbehave()
            threads = max(pool["num_threads"] for pool in threadpool_info())
            stage = training.description.removeprefix("Training ")
            entry = {"stage": stage, "seed": training.seed, "sentences": sentences, "threads": threads}
            with Path(os.environ["TOY_LOG"]).open("a") as log:
                log.write(json.dumps(entry | {"pid": os.getpid(), "power": self.power}) + "\n")
        features = examples.features
        known, rows = np.unique(features.hashes, return_inverse=True)
        kept = np.random.default_rng(training.seed).random(len(rows)) < 0.8
        votes = np.zeros((len(known), len(examples.labels)), np.float32)
        np.add.at(votes, (rows, answers[rows_of(features.offsets)]), kept)
        return {"known": known, "votes": (votes / (1 + votes.sum(axis=1, keepdims=True))) ** self.power}

    def _misbehave(self):
        until = time.process_time() + self.burn
        while time.process_time() < until:
            pass
        if self.fault == "raise":
            raise ArithmeticError("as asked")
        if self.fault == "die":
            os._exit(1)
        if self.fault == "hang" and (sign := os.environ.get("TOY_HANG")):
            Path(sign).touch()
            time.sleep(600)

    def load(self, state):
        def scorer(examples):
            features = examples.features
            rows = state["known"].searchsorted(features.hashes).clip(max=len(state["known"]) - 1)
            votes = state["votes"][rows] * (state["known"][rows] == features.hashes)[:, None]
            return srlfw.Scores(np.add.reduceat(votes, features.offsets[:-1]))

        return scorer


class Tagging(srlfw.Strategy):
    """A main layer that is neither chunks nor arguments."""

    name = "toy_tagging"
    gives = "pos"

    def units(self, batch):
        return srlfw.Units.of_words(batch)

    def encode(self, units, gold, context):
        return [tag for sentence in gold for tag in sentence.pos]

    def annotate(self, units, labeling):
        tags = iter(labeling.names())
        for sentence in units.batch.sentences:
            sentence.pos = [next(tags) for _ in sentence.words]


@srlfw.hookimpl
def srlfw_learners():
    return [Votes]


@srlfw.hookimpl
def srlfw_strategies():
    return [Tagging]
