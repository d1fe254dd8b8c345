"""The dynamic programs against enumeration, and EM against its guarantees."""

import math
from collections import defaultdict

import numpy as np
import pytest

import srlfw
from srlfw import Sentence
from srlfw.arrays import rows_of
from srlfw_pcfg.chart import CoarseParser, Leaves
from srlfw_pcfg.forest import LEAF, RULE, best_derivations, inside_outside
from srlfw_pcfg.grammar import Grammar
from srlfw_pcfg.parsing import Parser
from srlfw_pcfg.training import Refined, Treebank
from support import context_of
from treebanks import anchored_rules, bracketed, derivations, probability, random_treebank

PLAIN_EM = {"rules": 0, "words": 0, "rule_prior": 0, "word_prior": 0}


@pytest.fixture
def context(registry):
    return context_of(registry, "generic")


@pytest.fixture
def treebank_of(registry, context):
    def make(sentences, **options):
        return Treebank.of(registry.create(srlfw.Stage, {"stage": "pcfg", **options}), sentences, context)

    return make


def uneven_grammar(treebank, seed):
    """Symbols with one, two and four states, whose counts are random."""
    random, grammar = np.random.default_rng(seed), treebank.unsplit
    for _ in range(2):
        which = random.random(len(grammar.layout.sizes)) < 0.7
        which[[0, -1]] = False
        grammar = grammar.split(which, random)[0]
    scatter = (
        c * random.exponential(size=c.shape).astype(np.float32) for c in (grammar.rules, grammar.words)
    )
    return Grammar(grammar.layout, *scatter)


def forest_of(treebank, leaves, threshold=0.0):
    table = treebank.unsplit.weights(treebank.options.smoothing).table
    bounds = np.array([0]), np.array([len(leaves.offsets) - 1])
    return CoarseParser(treebank.backbone, table, treebank.unsplit.rules).forests(
        leaves, *bounds, threshold, 0
    )


def anchors(forest, leaves):
    """Each edge as `anchored_rules` names it."""
    spans, found = {}, []
    for parent, rule, left, right in reversed(forest.edges.tolist()):
        if rule == LEAF:
            word = int(rows_of(leaves.offsets)[left])
            found.append((~left, word, word + 1, word + 1))
        else:
            start, split = spans.get(left, (None, None))
            found.append((rule, start, split, spans.get(right, (0, None))[1] if right else split))
        if None not in found[-1]:
            spans[parent] = found[-1][1], found[-1][3]
    return found[::-1]


def enumerated(treebank, grammar, sentence, context):
    smoothing = treebank.options.smoothing
    leaves, entries = treebank.lexicon.leaves(context.batch([sentence]))
    weights = grammar.weights(smoothing)
    emissions = treebank.lexicon.emitter(grammar, smoothing)(entries) * leaves.scores[:, None]
    every = derivations(treebank.backbone, leaves)
    probabilities = [probability(derivation, weights, emissions) for derivation in every]
    total, posteriors = sum(probabilities), defaultdict(float)
    for derivation, own in zip(every, probabilities, strict=True):
        for anchored in anchored_rules(derivation):
            posteriors[anchored] += own / total
    return leaves, weights, emissions, every, total, posteriors


def short_sentence(bank, tagged):
    return next(s for s in bank if len(s.words) == 3).only(["words", "pos"] if tagged else ["words"])


@pytest.mark.parametrize("tagged", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_inside_and_outside_equal_enumeration(treebank_of, context, seed, tagged):
    bank = random_treebank(seed, 14)
    treebank = treebank_of(bank, binarization=["right", "left", "head"][seed % 3], horizontal=seed % 2)
    leaves, weights, emissions, every, total, posteriors = enumerated(
        treebank, uneven_grammar(treebank, seed), short_sentence(bank, tagged), context
    )
    forest = forest_of(treebank, leaves)
    found = inside_outside(forest, weights, emissions, count=False)
    assert len(every) > 1
    assert found.log_likelihoods[0] == pytest.approx(math.log(total), abs=1e-4)
    by_edge = dict(zip(anchors(forest, leaves), found.posteriors.tolist(), strict=True))
    assert by_edge == pytest.approx(posteriors, rel=1e-3, abs=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_the_chart_prunes_by_posterior(treebank_of, context, seed):
    bank = random_treebank(seed, 14)
    treebank = treebank_of(bank)
    leaves, *_, posteriors = enumerated(treebank, treebank.unsplit, short_sentence(bank, False), context)
    kept = {anchor for anchor in anchors(forest_of(treebank, leaves, 0.003), leaves) if None not in anchor}
    assert {anchor for anchor, share in posteriors.items() if share > 0.05} <= kept < set(posteriors)
    assert min(posteriors[anchor] for anchor in kept) > 0.003


@pytest.mark.parametrize("members", [1, 2])
@pytest.mark.parametrize("seed", range(5))
def test_decoding_finds_the_greatest_product_of_rule_posteriors(treebank_of, context, seed, members):
    bank = random_treebank(seed, 14)
    treebank = treebank_of(bank, threshold=1e-7)
    grammars = [uneven_grammar(treebank, seed + 10 * member) for member in range(members)]
    sentence = next(s for s in bank if len(s.words) == 4).only(["words", "pos"])
    results = [enumerated(treebank, grammar, sentence, context) for grammar in grammars]
    every = map(anchored_rules, results[0][3])
    best = max(every, key=lambda rules: math.prod(result[-1][r] for r in rules for result in results))

    state = treebank.state([Refined(grammar, []) for grammar in grammars])
    Parser(treebank.options, state, context.language).predict(context.batch([sentence]))
    assert sentence.tree == treebank.backbone.tree([max(rule, LEAF) for rule, *_ in best], 4)


def test_expected_counts_are_the_gradient_of_the_log_likelihood(treebank_of):
    treebank = treebank_of(random_treebank(0, 6))
    weights, emissions = treebank.probabilities(uneven_grammar(treebank, 0))
    expected = inside_outside(treebank.trees, weights, emissions, count=True)
    for table, counts in (weights.table, expected.rules), (emissions.ravel(), expected.words.ravel()):
        for place in np.argsort(-counts)[:40:4]:
            value, ends = table[place], []
            for step in 0.01, -0.01:
                table[place] = value * math.exp(step)
                ends.append(inside_outside(treebank.trees, weights, emissions, False).log_likelihoods.sum())
            table[place] = value
            assert (ends[0] - ends[1]) / 0.02 == pytest.approx(counts[place], abs=2e-3)


@pytest.mark.parametrize("seed", range(3))
def test_em_never_lowers_the_likelihood(treebank_of, sample, seed):
    treebank = treebank_of(sample.split("train")[seed::3], smoothing=PLAIN_EM)
    grammar, likelihoods = uneven_grammar(treebank, seed), []
    for _ in range(30):
        grammar = treebank.em(grammar, 1)
        likelihoods.append(inside_outside(treebank.trees, *treebank.probabilities(grammar), False)[0].sum())
    assert np.diff(likelihoods).min() > -1e-2  # single precision
    assert likelihoods[-1] > likelihoods[0] + 100


def test_each_state_has_a_distribution_over_rules(treebank_of):
    treebank = treebank_of(random_treebank(1, 30))
    grammar = uneven_grammar(treebank, 1)
    offsets, shapes, table = grammar.weights(treebank.options.smoothing)
    totals = np.zeros(grammar.shares.shape)
    for rule, (parent, _, _) in enumerate(treebank.backbone.rules):
        block = table[offsets[rule] : offsets[rule + 1]].reshape(shapes[rule])
        totals[parent, : len(block)] += block.sum(axis=(1, 2))
    phrases = slice(treebank.backbone.tags + 1, None)
    assert totals[phrases] == pytest.approx(grammar.layout.exists[phrases].astype(float), abs=1e-5)


def test_projection_undoes_a_split(treebank_of):
    treebank = treebank_of(random_treebank(2, 30))
    coarse = uneven_grammar(treebank, 2)
    fine, origins = coarse.split(np.arange(len(coarse.layout.sizes)) % 2 == 1, np.random.default_rng(0))
    assert len(fine.rules) > len(coarse.rules)
    assert fine.projected(origins).rules == pytest.approx(coarse.rules, rel=1e-5)
    assert fine.projected(origins).words == pytest.approx(coarse.words, rel=1e-5)


def test_merging_keeps_the_split_that_matters(treebank_of):
    """A subject is always a pronoun and an object a noun, which only NP's states can say."""
    bank = [bracketed("[S [NP he/PRP] [VP saw/V [NP it/N]]]")] * 60
    treebank = treebank_of(bank, merge=0.9, smoothing=PLAIN_EM)
    refined = treebank.after(1, [0])
    assert [treebank.backbone.labels[s] for s in np.flatnonzero(refined.grammar.layout.sizes > 1)] == ["NP"]


def test_ancestors_project_onto_each_earlier_cycle(treebank_of, sample):
    treebank = treebank_of(sample.split("train"), iterations=2)
    *earlier, last = (refined for refined, _ in zip(treebank.cycles([0]), range(4), strict=False))
    for refined, states in zip(earlier, last.ancestors, strict=True):
        assert last.grammar.projected(states).layout.sizes.tolist() == refined.grammar.layout.sizes.tolist()
    assert last.grammar.projected(last.ancestors[0]).rules == pytest.approx(treebank.unsplit.rules, rel=1e-3)


@pytest.mark.parametrize("score", [1e-20, 1e20])
def test_a_long_sentence_neither_underflows_nor_overflows(treebank_of, score):
    """Under S -> S S | a, n words have Catalan(n - 1) trees, each of probability (1/3)^(n - 1) * (2/3)^n."""
    treebank, length = treebank_of([bracketed("[S [S a/a] [S a/a]]")]), 120
    scores = np.full(length, score, np.float32)
    forest = forest_of(treebank, Leaves(np.arange(length + 1), np.ones(length, np.int64), scores))
    found = inside_outside(forest, treebank.probabilities(treebank.unsplit)[0], scores.reshape(-1, 1), False)
    trees = math.comb(2 * length - 2, length - 1) // length
    expected = math.log(trees) + (length - 1) * math.log(1 / 3) + length * math.log(2 / 3 * score)
    assert found.log_likelihoods[0] == pytest.approx(expected, abs=1e-2)
    assert found.posteriors[forest.edges[:, RULE] == LEAF] == pytest.approx(np.ones(length), abs=1e-3)


@pytest.mark.parametrize("binarization", ["left", "right", "head"])
@pytest.mark.parametrize(("horizontal", "vertical"), [(0, 1), (1, 1), (2, 3)])
@pytest.mark.parametrize("pair", [False, True])
def test_binarization_can_be_undone(treebank_of, binarization, horizontal, vertical, pair):
    bank = random_treebank(3, 60, longest=12)
    treebank = treebank_of(
        bank, binarization=binarization, horizontal=horizontal, vertical=vertical, pair_deepest=pair
    )
    offsets, best = best_derivations(treebank.trees, np.zeros(len(treebank.trees.edges), np.float32))
    for sentence, rules in zip(bank, np.split(treebank.trees.edges[best, RULE], offsets[1:-1]), strict=True):
        assert treebank.backbone.tree(rules.tolist(), len(sentence.words)) == sentence.tree.without_heads()


def test_markovization_decides_what_the_grammar_can_derive(treebank_of, context):
    def derives(tags, bank, **options):
        treebank = treebank_of(list(map(bracketed, bank)), **options)
        leaves = treebank.lexicon.leaves(context.batch([Sentence(list(tags), list(tags))]))[0]
        return len(forest_of(treebank, leaves).edges) > 0

    flat = ["[S a/a b/b c/c]", "[S d/d e/e f/f]"]
    assert (derives("aef", flat), derives("aef", flat, horizontal=1)) == (True, False)
    assert (derives("abf", flat, pair_deepest=False), derives("abf", flat)) == (True, False)
    nested = ["[S [X a/a] b/b]", "[T [X c/c] d/d]"]
    assert (derives("cb", nested), derives("cb", nested, vertical=2)) == (True, False)
