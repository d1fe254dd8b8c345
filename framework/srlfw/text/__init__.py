"""Raw text: cutting it into sentences, keeping track of its characters, and the rules of its language."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
