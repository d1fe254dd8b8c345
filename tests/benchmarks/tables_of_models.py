"""The tables of results.py on the ready models, the open corpus and adapting a model."""

import os
import random
import tempfile
import time
from pathlib import Path

from events import misses
from recipes import SRLFW, answer, measure, script

import srlfw

ENCODERS = {"zh_open": "google-bert/bert-base-chinese", "ewt": "FacebookAI/roberta-base"}
BARE_SENTENCES = 480


def f1(model, gold, given):
    shown = [s.only(given) if given else srlfw.Sentence(text=s.raw_text()) for s in gold]
    return srlfw.score_sentences(gold, model.label(shown), ["arguments"]).f1


def on_srl4il(model):
    scores = answer(script("human_chinese", model))
    return {"srl4il, raw": scores["l1"]["raw"], "srl4il, given": scores["l1"]["given"]}, scores["l2"]


def chinese_models(work):
    corpus = srlfw.load_corpus("zh_open")
    for name in "zh_small", "zh":
        (corrected, learners), model = on_srl4il(name), srlfw.load(name)
        yield (
            {"Model": f"`{name}`"}
            | corrected
            | {"Learners' sentences, raw": learners["raw"], "Learners' sentences, given": learners["given"]}
            | {"`zh_open` test, raw": srlfw.evaluate(model, corpus, split="test").report.f1}
        )


def english_model(work):
    corpus, model = srlfw.load_corpus("ewt"), srlfw.load("en")
    for split in "dev", "test":
        yield {
            "`en` on EWT": split,
            "Raw": srlfw.evaluate(model, corpus, split=split).report.f1,
            "Given": f1(model, corpus.split(split), ["words", "predicates"]),
        }


def events(work):
    for name, language in ("zh_small", "zh"), ("zh", "zh"), ("en", "en"):
        count, missed = misses(srlfw.load(name), language)
        yield {"Model": f"`{name}`", "Events right": count - len(missed), "Out of": count}


def model_speed(work):
    for name, corpus, count in ("zh_small", "zh_open", 9000), ("zh", "zh_open", 2400), ("en", "ewt", 3000):
        one, some, many, every = (work / f"{size}.txt" for size in ("one", "some", "many", "every"))
        measure([*SRLFW, "convert", corpus, "--split", "train", "--to", "text"], every)
        lines = every.read_text("utf-8").splitlines()
        lines = random.Random(0).sample(lines, min(count, len(lines)))
        for file, own in (one, lines[:1]), (some, lines[:BARE_SENTENCES]), (many, lines):
            file.write_text("\n".join(own) + "\n", "utf-8")
        label = [*SRLFW, "label", name]
        with tempfile.TemporaryDirectory() as cache:
            first = measure([*label, one], env=os.environ | {"SRLFW_CACHE": cache, "NUMBA_CACHE_DIR": cache})
        start_up = min(measure([*label, one]) for _ in range(3))
        bare, cost = answer(script("bare_pass", ENCODERS[corpus], some)), measure([*label, many])
        speed = len(lines) / (cost.cpu - start_up.cpu)
        yield {
            "Model": f"`{name}`",
            "Sentences a second": round(speed),
            "A bare pass": bare,
            "Ratio": speed / bare,
            "One sentence, s": start_up.cpu,
            "The first time, s": round(first.cpu),
            "Memory, MB": round(cost.megabytes),
        }


def quantization(work):
    from srlfw_neural.joint.export import exported

    for name, corpus in ("zh", "zh_open"), ("en", "ewt"):
        model = srlfw.load(name)
        state = model.content["stages"]["joint"]
        graphs = exported(model.recipe.stages["joint"], state, srlfw.Reporter(), quantize=False)
        stages = model.content["stages"] | {"joint": state | {"graphs": graphs}}
        exact = srlfw.Model(model.content | {"stages": stages}, model.registry)
        wide, narrow = (srlfw.evaluate(own, corpus).report.f1 for own in (exact, model))
        yield {"Model": f"`{name}`", "Dev F1 in 32 bits": wide, "In 8 bits": narrow}


def learning_curve(work):
    corpus = srlfw.load_corpus("zh_open")
    every = corpus.split("train")
    shuffled = random.Random(0).sample(every, len(every))
    for sentences in shuffled[:1000], shuffled[:2000], shuffled[:4000], every:
        model = srlfw.train(srlfw.load_recipe("zh_text"), corpus, sentences)
        model.save(path := work / f"zh_text-{len(sentences)}.srlfw")
        dev = srlfw.evaluate(model, corpus).report.f1
        yield {"Training sentences": len(sentences), "`zh_open` dev, raw": dev} | on_srl4il(path)[0]


def corrections(work):
    for recipe, name, count in ("fast", "sinica", 100), ("zh_small", "zh_open", 50), ("zh", "zh_open", 50):
        corpus = srlfw.load_corpus(name)
        before = srlfw.train(srlfw.load_recipe(recipe), corpus) if name == "sinica" else srlfw.load(recipe)
        fixes = srlfw.Corpus("fixes", {"train": random.Random(0).sample(corpus.split("test"), count)})
        began = time.process_time()
        after = srlfw.train(before.recipe, fixes, from_model=before)
        spent, models = time.process_time() - began, {"before": before, "after": after}
        row = {"Model": f"`{recipe}` on `{name}`", "Corrections": count, "Seconds": spent}
        for when, model in models.items():
            row[f"On them, {when}"] = f1(model, fixes.split("train"), model.recipe.given)
        for when, model in models.items():
            row[f"On dev, {when}"] = srlfw.evaluate(model, corpus).report.f1
        yield row


def teaching(work):
    """The file SRLFW_UNLABELED has Chinese text, a sentence on each line."""
    sinica, fast = srlfw.load_corpus("sinica"), srlfw.load_recipe("fast")
    clauses = random.Random(0).sample(sinica.split("train"), len(sinica.split("train")))
    few = srlfw.Corpus("sinica", {"train": clauses[:500]}, sinica.language)
    teacher = srlfw.train(srlfw.load_recipe("accurate"), sinica)
    taught = srlfw.train(fast, few, teacher=teacher, unlabeled=[s.only(fast.given) for s in clauses[500:]])
    scores = [srlfw.evaluate(model, sinica).report.f1 for model in (srlfw.train(fast, few), taught, teacher)]
    columns = "Student", "Teacher", "Scored on", "Alone", "Taught", "The teacher"
    yield dict(zip(columns, ["`fast` on 500 clauses", "`accurate`", "Sinica dev", *scores], strict=True))

    corpus, recipe = srlfw.load_corpus("zh_open"), srlfw.load_recipe("zh_text")
    if not (alone := work / f"zh_text-{len(corpus.split('train'))}.srlfw").exists():
        srlfw.train(recipe, corpus).save(alone)
    text = Path(os.environ["SRLFW_UNLABELED"])
    srlfw.train(recipe, corpus, teacher="zh", unlabeled=text).save(student := work / "taught.srlfw")
    rows = [
        on_srl4il(model)[0] | {"`zh_open` dev, raw": srlfw.evaluate(model, corpus).report.f1}
        for model in (alone, student, "zh")
    ]
    for key in rows[0]:
        yield dict(
            zip(columns, ["`zh_text` on `zh_open`", "`zh`", key, *(r[key] for r in rows)], strict=True)
        )


TABLES = (
    chinese_models,
    english_model,
    events,
    model_speed,
    quantization,
    learning_curve,
    corrections,
    teaching,
)
