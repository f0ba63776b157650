"""How much of the machine the dashboard's jobs may take."""

from dataclasses import dataclass


@dataclass(frozen=True)
class JobLimits:
    at_once: int | None = None  # by default two, or one for every four cores if that is more
    memory: float | None = None  # GB for one job with its processes; by default half the machine's
    scheduler: str | None = None  # the address of a Dask cluster to hand the folds to
