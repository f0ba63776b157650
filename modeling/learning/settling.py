"""Running EM on the modules, and only on those whose equations have changed.

Given its members' parents, each module's EM is independent of every other's. A module whose
equations have the same fingerprint as last time therefore has the same activities.
"""

from dataclasses import dataclass

import numpy as np

from modeling.learning.responses import Activities, Equations, Fitted


@dataclass(frozen=True, eq=False)
class Settled:
    fingerprints: np.ndarray  # modules
    activities: Activities  # going into the last round


def settle(
    equations: Equations, rounds: int, known: Settled | None = None
) -> tuple[Fitted, Settled]:
    fingerprints = _fingerprints(equations)
    stale = np.ones(len(fingerprints), bool)
    shift, precision = np.zeros((2, len(stale), len(equations.weights)))
    if known and known.activities.shift.shape == shift.shape:
        stale = np.abs(fingerprints - known.fingerprints) > 1e-9
        shift[:], precision[:] = known.activities.shift, known.activities.precision
    shift[stale] = precision[stale] = 0
    members = np.flatnonzero(np.append(stale, False)[equations.assignment])
    part, activities = equations.only(members), None
    for _ in range(rounds - 1 if len(members) else 0):
        activities = part.refine(activities).activities
    if activities:
        shift[stale], precision[stale] = activities.shift[stale], activities.precision[stale]
    settled = Settled(fingerprints, Activities(shift, precision))
    return equations.refine(settled.activities), settled


def _fingerprints(equations: Equations) -> np.ndarray:
    """A number for each module that changes with any of its terms' data or priors."""
    terms, probe = equations.terms, np.random.default_rng(0).normal(size=len(equations.weights))
    content = equations.predictors @ (probe * equations.weights)
    marks = np.sin(
        content[terms.target]
        + np.cos(content[terms.predictor]) * (1 + terms.prior_weight)
        + terms.prior_mean
    )
    return np.bincount(equations.assignment[terms.target] + 1, marks, 1 + equations.modules)[1:]
