"""The public names of `srlfw.features`."""

# This module of kernels loads on first use, and Numba with it.
from . import conjoining as conjoining
from .batch import once as once
from .columns import choose as choose
from .dependencies import MAX_STEPS as MAX_STEPS
from .dependencies import arcs as arcs
from .dependencies import head_words as head_words
from .dependencies import routes as routes
from .table import feature_hashes as feature_hashes
from .templates import Template as Template
from .templates import TemplateList as TemplateList
from .trees import branches as branches
from .trees import descend as descend
from .trees import nodes as nodes
