"""The recipe `dependency`, and its two strategies."""

import json
from pathlib import Path

import pytest

import srlfw
from head_word_corpus import head_word_corpus, parsed
from srlfw import Proposition, Sentence, SrlfwError
from support import context_of, stage_of, write_jsonl


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return srlfw.run("dependency", head_word_corpus(), out=tmp_path_factory.mktemp("dependency"))


@pytest.mark.parametrize(
    "learner",
    ["svm", "perceptron", "crf", {"name": "thinc", "hidden": 8, "depth": 1, "learn_rate": 0.03}],
    ids=str,
)
def test_every_learner_finds_the_senses_and_the_roles(learner):
    settings = {f"stages.{stage}.learner": learner for stage in ("senses", "roles")}
    assert (
        srlfw.run("dependency", head_word_corpus(), settings=settings).report.tallies["semantic"].total.f1
        > 97
    )


def test_conll2009_files_give_a_noun_its_own_role_and_a_word_two(cli):
    for split, sentences in head_word_corpus().splits.items():
        Path("corpus").mkdir(exist_ok=True)
        Path(f"corpus/{split}.conll2009").write_text("".join(srlfw.convert(sentences, "conll2009")))
    assert "Semantic" in cli("run", "dependency", "--corpus", "corpus", "--out", "run").out
    assert json.loads(Path("run/metrics.json").read_text())["metrics"]["semantic"]["f1"] == 100
    labeled = cli("label", "run", "corpus/dev.conll2009", "--to", "conll2009").out
    assert labeled == Path("corpus/dev.conll2009").read_text()
    assert "\tA0|A1\t" in labeled
    assert "owner.01\tA1\tA0\n" in labeled


def test_candidates_are_where_training_has_arguments(run):
    assert run.model.content["stages"]["roles"]["places"] == [[0, 0], [0, 1], [1, 1]]


@pytest.mark.parametrize("layers", [["senses"], ["lemmas"], ["senses", "lemmas"]], ids=str)
def test_it_does_without_the_optional_layers_that_a_corpus_lacks(layers):
    corpus = head_word_corpus(without=layers)
    run = srlfw.run("dependency", corpus, out="run")
    assert run.report.f1 > 97
    assert ("senses" in run.report.tallies) == ("senses" not in layers)
    assert next(srlfw.load("run").label(corpus.split("dev"))).props[0].args
    further = srlfw.train(srlfw.load_recipe("dependency"), corpus, from_model=run.model)
    assert further.recipe.predicts == run.model.recipe.predicts


def test_a_model_that_read_lemmas_insists_on_them(run):
    with pytest.raises(SrlfwError, match="has no lemmas"):
        list(run.model.label(head_word_corpus(without=["lemmas"]).split("dev")))


def test_a_cycle_is_refused_with_its_place(cli, run):
    write_jsonl("in.jsonl", [parsed("Ann/Ann/PROPN/1/nsubj runs/run/VERB/0/root", (1, None, {}))])
    done = cli("label", run.folder, "in.jsonl")
    assert (done.status, done.out) == (2, "")
    assert "in.jsonl, line 1: the dependency tree has a cycle" in done.err


def test_a_sentence_of_one_word_can_be_labeled(cli, run):
    done = cli(
        "label", run.folder, "--format", "conllu", stdin="1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\tgo.02\tV\n"
    )
    assert json.loads(done.out)["props"][0]["roleset"] == "go.01"


def test_a_study_ranks_by_semantic():
    for split, sentences in head_word_corpus().splits.items():
        Path("corpus").mkdir(exist_ok=True)
        write_jsonl(f"corpus/{split}.jsonl", sentences)
    Path("study.toml").write_text(
        'corpora = ["corpus"]\nsplit = "dev"\nrank_by = "semantic"\n[systems.whole]\nextends = "dependency"\n'
        '[systems.usual_senses]\nextends = "dependency"\nstages.senses.templates = ["usual_sense"]\n'
    )
    ranking = srlfw.study("study.toml", out="study").tables["ranking"].records()
    alone = srlfw.run("dependency", "corpus", settings={"stages.senses.templates": ["usual_sense"]}).report
    assert [row["System"] for row in ranking] == ["whole", "usual_senses"]
    assert ranking[1]["F1"] == pytest.approx(alone.tallies["semantic"].total.f1)
    assert ranking[1]["F1"] < alone.tallies["arguments"].total.f1
    assert "Scores of semantic" in Path("study/report.html").read_text("utf-8")


def said(words, sense=None):
    return Sentence(words.split(), props=[Proposition(0, roleset=sense)])


@pytest.fixture(scope="module")
def senses(registry):
    stage = stage_of(registry, "senses", ["usual_sense & word_after"], {"name": "svm", "kernel": "linear"})
    gold = [said("gives up", "give_up.07"), said("gave money", "give.01"), said("buy up", "buy.01")] * 3
    context = context_of(registry, "en_ptb")
    return stage.load(stage.fit(gold, gold, context), context), context


def test_a_lemma_chooses_among_its_own_senses_and_a_new_one_gets_the_first(senses):
    predictor, context = senses
    sentences = [said("gives up"), said("gives money"), said("buy up"), said("buys up"), said("Sell up")]
    predictor.predict(context.batch(sentences))
    assert [s.props[0].roleset for s in sentences] == ["give_up.07", "give.01", "buy.01", "buy.01", "sell.01"]


def test_a_predicate_with_one_sense_is_not_scored(senses):
    predictor, context = senses
    units = predictor.strategy.units(context.batch([said("buy up"), said("gave up"), said("sell up")]))
    assert [unit.words for unit in units.each()] == [["gave"]]


def test_a_corpus_may_have_only_one_sense_for_each_lemma(registry):
    stage, context = stage_of(registry, "senses"), context_of(registry, "en_ptb")
    gold, new = [said("buy", "buy.01"), said("sell", "sell.02")], [said("sell")]
    stage.load(stage.fit(gold, gold, context), context).predict(context.batch(new))
    assert new[0].props[0].roleset == "sell.02"


def test_a_users_own_key_named_features_passes_through_raw_text(text_run):
    (labeled,) = text_run.model.label([Sentence(text="他买了书。", extra={"features": ["red", "large"]})])
    assert labeled.extra["features"] == ["red", "large"]


def test_a_text_model_never_gives_a_core_role_twice(text_run):
    for sentence in text_run.predictions:
        for prop in sentence.props:
            core = [arg.role for arg in prop.args if text_run.model.context.language.is_core_role(arg.role)]
            assert len(core) == len(set(core))


def test_german_universal_propositions(data_folder):
    train, dev = (data_folder / "samples" / f"de-up-{name}.conllu" for name in ("test", "dev"))
    if not train.exists():
        pytest.skip("needs the German files of Universal Propositions 1.0 under SRLFW_DATA/samples")
    Path("de.toml").write_text(f"train = '{train}'\ndev = '{dev}'\n")
    report = srlfw.run("dependency", "de.toml", settings={"calibration.share": 0}).report
    assert report.f1 > 76
    assert report.tallies["semantic"].total.f1 > 82
