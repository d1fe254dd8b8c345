"""A plugin's layers go wherever the built-in ones do."""

import json
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pytest

import srlfw
from srlfw import Sentence, SrlfwError
from support import write_jsonl

PLUGIN = Path(__file__).parents[2] / "entity_plugin.py"
RECIPE = f"""
plugins = [{json.dumps(str(PLUGIN))}]
given = ["words", "predicates"]
folds = 2
calibration.share = 0
stages.names.stage = "gazetteer"
stages.links.stage = "linker"

[stages.roles]
strategy = "one_stage"
unit = "word_by_word"
train_on = "predicted"
templates = ["entity_tag", "position & pos", "word_distance"]
learner = {{ name = "svm", kernel = "linear" }}
"""
FROM_TEXT = {
    "given": [],
    "stages.words": {"strategy": "segmentation", "templates": ["characters"], "learner": "perceptron"},
    "stages.predicates": {"strategy": "predicate_finding", "templates": ["pos"], "learner": "perceptron"},
}
TYPES = {"NR": "NAME", "NT": "TIME"}


def with_entities(sentence):
    entities, start = [], 0
    for tag, run in groupby(sentence.pos):
        end = start + len(list(run))
        entities += [{"start": start, "end": end, "label": TYPES[tag]}] if tag in TYPES else []
        start = end
    links = [[entities[0]["start"], entities[-1]["start"]]] if entities else []
    return replace(sentence, extra={"entities": entities, "links": links, "genre": "story"})


def names_in(sentence):
    return [("".join(sentence.words[e["start"] : e["end"]]), e["label"]) for e in sentence.extra["entities"]]


def by_characters(sentence):
    cuts = [len("".join(sentence.words[:word])) for word in range(len(sentence.words) + 1)]
    return {(cuts[e["start"]], cuts[e["end"]], e["label"]) for e in sentence.extra["entities"]}


def figures(gold, predicted):
    pairs = [
        (by_characters(truth), by_characters(guess)) for truth, guess in zip(gold, predicted, strict=True)
    ]
    return srlfw.Counts(
        *map(sum, zip(*((len(g & p), len(p - g), len(g - p)) for g, p in pairs), strict=True))
    )


@pytest.fixture(scope="module")
def corpus(sample):
    return replace(
        sample, splits={name: list(map(with_entities, own)) for name, own in sample.splits.items()}
    )


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    (path := tmp_path_factory.mktemp("recipe") / "entities.toml").write_text(RECIPE, "utf-8")
    return path


@pytest.fixture(scope="module")
def run(recipe, corpus, tmp_path_factory):
    return srlfw.run(recipe, corpus, out=tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="module")
def clause_run(recipe, corpus, tmp_path_factory):
    """From raw text, by a corpus of clauses with no punctuation, so that marks are hidden and clauses cut."""
    from srlfw.sentences.renumbering import renumbered

    def clause(sentence):
        end = sentence.pos.index("PU") if "PU" in sentence.pos else len(sentence.words)
        places = [range(min(word, end), min(word + 1, end)) for word in range(len(sentence.words))]
        return with_entities(renumbered(sentence, sentence.words[:end], places))

    splits = {name: [clause(s) for s in own if s.pos[0] != "PU"] for name, own in corpus.splits.items()}
    done = srlfw.run(
        recipe, replace(corpus, splits=splits), settings=FROM_TEXT, out=tmp_path_factory.mktemp("text")
    )
    assert done.model.content["conventions"]["clauses"] and not done.model.content["conventions"]["marks"]
    return done, splits["dev"]


@pytest.fixture
def files(corpus, run):
    return write_jsonl("gold.jsonl", corpus.split("dev")), write_jsonl("predicted.jsonl", run.predictions)


def test_entities_reach_the_output_and_the_scores(run, corpus):
    written = list(srlfw.read(run.folder / "predictions.jsonl"))
    expected = figures(corpus.split("dev"), written)
    assert expected.correct and expected.missed
    metrics = json.loads((run.folder / "metrics.json").read_text("utf-8"))["metrics"]
    assert metrics["entities"].items() >= expected.record().items()
    assert metrics["entities"]["by_label"].keys() == {"NAME", "TIME"}
    assert metrics.keys() >= {"entity_spans", "links", "pos", "arguments"}


def test_entities_are_scored_by_characters_where_the_words_differ(clause_run):
    done, gold = clause_run
    assert any(truth.words != guess.words for truth, guess in zip(gold, done.predictions, strict=True))
    assert done.report.tallies["entities"].total == figures(gold, done.predictions)


def test_hidden_marks_and_cut_clauses_leave_entities_on_their_words(clause_run):
    model = clause_run[0].model
    words = [
        "“",
        "昨天",
        "”",
        "他",
        "去",
        "北京",
        "，",
        "😀",
        "我们",
        "今天",
        "离开",
        "《",
        "上海",
        "》",
        "。",
    ]
    sentence = model(words)
    assert names_in(sentence) == [("昨天", "TIME"), ("北京", "NAME"), ("今天", "TIME"), ("上海", "NAME")]
    assert sentence.extra["links"] == [[1, 5], [9, 12]]
    from_text = [name for part in model("".join(words)) for name in names_in(part)]
    assert from_text == names_in(sentence)


def test_layers_of_every_shape_survive_marks_and_clauses(recipe, corpus, clause_run):
    dev = [replace(s, extra=s.extra | {"genre": "news"}) for s in clause_run[1]]
    settings = FROM_TEXT | {"given": ["genre"], "stages.readings.stage": "reader"}
    model = srlfw.train(srlfw.load_recipe(recipe, settings), corpus, dev)
    asked = Sentence(["“", "他们", "来", "，", "我们", "走"], extra={"genre": "news"})
    (labeled,) = model.label([asked])
    assert labeled.extra["readings"] == ["_", "他!", "来!", "_", "我!", "走!"]
    assert asked.extra == {"genre": "news"}
    parts = list(model.label([Sentence(text="他来。我们走。", extra={"genre": "news"})]))
    assert [len(part.extra["readings"]) for part in parts] == [len(part.words) for part in parts]
    assert [part.extra["readings"][0] for part in parts] == ["他!", "我!"]


def test_a_users_key_passes_a_model_that_does_not_know_it_for_a_layer(text_run):
    model = srlfw.load(text_run.folder, plugins=[PLUGIN])
    own = {"entities": {"hashtags": []}}
    for sentence in model.label([Sentence(text="他来了😀", extra=own)], replace=["words"]):
        assert sentence.extra == own


def test_a_given_layer_is_shown_and_required(recipe, corpus):
    given = {"given": ["words", "pos", "predicates", "entities"], "stages.names": False}
    done = srlfw.run(recipe, corpus, settings=given, out="run")
    assert done.report.tallies["links"].total.f1 == 100
    assert "entities" not in done.report.tallies
    with pytest.raises(SrlfwError, match="has no entities"):
        done.model(["他", "来"], pos=["PN", "VV"], predicates=[1])


def test_gold_that_is_neither_given_nor_predicted_is_not_written(recipe, corpus):
    done = srlfw.run(recipe, corpus, settings={"stages.links": False}, out="run")
    assert not any(sentence.has("links") or sentence.has("genre") for sentence in done.predictions)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"given": ["words", "predicates", "links"], "stages.links": False}, "links rests on entities"),
        ({"given": ["words", "entites"]}, "did you mean 'entities'"),
        ({"stages.names": False, "given": ["words", "pos", "predicates"]}, "needs entities"),
    ],
)
def test_a_recipe_that_cannot_work_is_refused(recipe, settings, message):
    with pytest.raises(SrlfwError, match=message):
        srlfw.load_recipe(recipe, settings)


def test_a_later_stage_trains_on_cross_validated_entities(recipe, corpus):
    seen = {}

    class Watching(srlfw.Context):
        def fit(self, stage, inputs, gold):
            seen[self.name] = [sentence.without(()) for sentence in inputs]
            return super().fit(stage, inputs, gold)

    srlfw.train(srlfw.load_recipe(recipe), corpus, make_context=Watching)
    assert not any(sentence.has("entities") for sentence in seen["names"])
    assert 10 < figures(corpus.split("train"), seen["roles"]).recall < 90


def test_a_terminal_shows_them(run, cli, monkeypatch):
    record = {"words": ["他", "去", "北京"], "props": [{"predicate": 1}], "readings": ["ta", "qu", "beijing"]}
    write_jsonl("in.jsonl", [record])
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")
    shown = cli("label", run.folder, "in.jsonl", "--plugin", PLUGIN).out.splitlines()
    assert {"  entities:  他 去 [NAME 北京]", "  links:  [[2, 2]]", "  readings:  ta qu beijing"} < set(shown)


def test_label_keeps_and_replaces(run, cli):
    own = [{"start": 0, "end": 1, "label": "MINE"}]
    record = {"words": ["他", "去", "北京"], "pos": ["NN", "VV", "NN"], "props": [{"predicate": 1}]}
    write_jsonl("in.jsonl", [record | {"entities": own, "links": [[0, 2]]}])

    def labeled(*options):
        found = json.loads(cli("label", run.folder, "in.jsonl", "--plugin", PLUGIN, *options).out)
        return found["pos"], found["entities"], found["links"]

    predicted = [{"start": 2, "end": 3, "label": "NAME"}]
    assert labeled() == (record["pos"], predicted, [[2, 2]])
    assert labeled("--keep", "entities") == (record["pos"], own, [[0, 0]])
    assert labeled("--keep", "entities", "--keep", "links") == (record["pos"], own, [[0, 2]])
    assert labeled("--keep", "entities", "--replace", "pos") == (["PN", "VV", "NR"], own, [[0, 0]])
    refused = cli("label", run.folder, "in.jsonl", "--plugin", PLUGIN, "--keep", "links")
    assert "links rests on entities" in refused.err
    assert "--plugin" in cli("label", run.folder, "in.jsonl").err


def test_score_and_compare(files, run, cli):
    registry, expected = run.model.registry, run.report.tallies["entities"].total
    assert srlfw.score(*files, registry=registry).tallies["entities"].total == expected
    assert "Entity spans" in cli("score", *files, "--plugin", PLUGIN).out
    bare = write_jsonl("bare.jsonl", [s.without(["entities", "links"]) for s in run.predictions])
    assert "entities" not in srlfw.score(files[0], bare, registry=registry).tallies
    assert srlfw.score(files[0], bare, layer="entities", registry=registry).f1 == 0


def test_compare_aligns_other_words(clause_run):
    done, gold = clause_run
    files = [write_jsonl(f"{n}.jsonl", own) for n, own in enumerate([gold, done.predictions, gold])]
    found = srlfw.compare(*files, layer="entities", resamples=10, registry=done.model.registry)
    assert [f1.value for f1 in found.f1] == pytest.approx([figures(gold, done.predictions).f1, 100])


def test_a_word_layer_is_right_only_on_the_same_word(run):
    gold = Sentence(["北京", "人"], extra={"readings": ["a", "b"]})
    cut = Sentence(["北", "京", "人"], extra={"readings": ["a", "a", "b"]})
    report = srlfw.score_sentences([gold], [cut], ["readings"], registry=run.model.registry)
    assert report.counts == srlfw.Counts(1, 2, 1)


def test_convert_names_the_layer_as_lost(files, cli):
    assert '"entities" (48 sentences)' in cli("convert", files[0], "--to", "slashed").err


@pytest.mark.parametrize("bad", [[{"start": 0, "end": 99, "label": "X"}], [{"start": 0}], "Beijing"])
def test_a_bad_value_is_refused_with_its_line(bad, files, recipe, run, corpus, cli):
    sentences = list(corpus.split("dev"))
    sentences[2] = replace(sentences[2], extra={"entities": bad})
    write_jsonl("bad.jsonl", sentences)
    for command in (
        ["run", recipe, "--corpus", "bad.jsonl"],
        ["evaluate", run.folder, "--corpus", "bad.jsonl"],
        ["label", run.folder, "bad.jsonl", "--keep", "entities"],
        ["score", "bad.jsonl", files[1]],
        ["score", files[0], "bad.jsonl"],
        ["score", files[0], "bad.jsonl", "--layer", "entities"],
    ):
        refused = cli(*command, "--plugin", PLUGIN)
        assert (refused.status, "bad.jsonl, line 3" in refused.err) == (2, True), (command, refused.err)
    assert cli("score", files[0], "bad.jsonl", "--layer", "pos", "--plugin", PLUGIN).status == 0


def test_data_check_counts_the_layer_and_finds_its_faults(corpus, run):
    dev = list(corpus.split("dev"))
    dev[0] = dev[0].without(["entities"])
    dev[1] = replace(dev[1], extra={"entities": [{"start": 0, "end": 99, "label": "X"}], "links": []})
    found = srlfw.check_corpus(replace(corpus, splits={"dev": dev}), registry=run.model.registry)
    assert found.counts["dev"]["entities"] == sum(len(s.extra["entities"]) for s in dev[2:])
    assert {(finding.what, finding.first) for finding in found.findings} >= {
        ("sentences with no annotation of entities", dev[0].where),
        ("sentences with malformed entities", dev[1].where),
    }


def test_explain_shows_the_templates_value(run):
    (explained,) = srlfw.explain(run.model, [Sentence(["他", "去", "北京"], props=[srlfw.Proposition(1)])])
    values = {(e.feature, e.value) for step in explained.steps for d in step.decisions for e in d.evidence}
    assert ("entity_tag", "B-NAME") in values
    assert explained.unexplained == ["names", "links"]


def test_a_study_scores_as_a_run_does(recipe, corpus, run):
    Path("study.toml").write_text(
        f'resamples = 1000\nsplit = "dev"\n[systems.roles]\nextends = {json.dumps(str(recipe))}\n', "utf-8"
    )
    done = srlfw.study("study.toml", corpus, out="study")
    (row,) = done.tables["ranking"].records()
    assert row["F1"] == pytest.approx(run.report.f1)


def test_a_study_shares_only_the_layers_that_a_stage_gives(tmp_path, run):
    """Two systems share a stage, though one is given the gold entities and the other predicted its own."""
    from srlfw.studies.cache import Cache, CachingContext
    from srlfw.studies.keys import Keys

    registry = run.model.registry
    context = CachingContext(
        run.model.context.language, layers=registry.layers,
        cache=Cache(tmp_path, Keys(registry)), prefix=lambda stage: "", trained={},
    )  # fmt: skip
    stage, calls = registry.create(srlfw.Stage, {"stage": "reader"}), []
    for entities in [{"start": 0, "end": 1, "label": "GOLD"}], []:
        targets = [Sentence(["他们"], extra={"genre": "news", "entities": entities})]

        def work(context, targets=targets):
            calls.append(stage.load({}, context).predict(context.batch(targets)))

        context.annotate(work, targets, stage, [], [], 2)
        assert targets[0].extra == {"genre": "news", "entities": entities, "readings": ["他!"]}
    assert len(calls) == 1
