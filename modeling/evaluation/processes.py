"""Workers for an evaluation. Threads would mostly wait for the interpreter's lock."""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context, parent_process
from threading import Thread

MOST = 4  # each holds several copies of the data


def process_pool() -> ProcessPoolExecutor:
    """Processes that end when this one does, even if it is killed."""
    return ProcessPoolExecutor(min(os.cpu_count() or 1, MOST), get_context("spawn"), _follow_parent)


def _follow_parent() -> None:
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
