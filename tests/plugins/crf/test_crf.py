import numpy as np
import pycrfsuite
import pytest

from srlfw import Learner, LearnerContext, SrlfwError
from srlfw.kernels import Vocabulary, chain_posterior, decode
from srlfw_crf import crfsuite
from support import examples_of


@pytest.fixture(params=[False, True], ids=["plain", "with numbers"])
def problem(request):
    random = np.random.default_rng(1)
    rows = random.integers(5, size=(200, 3))
    answers = (rows[:, 0] + np.roll(rows[:, 0], 1) // 3 + (random.random(200) < 0.2)) % 4
    return examples_of(
        rows, [5] * 40, list("abcd"), numbers=random.random(200) if request.param else None
    ), answers


@pytest.mark.parametrize(
    "options", [{}, {"c1": 0.5}, *({"algorithm": name} for name in ("l2sgd", "ap", "pa", "arow"))]
)
def test_paths_and_marginals_are_crfsuites_own(registry, problem, options, tmp_path):
    (examples, answers), crf = problem, registry.create(Learner, {"name": "crf", **options})
    scores = crf.load(crf.fit(examples, answers, LearnerContext(seed=3)))(examples)
    path, marginals = (
        decode(examples, scores),
        chain_posterior(scores.emissions, scores.transitions, examples.offsets).marginals,
    )

    vocabulary, tagger = Vocabulary.of(examples.features), pycrfsuite.Tagger()
    crfsuite.train(crf, examples, answers, vocabulary, tmp_path / "model", LearnerContext(seed=3))
    tagger.open(str(tmp_path / "model"))
    for units, items in crfsuite.sequences(examples, vocabulary):
        assert path[units].tolist() == list(map(int, tagger.tag(items)))
        expected = [[tagger.marginal(str(label), t) for label in range(4)] for t in range(5)]
        assert marginals[units] == pytest.approx(np.array(expected), abs=1e-4)


def test_a_model_that_crfsuite_could_not_finish_is_never_opened(registry, problem, tmp_path):
    (examples, answers), path = problem, tmp_path / "model"
    vocabulary = Vocabulary.of(examples.features)
    crfsuite.train(registry.create(Learner, "crf"), examples, answers, vocabulary, path, LearnerContext())
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(SrlfwError, match="disk full"):
        crfsuite.read_weights(path, vocabulary, 4, answers)


def test_a_penalty_that_the_algorithm_lacks_is_refused(registry):
    with pytest.raises(SrlfwError, match="c1 is a penalty of lbfgs, not of pa"):
        registry.create(Learner, {"name": "crf", "algorithm": "pa", "c1": 1})
