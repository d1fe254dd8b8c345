"""The public names of `srlfw.scoring`."""

from .arguments import argument_pieces as argument_pieces
from .arguments import whole_arguments as whole_arguments
from .metric import Tally as Tally
