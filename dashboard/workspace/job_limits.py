"""How much of the machine the dashboard's jobs may take."""

import os
from dataclasses import dataclass

import psutil

GB = 1e9


@dataclass(frozen=True)
class JobLimits:
    at_once: int | None = None
    memory: float | None = None  # GB, for one job with all of its processes
    scheduler: str | None = None  # the address of a Dask cluster to hand the folds to

    @property
    def most_jobs(self) -> int:
        return self.at_once or max(2, (os.cpu_count() or 1) // 4)

    @property
    def most_bytes(self) -> float:
        return self.memory * GB if self.memory else psutil.virtual_memory().total / 2
