"""Every dynamic program against enumeration."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from srlfw import Scores, StepScores
from srlfw.kernels import chain_gradients, chain_posterior, constrain, decode, viable_labels
from srlfw.learning import FORBIDDEN, previous_labels, spans_of, tags_of
from srlfw.learning.tagging import tag_grammar
from support import examples_of, path_score, well_formed_paths

TAGS = {"iob2": ["B-X", "B-Y", "I-X", "I-Y", "O"], "iobes": ["B-X", "E-X", "I-X", "O", "S-X", "S-Y"]}
LENGTHS = [3, 0, 1, 4]
cases = pytest.mark.parametrize(("scheme", "seed"), [(scheme, seed) for scheme in TAGS for seed in range(8)])


def random_case(scheme, seed):
    random, tags = np.random.default_rng(seed), TAGS[scheme]
    allowed = (random.random((sum(LENGTHS), len(tags))) < 0.8) | (np.array(tags) == "O")
    examples = examples_of(
        np.zeros((sum(LENGTHS), 1)), LENGTHS, tags, tag_grammar(tags, scheme), allowed=allowed
    )
    emissions = 2 * random.standard_normal(allowed.shape, np.float32)
    return examples, emissions, random.standard_normal((len(tags), len(tags)), np.float32)


def sequences(examples):
    for start, end in zip(examples.offsets, examples.offsets[1:], strict=False):
        if start < end:
            yield slice(start, end), well_formed_paths(examples.grammar, examples.allowed[start:end])


@cases
def test_viterbi_finds_the_best_well_formed_path(scheme, seed):
    examples, emissions, transitions = random_case(scheme, seed)
    found = decode(examples, Scores(emissions, transitions))
    for units, paths in sequences(examples):
        assert tuple(found[units]) == max(paths, key=lambda p: path_score(p, emissions[units], transitions))


@cases
def test_a_wide_beam_is_exact_and_a_greedy_one_well_formed(scheme, seed):
    examples, emissions, _ = random_case(scheme, seed)
    labels = len(examples.labels)
    table = np.random.default_rng(seed).standard_normal((labels + 1, labels + 1, labels), np.float32)

    def step(units, previous):
        return emissions[units] + table[previous[:, 0], previous[:, 1]]

    def total(units, path):
        previous = previous_labels(np.array(path), np.array([0, len(path)]), 2, labels)
        return step(np.arange(units.start, units.stop), previous)[range(len(path)), path].sum()

    wide, greedy = (decode(examples, StepScores(step, 2, beam)) for beam in (labels**2, 1))
    for units, paths in sequences(examples):
        assert tuple(wide[units]) == max(paths, key=lambda path: total(units, path))
        assert tuple(greedy[units]) in paths


@cases
def test_marginals_and_gradients_equal_sums_over_all_paths(scheme, seed):
    examples, emissions, transitions = random_case(scheme, seed)
    marginals, steps = np.zeros(emissions.shape), np.zeros(transitions.shape)
    answers = decode(examples, Scores(-emissions))
    for units, paths in sequences(examples):
        weights = np.exp([path_score(path, emissions[units], transitions) for path in paths])
        for path, share in zip(paths, weights / weights.sum(), strict=True):
            marginals[units][range(len(path)), path] += share
            np.add.at(steps, (list(path[:-1]), list(path[1:])), share)
        np.add.at(steps, (answers[units][:-1], answers[units][1:]), -1)

    scores = np.where(viable_labels(examples), emissions, FORBIDDEN), constrain(transitions, examples.grammar)
    assert chain_posterior(*scores, examples.offsets).marginals == pytest.approx(marginals, abs=1e-5)
    d_emissions, d_transitions = chain_gradients(*scores, examples.offsets, answers)
    assert d_emissions == pytest.approx(marginals - np.eye(len(steps))[answers], abs=1e-5)
    assert d_transitions == pytest.approx(steps, abs=1e-5)


def test_a_long_sequence_with_huge_scores_does_not_underflow():
    emissions = 300 * np.random.default_rng(0).standard_normal((1000, 5), np.float32)
    emissions[0, 2:4] = FORBIDDEN
    transitions = constrain(None, tag_grammar(TAGS["iob2"], "iob2"))
    marginals = chain_posterior(emissions, transitions, np.array([0, 1000])).marginals
    assert marginals.sum(axis=1) == pytest.approx(1)


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(1, 3), st.sampled_from(["A0", "ARGM-LOC", "O"]))),
    st.sampled_from(list(TAGS)),
)
def test_spans_survive_being_tags(gaps_and_lengths, scheme):
    spans, end = [], 0
    for gap, length, label in gaps_and_lengths:
        spans.append((end + gap, end := end + gap + length, label))
    tags = tags_of(spans, end + 1, scheme)
    labels = sorted(set(tags))
    path = np.array([labels.index(tag) for tag in tags])
    assert tag_grammar(labels, scheme).follows[path[:-1], path[1:]].all()
    first, last, names = spans_of(path, labels)
    assert list(zip(first, last + 1, names, strict=True)) == spans
