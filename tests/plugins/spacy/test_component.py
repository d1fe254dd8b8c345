import pickle
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest
import spacy
from spacy.tokens import Doc

import srlfw
import srlfw_spacy

TEXT = "你好。\n 他买了书。"


@pytest.fixture(scope="module")
def nlp(text_run):
    nlp = spacy.blank("zh")
    nlp.add_pipe("srlfw", config={"model": str(text_run.folder)})
    return nlp


def last(doc):
    prop = doc._.propositions[-1]
    return prop.predicate.text, [(arg.label_, arg.text, arg.start_char) for arg in prop.arguments]


def test_propositions_are_spans_of_the_document(nlp):
    assert last(doc := nlp(TEXT)) == ("买", [("ARG0", "他", 5), ("ARG1", "书", 8)])
    assert all(0 < chance <= 1 for chance in doc._.propositions[-1].confidences)
    assert nlp.make_doc(TEXT)._.propositions is None


def test_a_stream_keeps_each_documents_own(nlp):
    docs = list(nlp.pipe(["", TEXT, " ", "书", "她买了车。"], batch_size=3))
    assert [bool(doc._.propositions) for doc in docs] == [False, True, False, False, True]
    assert (last(docs[1]), last(docs[4])[1][0]) == (last(nlp(TEXT)), ("ARG0", "她", 0))


def test_a_span_takes_in_the_tokens_that_it_touches(nlp):
    assert last(nlp(Doc(nlp.vocab, ["他", "买了", "书"], [False] * 3)))[0] == "买了"


def test_documents_and_pipelines_can_be_saved_and_sent(nlp):
    nlp.to_disk("pipeline")
    doc = nlp(TEXT)
    others = [Doc(nlp.vocab).from_bytes(doc.to_bytes()), spacy.load("pipeline")(TEXT)]
    assert list(map(last, [*others, pickle.loads(pickle.dumps(nlp))(TEXT)])) == [last(doc)] * 3


def test_a_model_that_needs_words_is_refused(sample_run):
    with pytest.raises(srlfw.SrlfwError, match="reads raw text"):
        spacy.blank("zh").add_pipe("srlfw", config={"model": str(sample_run.folder)})


def test_the_entry_point_names_the_factory():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))["project"]
    assert resolve_name(project["entry-points"]["spacy_factories"]["srlfw"]) is srlfw_spacy.make_labeler
