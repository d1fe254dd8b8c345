"""The parser's F1, training time and speed, alone or beside the Berkeley parser, and evalb's counts.

    python tests/benchmarks/parsing.py --corpus sinica --berkeley BerkeleyParser-1.7.jar --evalb EVALB/evalb

Times are CPU seconds of whole commands, with Numba's cache warm. Both parsers get the gold tags, and
parse the split several times over, so that neither is judged by its start. srlfw's times include heads,
and its training includes choosing the cycles and scoring. TOP, which every tree has, is not counted.
"""

import argparse
import json
import re
import subprocess
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from recipes import SRLFW, measure, show

import srlfw

JAVA = ["java", "-XX:+UseSerialGC", "-XX:ActiveProcessorCount=1", "-Dfile.encoding=UTF-8", "-cp"]
BERKELEY = "edu.berkeley.nlp.PCFGLA"
PUNCTUATION = [",", ":", "``", "''", "."]
EVALB_SETTINGS = {
    "every bracket": {},
    "as in COLLINS.prm": {"ignore": ["TOP", *PUNCTUATION], "same": {"PRT": "ADVP"}},
}

registry = srlfw.Registry()
penn = registry.create(srlfw.Format, "penn")


def write(path, texts):
    path.write_text("".join(texts), "utf-8")
    return path


def brackets(gold, predicted, **options):
    metrics = {"tree": registry.create(srlfw.Metric, {"name": "tree", **options})}
    return srlfw.score_sentences(gold, predicted, ["tree"], options=metrics, registry=registry).counts


def ours(recipe, gold, options, folder):
    run, parsed = folder / recipe, folder / "parsed.jsonl"
    inputs = [srlfw.to_json(sentence.only(["words", "pos"])) for sentence in gold]
    measure([*SRLFW, "run", recipe, "--out", folder / f"{recipe}-warm-up"])
    training = measure(
        [*SRLFW, "run", recipe, "--corpus", options.corpus, "--split", options.split, "--out", run]
    )
    parsing = measure([*SRLFW, "label", run, write(folder / "in.jsonl", inputs * options.repeat)], parsed)
    start_up = measure([*SRLFW, "label", run, write(folder / "one.jsonl", inputs[:1])])
    metrics = json.loads((run / "metrics.json").read_text("utf-8"))
    predicted = list(srlfw.read(run / "predictions.jsonl"))
    return predicted, {
        "F1": brackets(gold, predicted, ignore=["TOP"]).f1,
        "training s": training.cpu,
        "sentences/s": len(inputs) * options.repeat / parsing.cpu,
        "start-up s": start_up.cpu,
        "model MB": (run / "model.srlfw").stat().st_size / 1e6,
        "partial heads": metrics["metrics"]["partial_heads"]["f1"],
        "complete heads": metrics["f1"],
        "heads on gold trees": min(metrics["diagnoses"].values()),
        "fallbacks": sum(sentence.tree.label == "FALLBACK" for sentence in predicted),
    }


def berkeley(train, gold, options, folder):
    def spelled(sentence):
        """The Berkeley parser cuts a given tag at its first hyphen."""
        return penn.text(replace(sentence, pos=[tag.replace("-", "_") for tag in sentence.pos]))

    def columns(sentence):
        leaves = re.findall(r"\(([^\s()]+) ([^\s()]+)\)", spelled(sentence), re.ASCII)
        return "".join(f"{word}\t{tag}\n" for tag, word in leaves) + "\n"

    java, grammar, parsed = [*JAVA, options.berkeley], folder / "grammar", folder / "parsed.mrg"
    trees = write(folder / "train.mrg", (f"( {spelled(sentence).strip()} )\n" for sentence in train))
    training = measure([
        *java, f"{BERKELEY}.GrammarTrainer", "-treebank", "SINGLEFILE", "-path", trees,
        "-SMcycles", options.cycles, "-out", grammar,
    ])  # fmt: skip
    inputs = write(folder / "in.conll", map(columns, gold * options.repeat))
    command = [*java, f"{BERKELEY}.BerkeleyParser", "-gr", grammar, "-accurate", "-useGoldPOS"]
    parsing = measure([*command, "-inputFile", inputs], parsed)
    lines = parsed.read_text("utf-8").split("\n")
    predicted = [
        srlfw.Sentence(sentence.words, tree=None if line == "(())" else penn.parse(line).tree)
        for sentence, line in zip(gold, lines, strict=False)
    ]
    return {
        "F1": brackets(gold, predicted, ignore=["TOP"]).f1,
        "training s": training.cpu,
        "sentences/s": len(gold) * options.repeat / parsing.cpu,
    }


def compare_with_evalb(evalb, gold, predicted, folder):
    files = [
        write(folder / name, map(penn.text, side)) for name, side in (("gold", gold), ("ours", predicted))
    ]
    for title, settings in EVALB_SETTINGS.items():
        lines = [f"DELETE_LABEL {label}\n" for label in settings.get("ignore", ())]
        lines += [f"EQ_LABEL {one} {other}\n" for one, other in settings.get("same", {}).items()]
        output = subprocess.check_output(
            [evalb, "-p", write(folder / "prm", ["LABELED 1\n", *lines]), *files]
        )
        theirs = [int(n) for n in output.split(b"=== Summary")[0].splitlines()[-1].split()[2:5]]
        counts = brackets(gold, predicted, **settings)
        own = [counts.correct, counts.correct + counts.missed, counts.correct + counts.excess]
        print(f"  matched, gold, predicted ({title}): evalb {theirs}, srlfw {own}")
        if theirs != own:
            raise SystemExit("evalb disagrees")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recipes", nargs="*", default=["pcfg_heads", "pcfg_heads_best"])
    parser.add_argument("--corpus", default="sample")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--repeat", type=int, default=20, help="how many times to parse the split")
    parser.add_argument("--berkeley", help="the Berkeley parser's jar")
    parser.add_argument("--cycles", type=int, default=2, help="the Berkeley parser's split-merge cycles")
    parser.add_argument("--evalb", help="the evalb program")
    options = parser.parse_args()

    corpus = srlfw.load_corpus(options.corpus, registry=registry)
    gold = corpus.split(options.split)
    with TemporaryDirectory() as name:
        folder = Path(name)
        peer = options.berkeley and berkeley(corpus.split("train"), gold, options, folder)
        if peer:
            show("berkeley", peer)
        for recipe in options.recipes:
            predicted, row = ours(recipe, gold, options, folder)
            if peer:
                row["trains x as fast"] = peer["training s"] / row["training s"]
                row["parses x as fast"] = row["sentences/s"] / peer["sentences/s"]
            show(recipe, row)
            if options.evalb:
                compare_with_evalb(options.evalb, gold, predicted, folder)


if __name__ == "__main__":
    main()
