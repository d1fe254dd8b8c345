"""F1, training time, labeling speed, start-up and peak memory of recipes, through the command line.

    python tests/benchmarks/recipes.py m2_svm fast --corpus sinica --baseline "python yardstick.py"

Times are CPU seconds of whole commands, with Numba's cache warm. The baseline is any command that
prints JSON with `f1`, `train_cpu_s` and `propositions_per_s`.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

SRLFW = [sys.executable, "-m", "srlfw"]
WRITE_INPUT = """
import sys, srlfw
recipe = srlfw.load_recipe(sys.argv[1])
for sentence in srlfw.sentences_of(sys.argv[2]):
    sys.stdout.write(srlfw.to_json(sentence.only(recipe.given)))
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def measure(command, out=os.devnull):
    """This script imports nothing large, since a child's peak memory starts from its parent's."""
    began = time.perf_counter()
    with Path(out).open("wb") as stdout, tempfile.TemporaryFile() as stderr:
        child = subprocess.Popen(list(map(str, command)), stdout=stdout, stderr=stderr)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            stderr.seek(0)
            sys.exit(stderr.read().decode())
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - began, usage.ru_maxrss * unit / 1e6)


def benchmark(recipe, options, folder):
    run, every, one, many = (folder / name for name in ("run", "every.jsonl", "one.jsonl", "many.jsonl"))
    settings = [f"--set={setting}" for setting in options.set]
    measure([*SRLFW, "run", recipe, *settings, "--corpus", "sample", "--out", folder / "warm-up"])
    training = measure([*SRLFW, "run", recipe, *settings, "--corpus", options.corpus, "--out", run])
    measure([sys.executable, "-c", WRITE_INPUT, recipe, options.corpus], every)
    with every.open("rb") as lines, many.open("wb") as repeated:
        repeated.writelines(islice(cycle(lines), options.sentences))
    with every.open("rb") as lines:
        one.write_bytes(max(islice(lines, 5), key=len))
    start_up = min(measure([*SRLFW, "label", run, one]) for _ in range(3))
    labeling = measure([*SRLFW, "label", run, many], folder / "labeled.jsonl")
    with (folder / "labeled.jsonl").open("rb") as lines:
        propositions = sum(line.count(b'"predicate":') for line in lines)
    row = {
        "F1": json.loads((run / "metrics.json").read_text("utf-8"))["f1"],
        "run s": training.cpu,
        "run MB": training.megabytes,
        "model MB": (run / "model.srlfw").stat().st_size / 1e6,
        "start-up s": start_up.cpu,
        "propositions/s": propositions / labeling.cpu,
        "sentences/s": options.sentences / labeling.cpu,
        "label MB": labeling.megabytes,
    }
    if options.jobs > 1:
        together = measure([*SRLFW, "label", run, many, "--jobs", options.jobs])
        row[f"gain of {options.jobs} jobs"] = labeling.wall / together.wall
    return row


def show(name, row):
    figures = (f"{key} {value:,.{0 if value >= 100 else 2}f}" for key, value in row.items())
    print(f"{name:<16}", " | ".join(figures), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recipes", nargs="+")
    parser.add_argument("--corpus", default="sample")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument(
        "--sentences", type=int, default=80_000, help="how many to label, by repeating the corpus"
    )
    parser.add_argument("--jobs", type=int, default=1, help="also label with this many, by the wall clock")
    parser.add_argument("--baseline", help="a command to run beside them")
    options = parser.parse_args()

    baseline = None
    if options.baseline:
        baseline = json.loads(subprocess.check_output(shlex.split(options.baseline)))
        row = {
            "F1": baseline["f1"],
            "run s": baseline["train_cpu_s"],
            "propositions/s": baseline["propositions_per_s"],
        }
        show("baseline", row)
    for recipe in options.recipes:
        with tempfile.TemporaryDirectory() as folder:
            row = benchmark(recipe, options, Path(folder))
        if baseline:
            row["time / baseline's"] = row["run s"] / baseline["train_cpu_s"]
            row["speed / baseline's"] = row["propositions/s"] / baseline["propositions_per_s"]
        show(recipe, row)


if __name__ == "__main__":
    main()
