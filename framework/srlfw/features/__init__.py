"""What templates are made of: columns of hashed values, and the units that they describe."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
