"""Samples that are too like another, or too unlike all others, in one layer of one host."""

import numpy as np
from scipy.sparse.csgraph import connected_components

FEWEST_MOLECULES = 10  # in fewer, two samples can agree by chance
ENOUGH_FOR_NEAR = 50  # and in fewer than these, nearly agree
FEWEST_SAMPLES = 8  # to tell what is usual
IDENTICAL = 1e-3  # standard deviations
NEAR = 0.4  # of the distance to other neighbours, and between repeat visits
FAR = 1.6  # times the usual distance to neighbours
FAR_DEVIATIONS = 4.5  # robust standard deviations of that distance's log


def distances(scaled: np.ndarray) -> np.ndarray:
    """Each pair's root mean square difference, over the molecules that both samples have.

    It is infinite where they share too few, and from a sample to itself.
    """
    seen = ~np.isnan(scaled)
    filled = np.where(seen, scaled, 0)
    shared: np.ndarray = np.array(scaled.shape[1])
    squares = (filled**2).sum(axis=1, keepdims=True)
    if not seen.all():
        shared, squares = seen.astype(float) @ seen.T, filled**2 @ seen.T
    total = (squares + squares.T - 2 * (filled @ filled.T)).clip(0)
    enough = shared >= max(FEWEST_MOLECULES, np.median(seen.sum(axis=1)) / 4)
    apart = np.where(enough, np.sqrt(total / shared.clip(1)), np.inf)
    np.fill_diagonal(apart, np.inf)
    return apart


def duplicates(apart: np.ndarray, subjects: np.ndarray, molecules: int) -> list[np.ndarray]:
    """Sets of rows that are identical, or closer than neighbours and repeat visits ever are."""
    close = apart < IDENTICAL
    if molecules >= ENOUGH_FOR_NEAR and len(apart) >= FEWEST_SAMPLES:
        others = _neighbour(apart, 3 if len(apart) >= 2 * FEWEST_SAMPLES else 2)
        usual = np.minimum.outer(others, others).clip(max=np.median(others))
        same = subjects[:, None] == subjects
        visits = np.where(same, apart, np.inf).min(axis=1)
        if np.isfinite(visits).any():
            repeat = np.median(visits[np.isfinite(visits)])
            usual = np.where(same, usual.clip(max=repeat), usual)
        close |= np.isfinite(usual) & (apart < NEAR * usual)
    sets = connected_components(close, directed=False)[1]
    return [np.flatnonzero(sets == found) for found in np.flatnonzero(np.bincount(sets) > 1)]


def outliers(apart: np.ndarray, subjects: np.ndarray) -> np.ndarray:
    """Rows far from even their nearest samples of other subjects, the furthest first.

    Nearest, so that a group of strong responders is not taken for a fault.
    """
    if len(np.unique(subjects)) < FEWEST_SAMPLES:
        return np.zeros(0, int)
    nearest = _neighbour(np.where(subjects[:, None] == subjects, np.inf, apart), 2)
    rows = np.flatnonzero(np.isfinite(nearest) & (nearest > IDENTICAL))
    if len(rows) < FEWEST_SAMPLES:
        return np.zeros(0, int)
    excess = np.log(nearest[rows] / np.median(nearest[rows]))
    far = excess > max(np.log(FAR), FAR_DEVIATIONS * 1.4826 * np.median(np.abs(excess)))
    return rows[far][np.argsort(-excess[far])]


def _neighbour(apart: np.ndarray, rank: int) -> np.ndarray:
    """Each sample's distance to its neighbour of this rank; the nearest is 1."""
    return np.partition(apart, rank - 1, axis=1)[:, rank - 1]
