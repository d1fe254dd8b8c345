"""The tables of results.py on recipes and studies."""

import json
import os
from pathlib import Path

from jobs import gains
from recipes import SRLFW, answer, benchmark, measure, parse, script, without_compiled_code

import srlfw

LEARNERS = "m2_svm m1_svm m2_perceptron m1_perceptron m2_crf m1_crf m2_thinc m1_thinc"


def labeler(recipe, corpus, work, sentences):
    options = parse([recipe, "--test", f"--corpus={corpus}", f"--sentences={sentences}"])
    (folder := work / corpus).mkdir(exist_ok=True)
    row = benchmark(recipe, options, folder)
    return {
        "Recipe": f"`{recipe}`",
        "Dev F1": row["F1"],
        "Test F1": row["test F1"],
        "Calibration error, %": row["calibration error %"],
        "`run`, s": round(row["run s"]),
        "Model, MB": round(row["model MB"]),
        "Propositions a second": int(round(row["propositions/s"], -2)),
    }


def sinica_labelers(work):
    for recipe, sentences in ("fast", 80_000), ("accurate", 30_000), ("m2_tree", 30_000):
        yield labeler(recipe, "sinica", work, sentences)
    baseline = answer(script("yardstick"))
    yield {
        "Recipe": "The baseline",
        "Dev F1": baseline["f1"],
        "`run`, s": round(baseline["train_cpu_s"]),
        "Propositions a second": round(baseline["propositions_per_s"], -2),
    }


def ewt_labelers(work):
    for recipe, sentences in ("fast", 50_000), ("accurate", 10_000), ("m2_svm", 30_000):
        yield labeler(recipe, "ewt", work, sentences)


def learners(work):
    for recipe in LEARNERS.split():
        yield labeler(recipe, "sinica", work, 30_000 if "thinc" in recipe else 80_000)


def scores_of(recipe, corpus, work, *metrics):
    folder = work / Path(corpus).stem / recipe
    measure([*SRLFW, "run", recipe, "--corpus", corpus, "--force", "--out", folder])
    scores = json.loads((folder / "metrics.json").read_text("utf-8"))["metrics"]
    return {"Recipe": f"`{recipe}`", "Corpus": f"`{Path(corpus).stem}`"} | {
        f"`{metric}`": scores[metric]["f1"] for metric in metrics if metric in scores
    }


def raw_text(work):
    for recipe, corpus in ("zh_text", "sinica"), ("en_text", "ewt"):
        yield scores_of(recipe, corpus, work, "words", "pos", "predicates", "arguments")


def head_words(work):
    samples = Path(os.environ["SRLFW_DATA"], "samples").resolve()
    (corpus := work / "german.toml").write_text(
        f"train = '{samples / 'de-up-test.conllu'}'\ndev = '{samples / 'de-up-dev.conllu'}'\n"
    )
    yield scores_of("dependency", corpus, work, "arguments", "senses", "semantic")


def parsers(work):
    for recipe in "pcfg_heads", "pcfg_heads_best":
        yield scores_of(recipe, "sinica", work, "tree", "partial_heads", "heads")


def chunkers(work):
    for recipe in "chunk_svm", "chunk_crf", "chunk_thinc":
        yield scores_of(recipe, "sinica", work, "chunks")
    yield scores_of("chunk_en", "conll2000", work, "chunks")


def other_genres(work):
    study = srlfw.study("domains", settings={"seeds": [0]}, out=work / "domains")
    yield from study.tables["domains"].records()


def paper_claims(work):
    study = srlfw.study("paper", "sinica", settings={"seeds": [0]}, out=work / "paper")
    yield from study.tables["claims"].records()


def start_up(work):
    (sentence := work / "sentence.jsonl").write_text(
        '{"words": ["他", "买", "书"], "pos": ["PN", "VV", "NN"], "props": [{"predicate": 1}]}\n', "utf-8"
    )
    for recipe in "fast", "m2_svm", "zh_text", "accurate":
        row = {"On the sample": f"`{recipe}`"}
        for command in ["run", recipe, "--force", "--out", work / recipe], ["label", work / recipe, sentence]:
            empty = without_compiled_code(work)
            for when in "first", "later":
                row[f"`{command[0]}`, {when}"] = measure([*SRLFW, *command], env=empty).cpu
        yield row


def two_jobs(work):
    row = gains("zh_small", "zh_open", 30, work)
    yield {"One job, s": row["1 job s"], "Two jobs, s": row["2 jobs s"], "Gain": f"{row['gain']:.2f}"}


TABLES = (
    sinica_labelers, ewt_labelers, learners, raw_text, head_words, parsers, chunkers, other_genres,
    paper_claims, start_up, two_jobs,
)  # fmt: skip
