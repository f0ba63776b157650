"""The time and memory that reading a count table takes: `python -m benchmarks.reading`."""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from modeling.study import read_table

GENES = 60_000


def write_counts(path: Path, samples: int) -> None:
    random = np.random.default_rng(0)
    with path.open("w") as file:
        print("gene", *(f"S{sample}" for sample in range(samples)), sep=",", file=file)
        for gene, mean in enumerate(random.lognormal(3, 2.5, GENES)):
            file.write(f"G{gene},{','.join(map(str, random.poisson(mean, samples).tolist()))}\n")


def measure(path: Path) -> tuple[float, float]:
    """Seconds, and the process's peak gigabytes."""
    start = time.perf_counter()
    read_table(path)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return time.perf_counter() - start, peak / 1e9


def main() -> None:
    print("Budget for 500 samples: 5 s and 1 GB")
    for samples in (50, 500):
        # A new process each time, so that the peak is the reading's alone.
        with (
            tempfile.TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, get_context("spawn")) as pool,
        ):
            path = Path(folder) / "counts.csv"
            write_counts(path, samples)
            seconds, gigabytes = pool.submit(measure, path).result()
        print(f"{GENES:,} × {samples}: {seconds:.1f} s, {gigabytes:.2f} GB")


if __name__ == "__main__":
    main()
