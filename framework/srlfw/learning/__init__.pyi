from . import beam as beam
from . import chain as chain
from . import marginals as marginals
from . import semi_markov as semi_markov
