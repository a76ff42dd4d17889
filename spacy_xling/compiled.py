"""How the inner loops are compiled and run."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic
from threadpoolctl import ThreadpoolController

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they vectorise; infinities keep their meaning.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first use, and keep the machine code where a cache folder is writable."""
    options.update(fastmath=_FAST_MATH, error_model="numpy", nogil=True)
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**options)(function))


def step(function: Function) -> Function:
    """A kernel that allocates nothing, so that calling it counts no references."""
    return kernel(function, _nrt=False)


@intrinsic
def trailing_zeros(context: Any, number: Any) -> Any:
    """Inside a kernel, the place of a number's lowest set bit, in one instruction."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(numba.boolean, False))

    return number(number), generate


class _OneBlasThread:
    """Our products are too small to share out, and BLAS threads would fight worker processes."""

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0

    @cached_property
    def _blas(self) -> ThreadpoolController:
        return ThreadpoolController().select(user_api="blas")

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = self._blas.limit(limits=1)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


one_blas_thread = _OneBlasThread()
