"""Using all cores for blocks of one computation, without ever running more threads than cores."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from prpy.core.feedback import collect, without_progress

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_cores_taken = ContextVar("cores_taken", default=False)


def thread_count() -> int:
    """The threads that a computation may use here: one inside a thread or a worker, and at most OMP_NUM_THREADS."""
    return 1 if _cores_taken.get() else _cores()


@cache
def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(cores, int(limit))) if limit.isdigit() else cores


@contextmanager
def single_threaded() -> Iterator[None]:
    token = _cores_taken.set(True)
    try:
        yield
    finally:
        _cores_taken.reset(token)


def one_blas_thread() -> AbstractContextManager[Any]:
    """For code that has threads of its own, or many small products, where BLAS threads only get in the way."""
    limit: AbstractContextManager[Any] = _blas().limit(limits=1)
    return limit


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (its BLAS must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(_cores(), "prpy")


def in_threads(function: Callable[[Item], Outcome], items: Sequence[Item], title: str = "") -> list[Outcome]:
    """`function` of each item, on all cores. It should release the GIL, and return soon enough for Ctrl-C."""
    if len(items) < 2:
        return list(map(function, items))
    if thread_count() == 1:
        return collect(map(function, items), len(items), title)
    with single_threaded(), without_progress():
        context = copy_context()
    with one_blas_thread():
        futures = [_pool(os.getpid()).submit(context.copy().run, function, item) for item in items]
        try:
            return collect((future.result() for future in futures), len(items), title)
        finally:
            for future in futures:
                future.cancel()


def interruptible(function: Callable[[], Outcome]) -> Outcome:
    """One long library call that releases the GIL. Ctrl-C returns to the prompt, and leaves it to finish unheeded."""
    if threading.current_thread() is not threading.main_thread():
        return function()
    from concurrent.futures import Future

    future: Future[Outcome] = Future()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
    return future.result()
