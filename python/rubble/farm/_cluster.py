"""Runs jobs on Dask, which also gives a dead worker's jobs to the others."""
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .. import _basics
from .._basics import Error
from ._jobs import Job, Outcome


def connect(scheduler: str | None, workers: int | None, stack: ExitStack) -> Any:
    try:
        from distributed import Client, LocalCluster
    except ImportError:
        raise Error("the farm needs Dask: install python3-distributed, or rubble[farm]") from None
    # Dask serves HTTP even without a dashboard, and by default to every network.
    address = scheduler or stack.enter_context(LocalCluster(
        n_workers=workers, threads_per_worker=1, memory_limit=0, host="127.0.0.1",
        dashboard_address=None, worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}))
    try:
        return stack.enter_context(Client(address, set_as_default=False))
    except (OSError, ValueError) as error:
        raise Error(f"{address}: cannot reach a scheduler there: {error}") from None


def run(jobs: Sequence[Job], *, scheduler: str | None = None, workers: int | None = None,
        threads: int = 1, cache_folder: _basics.Path | None = None,
        on_outcome: Callable[[Outcome], object] = lambda outcome: None) -> list[Outcome]:
    """Returns an outcome for each job, in order. With no scheduler it starts a local cluster."""
    cache = Path(cache_folder).absolute() if cache_folder else None
    if len({job.output for job in jobs}) < len(jobs):
        raise Error("two jobs have the same output: give each sweep its own folder")
    outcomes = {}
    with ExitStack() as stack:
        client = connect(scheduler, workers, stack)
        from distributed import KilledWorker, as_completed

        futures = {client.submit(job.run, threads, cache, pure=False): index
                   for index, job in enumerate(jobs)}
        for future in as_completed(futures, loop=client.loop):
            index = futures[future]
            try:
                outcomes[index] = future.result()
            except KilledWorker:
                outcomes[index] = jobs[index].failure("each worker that tried it died")
            except CancelledError:
                outcomes[index] = jobs[index].failure("the scheduler was lost")
            except Exception as error:  # Such as a worker that lacks rubble.
                outcomes[index] = jobs[index].failure(f"{type(error).__name__}: {error}")
            on_outcome(outcomes[index])
    return [outcomes[index] for index in range(len(jobs))]
