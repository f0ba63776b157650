"""Generalised least squares for values that persist within a subject.

Each row's residuals are drift, whose correlation fades with the gap, plus fresh noise. The share
of drift and its timescale are chosen from a small grid, so that rows can share their matrices.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

SHARES = (0.25, 0.5, 0.7, 0.88)
TIMESCALES = (1.5, 6.0, 50.0)  # in usual gaps
GRID = np.array([(0.0, 1.0), *((share, scale) for share in SHARES for scale in TIMESCALES)])


@dataclass(frozen=True, eq=False)
class Visits:
    """Samples laid out as subjects × visits, in time order and padded."""

    rows: np.ndarray
    real: np.ndarray
    times: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, subjects: np.ndarray, times: np.ndarray) -> "Visits":
        rows = rows[np.lexsort([times[rows], subjects[rows]])]
        counts = np.unique(subjects[rows], return_counts=True)[1]
        real = np.arange(counts.max()) < counts[:, None]
        table = np.full(real.shape, rows[0])
        table[real] = rows
        return cls(table, real, times[table])


@dataclass(frozen=True, eq=False)
class Block:
    """Rows that persist alike and are missing alike."""

    members: np.ndarray
    setting: int  # row of GRID
    seen: np.ndarray  # subjects × visits
    precision: np.ndarray  # subjects × visits × visits; zero where not seen


def blocks(residuals: np.ndarray, visits: Visits, usual_gap: float) -> Iterator[Block]:
    """Each row's likeliest setting. `residuals` is subjects × visits × rows; NaN is missing."""
    seen = ~np.isnan(residuals) & visits.real[..., None]
    patterns, which = np.unique(seen.reshape(-1, seen.shape[-1]), axis=1, return_inverse=True)
    gaps = np.abs(visits.times[:, :, None] - visits.times[:, None]) / usual_gap
    for number, pattern in enumerate(patterns.T):
        mask, members = pattern.reshape(seen.shape[:2]), np.flatnonzero(which == number)
        own = np.nan_to_num(residuals[..., members]) * mask[..., None]
        pairs, precisions, costs = mask[:, :, None] & mask[:, None], [], []
        for share, scale in GRID:
            correlation = np.where(np.eye(mask.shape[1]), 1, share * np.exp(-gaps / scale) * pairs)
            precisions.append(np.linalg.inv(correlation) * pairs)
            squares = (precisions[-1] @ own * own).sum(axis=(0, 1))
            costs.append(
                mask.sum() * np.log(squares + 1e-9) + np.linalg.slogdet(correlation)[1].sum()
            )
        best = np.argmin(np.round(costs, 6), axis=0)
        for setting in np.unique(best):
            yield Block(members[best == setting], int(setting), mask, precisions[setting])


@dataclass(frozen=True, eq=False)
class Estimates:
    coefficients: np.ndarray  # rows × predictors
    variances: np.ndarray  # rows; of a new sample's residual
    settings: np.ndarray  # rows × (share of drift, timescale in usual gaps)


def estimate(
    values: np.ndarray,
    design: np.ndarray,
    ridge: np.ndarray,
    parts: list[Block],
    doubt: np.ndarray,
    doubtful: np.ndarray,
) -> Estimates:
    """`values` is subjects × visits × rows, `design` likewise, and `ridge` rows × predictors.

    `doubt` (subjects × visits × visits) is the covariance of a hidden predictor, and `doubtful`
    (subjects × predictors) marks its columns for each subject.
    """
    coefficients = np.zeros(ridge.shape)
    variances = np.ones(len(ridge))
    settings = np.zeros((len(ridge), 2))
    for block in parts:
        own, weighed = np.nan_to_num(values[..., block.members]), block.precision @ design
        gram = np.tensordot(design, weighed, ((0, 1), (0, 1)))
        gram += doubtful.T * (block.precision * doubt).sum(axis=(1, 2)) @ doubtful
        moments = np.tensordot(own, weighed, ((0, 1), (0, 1)))
        inverse = np.linalg.inv(gram + ridge[block.members, :, None] * np.eye(len(gram)))
        fitted = np.einsum("rij,rj->ri", inverse, moments)
        squares = (block.precision @ own * own).sum(axis=(0, 1)) - (fitted * moments).sum(axis=1)
        count, used = max(block.seen.sum(), 1), (inverse * gram).sum(axis=(1, 2))
        coefficients[block.members], settings[block.members] = fitted, GRID[block.setting]
        variances[block.members] = (squares + 1) / (count - used + 1) * (1 + used / count)
    return Estimates(coefficients, variances, settings)
