"""Neural sequence learners built on thinc, with or without a pretrained encoder."""

from srlfw import hookimpl
from srlfw_thinc.encoder import Encoder
from srlfw_thinc.learner import Thinc


@hookimpl
def srlfw_learners() -> list[type]:
    return [Thinc, Encoder]
