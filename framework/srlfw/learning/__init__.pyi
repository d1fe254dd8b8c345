"""The public names of `srlfw.learning`."""

# The modules of kernels load on first use, and Numba with them.
from . import beam as beam
from . import chain as chain
from . import marginals as marginals
from . import semi_markov as semi_markov
from .learner import AnyScores as AnyScores
from .learner import FORBIDDEN as FORBIDDEN
from .learner import Grammar as Grammar
from .learner import LAST_RESORT as LAST_RESORT
from .learner import Structure as Structure
from .learner import previous_labels as previous_labels
from .segments import Segments as Segments
from .tagging import TagScheme as TagScheme
from .tagging import TaggedSpans as TaggedSpans
from .tagging import span_tags as span_tags
from .tagging import spans_of as spans_of
from .tagging import tags_of as tags_of
