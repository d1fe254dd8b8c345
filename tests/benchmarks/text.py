"""How fast a trained text model is: in bulk, on one sentence, on one long line and with two jobs.

    python tests/benchmarks/text.py runs/zh_text --corpus sinica --baseline

Times are CPU seconds, except for the gain of two jobs. The baseline is yardstick.py, on Sinica.
"""

import argparse
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from recipes import SRLFW, answer, measure, script, seconds, show

MEGABYTE = 1_000_000


def through_the_command_line(options, folder):
    every, one, many, long = (folder / name for name in ("every", "one", "many", "long"))
    measure([*SRLFW, "convert", options.corpus, "--to", "text"], every)
    lines = every.read_text("utf-8").splitlines()
    one.write_text(max(lines[:5], key=len), "utf-8")
    with many.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in islice(cycle(lines), options.sentences))
    line = " ".join(lines).encode()
    long.write_text((line * (1 + MEGABYTE // len(line)))[:MEGABYTE].decode(errors="ignore"), "utf-8")

    label = [*SRLFW, "label", options.model]
    alone, together = (measure([*label, many, "--out", folder / "out", "--jobs", jobs]) for jobs in (1, 2))
    return {
        "lines/s": options.sentences / alone.cpu,
        "MB": alone.megabytes,
        "gain of 2 jobs": alone.wall / together.wall,
        "one sentence s": min(measure([*label, one]).cpu for _ in range(5)),
        "imports s": min(measure([sys.executable, "-c", "import numba, sklearn.svm"]).cpu for _ in range(5)),
        "a megabyte's line s": measure([*label, long]).cpu,
    }


def in_python(options):
    import srlfw  # only now: a child's peak memory starts from its parent's

    model, dev = srlfw.load(options.model), srlfw.load_corpus(options.corpus).split("dev")
    texts = [sentence.raw_text() + sentence.extra.get("mark", "") for sentence in dev]
    batch = min(seconds(lambda: list(model.label(texts))) for _ in range(5))
    singly = seconds(lambda: list(map(model, texts)))
    row = {
        "sentences/s": len(texts) / batch,
        "one call ms": 1000 * singly / len(texts),
        "call / share": singly / batch,
    }
    if options.baseline:
        speed = answer(script("yardstick"))["propositions_per_s"]
        row["baseline's sentences/s"] = speed * len(dev) / sum(len(sentence.props) for sentence in dev)
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--corpus", default="sample")
    parser.add_argument("--sentences", type=int, default=200_000, help="how many, by repeating the corpus")
    parser.add_argument("--baseline", action="store_true", help="run the baseline beside it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        show("command line", through_the_command_line(options, Path(folder)))
    show("Python", in_python(options))


if __name__ == "__main__":
    main()
