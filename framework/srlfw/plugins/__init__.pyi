"""The public names of `srlfw.plugins`."""

from .component import Component as Component
from .component import Options as Options
from .component import Provenance as Provenance
from .component import Paths as Paths
from .component import named as named
