"""How fast each format is read and written, and how converting grows with the file.

    python tests/benchmarks/formats.py --corpus ewt --nltk PYTHON

Times are CPU seconds. PYTHON is an interpreter that has NLTK, whose tree reader is the baseline.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

import srlfw

FORMATS = "jsonl props conll2005 conll2012 conll2009 conllu conll2000 slashed penn sinica tct"
ROUNDS = 5
# Both sides keep every tree, as a reader of a treebank does.
READ_TREES = {
    "nltk": "from nltk import Tree; read = lambda lines: [Tree.fromstring(line) for line in lines]",
    "srlfw": "import srlfw; penn = srlfw.Registry().create(srlfw.Format, 'penn'); "
    "read = lambda lines: list(penn.read(lines, ''))",
}
TIME_TREES = """
import sys, time
lines = open(sys.argv[1], encoding="utf-8").readlines()
began = time.process_time()
trees = read(lines)
print(time.process_time() - began)
"""
CONVERT = [sys.executable, "-m", "srlfw", "convert"]


def seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def convert(source, to, out):
    """CPU seconds and peak megabytes of the whole command."""
    process = subprocess.Popen([*CONVERT, source, "--to", to, "--out", out], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"converting {source} to {to} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def growth(source, folder):
    """This runs first: a child's peak memory starts from its parent's."""
    tenfold = folder / "tenfold.conll2012"
    with tenfold.open("wb") as file:
        for _ in range(10):
            with source.open("rb") as part:
                file.writelines(part)
    for to in "jsonl", "conll2005":
        for name, path in ("once", source), ("ten times", tenfold):
            cost, memory = convert(path, to, folder / "out")
            print(f"conll2012 to {to:10} {name:10} {cost:6.1f} s {memory:5.0f} MB")


def speeds(source, folder):
    print(f"\n{'format':10} {'read':>8} {'convert to':>11}   (thousand words a second)")
    words = sum(len(sentence.words) for sentence in srlfw.read(source)) / 1000
    for name in FORMATS.split():
        writing, _ = convert(source, name, path := folder / f"all.{name}")
        reading = min(seconds(lambda: deque(srlfw.read(path), maxlen=0)) for _ in range(2))
        print(f"{name:10} {words / reading:8.0f} {words / writing:11.0f}")


def trees(path, nltk):
    best = dict.fromkeys(READ_TREES, float("inf"))
    for _ in range(ROUNDS):
        for name, python in ("nltk", nltk), ("srlfw", sys.executable):
            cost = float(subprocess.check_output([python, "-c", READ_TREES[name] + TIME_TREES, path]))
            best[name] = min(best[name], cost)
    theirs, ours = best.values()
    print(f"\ntrees: NLTK {theirs:.2f} s, srlfw {ours:.2f} s, {theirs / ours:.1f} times as fast")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpus", default="ewt")
    parser.add_argument("--nltk", metavar="PYTHON")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        convert(options.corpus, "conll2012", source := folder / "corpus.conll2012")
        growth(source, folder)
        speeds(source, folder)
        if options.nltk:
            trees(folder / "all.penn", options.nltk)


if __name__ == "__main__":
    main()
