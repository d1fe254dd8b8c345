"""The parser as users meet it."""

import json
import re
from dataclasses import replace
from itertools import chain, pairwise
from operator import ne
from pathlib import Path

import pytest

import srlfw
from srlfw import Corpus, Sentence
from srlfw.pipeline.recipe_files import with_setting
from support import write_jsonl
from treebanks import bracketed

QUICK = {"stages.tree.cycles": 2, "stages.tree.iterations": 6}


@pytest.fixture(scope="module")
def run(sample, tmp_path_factory):
    return srlfw.run("pcfg_heads_best", sample, settings=QUICK, out=tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="module")
def inputs(sample):
    return [sentence.only(["words", "pos"]) for sentence in sample.split("dev")]


def trained(sentences, recipe="pcfg_heads", **options):
    settings = {f"stages.tree.{key}": value for key, value in options.items()}
    return srlfw.train(srlfw.load_recipe(recipe, settings), Corpus("toy", {"train": sentences}))


def label(model, *sentences, **options):
    """Writing and reading checks that each tree covers its words in order."""
    return [srlfw.from_json(srlfw.to_json(s)).check() for s in model.label(sentences, **options)]


def test_a_saved_model_parses_as_the_run_did_with_any_jobs(run, inputs):
    assert run.report.f1 > 88
    expected = [sentence.tree for sentence in run.predictions]
    assert [s.tree for s in srlfw.load(run.folder).label(inputs * 60, jobs=3)] == expected * 60
    assert [label(run.model, sentence)[0].tree for sentence in inputs] == expected


def test_training_does_not_depend_on_jobs(run, sample):
    again = srlfw.run("pcfg_heads_best", sample, settings=QUICK, jobs=3)
    assert (again.folder / "model.srlfw").read_bytes() == (run.folder / "model.srlfw").read_bytes()


def test_latent_states_and_the_span_model_each_help(sample):
    def f1(**options):
        settings = {f"stages.tree.{key}": value for key, value in options.items()} | {"stages.heads": False}
        return srlfw.run("pcfg_heads", sample, settings=settings).report.f1

    plain = f1(cycles=0)
    assert min(f1(cycles=2), f1(cycles=0, rescoring=1.5)) > plain + 3


def test_held_out_trees_choose_the_cycles(cli):
    done = cli("run", "pcfg_heads", "--set", "stages.tree.iterations=6")
    chosen, scores = re.search(r"chose cycles = (\d); from 0 on, held-out F1 was (.*)", done.err).groups()
    scores = [float(score) for score in scores.split(", ")]
    assert int(chosen) > 0
    assert scores[int(chosen)] > max(scores) - 0.11


def test_bare_words_are_tagged_and_parsed(run, sample, inputs):
    bare = label(run.model, *(sentence.only(["words"]) for sentence in inputs))
    report = srlfw.score_sentences(sample.split("dev"), bare, ["pos", "tree"])
    assert report.tallies["pos"].total.f1 > 80
    assert report.f1 > 60


def test_tagged_and_bare_sentences_share_a_batch(run, inputs):
    mixed = [s.only(["words"]) if place % 2 else s for place, s in enumerate(inputs)]
    assert label(run.model, *mixed) == [label(run.model, sentence)[0] for sentence in mixed]


def test_given_tags_decide_the_tree():
    model = trained([bracketed("[NP *fish/N]"), bracketed("[VP *fish/V]")])
    parsed = label(model, Sentence(["fish"], ["N"]), Sentence(["fish"], ["V"]))
    assert [(s.pos, s.tree.label) for s in parsed] == [(["N"], "NP"), (["V"], "VP")]


def test_foreign_tags_are_replaced_and_never_used(run, inputs):
    bare = inputs[0].only(["words"])
    foreign = replace(bare, pos=["Nab"] * len(bare.words))
    assert label(run.model, foreign) == label(run.model, bare) == label(run.model, inputs[0], replace=["pos"])


def test_an_unknown_word_is_tagged_by_its_spelling():
    bank = [bracketed(f"[NP *{c}子/N]") for c in "桌椅杯瓶"] + [
        bracketed(f"[VP *{c}化/V]") for c in "美绿简深"
    ]
    assert [s.pos for s in label(trained(bank), Sentence(["盘子"]), Sentence(["净化"]))] == [["N"], ["V"]]


def test_an_unseen_tag_stands_as_one_of_its_class():
    bank = [bracketed("[NP *a/Nab *b/Nab *c/Nab]"), bracketed("[VP *a/VC2 *b/Nab *c/Nab]")]
    (parsed,) = label(trained(bank), Sentence(list("abc"), ["VC31", "Nab", "Nab"]))
    assert (parsed.pos[0], parsed.tree.label) == ("VC31", "VP")


def test_a_recipe_without_given_tags_scores_the_parsers_own(sample):
    report = srlfw.run("pcfg_heads", sample, settings=QUICK | {"given": ["words"]}).report
    assert 80 < report.tallies["pos"].total.f1 < 100


def test_a_later_stage_can_train_on_the_parsers_tags(sample):
    chunks = {"strategy": "chunking", "templates": ["pos"], "learner": "crf", "train_on": "predicted"}
    settings = {"given": ["words"], "folds": 2, "stages.tree.cycles": 0, "stages.heads": False}
    assert srlfw.run("pcfg_heads", sample, settings=settings | {"stages.chunks": chunks}).report.f1 > 50


def test_a_sentence_that_the_grammar_lacks_gets_a_marked_fallback():
    model = trained([bracketed("[S [NP a/D *b/N] *c/V]"), bracketed("[NP a/D *b/N]")])
    (parsed,) = label(model, Sentence(list("abccc"), list("DNVVV")))
    assert parsed.tree.without_heads() == bracketed("[FALLBACK [NP a/D b/N] c/V c/V c/V]").tree


@pytest.mark.parametrize(("length", "falls_back"), [(200, False), (201, True), (1000, True)])
def test_only_a_sentence_past_the_maximum_length_falls_back(run, inputs, length, falls_back):
    words = list(chain.from_iterable(sentence.words for sentence in inputs * 3))[:length]
    (parsed,) = label(run.model, Sentence(words))
    assert (parsed.tree.label == "FALLBACK", len(parsed.pos)) == (falls_back, length)
    assert len(list(parsed.tree.phrases())) > length / 2


def test_no_tree_is_too_deep_to_be_read_back():
    model = trained([bracketed("[S *a/x *[T *[S *a/x *[T *[S *a/x]]]]]")], cycles=0)
    assert label(model, Sentence(["a"] * 200))[0].tree.label == "FALLBACK"


def test_an_empty_sentence_has_no_tree(run, inputs):
    assert [bool(s.tree) for s in label(run.model, Sentence([]), inputs[0])] == [False, True]
    assert label(run.model, Sentence([]))[0].pos == []


def test_unary_chains_are_learned_and_function_tags_are_not():
    (parsed,) = label(trained([bracketed("[S-1 *[VP=2 *[S-OBJ *[S *go/V]]]]")]), Sentence(["go"]))
    assert parsed.tree == bracketed("[S *[VP *[S *[S *go/V]]]]").tree


def test_a_phrase_can_have_several_heads_or_none():
    bank = list(map(bracketed, ["[NP *a/N and/C *b/N]", "*[NP the/D of/P]", "[S [NP *a/N] *go/V]"]))
    parsed = label(trained(bank * 3), *(sentence.only(["words", "pos"]) for sentence in bank))
    assert [s.tree for s in parsed] == [s.tree for s in bank]


def test_label_keeps_another_parsers_tree_and_adds_heads(cli, run):
    Path("other.mrg").write_text("(XP (NP-SBJ (NN 球队) (NN 教练)) (VP (VV 喜欢) (NP (NN 比赛))))\n", "utf-8")
    kept = cli("label", run.folder, "other.mrg", "--to", "tct").out
    assert re.fullmatch(r"\[XP\S* \[NP-SBJ-1 球队/NN 教练/NN ] \[VP-0 喜欢/VV \[NP-0 比赛/NN ] ] ]\n", kept)
    assert cli("label", run.folder, "other.mrg", "--to", "tct", "--replace", "tree").out.startswith("[IP")


def test_a_tree_without_tags_is_kept_and_gets_both(cli, run):
    tree = {"label": "NP", "children": [0, 1], "source": "mine"}
    write_jsonl(Path("in.jsonl"), [{"words": ["足球", "比赛"], "tree": tree}])
    labeled = json.loads(cli("label", run.folder, "in.jsonl").out)
    assert (labeled["pos"], labeled["tree"]) == (["NN", "NN"], tree | {"heads": [1]})


@pytest.mark.parametrize(("format", "ruled"), [("tct", False), ("penn", True)])
def test_users_train_on_their_own_files(cli, run, format, ruled):
    cli("convert", run.folder / "predictions.jsonl", "--to", format, "--out", "own.txt")
    done = cli("run", "pcfg_heads", "--corpus", "own.txt", "--out", "own")
    assert (done.status, "head rules" in done.err) == (0, ruled)
    metrics = json.loads(Path("own/metrics.json").read_text("utf-8"))
    assert metrics["layer"] == "heads"
    assert metrics["diagnoses"]["Phrases of gold trees that get the right heads"] > 85


def test_table_1_has_the_papers_templates():
    stage = srlfw.load_recipe("pcfg_heads").stages["heads"]
    names = [n.replace("constituent_type", "t").replace("constituent", "c") for n in stage.templates.names]
    assert ", ".join(names).replace(" & ", "") == (
        "c[-2], c[-1], c, c[+1], c[+2], c[-2]c[-1], c[-1]c, cc[+1], c[+1]c[+2], "
        "c[-3]c[-2]c[-1], c[-2]c[-1]c, c[-1]cc[+1], cc[+1]c[+2], c[+1]c[+2]c[+3], "
        "t[-1], t, t[+1], t[-1]t, tt[+1], t[-1]tt[+1], ct"
    )


def test_a_child_sees_its_own_sisters(run):
    stage = run.model.recipe.stages["heads"]
    units = stage.units(run.model.context.batch([bracketed("[S [NP-SBJ a/DT b/NN] c/VV d/PU]")]))
    columns = dict(zip(stage.templates.names, stage.templates.columns(units), strict=True))
    assert columns["constituent[-1] & constituent"].values() == ["∅|DT", "DT|NN", "∅|NP", "NP|VV", "VV|PU"]
    assert columns["constituent_type"].values() == ["word", "word", "phrase", "word", "word"]
    around = columns["parent_label & constituent_class & sisters_before & sisters_after"]
    assert around.values()[2:] == ["S|NP||V_PU", "S|V|NP|PU", "S|PU|NP_V|"]


@pytest.mark.parametrize(
    ("recipe", "without", "complete", "on_gold"),
    [("pcfg_heads", 76, 72, 98), ("pcfg_heads_best", 81.5, 77.5, 99)],
)
def test_sinica_dev(sinica, recipe, without, complete, on_gold):
    report = srlfw.run(recipe, sinica).report
    assert report.tallies["tree"].total.f1 >= without
    assert report.f1 >= complete
    assert min(report.diagnoses.values()) >= on_gold


def test_a_beam_seldom_changes_a_tree(run, inputs):
    def trees(beam):
        content = run.model.content
        recipe = with_setting(content["recipe"], "stages.tree.beam", beam)
        return [s.tree for s in srlfw.Model(content | {"recipe": recipe}, run.model.registry).label(long)]

    long = [Sentence(a.words[:-1] + b.words, a.pos[:-1] + b.pos) for a, b in pairwise(inputs)]
    exact = trees(0)
    assert sum(map(ne, exact, trees(0.001))) < 0.1 * len(long) and exact != trees(0.1)
