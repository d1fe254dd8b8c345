"""Word vectors and clusters."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pytest

import srlfw
from srlfw import Sentence, SrlfwError, Units
from srlfw.features.templates import Templates
from srlfw.plugins.component import Scope, validate
from support import context_of

# Only a word's vector or cluster tells its tag. Training has the last forty, which are past the cap.
WORDS = [f"w{number}" for number in range(80)]
TAGS = ["NN", "VV"] * 40


def write_files():
    vectors = np.random.default_rng(0).normal(size=(80, 12)) * 0.2
    vectors[:, 3] += [1, -1] * 40
    rows = [
        " ".join([word, *map("{:.4f}".format, vector)]) for word, vector in zip(WORDS, vectors, strict=True)
    ]
    Path("vectors").write_text("\n".join(rows))
    Path("clusters").write_text(
        "".join(f"{n % 2}110{n:07b}\t{word}\t{99 - n}\n" for n, word in enumerate(WORDS))
    )


def tagger(template, group, learner="svm", **options):
    stage = {"strategy": "tagging", "templates": [template], "learner": learner}
    table = {"given": ["words"], "stages": {"pos": stage}, "templates": {group: {"path": group, **options}}}
    return srlfw.Recipe.from_table(table, srlfw.Registry(), "test")


def corpus(start=40):
    return srlfw.Corpus("c", {"train": [Sentence([WORDS[n]], [TAGS[n]]) for n in range(start, 80)] * 3})


def tags(model, words):
    return [sentence.pos[0] for sentence in model.label([Sentence([word]) for word in words])]


@pytest.mark.parametrize(
    "learner",
    [
        "svm",
        {"name": "svm", "kernel": "linear"},
        "perceptron",
        "crf",
        {"name": "thinc", "hidden": 8, "depth": 0, "learn_rate": 0.05, "held_out": 0},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    ("template", "group", "options"),
    [("word_vector", "vectors", {"dimensions": 4}), ("cluster_prefixes", "clusters", {})],
)
def test_a_model_knows_new_words_without_the_file(template, group, options, learner):
    write_files()
    srlfw.train(tagger(template, group, learner, max_words=20, **options), corpus()).save("model")
    Path(group).unlink()
    shutil.rmtree("cache")
    model = srlfw.load("model")
    assert tags(model, WORDS[:20] + WORDS[40:]) == TAGS[:60]
    assert tags(model, ["W0", "W1"]) == TAGS[:2]
    assert len(set(tags(model, WORDS[20:40]))) == 1  # neither under the cap nor in training


def test_training_goes_on_with_the_same_file_and_no_other():
    write_files()
    model = srlfw.train(tagger("word_vector", "vectors", max_words=20), corpus())
    further = srlfw.train(tagger("word_vector", "vectors", max_words=20), corpus(60), from_model=model)
    assert tags(further, WORDS[:20]) == TAGS[:20]
    Path("vectors").write_text(Path("vectors").read_text().replace("-", ""))
    with pytest.raises(SrlfwError, match=r"templates\.vectors\.path"):
        srlfw.train(tagger("word_vector", "vectors", max_words=20), corpus(), from_model=model)


def values(registry, template, group, content, words, name="file"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    context = context_of(registry)
    own = validate(registry.get("template", group), {"path": name}, Scope(registry), "")
    scope = Scope(registry, template_options={group: own.pinned(context.language, ()).table()})
    (column,) = Templates([template], scope).columns(Units.of_words(context.batch([Sentence(words)])))
    return [column.show(row) for row in range(len(words))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", "cat 3 4\n. . . 1 0\n書 0 -2\ncat 9 9\n"),
        ("word2vec.txt", "3 2\ncat 3.0 4.0 \n7 1 1 \n书 0 -2e0 \n"),
        ("windows.txt", "\ufeffcat\t3\t4\r\n\r\n书  0  -2".encode()),
        ("fasttext.vec.gz", gzip.compress("2 2\ncat 3 4\n书 0 -2\n".encode(), mtime=0)),
    ],
)
def test_the_usual_files_of_vectors(registry, name, content):
    found = values(registry, "word_vector", "vectors", content, ["Cat", "书", "dog"], name)
    assert found == ["[0]×0.6 [1]×0.8", "[0]×0 [1]×-1", ""]


@pytest.mark.parametrize(
    "content", ["10\tcat\t5\n11\t0\t7\n", "10 cat\n11 0\n", "cat 10\n0 11\n", "0 11 0.1\ncat 10 0.5\n"]
)
def test_the_usual_files_of_clusters(registry, content):
    assert values(registry, "word_cluster", "clusters", content, ["cat", "0", "dog"]) == ["10", "11", "∅"]


@pytest.mark.parametrize(
    ("group", "content", "message"),
    [
        ("vectors", "a 1 2\nb 1\n", "line 2: a line must have a word and 2 numbers"),
        ("vectors", "a 1 2\nb 0.5 1 2\n", "line 2: it has more than the 2 numbers"),
        ("vectors", "a 1 2\n\nb 1 x\n", "line 3: could not convert"),
        ("vectors", "a 1 nan\n", "line 1: a number is not finite"),
        ("vectors", "a\nb\n", "line 1: a line must have a word and some numbers"),
        ("vectors", "\n", "has no words"),
        ("clusters", "a 1\nb 0.1 0.2 0.3\n", "line 2: a line must be `WORD CLUSTER`"),
        ("clusters", "My clusters\n0 a 5\n1 b 4\n", "line 1: a line must be `BITS WORD COUNT`"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(registry, group, content, message):
    with pytest.raises(SrlfwError, match=message):
        values(registry, group, group, content, ["a"])
