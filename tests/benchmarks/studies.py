"""What a study costs the second time, what its statistics cost, and how often they cry wolf.

    python tests/benchmarks/studies.py resume        # the study `learners`, twice, on the sample
    python tests/benchmarks/studies.py resampling    # needs the corpus ewt
    python tests/benchmarks/studies.py level

Times are CPU seconds.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import srlfw
from srlfw.statistics.resampling import ALPHA, Resampling

SMALL_TASKS = """
recipes = ["m2_svm", "m1_svm"]
seeds = [0, 1, 2]
split = "dev"
"""
SMALLEST_SIZE = 0.0625  # of the study `learners`


def resume():
    with tempfile.TemporaryDirectory() as folder:
        for call in "first", "second":
            command = [sys.executable, "-m", "srlfw", "study", "learners", "--out", folder]
            before = os.times()
            subprocess.run(command, check=True, capture_output=True)
            after = os.times()
            seconds = (
                after.children_user + after.children_system - before.children_user - before.children_system
            )
            print(f"{call} call: {seconds:.1f} s")


def small_systems():
    """Two systems on EWT dev, each trained as the smallest task of `learners` is."""
    corpus = srlfw.load_corpus("ewt")
    corpus.splits["train"] = corpus.splits["train"][:: round(1 / SMALLEST_SIZE)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "small.toml").write_text(SMALL_TASKS)
        run = srlfw.study(Path(folder, "small.toml"), corpus, out=folder)
    return [system.final for system in run.experiments[0].systems.values()]


def resampling():
    systems = small_systems()
    print(f"training the smallest task: {min(s.each[0].training_seconds for s in systems):.2f} s")
    for copies in 1, 3:
        counts = [system.counts() for system in systems] * copies
        began = time.process_time()
        resampled = Resampling(counts, 10_000)
        for pair in combinations(range(len(counts)), 2):
            resampled.difference(*pair)
        seconds = time.process_time() - began
        print(f"intervals and tests of {len(counts)} systems, by 10,000 resamples each: {seconds:.2f} s")


def level(experiments=4000):
    """Equal systems: each has the same chance of every argument, which depends on the sentence."""
    random = np.random.default_rng(0)
    for seeds in 1, 3:
        rejected = 0
        for experiment in range(experiments):
            gold, ease = random.integers(0, 9, (1000, 1)), random.beta(6, 2, (1000, 1))
            correct = random.binomial(gold, ease, (2, 1000, seeds))
            systems = np.stack([correct, random.poisson(3 * (1 - ease), correct.shape), gold - correct], -1)
            rejected += Resampling(list(systems), 999, experiment).difference(0, 1).p <= ALPHA
        print(f"{seeds} seeds: rejected {100 * rejected / experiments:.1f}% of {experiments:,} equal pairs")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (resume, resampling, level)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    with threadpool_limits(1):
        measures[parser.parse_args().measure]()
