"""How long the main jobs take, against their budgets."""

import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from modeling import fit, read_study
from modeling.simulation.planted import plant, simulate

T = TypeVar("T")
INFLUENZA = Path(__file__).parents[1] / "demo_data" / "influenza"


def timed(job: str, budget: float, work: Callable[[], T], repeats: int = 1) -> T:
    """Print the median time, and its ratio to the budget."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    print(f"{job},{np.median(times):.3f},{budget},{np.median(times) / budget:.2f}", flush=True)
    return result


def main() -> None:
    print("job,measured,budget,ratio")
    influenza = read_study(INFLUENZA)
    timed("influenza: fit (s)", 5, lambda: fit(influenza))
    large = simulate(plant(20_000, modules=40, edges=40_000), 200).study
    model = timed("20000 x 200: fit (s)", 30, lambda: fit(large))
    rng = np.random.default_rng(0)
    for size in (10, 1000, 10_000, 20_000):

        def ask(size: int = size) -> object:
            chosen = large.layers["transcriptome"].iloc[0].sample(size, random_state=rng)
            answer = model.query(chosen.to_dict())
            return answer.probabilities, answer.intervals

        timed(f"20000 x 200: query of {size} new molecules (s)", 0.05, ask, 5)
    timed("20000 x 200: screen of all edges (s)", 1, model.screen)
    timed("20000 x 200: ranking (s)", 1, model.rank)
    unit = 1e9 if sys.platform == "darwin" else 1e6
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
    print(f"peak memory (GB),{peak:.2f},1.5,{peak / 1.5:.2f}")


if __name__ == "__main__":
    main()
