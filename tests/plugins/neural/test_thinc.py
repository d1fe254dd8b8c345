import numpy as np
import pytest
from thinc.api import Adam, NumpyOps

from srlfw import Learner, LearnerContext, Reporter
from srlfw.kernels import Vocabulary, decode
from srlfw_neural.bilstm.adam import adam
from srlfw_neural.bilstm.layers import bilstm
from srlfw_neural.bilstm.network import Network
from support import examples_of

SMALL = {"name": "thinc", "embedding": 3, "hidden": 4, "min_count": 1}


def slope(loss, values, direction, step):
    """The central finite difference along one direction."""
    original, ends = values.copy(), []
    for sign in 1, -1:
        values[...] = original + sign * step * direction
        ends.append(loss())
    values[...] = original
    return (ends[0] - ends[1]) / (2 * step)


def test_the_lstms_gradients_by_finite_differences():
    random = np.random.default_rng(0)
    layer = bilstm(*(random.standard_normal(shape) for shape in [(2, 3, 8), (2, 2, 8), (2, 1, 8)]))
    given, d_output = random.standard_normal((5, 2, 3)), random.standard_normal((5, 2, 4))
    d_given = layer.begin_update(given)[1](d_output)
    for values, gradient in [(given, d_given), *((layer.get_param(n), layer.get_grad(n)) for n in "WUb")]:
        directions = np.eye(values.size).reshape(-1, *values.shape)
        slopes = [slope(lambda: (layer.predict(given) * d_output).sum(), values, d, 1e-6) for d in directions]
        assert gradient.ravel() == pytest.approx(slopes, abs=1e-6)


def test_the_whole_networks_gradients_with_dropout_on(registry):
    random, dropping = np.random.default_rng(0), np.random.default_rng(1)
    examples = examples_of(random.integers(3, size=(12, 2)), [4] * 3, list("abc"), numbers=random.random(12))
    network = Network(registry.create(Learner, SMALL), Vocabulary.of(examples.features), 3, 3, dropping)
    given = network.input(examples.features, examples.units, np.arange(12).reshape(3, 4).T)
    d_output, state = random.standard_normal((4, 3, 3), np.float32), dropping.bit_generator.state

    def forward():
        dropping.bit_generator.state = state  # the same activations are dropped every time
        return network.model.begin_update(given)

    forward()[1](d_output.copy())
    for node in network.model.walk():
        for name in node.param_names:
            direction = random.standard_normal(node.get_param(name).shape)
            found = slope(
                lambda: float((forward()[0] * d_output).sum()), node.get_param(name), direction, 3e-4
            )
            assert (node.get_grad(name) * direction).sum() == pytest.approx(found, rel=0.03, abs=0.01)


def fit(registry, examples, answers, training=None, **options):
    learner = registry.create(Learner, SMALL | options)
    return learner.load(learner.fit(examples, answers, training or LearnerContext()))(examples)


def test_the_encoder_sees_the_whole_sequence_and_repeats_under_a_seed(registry):
    """The first unit's label is the last unit's feature."""
    rows = np.random.default_rng(0).integers(2, size=(200, 6))
    answers = np.zeros_like(rows)
    answers[:, 0] = rows[:, -1]
    examples = examples_of(rows.reshape(-1, 1), [6] * 200, ["no", "yes"])
    options = {"hidden": 8, "depth": 1, "dropout": 0, "epochs": 12, "learn_rate": 0.02}
    first, again, other = (
        fit(registry, examples, answers.ravel(), LearnerContext(seed), **options) for seed in (0, 0, 1)
    )
    assert (decode(examples, first) == answers.ravel()).all()
    assert (first.emissions == again.emissions).all()
    assert (first.emissions != other.emissions).any()


def test_training_stops_when_held_out_sequences_get_worse(registry):
    class Counting(Reporter):
        epochs = 0

        def advance(self, task, steps=1):
            self.epochs += steps

    random = np.random.default_rng(0)
    noise = examples_of(random.integers(150, size=(1200, 2)), [2] * 600, ["no", "yes"])
    fit(
        registry,
        noise,
        random.integers(2, size=1200),
        LearnerContext(0, counter := Counting()),
        epochs=50,
        patience=2,
        held_out=0.4,
    )
    assert 2 <= counter.epochs < 40


def test_the_optimizer_steps_as_thincs_does():
    random = np.random.default_rng(0)
    ours, theirs = adam(0.01, NumpyOps()), Adam(0.01, beta2=0.98, grad_clip=0, use_averages=True)
    own = random.standard_normal((5, 7), np.float32)
    other = own.copy()
    for gradient in random.standard_normal((20, 5, 7), np.float32):
        own, other = ours((0, "W"), own, gradient.copy())[0], theirs((0, "W"), other, gradient.copy())[0]
    assert own == pytest.approx(other, abs=1e-5)
    assert ours.averages[0, "W"] == pytest.approx(theirs.averages[0, "W"], abs=1e-5)


def test_only_a_size_that_is_not_given_follows_the_corpus(registry):
    usual, given = registry.create(Learner, "thinc"), registry.create(Learner, SMALL)
    assert [(o.hidden, o.learn_rate) for o in map(usual.sized_for, (100, 10**6))] == [
        (48, 0.004),
        (96, 0.002),
    ]
    assert given.sized_for(100) == given
    examples = examples_of(np.arange(8).reshape(-1, 1) % 2, [4] * 2, ["no", "yes"])
    assert fit(registry, examples, np.arange(8) % 2, hidden=None, epochs=1).emissions.shape == (8, 2)
