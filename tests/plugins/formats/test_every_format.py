"""What all formats promise."""

import random
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import srlfw
from format_examples import EXAMPLES, ON_HEADS, SPANS, TAGS, WORDS, Notes, chunks, parse, roles, write
from srlfw import Argument, Chunk, Proposition, Sentence, Tree

HOLDS = {
    "jsonl": "words pos chunks tree heads spans",
    "props": "spans",
    "conll2005": "words pos tree spans",
    "conll2012": "words pos tree spans",
    "conll2008": "words pos head_words",
    "conll2009": "words pos head_words",
    "conllu": "words pos head_words",
    "conll2000": "words pos chunks",
    "slashed": "words pos spans",
    "penn": "words pos tree",
    "sinica": "words pos tree heads",
    "tct": "words pos tree heads",
}
AWKWARD = [
    "#", "#1", "#begin", "/", "a/b", "1/2/O", "(", ")", ":-)", "(x)", "[", "]", "[1]", "a b", " ", "a\tb",
    "a\nb", "*", "(V*)", "-", "--", "|", ":", "a:b", "O", "B-NP", "rel", "0", "1-2", "\u3000", "一\u3000二",
    "\xa0", "<S>", "<DATE>", '"', "{", "\\", "𠮷", "\u2028", "\x0c", "\ufeff", "*x*", "Y", "pro-US-led", "看",
]  # fmt: skip
SAVED = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "trailing spaces": lambda text: text.replace("\n", " \t \n"),
    "indented": lambda text: " " + text.replace("\n", "\n "),
    "extra blank lines": lambda text: "\n \n" + text.replace("\n\n", "\n\n\n\t\n") + "\n\n\n",
    "no last newline": lambda text: text.rstrip("\n"),
    "tabs as spaces": lambda text: text.replace("\t", "  "),
}


def layers(sentence, format):
    known = {
        "words": sentence.words,
        "pos": sentence.pos,
        "chunks": chunks(sentence),
        "tree": sentence.tree and sentence.tree.without_heads(),
        "heads": sentence.tree,
        "spans": roles(sentence),
        "head_words": roles(sentence),
    }
    return {layer: known[layer] for layer in HOLDS[format].split()}


def read_file(text, format=None):
    Path("unnamed").write_bytes(text.encode())
    return list(srlfw.read("unnamed", format))


def test_every_format_that_reads_alone_is_covered(registry):
    assert (
        set(registry.names("format")) - {"cpb", "text", "segmented", "csv", "tsv", "parquet"}
        == set(EXAMPLES)
        == set(HOLDS)
    )


@pytest.mark.parametrize("format", EXAMPLES)
def test_example_means_what_it_says(format):
    sentences = parse(format, EXAMPLES[format])
    for layer, expected in {"words": WORDS, "pos": TAGS, "spans": SPANS, "head_words": ON_HEADS}.items():
        if layer in HOLDS[format].split():
            assert [layers(sentence, format)[layer] for sentence in sentences] == expected


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("format", EXAMPLES)
def test_file_as_people_save_it_is_recognized_and_read_alike(format, saved):
    assert read_file(SAVED[saved](EXAMPLES[format])) == parse(format, EXAMPLES[format])


@pytest.mark.parametrize("target", EXAMPLES)
@pytest.mark.parametrize("source", sorted(set(EXAMPLES) - {"props"}))
def test_own_output_is_recognized(source, target):
    text = write(target, parse(source, EXAMPLES[source]))
    assert len(parse(target, text)) == 2
    assert read_file(text) == parse(target, text)


def random_tree(rng, start, end):
    cuts = sorted({start, end, *rng.choices(range(start, end), k=2)})
    children = [a if b - a == 1 and rng.random() < 0.7 else random_tree(rng, a, b) for a, b in pairwise(cuts)]
    heads = sorted(rng.sample(range(len(children)), rng.randint(0, len(children))))
    return Tree(rng.choice(["NP", "NP-SBJ", "IP", "VP‧的"]), children, heads)


def random_spans(rng, length, labels, longest):
    start = 0
    while start < length:
        end = min(length, start + rng.randint(1, longest))
        if rng.random() < 0.6:
            yield start, end, rng.choice(labels)
        start = end


def random_sentence(rng, longest):
    length = rng.randint(1, 7)
    labels = ["ARG0", "ARGM-LOC", "C-ARG1", "R-A0", "agent", "施事", "a b", "x(y)/z|*"]
    props = [
        Proposition(
            word,
            [Argument(*s) for s in random_spans(rng, length, labels, longest) if not s[0] <= word < s[1]],
        )
        for word in sorted(rng.sample(range(length), rng.randint(0, min(3, length))))
    ]
    return Sentence(
        rng.choices(AWKWARD, k=length),
        rng.choices(["NN", "VV", "#", ".", "I", "-LRB-", "PRP$", "A/B", ":"], k=length),
        [Chunk(*span) for span in random_spans(rng, length, ["NP", "VP", "A-B"], 3)],
        random_tree(rng, 0, length),
        props,
    )


@pytest.mark.parametrize("format", HOLDS)
def test_random_sentences_with_awkward_words_survive(format):
    rng = random.Random(format)
    sentences = [random_sentence(rng, 1 if "head_words" in HOLDS[format] else 3) for _ in range(1500)]
    for before, after in zip(sentences, read_file(write(format, sentences), format), strict=True):
        assert layers(after, format) == layers(before, format), write(format, [before])


@pytest.mark.parametrize("format", HOLDS)
@given(words=st.lists(st.text(min_size=1, max_size=4).filter("_".__ne__), min_size=1, max_size=3))
def test_any_text_is_a_word(format, words):
    (after,) = parse(format, write(format, [Sentence(words)]))
    assert after.words == (words if format != "props" else ["_"] * len(words))
    assert (after.pos, after.tree, after.chunks) == (None, None, None)
    assert after.props is None or format == "props"


@pytest.mark.parametrize(
    "format", ["jsonl", "props", "conll2005", "conll2012", "slashed", "penn", "tct", "conll2000"]
)
@pytest.mark.parametrize("corpus", ["sinica", "ewt"])
def test_dev_survives_a_round_trip(corpus, format, request):
    dev = request.getfixturevalue(corpus).split("dev")
    assert [layers(s, format) for s in read_file(write(format, dev))] == [layers(s, format) for s in dev]


def test_sinica_dev_survives_its_own_format(sinica):
    dev = sinica.split("dev")
    assert read_file(write("sinica", dev)) == [sentence.without(["chunks"]) for sentence in dev]


@pytest.mark.parametrize("format", ["conll2005", "conll2012"])
def test_lemmas_rolesets_and_particles_survive(format, ewt):
    dev = ewt.split("dev")
    assert [s.props for s in parse(format, write(format, dev))] == [s.props for s in dev]


@pytest.mark.parametrize("format", EXAMPLES)
def test_damaged_file_gives_sentences_or_names_its_line(format):
    rng = random.Random(format)
    refused = 0
    for _ in range(500):
        text = EXAMPLES[format]
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(text))
            text = (
                text[:place] + rng.choice(["", *"()[]*/|:#-_ \t\n09Y²"]) + text[place + rng.randint(0, 6) :]
            )
        try:
            sentences = parse(format, text)
        except srlfw.SrlfwError as error:
            assert str(error).startswith("file, line "), text
            refused += 1
        else:
            assert [srlfw.from_json(srlfw.to_json(sentence)) for sentence in sentences] == sentences, text
    assert refused > 100


@pytest.mark.parametrize(
    "format", ["props", "conll2005", "conll2012", "conll2008", "conll2009", "conllu", "slashed"]
)
def test_predicates_without_arguments_stay_unknown(format):
    (after,) = parse(format, write(format, [Sentence(["a", "b"], ["X", "Y"], props=[Proposition(1)])]))
    assert roles(after) == {1: None}


@pytest.mark.parametrize("format", ["conll2005", "conll2012", "conll2009", "conllu", "slashed"])
def test_sentence_repeated_for_each_predicate_becomes_one(format):
    whole = parse("conll2009", EXAMPLES["conll2009"])[0]
    repeats = [Sentence(whole.words, whole.pos, props=[prop]) for prop in whole.props]
    sentences = parse(format, write(format, repeats + repeats))
    assert [roles(sentence) for sentence in sentences] == [ON_HEADS[0], ON_HEADS[0]]


@pytest.mark.parametrize("format", sorted(set(HOLDS) - {"jsonl"}))
def test_sentence_with_no_words_is_left_out_and_named(format):
    notes = Notes()
    assert write(format, [Sentence([]), Sentence(text="raw")], notes) == ""
    assert "a sentence with no words (2 sentences)" in notes.heard[0]
