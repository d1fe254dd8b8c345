"""Corpus paths: a file, a folder, a TOML."""

import json
from pathlib import Path

import pytest

import srlfw
from format_examples import EXAMPLES, SPANS, Notes, chunks, roles


def save(name, *records):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def sentence(word, **more):
    return {"words": [str(word)], **more}


def words(corpus):
    return {name: [s.words[0] for s in split] for name, split in corpus.splits.items()}


def test_file_is_dealt_by_tenths_and_repeats_stay_together():
    save("a.jsonl", *map(sentence, [0, 0, 0, *range(1, 20), 8]))
    splits = words(srlfw.load_corpus("a.jsonl"))
    assert (splits["dev"], splits["test"], len(splits["train"])) == (["8", "18", "8"], ["9", "19"], 18)


@pytest.mark.parametrize("documents", [4, 10, 37])
def test_neither_a_document_nor_a_sentence_is_on_two_sides(documents):
    records = [sentence(f"{d}.{n}", document=d) for d in range(documents) for n in range(3)]
    save("a.jsonl", *records, sentence("shared", document=0), sentence("shared", document=documents - 1))
    splits = srlfw.load_corpus("a.jsonl").splits.values()
    assert all(splits)
    assert sum(len({s.document for s in split}) for split in splits) == documents
    assert sum(len({s.words[0] for s in split}) for split in splits) == 3 * documents + 1


def test_single_document_is_split_by_sentence_and_that_is_said():
    save("a.jsonl", *(sentence(n, document="d") for n in range(10)))
    notes = Notes()
    assert words(srlfw.load_corpus("a.jsonl", reporter=notes))["dev"] == ["8"]
    assert "too few separate documents" in notes.heard[0]


def test_folder_is_split_by_file_names():
    for name in "cpbTrain.jsonl", "cpbdev.txt", "test", "README", ".train.swp", "latest.jsonl":
        save(f"c [1]/{name}", sentence(name))
    assert words(srlfw.load_corpus("c [1]")) == {
        "train": ["cpbTrain.jsonl"],
        "dev": ["cpbdev.txt"],
        "test": ["test"],
    }


def test_toml_names_parts_from_its_own_folder():
    for name in "b/2.jsonl", "b/1.jsonl", "d.jsonl":
        save(f"c [1]/{name}", sentence(name))
    Path("c [1]/my.toml").write_text(
        '\ufeffname = "mine"\nlanguage = "en_ptb"\nlicense = "CC0"\ntrain = "b/*.jsonl"\ndev = ["d.jsonl"]\n',
        "utf-8",
    )
    corpus = srlfw.load_corpus("c [1]/my.toml")
    assert words(corpus) == {"train": ["b/1.jsonl", "b/2.jsonl"], "dev": ["d.jsonl"], "test": []}
    assert (corpus.name, corpus.language, corpus.license) == ("mine", "en_ptb", "CC0")
    with pytest.raises(srlfw.SrlfwError, match="mine has no test sentences"):
        corpus.split("test")


def test_toml_gives_format_options_encoding_and_widening():
    Path("a").write_text(EXAMPLES["conllu"], "gb18030")
    Path("c.toml").write_text(
        'train = "a"\nformat = { name = "conllu", tags = "xpos" }\nencoding = "gb18030"\nwiden = true'
    )
    assert list(map(roles, srlfw.load_corpus("c.toml").split("train"))) == SPANS


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('trian = "a.jsonl"', "c.toml: unknown key 'trian'; did you mean 'train'"),
        ('train = "b*.jsonl"', r"no file matches b\*.jsonl"),
        ('train = "."', "is a folder; name its files with a pattern"),
        ("train = 3", "c.toml: train"),
        ('train = "*.jsonl"\ntest = "a.jsonl"', "a.jsonl is both trained on and listed under test"),
        ('train = "a.jsonl"\nformat = "conl2005"', "did you mean 'conll2005'"),
        ('train = "a.jsonl"\nlanguage = "english"', "unknown language 'english'"),
        ("", "the corpus c.toml is empty"),
    ],
)
def test_bad_toml(toml, message):
    save("a.jsonl", sentence("a"))
    Path("c.toml").write_text(toml)
    with pytest.raises(srlfw.SrlfwError, match=message):
        srlfw.load_corpus("c.toml")


@pytest.mark.parametrize(
    ("names", "corpus", "message"),
    [
        (["a.jsonl"], "a.jsonl", "the corpus a.jsonl is empty"),
        ([], "b.jsonl", "no file matches b.jsonl"),
        ([], "sinca", "did you mean 'sinica'"),
        (["c/data"], "c", "no file directly in c is named for a split"),
        (["c/train.a", "c/train.b"], "c", "several train files"),
    ],
)
def test_bad_path(names, corpus, message):
    for name in names:
        save(name)
    with pytest.raises(srlfw.SrlfwError, match=message):
        srlfw.load_corpus(corpus)


@pytest.mark.parametrize(
    ("tags", "language"),
    [
        ("NN VV AD PU", "zh_ctb"),
        ("Nab VC2 Dbb", "zh_sinica"),
        ("n vN uJDE wE ，", "zh_tct"),
        ("NN VBD DT .", "en_ptb"),
        ("NOUN VERB ADP", "universal"),
        ("NN Foo Bar", "generic"),
    ],
)
def test_language_is_recognized_from_the_tags(tags, language):
    save("a.jsonl", {"words": tags.split(), "pos": tags.split()})
    assert srlfw.load_corpus("a.jsonl").language == language


def test_chunks_come_from_trees():
    Path("a").write_text(EXAMPLES["penn"], "utf-8")
    expected = [(0, 1, "NP"), (1, 2, "VP"), (2, 3, "VP"), (3, 4, "NP")]
    assert chunks(srlfw.load_corpus("a").split("train")[0]) == expected
    assert chunks(next(iter(srlfw.sentences_of("a", language="zh_ctb")))) == expected
