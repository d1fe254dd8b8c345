import pytest

import srlfw
from srlfw.scoring import Tally
from treebanks import bracketed, random_treebank


@pytest.fixture
def counts(registry):
    def count(name, gold, predicted, **options):
        tally = Tally()
        registry.create(srlfw.Metric, {"name": name, **options}).count(
            bracketed(gold), bracketed(predicted), tally
        )
        return tally.total.correct, tally.total.excess, tally.total.missed

    return count


@pytest.mark.parametrize(
    ("gold", "predicted", "right"),
    [
        ("[NP *a/n b/c *c/n]", "[NP *a/n b/c *c/n]", (1, 1, 1)),
        ("[NP *a/n b/c *c/n]", "[NP a/n b/c *c/n]", (1, 1, 0)),
        ("[NP *a/n b/c *c/n]", "[NP a/n *b/c c/n]", (1, 0, 0)),
        ("[NP *a/n b/c *c/n]", "[VP *a/n b/c *c/n]", (0, 0, 0)),
        ("[NP-SBJ=1 *a/n]", "[NP *a/n]", (1, 1, 1)),
        ("*[NP a/n b/n]", "*[NP a/n b/n]", (1, 1, 1)),  # no heads on either side
        ("*[NP a/n b/n]", "[NP a/n *b/n]", (1, 0, 0)),
        ("*[NP a/n b/n]", "[NP a/n b/n]", (1, 0, 0)),  # unknown heads are a miss
        ("[S [NP *a/n *b/n] *c/v]", "[S a/n b/n *c/v]", (1, 1, 1)),  # by span, not by position
        ("[S *a/v [NP *b/n *c/n]]", "[S *[VP *a/v *b/n] c/n]", (1, 0, 0)),
    ],
)
def test_the_three_scores(counts, gold, predicted, right):
    assert tuple(counts(name, gold, predicted)[0] for name in ("tree", "partial_heads", "heads")) == right


@pytest.mark.parametrize("name", ["tree", "partial_heads", "heads"])
def test_a_repeated_bracket_counts_each_time(counts, name):
    assert counts(name, "[NP *[NP *a/n]]", "[NP *a/n]") == (1, 0, 1)
    assert counts(name, "[NP *a/n]", "[NP *[NP *a/n]]") == (1, 1, 0)


def test_evalbs_settings(counts):
    gold = "[TOP [S [VP go/V [PRT up/RP]] [X ./.]]]"
    predicted = "[TOP [S [VP go/V [ADVP up/RP] ./.]]]"
    assert counts("tree", gold, predicted) == (2, 2, 3)
    assert counts("tree", gold, predicted, ignore=["TOP", "."], same={"PRT": "ADVP"}) == (3, 0, 0)


def test_the_papers_filter_skips_one_word(counts):
    assert counts("heads", "[NP *a/n]", "[VP *a/n]", min_words=2) == (0, 0, 0)
    assert counts("heads", "[NP *a/n b/n]", "[VP *a/n b/n]", min_words=2) == (0, 1, 1)


def test_stricter_scores_are_never_higher_and_labels_add_up():
    gold, other = ([s for s in random_treebank(seed, 400) if len(s.words) == 4][:60] for seed in (0, 1))
    predicted = [
        srlfw.Sentence(truth.words, tree=guess.tree) for truth, guess in zip(gold, other, strict=True)
    ]
    tallies = srlfw.score_sentences(gold, predicted, ["tree", "heads"]).tallies
    assert 0 < tallies["heads"].total.f1 <= tallies["partial_heads"].total.f1 < tallies["tree"].total.f1
    for tally in tallies.values():
        assert tally["A"].correct + tally["A"].missed == sum(
            p.label == "A" for s in gold for p in s.tree.phrases()
        )


def test_a_missing_tree_is_missed():
    gold = bracketed("[S [NP *a/n] *b/v]")
    assert srlfw.score_sentences([gold], [gold.without(["tree"])]).counts == srlfw.Counts(0, 0, 2)
