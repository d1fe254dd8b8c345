"""The public names of `srlfw.stages`."""

from .batching import batches as batches
from .holding_out import HeldOut as HeldOut
from .span_tagging import by_sequence as by_sequence
from .span_tagging import tagged_span_probabilities as tagged_span_probabilities
from .stage import StandIn as StandIn
