"""Semantic role labeling, Chinese first: labeling, training, scoring, and the contracts of plugins.

`__init__.pyi` lists the public names, each of which loads on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
