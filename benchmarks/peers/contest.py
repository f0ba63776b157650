"""Timing both sides of one job."""

import os
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np
import pandas as pd

from modeling.simulation.planted import plant, random_edges
from modeling.simulation.truth import Truth

T = TypeVar("T")
SAMPLES = 200


@dataclass(frozen=True)
class Contest:
    job: str
    peer: str
    ours: float  # processor seconds
    theirs: float
    goal: int  # their time over ours
    agreement: str


def print_contests(contests: Iterable[Contest]) -> None:
    print("job,peer,our_seconds,their_seconds,ratio,goal,agreement")
    for c in contests:
        times = f"{c.ours:.3f}", f"{c.theirs:.3f}", f"{c.theirs / c.ours:.1f}"
        print(c.job, c.peer, *times, c.goal, c.agreement, sep=",", flush=True)


def fastest(work: Callable[[], T], repeats: int = 3) -> tuple[float, T]:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def agree(what: str, gap: float, tolerance: float) -> str:
    if not gap <= tolerance:
        raise SystemExit(f"The {what} differ by {gap:.1e}, so the times cannot be compared.")
    return f"{what} within {gap:.0e}"


def random_model(nodes: int, shift: float = 0.0) -> Truth:
    """Two parents a node, weights of ±0.4 to ±0.9, and outcomes about `shift` apart in each."""
    rng = np.random.default_rng(0)
    weights = random_edges(nodes, 2 * nodes, rng, (0.4, 0.9))
    direct = np.column_stack([np.zeros(nodes), shift * rng.normal(size=nodes)])
    return replace(plant(nodes, modules=0), weights=weights, direct=direct)


def in_r(package: str, job: str, **tables: pd.DataFrame) -> tuple[float, pd.DataFrame]:
    """A job of jobs.R: the seconds that it timed, which leave out reading, and its result."""
    program = os.environ.get(f"{package.upper()}_RSCRIPT", "Rscript")
    with TemporaryDirectory() as folder:
        for name, table in tables.items():
            table.to_csv(Path(folder) / f"{name}.csv", index=False)
        command = [program, str(Path(__file__).with_name("jobs.R")), job]
        threads = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        subprocess.run(command, cwd=folder, env=os.environ | threads, check=True, stdout=2)
        result = pd.read_csv(Path(folder) / "result.csv")
    return result.pop("seconds")[0], result
