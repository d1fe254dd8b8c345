"""The named corpora, against their published sizes."""

import srlfw
from format_examples import counts
from srlfw.sentences import SPLITS
from srlfw.text.frames import frames_by_word


def sizes(corpus):
    return [counts(corpus.split(split)) for split in SPLITS]


def test_sinica(sinica):
    assert sizes(sinica) == [(8000, 72302, 13683, 31970), (1000, 9582, 1728, 4065), (1000, 9750, 1631, 3937)]
    phrases = [phrase for split in sinica.splits.values() for s in split for phrase in s.tree.phrases()]
    assert (sum(not p.heads for p in phrases), sum(len(p.heads) > 1 for p in phrases)) == (279, 787)


def test_ewt(ewt):
    assert sizes(ewt) == [(12515, 204096, 40391, 81206), (1940, 24646, 4913, 9486), (2058, 24944, 4795, 9321)]
    assert sorted(ewt.left_out.values()) == [2, 25, 29]
    documents = [{sentence.document for sentence in split} for split in ewt.splits.values()]
    assert sum(map(len, documents)) == len(set().union(*documents)) == 1174 - 29 - 2


def test_ewt_words_find_their_frames(ewt, registry):
    table = frames_by_word(ewt.frames, ewt.split("train"), registry.create(srlfw.Language, ewt.language))
    assert table["gave"] == table["give"] == ewt.frames["give"]
    assert ["ARG0", "ARG1", "ARG2"] in table["gave"]
    predicates = [s.words[prop.predicate].lower() for s in ewt.split("dev") for prop in s.props]
    assert sum(word in table for word in predicates) > 0.95 * len(predicates)


def test_conll2000(data_folder):
    train, dev, test = sizes(srlfw.load_corpus("conll2000"))
    assert (train[0], dev[0], train[1] + dev[1], test[1]) == (8042, 894, 211_727, 47_377)


def test_sample(sample):
    assert [size[0] for size in sizes(sample)] == [384, 48, 48]
    assert all(s.words[p.predicate] in sample.frames for s in sample.split("train") for p in s.props)
