"""What a learner gets and gives, and the decoding that the core does with its scores."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
