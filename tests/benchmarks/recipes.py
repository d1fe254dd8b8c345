"""F1, training time, labeling speed, start-up and peak memory of recipes, through each interface.

    python tests/benchmarks/recipes.py m2_svm fast --corpus sinica --baseline

Times are CPU seconds of whole commands, with Numba's cache warm. The baseline is yardstick.py, which
runs on Sinica. A run's folder in place of a recipe is not trained again.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

SRLFW = [sys.executable, "-m", "srlfw"]


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def measure(command, out=os.devnull, env=None):
    """This script imports nothing large, since a child's peak memory starts from its parent's."""
    began = time.perf_counter()
    with Path(out).open("wb") as stdout, tempfile.TemporaryFile() as stderr:
        child = subprocess.Popen(list(map(str, command)), stdout=stdout, stderr=stderr, env=env)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            stderr.seek(0)
            sys.exit(stderr.read().decode())
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - began, usage.ru_maxrss * unit / 1e6)


def seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def script(name, *arguments):
    return [sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments]


def answer(command):
    return json.loads(subprocess.check_output(list(map(str, command)), stderr=subprocess.DEVNULL))


def without_compiled_code(folder):
    return os.environ | {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)}


def train(recipe, run, options):
    command = [
        *SRLFW,
        "run",
        recipe,
        *(f"--set={setting}" for setting in options.set),
        "--force",
        "--out",
        run,
    ]
    on_sample = [*command, "--corpus", "sample"]
    row = (
        {"cold sample s": measure(on_sample, env=without_compiled_code(run.parent)).cpu}
        if options.cold
        else {}
    )
    row["sample s"] = measure(on_sample).cpu  # which also fills Numba's cache
    cost = measure([*command, "--corpus", options.corpus])
    return row | {"run s": cost.cpu, "run MB": cost.megabytes}


def scores(run, options):
    metrics = json.loads((run / "metrics.json").read_text("utf-8"))
    row = {"F1": metrics["f1"], "training s": metrics["training_seconds"]}
    if "argument_pieces" in metrics["metrics"]:
        row["F1 of pieces"] = metrics["metrics"]["argument_pieces"]["f1"]
    if "calibration_error" in metrics:
        row["calibration error %"] = 100 * metrics["calibration_error"]
    if options.test:
        command = [*SRLFW, "evaluate", run, "--corpus", options.corpus, "--split", "test", "--json"]
        row["test F1"] = answer(command)["f1"]
    return row | {"model MB": (run / "model.srlfw").stat().st_size / 1e6}


def label(run, options, folder):
    every, one, many, labeled = (folder / f"{name}.jsonl" for name in ("every", "one", "many", "labeled"))
    through_api = answer(script("through_api", run, options.corpus, every))
    with every.open("rb") as lines, many.open("wb") as repeated:
        repeated.writelines(islice(cycle(lines), options.sentences))
    with every.open("rb") as lines:
        one.write_bytes(max(islice(lines, 5), key=len))
    command = [*SRLFW, "label", run]
    row = {"start-up s": min(measure([*command, one]) for _ in range(3)).cpu}
    if options.cold:
        row["cold start-up s"] = measure([*command, one], env=without_compiled_code(folder)).cpu
    cost = measure([*command, many], labeled)
    with labeled.open("rb") as lines:
        row["propositions/s"] = sum(line.count(b'"predicate":') for line in lines) / cost.cpu
    row |= {"sentences/s": options.sentences / cost.cpu, "label MB": cost.megabytes}
    if options.jobs > 1:
        together = measure([*command, many, "--jobs", options.jobs])
        row[f"gain of {options.jobs} jobs"] = cost.wall / together.wall
    return row | through_api


def benchmark(recipe, options, folder):
    is_trained = Path(recipe, "model.srlfw").exists()
    run = Path(recipe) if is_trained else (options.keep or folder) / Path(recipe).stem
    row = {} if is_trained else train(recipe, run, options)
    return row | scores(run, options) | label(run, options, folder)


def show(name, row):
    figures = (f"{key} {value:,.{0 if value >= 100 else 2}f}" for key, value in row.items())
    print(f"{name:<16}", " | ".join(figures), flush=True)


def parse(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recipes", nargs="+")
    parser.add_argument("--corpus", default="sample")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument(
        "--sentences", type=int, default=80_000, help="how many to label, by repeating the corpus"
    )
    parser.add_argument("--jobs", type=int, default=1, help="also label with this many, by the wall clock")
    parser.add_argument("--cold", action="store_true", help="also time with nothing compiled yet")
    parser.add_argument("--test", action="store_true", help="also score on the test split")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to keep the runs")
    parser.add_argument("--baseline", action="store_true", help="run the baseline beside them")
    return parser.parse_args(arguments)


def main():
    options = parse()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    baseline = None
    if options.baseline:
        baseline = answer(script("yardstick"))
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
            row["time / baseline's"] = row.get("run s", row["training s"]) / baseline["train_cpu_s"]
            row["speed / baseline's"] = row["propositions/s"] / baseline["propositions_per_s"]
        show(recipe, row)


if __name__ == "__main__":
    main()
