"""The one way in which inner loops are compiled."""

import logging
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile `function` with Numba, cached on disk and free of the GIL, so that threads can run it.

    Sums may be reordered, which lets loops use vector instructions. Use `FORBIDDEN` in place of infinities.
    Sorting, or assigning an array to a slice, takes seconds to compile, so prefer a loop.
    """
    return _compiled(function)


def in_place_kernel(function: F) -> F:
    """Like `kernel`, but quicker to compile, for a `function` that makes no arrays and fills given ones."""
    return _compiled(function, _nrt=False)


def subroutine(function: F) -> F:
    """Have `function` copied into each kernel that calls it, which spares compiling it on its own."""
    return _compiled(function, inline="always")


def _compiled(function: F, **options: Any) -> F:
    compiled = njit(nogil=True, fastmath=True, error_model="numpy", no_cfunc_wrapper=True, **options)(
        function
    )
    # Numba's cache sees a change in a kernel's own file, but not in those of the kernels that it calls.
    compiled.sources = frozenset([function.__code__.co_filename]).union(
        *(
            value.sources
            for value in function.__globals__.values()
            if type(value) is type(compiled) and hasattr(value, "sources")
        )
    )
    times = [Path(source).stat().st_mtime_ns for source in sorted(compiled.sources) if Path(source).exists()]
    function.__qualname__ += f"_{zlib.crc32(repr(times).encode()):x}"
    with suppress(RuntimeError):  # neither the install folder nor the user's cache can be written
        compiled._cache = _Cache(function)
    return cast(F, compiled)


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, less its set-up of the compiler and of SciPy, which is a third of a short command."""

    def load_overload(self, signature: Any, target: Any) -> Any:
        rtsys.initialize(target)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, target)


class _Compiling(event.Listener):  # type: ignore[misc]
    """Numba sends this event only when its cache has no answer."""

    def on_start(self, happening: Any) -> None:
        if hasattr(happening.data["dispatcher"], "sources"):
            logging.getLogger("srlfw").info("Compiling inner loops for this machine. Later runs skip this.")

    def on_end(self, happening: Any) -> None:
        pass


event.register("numba:compile", _Compiling())
