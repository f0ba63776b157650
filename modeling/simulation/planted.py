"""Random studies with planted modules, drivers and edges, for tests and benchmarks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from modeling.molecules import Molecules
from modeling.simulation.truth import Truth
from modeling.study.study import RESISTANT, SENSITIVE, TOLERANT, Study

BACKGROUND_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Simulation:
    study: Study
    truth: Truth
    causes: np.ndarray  # samples × causes, as drawn


def plant(
    molecules: int = 300,
    *,
    modules: int = 6,
    drivers: int = 2,
    effect: float = 1.5,
    edges: int = 0,
    outcomes: int = 2,
    pathogens: int = 1,
    load_effect: float = 0.0,
    seed: int = 0,
) -> Truth:
    """A random model. The first `drivers` modules differ by `effect` between tolerant and sensitive
    hosts, and the last follows only the load, which is `load_effect` higher in sensitive hosts."""
    rng = np.random.default_rng([seed, 1])
    assignment = rng.permutation(molecules) % max(modules, 1)
    assignment[rng.random(molecules) < (BACKGROUND_SHARE if modules else 1)] = -1
    strength = np.where(assignment < 0, 0, rng.uniform(0.55, 0.9, molecules))
    by_outcome, by_load = np.zeros((outcomes, modules)), np.zeros(modules)
    driving = np.arange(min(drivers, modules))
    by_outcome[1, driving] = effect * (-1) ** driving
    by_outcome[2:, driving] = -effect
    by_load[-1:] = 2.0 * bool(load_effect)
    return Truth(
        Molecules(("transcriptome",) * molecules, tuple(f"G{i + 1}" for i in range(molecules))),
        (TOLERANT, SENSITIVE, RESISTANT)[:outcomes],
        tuple(f"simulated pathogen {i + 1}" for i in range(pathogens)),
        assignment,
        strength * rng.choice([1, 1, -1], molecules),
        1 - strength**2,
        random_edges(molecules, edges, rng),
        np.zeros((molecules, outcomes)),
        by_outcome,
        rng.normal(size=(pathogens, modules)) * (pathogens > 1),
        by_load,
        np.array([0, load_effect, -load_effect])[:outcomes],
    )


def random_edges(
    molecules: int, edges: int, rng: np.random.Generator, sizes: tuple[float, float] = (0.2, 0.5)
) -> sparse.csr_array:
    """About this many edges, spread evenly over targets, in a random acyclic order."""
    targets = 1 + np.arange(edges) % max(molecules - 1, 1)
    pairs = np.unique([targets, rng.integers(targets)], axis=1)
    weights = rng.uniform(*sizes, pairs.shape[1]) * rng.choice([1, -1], pairs.shape[1])
    return sparse.csr_array(
        (weights, tuple(rng.permutation(molecules)[pairs])), (molecules, molecules)
    )


def simulate(truth: Truth | None = None, samples: int = 60, seed: int = 0) -> Simulation:
    """One sample a subject, with the outcomes and pathogens in equal shares."""
    truth, rng = truth or plant(), np.random.default_rng([seed, 2])
    order = rng.permutation(samples)
    outcome = order % len(truth.outcomes)
    pathogen = order // len(truth.outcomes) % len(truth.pathogens)
    causes = truth.causes(outcome, pathogen, rng.normal(size=(samples, len(truth.by_load) + 1)))
    levels = truth.levels(causes, rng.normal(size=(samples, len(truth.molecules))))
    index = pd.Index([f"S{i + 1}" for i in range(samples)], name="sample")
    return Simulation(truth.study(index, outcome, pathogen, causes, levels), truth, causes)
