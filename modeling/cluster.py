"""A Dask cluster as an executor."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from modeling.errors import InputError

PATIENCE = 10  # seconds, for the scheduler to answer and again for a worker to join it
# Every task carries the study, and Dask's advice on that is of no use to whoever runs this.
QUIET = {"distributed.admin.large-graph-warning-threshold": "1TB"}


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    try:
        import dask
        from distributed import Client, KilledWorker
        from distributed.comm import get_address_host_port
    except ImportError as error:
        raise InputError(
            "Running on a cluster needs Dask, which is not installed. Install CROM3TOP with its "
            "cluster extra (pip install '.[cluster]' in its folder), or leave out --scheduler."
        ) from error
    try:
        get_address_host_port(address)  # a client that fails on a misspelling is slow to go
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Check that it is running and that the "
            "address is like tcp://HOST:8786, or leave out --scheduler."
        ) from error
    with dask.config.set(QUIET), client:
        _check_workers(client, address)
        try:
            yield client.get_executor(pure=False)
        except (CancelledError, KilledWorker, ConnectionError) as error:
            raise InputError(
                f"The cluster at {address} stopped before the work was done. Check that its "
                "scheduler is running and that its workers have enough memory, and try again."
            ) from error


def _check_workers(client: Any, address: str) -> None:
    """Another release would fit its folds in another way, and nothing would show it."""
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError as error:
        raise InputError(
            f"The scheduler at {address} has no workers. Start some with: dask worker {address}"
        ) from error
    ours = version("crom3top")
    for worker, theirs in client.run(version, "crom3top", on_error="return").items():
        if theirs != ours:
            raise InputError(f"The worker at {worker} lacks CROM3TOP {ours}. Install it there.")
