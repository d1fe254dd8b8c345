"""The public names of `srlfw.features`."""

from .batch import once as once
from .columns import choose as choose
from .table import feature_hashes as feature_hashes
from .templates import Template as Template
from .templates import TemplateList as TemplateList
from .trees import branches as branches
from .trees import descend as descend
from .trees import nodes as nodes
