"""The Python clients of an otsolve server, and the command line.

The clients load on first use, so that a command that is run without a server never imports gRPC.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
