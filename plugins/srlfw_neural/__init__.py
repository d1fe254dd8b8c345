"""Neural networks: two sequence learners built on thinc, and a joint stage on a pretrained encoder."""

from srlfw import hookimpl
from srlfw_neural.bilstm.encoder import Encoder
from srlfw_neural.bilstm.learner import Thinc
from srlfw_neural.joint.stage import Joint


@hookimpl
def srlfw_learners() -> list[type]:
    return [Thinc, Encoder]


@hookimpl
def srlfw_stages() -> list[type]:
    return [Joint]
