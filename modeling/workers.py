"""Where folds, shuffles and resamples run: threads, processes or a cluster, with one result."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Any

from threadpoolctl import threadpool_limits

from modeling.cluster import cluster

THREADS = min(os.cpu_count() or 1, 3)  # each holds a copy of the data
PROCESSES = min(os.cpu_count() or 1, 4)  # each holds several

Task = Callable[[], Any]


def run_all(
    tasks: Sequence[Task],
    waiting_for: Callable[[int], None],
    executor: Executor | None,
    threads: int = THREADS,
) -> list[Any]:
    """The tasks' results, in order, from `executor` or else from `threads`."""
    pool = nullcontext(executor) if executor else ThreadPoolExecutor(threads)
    # The matrices are small: whole fits side by side beat threads inside each product.
    with threadpool_limits(1), pool as workers:
        if not isinstance(workers, ThreadPoolExecutor):
            tasks = [partial(_on_one_thread, task) for task in tasks]
        jobs = [workers.submit(task) for task in tasks]
        try:
            for number, job in enumerate(jobs):
                waiting_for(number)
                job.result()
        finally:
            for job in jobs:
                job.cancel()
    return [job.result() for job in jobs]


def executor_for(
    scheduler: str | None, processes: bool = True
) -> AbstractContextManager[Executor | None]:
    """The Dask cluster at `scheduler`; without one, `processes` on this machine, or nothing."""
    if scheduler:
        return cluster(scheduler)
    return process_pool() if processes else nullcontext()


def process_pool() -> ProcessPoolExecutor:
    """Processes that end when this one does, even if it is killed."""
    return ProcessPoolExecutor(PROCESSES, get_context("spawn"), _follow_parent)


def _on_one_thread(task: Task) -> Any:
    with threadpool_limits(1):
        return task()


def _follow_parent() -> None:
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
