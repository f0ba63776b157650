"""Simulated subjects followed through time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from modeling.simulation.truth import Truth
from modeling.study.study import Study

DRIFT = 0.5  # the share of a module's or the load's variance that persists
LASTING = 0.9  # its correlation from one visit to the next
MEMORY = 0.4  # the same for a molecule's own noise


@dataclass(frozen=True, eq=False)
class Followed:
    """The study's rows run through each subject's visits in turn."""

    study: Study
    states: np.ndarray  # subjects × visits
    causes: np.ndarray  # subjects × visits × causes


def onset_states(
    outcomes: np.ndarray, visits: int, earliest: int, latest: int, seed: int = 0
) -> np.ndarray:
    """Subjects × visits: the first state, and each subject's outcome from a random visit on."""
    onsets = np.random.default_rng([seed, 3]).integers(earliest, latest + 1, len(outcomes))
    return outcomes[:, None] * (np.arange(visits) >= onsets[:, None])


def follow(
    truth: Truth,
    states: np.ndarray,
    times: Sequence[float],
    *,
    course: np.ndarray | float = 0.0,
    lagged: sparse.csr_array | None = None,
    seed: int = 0,
) -> Followed:
    """Subjects in these states (subjects × visits), each labelled with its last.

    `course` (visits × modules and load) is what time alone does, and `lagged` (target × source)
    holds the edges that act from one visit to the next.
    """
    rng, (subjects, visits) = np.random.default_rng([seed, 4]), states.shape
    pathogen, size = rng.permutation(subjects) % len(truth.pathogens), len(truth.by_load) + 1
    drift = _persisting(rng, (visits, subjects, size), LASTING)
    shocks = np.sqrt(DRIFT) * drift + np.sqrt(1 - DRIFT) * rng.normal(size=drift.shape)
    shocks += np.broadcast_to(course, (visits, size))[:, None]
    noise = _persisting(rng, (visits, subjects, len(truth.molecules)), MEMORY)
    causes = np.array(
        [truth.causes(*visit) for visit in zip(states.T, [pathogen] * visits, shocks, strict=True)]
    )
    levels = np.zeros_like(noise)
    for visit in range(visits):
        if visit and lagged is not None:
            noise[visit] += (lagged @ levels[visit - 1].T).T / np.sqrt(truth.noise)
        levels[visit] = truth.levels(causes[visit], noise[visit])
    causes, levels = causes.swapaxes(0, 1), levels.swapaxes(0, 1)
    subject, nth = np.indices(states.shape).reshape(2, -1)
    index = pd.Index(
        [f"S{s + 1}-{v + 1}" for s, v in zip(subject, nth, strict=True)], name="sample"
    )
    study = truth.study(
        index, states[subject, -1], pathogen[subject], causes[subject, nth], levels[subject, nth]
    )
    study.samples.insert(0, "subject", [f"S{s + 1}" for s in subject])
    study.samples.insert(1, "time", [f"{times[v]:g}" for v in nth])
    return Followed(study, states, causes)


def _persisting(rng: np.random.Generator, shape: tuple[int, ...], correlation: float) -> np.ndarray:
    """Standard normal values, correlated along the first axis."""
    values = rng.normal(size=shape)
    for visit in range(1, len(values)):
        values[visit] = (
            correlation * values[visit - 1] + np.sqrt(1 - correlation**2) * values[visit]
        )
    return values
