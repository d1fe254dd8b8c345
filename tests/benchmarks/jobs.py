"""The gain of `label --jobs 2` on raw text. Run it on an idle machine.

    python tests/benchmarks/jobs.py zh_small --corpus sinica

The corpus is repeated until one job takes about `--seconds`. The machine's own limit is what two separate
commands gain, each on half of the text.
"""

import argparse
import filecmp
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from recipes import SRLFW, measure, show


def gains(model, corpus, seconds, folder):
    measure([*SRLFW, "convert", corpus, "--to", "text"], folder / "every")
    every = (folder / "every").read_text("utf-8").splitlines(keepends=True)

    def label(lines, out, jobs=1):
        if not (file := folder / str(lines)).exists():
            file.write_text("".join(islice(cycle(every), lines)), "utf-8")
        return measure([*SRLFW, "label", model, file, "--out", folder / out, "--jobs", jobs])

    start_up, lines = min(label(1, "out").cpu for _ in range(2)), 100
    while (spent := label(lines, "out").cpu - start_up) < seconds / 10:
        lines *= 3
    lines = 2 * round(lines * seconds / spent / 2)
    alone, together = label(lines, "one"), label(lines, "two", 2)
    assert filecmp.cmp(folder / "one", folder / "two", shallow=False)
    (folder / str(lines // 2)).write_text("".join(islice(cycle(every), lines // 2)), "utf-8")
    began = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(label, [lines // 2] * 2, "ab"))
    return {
        "lines": lines,
        "start-up CPU s": start_up,
        "1 job CPU s": alone.cpu,
        "2 jobs CPU s": together.cpu,
        "1 job s": alone.wall,
        "2 jobs s": together.wall,
        "gain": alone.wall / together.wall,
        "the machine's limit": alone.wall / (time.perf_counter() - began),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--corpus", default="sample")
    parser.add_argument("--seconds", type=float, default=30, help="about how long one job is to take")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        show(options.model, gains(options.model, options.corpus, options.seconds, Path(folder)))


if __name__ == "__main__":
    main()
