import pytest

pytestmark = pytest.mark.encoder


def test_smoothing_computes_the_same_and_rounds_better():
    import torch

    from srlfw_neural.joint.smoothing import SmoothedLinear

    def rounded(vectors):
        step = vectors.abs().max() / 127
        return (vectors / step).round() * step

    torch.manual_seed(0)
    linear, vectors = torch.nn.Linear(32, 8).requires_grad_(False), torch.randn(50, 32)
    vectors[:, 3] *= 100
    exact = linear(vectors)
    error = (linear(rounded(vectors)) - exact).square().mean()
    smoothed = SmoothedLinear(linear, vectors.abs().amax(0))
    assert torch.allclose(smoothed(vectors), exact, atol=1e-3)
    assert (smoothed.linear(rounded(vectors * smoothed.shrink)) - exact).square().mean() < error / 10
