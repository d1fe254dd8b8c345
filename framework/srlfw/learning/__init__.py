"""What a learner gets and gives, and the inference that the core does with its scores.

The modules of kernels load on first use, and Numba with them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
