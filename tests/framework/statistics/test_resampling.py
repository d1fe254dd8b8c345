import numpy as np
import pytest
from scipy import stats
from threadpoolctl import threadpool_limits

from srlfw import Counts
from srlfw.statistics.resampling import Resampling, holm


def simulate(random, sentences, seeds=1, edge=0.0):
    """Two systems that, like real ones, find the same sentences hard, and whose seeds mostly agree."""
    gold, ease = random.integers(0, 9, sentences), random.beta(6, 2, sentences)

    def system(skill):
        own = (ease + skill + random.normal(0, 0.15, sentences)).clip(0, 1)[:, None]
        correct = random.binomial(gold[:, None], own, (sentences, seeds))
        return np.stack([correct, random.poisson(3 * (1 - own), correct.shape), gold[:, None] - correct], -1)

    return system(edge), system(0)


def score(counts, figure="f1"):
    return np.mean([getattr(Counts(*seed), figure) for seed in counts.sum(axis=0).tolist()])


@pytest.mark.parametrize("figure", ["precision", "recall", "f1"])
def test_p_is_that_of_scipys_exact_test(figure):
    systems = simulate(np.random.default_rng(1), 10, seeds=2, edge=0.15)
    both, places = np.concatenate(systems), np.arange(10)
    exact = stats.permutation_test(
        (places, places + 10),
        lambda first, second: score(both[first], figure) - score(both[second], figure),
        permutation_type="samples",
        n_resamples=np.inf,
    )
    found = Resampling(systems, 100_000).difference(0, 1, figure)
    assert 0.01 < exact.pvalue < 0.9
    assert (found.value, found.p) == pytest.approx((exact.statistic, exact.pvalue), abs=0.005)


def test_intervals_are_those_of_scipys_bootstrap():
    first, second = simulate(np.random.default_rng(2), 200, seeds=2)
    resampling = Resampling([first, second])
    for found, statistic in (
        (resampling.estimate(0), lambda drawn: score(first[drawn])),
        (resampling.difference(0, 1), lambda drawn: score(first[drawn]) - score(second[drawn])),
    ):
        reference = stats.bootstrap((np.arange(200),), statistic, method="percentile", random_state=0)
        assert (found.low, found.high) == pytest.approx(reference.confidence_interval, abs=0.15)


@pytest.mark.parametrize("seeds", [1, 3])
@threadpool_limits.wrap(1)
def test_equal_systems_are_told_apart_one_time_in_twenty(seeds):
    random = np.random.default_rng(3)
    ps = [Resampling(simulate(random, 150, seeds), 399, seed).difference(0, 1).p for seed in range(1500)]
    assert np.mean(np.array(ps) <= 0.05) == pytest.approx(0.05, abs=0.015)


def test_a_real_difference_is_found_and_none_is_none():
    better, worse = simulate(np.random.default_rng(4), 1000, edge=0.06)
    resampling = Resampling([better, worse, better])
    found = resampling.difference(0, 1)
    assert found.low > 0 and found.p == 1 / 10_001
    assert found == Resampling([better, worse]).difference(0, 1)
    assert vars(resampling.difference(0, 2)) == {"value": 0, "low": 0, "high": 0, "p": 1}


def test_repeating_a_seed_adds_no_evidence():
    systems = simulate(np.random.default_rng(5), 100)
    once, thrice = (
        Resampling([s.repeat(times, axis=1) for s in systems]).difference(0, 1) for times in (1, 3)
    )
    assert vars(once) == pytest.approx(vars(thrice))


def test_nothing_to_count():
    assert vars(Resampling([np.zeros((1, 1, 3), int)] * 2).difference(0, 1))["p"] == 1


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.7, 0.6]) == [1, 1]
    assert holm([]) == []
