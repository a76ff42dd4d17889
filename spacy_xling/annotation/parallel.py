"""An ordered, streaming `map` on local processes or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import partial
from multiprocessing import parent_process
from operator import call
from os import _exit
from pkgutil import resolve_name
from signal import SIG_IGN, SIGINT, signal
from threading import Thread
from typing import Any

from .. import __version__
from ..corpus.reader import Mapper
from ..errors import XlingError

Job = Callable[[Any], Any]
CONNECT_TIMEOUT = 10  # Seconds.
_job: Job  # A worker process is sent its job, with the parser in it, once.


def mapper(jobs: int, scheduler: str | None = None) -> Mapper:
    if scheduler:
        return partial(_on_cluster, scheduler, jobs)
    return partial(_on_processes, jobs) if jobs > 1 else map


def _in_order(
    submit: Callable[[Any], Future[Any]], items: Iterable[Any], jobs: int
) -> Iterator[Any]:
    """Keeps only a few items in flight, where Executor.map would read them all first."""
    pending: deque[Future[Any]] = deque()
    try:
        for item in items:
            pending.append(submit(item))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _on_processes(jobs: int, job: Job, items: Iterable[Any]) -> Iterator[Any]:
    try:
        with ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(job,)) as executor:
            yield from _in_order(lambda item: executor.submit(_work, item), items, jobs)
    except BrokenExecutor:
        raise XlingError("A worker died, perhaps for lack of memory. Try fewer --jobs.") from None


def _start_worker(job: Job) -> None:
    global _job
    _job = job
    signal(SIGINT, SIG_IGN)  # The parent answers Ctrl-C.
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        _exit(1)


def _work(item: Any) -> Any:
    return _job(item)


def _on_cluster(address: str, jobs: int, job: Job, items: Iterable[Any]) -> Iterator[Any]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise XlingError(
            "--scheduler needs Dask. Install spacy_xling with the dask extra."
        ) from None
    try:
        client = Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError):
        raise XlingError(f"No Dask scheduler answers at {address}. Check the address.") from None
    with client:
        _check_installed(client, address)
        # As a task's result, the job moves once to each worker, and is made again if it is lost.
        shared = client.submit(partial, job, pure=False)
        executor = client.get_executor(pure=False)
        jobs = max(jobs, sum(client.nthreads().values()))
        try:
            yield from _in_order(partial(executor.submit, call, shared), items, jobs)
        except KilledWorker:
            raise XlingError("Dask's workers keep dying. Give them more memory.") from None


def _check_installed(client: Any, address: str) -> None:
    """The scheduler unpickles our tasks, and the workers run them, so all need this version."""
    probe = partial(resolve_name, "spacy_xling:__version__")  # Any Python can unpickle this.
    try:
        versions = {client.run_on_scheduler(probe), *client.run(probe).values()}
    except ImportError:
        versions = set()
    if versions != {__version__}:
        raise XlingError(
            f"The Dask cluster at {address} lacks spacy_xling {__version__}. "
            "Install it for the scheduler and for every worker, and start them again."
        )
