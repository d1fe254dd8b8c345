"""How the models here and their answers were stored. It runs under srlfw 0.1.0, with the extra `encoder`."""

import os
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import srlfw

FOLDER = Path(__file__).resolve().parent
TRAINING_SENTENCES = 100
ANSWERS = 12

SMALL = {"max_table_bits": 12, "min_count": 3}
NETWORK = {"hidden": 8, "embedding": 4, "depth": 1, "epochs": 12, "learn_rate": 0.02, "min_count": 5}
WORDS = ["word", "pos", "pos[-1]", "pos[1]", "position", "word_distance"]


def roles(learner, templates=WORDS):
    stage = {"strategy": "one_stage", "unit": "word_by_word", "templates": templates, "learner": learner}
    return "fast", {"stages.roles": stage}


def small(*stages):
    return {f"stages.{stage}.learner.{key}": value for stage in stages for key, value in SMALL.items()}


PARSER = {"stages.tree.cycles": 1, "stages.tree.grammars": 2, "stages.tree.iterations": 4}
SPANS = small("roles.identify") | {"stages.roles.classify.learner.min_count": 8}
RECIPES = {
    "svm_linear": roles({"name": "svm", "kernel": "linear", "min_count": 3}),
    "svm_poly2": roles({"name": "svm", **SMALL}),
    "svm_pairwise": roles({"name": "svm", "multiclass": "pairwise", **SMALL, "max_table_bits": 15}),
    "sequence_chain": roles({"name": "svm", "loss": "sequence", **SMALL}),
    "sequence_spans": ("fast", SPANS),
    "crf": roles({"name": "crf", "min_count": 3}),
    "float_lists": roles({"name": "svm", "kernel": "linear"}, ["pos", "in_a_list", "in_an_array & pos"]),
    "thinc": roles({"name": "thinc", **NETWORK}),
    "encoder": roles({"name": "encoder", "pretrained": "tiny", "tuned_layers": 1, **NETWORK}),
    "parser": ("pcfg_heads_best", PARSER),
    "zh_text": ("zh_text", small("words", "pos", "predicates") | SPANS),
    "borrowed": ("zh_text", small("pos") | {
        "stages.words": {"stage": "saved", "model": "zh_text"},
        "stages.predicates": False,
        "stages.roles": False,
    }),
    "stand_in": ("m2_svm", small("roles.identify") | {"stages.roles.classify.learner.min_count": 8}),
}  # fmt: skip


def store(name, sample):
    recipe, settings = RECIPES[name]
    train, dev = sample.split("train")[::8][:TRAINING_SENTENCES], sample.split("dev")[::8][:ANSWERS]
    if name == "stand_in":
        train, dev = ([s.without(["chunks", "tree"]) for s in split] for split in (train, dev))
    plugins = list(FOLDER.glob(f"{name}.py"))
    corpus, registry = (
        replace(sample, splits={"train": train, "dev": dev}),
        srlfw.Registry().with_files(plugins),
    )
    run = srlfw.run(recipe, corpus, settings=settings, out=name, registry=registry)
    shutil.copy(Path(name, "model.srlfw"), FOLDER / f"{name}.srlfw")
    model, given = srlfw.load(name, plugins=plugins), run.model.recipe.given
    answers = model.label(s.only(given) if given else s.raw_text() for s in dev)
    (FOLDER / f"{name}.jsonl").write_text("".join(map(srlfw.to_json, answers)), "utf-8")
    print(name, f"F1 {run.report.f1:.1f}")


if __name__ == "__main__":
    from srlfw_thinc.pretrained import write_random_encoder

    corpus = srlfw.load_corpus("sample")
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_random_encoder(Path("tiny"), "".join(s.raw_text() for s in corpus.split("train")[::8]))
        for model_name in RECIPES:
            store(model_name, corpus)
