"""How long the main jobs take, against their budgets."""

import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from modeling import fit, read_study
from modeling.inference.hosts import as_host
from modeling.inference.temporal.verdicts import Call
from modeling.inference.temporal.visits import Series
from modeling.simulation.courses import follow, onset_states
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
    timed("influenza: fit without time (s)", 5, lambda: fit(influenza, static=True))
    timed("influenza: fit with time (s)", 15, lambda: fit(influenza))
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
    for molecules, visits in [(20_000, 15), (2000, 15), (2000, 150), (2000, 1500)]:
        following(molecules, visits)


def following(molecules: int, visits: int) -> None:
    """One subject's calibrated call at every visit, from values already matched to the model."""
    truth = plant(molecules, modules=40, edges=2 * molecules)
    model = fit(follow(truth, onset_states(np.arange(14) % 2, 15, 3, 9), range(15)).study)
    subject = follow(truth, onset_states(np.ones(1, int), visits, 3, 9), np.linspace(0, 14, visits))
    cases, dynamics = as_host(model.reader.study(subject.study)[0], 0), model.dynamics
    assert dynamics

    def calls() -> list[Call]:
        series = Series(model.predictor, dynamics, cases, model.calibrations[0])
        return [Call.of(model.predictor, model.calibrations[0], m) for m in series.moments()]

    timed(f"{molecules} x {visits} visits: filter (s)", 0.1 * visits / 15, calls, 3)
    timed(
        f"{molecules} x {visits} visits: predict (s)",
        0.1 * visits / 15,
        lambda: model.predict(subject.study),
        3,
    )


if __name__ == "__main__":
    main()
