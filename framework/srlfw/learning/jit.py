"""The one way in which inner loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile with Numba, cached on disk, and free of the GIL so that a thread pool can run it.

    Sums may be reordered, which lets loops use vector instructions. Infinities are not allowed for:
    use `FORBIDDEN`.
    """
    return cast(F, njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function))
