from collections import Counter

import pytest

import srlfw
from srlfw import SrlfwError
from srlfw_corpora.open_chinese import _Compact


@pytest.fixture(scope="module")
def corpus():
    return srlfw.load_corpus("zh_open")


@pytest.fixture(scope="module")
def sentences(corpus):
    return [sentence for split in corpus.splits.values() for sentence in split]


def test_its_size_and_variety(sentences):
    words = [word for sentence in sentences for word in sentence.words]
    verbs = [prop.lemma for sentence in sentences for prop in sentence.props]
    assert len(sentences) >= 8_000
    assert len(words) >= 160_000
    assert len(verbs) >= 24_000
    assert len(set(words)) >= 14_000
    assert len(set(verbs)) >= 3_000
    assert sum(len(sentence.words) > 30 for sentence in sentences) >= len(sentences) / 4
    grams = [tuple(s.words[at : at + 4]) for s in sentences for at in range(len(s.words) - 3)]
    assert len(set(grams)) > 0.93 * len(grams)


def test_no_sentence_or_id_occurs_twice(sentences):
    texts = ["".join(sentence.words) for sentence in sentences]
    assert len(set(texts)) == len({sentence.id for sentence in sentences}) == len(sentences)
    assert not any("三峡工程" in text for text in texts)  # the paper's example stays unseen


def test_the_check_finds_nothing(corpus, registry):
    assert srlfw.check_corpus(corpus, registry=registry).findings == []


def test_every_common_verb_has_a_frame_with_the_roles_that_it_takes(corpus, sentences):
    props = [prop for sentence in sentences for prop in sentence.props]
    counts = Counter(prop.lemma for prop in props)
    undescribed = {
        (prop.roleset, role)
        for prop in props
        if counts[prop.lemma] >= 3
        for role in ["meaning", *(arg.role for arg in prop.args if arg.role[3:].isdecimal())]
        if not corpus.glossary.get(prop.roleset, {}).get(role)
    }
    assert not undescribed


def read(*lines):
    text = ["post-a-1 dev", "我/PN 说/VV 我/PN 想/VV 看/VV 书/NN 和/CC 看/VV 书/NN", *lines]
    return next(_Compact().read([f"{line}\n" for line in text], "post-a.txt"))


def test_a_span_is_the_nearest_that_fits():
    sentence = read("A0=我 V=说 A1=我想..和看书", "A0=我 V=看.02 A1=书", "ADV=和 V=看 A1=书")
    spans = [(p.predicate, p.roleset, [(a.start, a.end, a.role) for a in p.args]) for p in sentence.props]
    assert spans == [
        (1, "说.01", [(0, 1, "ARG0"), (2, 9, "ARG1")]),
        (4, "看.02", [(2, 3, "ARG0"), (5, 6, "ARG1")]),
        (7, "看.01", [(6, 7, "ARGM-ADV"), (8, 9, "ARG1")]),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("V=说 A1=我..书", "fits in several ways"), ("A1=书 V=说", "not whole words"), ("A0=我", "one is V=")],
)
def test_a_line_that_does_not_fit_is_named(line, cause):
    with pytest.raises(SrlfwError, match=f"post-a.txt, line 3: .*{cause}"):
        read(line)
