"""Another process that takes a share of a whole build. It is spawned, as on every platform."""

import atexit
import copyreg
import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ProcessPoolExecutor
from importlib import import_module
from threading import Thread
from types import MappingProxyType
from typing import Any, TypeVar

T = TypeVar("T")

# It is imported while the first process still reads the guide.
_MODULE_OF_THE_WORK = "codex_guide.site.build"


class SecondProcess:
    def __init__(self) -> None:
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _set_up)
        # A pool starts its process at the first job.
        self._pool.submit(os.getpid)

    def start(self, function: Callable[..., T], calls: list[tuple[Any, ...]]) -> Future[list[T]]:
        """Call a function with each of some argument lists. All of them must be picklable."""
        return self._pool.submit(_call_each, function, calls)

    def close(self) -> None:
        self._pool.shutdown(wait=False)


def _call_each(function: Callable[..., T], calls: list[tuple[Any, ...]]) -> list[T]:
    return [function(*arguments) for arguments in calls]


def _set_up() -> None:
    # Ctrl-C reaches both processes, and the first one reports it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_the_first_process, daemon=True).start()
    # This process lives for one build, and keeps most of what it makes.
    gc.disable()
    import_module(_MODULE_OF_THE_WORK)
    # Python still seeks garbage at exit, and the first process would wait for that.
    atexit.register(gc.freeze)


def _end_with_the_first_process() -> None:
    """A pool's process would outlive a parent that is killed."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _read_only(table: Mapping[Any, Any]) -> MappingProxyType[Any, Any]:
    return MappingProxyType(table)


# Records have read-only tables as their defaults, and Python cannot pickle those by itself.
copyreg.pickle(MappingProxyType, lambda table: (_read_only, (dict(table),)))
