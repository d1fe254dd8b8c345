import pytest

import srlfw
from format_examples import EXAMPLES, ON_HEADS, SPANS, parse, roles, write
from srlfw import Argument, Proposition, Sentence
from srlfw.sentences import head_word


def widened(heads, predicate, **head_words):
    args = [Argument(word, word + 1, role) for role, word in head_words.items()]
    sentence = Sentence(
        ["w"] * len(heads), props=[Proposition(predicate, args)], extra={"dependency_heads": heads}
    )
    return roles(srlfw.widen(sentence))[predicate]


def test_role_widens_to_its_subtree_and_narrows_back():
    sentences = parse("conllu", EXAMPLES["conllu"])
    wide = list(map(srlfw.widen, sentences))
    assert list(map(roles, wide)) == SPANS
    assert list(map(roles, sentences)) == list(map(roles, parse("conllu", write("conllu", wide)))) == ON_HEADS


def test_predicates_own_branch_is_left_out():
    # the man | who wants to leave | from Rome
    assert widened([1, -1, 3, 1, 5, 3, 7, 1], 5, A0=1) == [(0, 2, "A0"), (6, 8, "C-A0")]


def test_another_arguments_subtree_is_left_out():
    # the soup | is | very hot
    assert widened([1, 4, 4, 4, -1], 2, A1=1, A2=4) == [(0, 2, "A1"), (3, 5, "A2")]


def test_predicate_that_is_its_own_argument_stays_one_word():
    assert widened([1, -1], 1, A0=1) == [(1, 2, "A0")]


@pytest.mark.parametrize(
    ("heads", "message"), [([1, 0], "has a cycle"), ([5, -1], "takes a dependency tree")]
)
def test_widening_needs_a_tree(heads, message):
    with pytest.raises(srlfw.SrlfwError, match=message):
        widened(heads, 1, A0=0)


def test_head_word_follows_the_heads_of_phrases():
    sentence = parse("sinica", EXAMPLES["sinica"])[0]
    assert head_word(sentence, 2, 4) == 2
    assert head_word(sentence.without(["heads"]), 2, 4) == 3


def test_widened_roles_are_close_to_propbanks_spans(ewt, data_folder):
    spans = {sentence.id: sentence for sentence in ewt.split("dev")}
    heads = srlfw.read(data_folder / "samples" / "en_ewt-up-dev.conllu")
    wide = [srlfw.widen(s) for s in heads if s.props and s.id in spans and s.words == spans[s.id].words]
    assert srlfw.score_sentences([spans[s.id] for s in wide], wide, ["arguments"]).f1 > 89
