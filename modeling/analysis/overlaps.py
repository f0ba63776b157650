"""The chance that a random list overlaps a set as much as a given list does.

The list is drawn at random within each stratum, so its overlap is a sum of hypergeometric counts.
With one stratum this is Fisher's one-sided exact test.
"""

import numpy as np
from scipy import special

SPARE = 24  # counts beyond twice the overlap, by which the rest of the tail is below rounding error
LEAST = 1e-300


def overlap_chance(
    overlap: np.ndarray, drawn: np.ndarray, marked: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """P(at least `overlap`), for overlaps above the expected.

    `drawn` (the list) and `marked` (the set) are pairs × strata, and `sizes` are the strata's.
    """
    factorials = special.gammaln(np.arange(sizes.max(initial=0) + 1) + 1)
    widths = 2 ** np.ceil(np.log2(2 * overlap + SPARE)).astype(int)
    chance = np.ones(len(overlap))
    for width in np.unique(widths):
        at, counts = np.flatnonzero(widths == width), np.arange(width)
        total, *others = (
            _hypergeometric(counts, drawn[at, s, None], marked[at, s, None], size, factorials)
            for s, size in enumerate(sizes)
        )
        for other in others:
            total = _convolved(total, other)
        chance[at] = (total * (counts >= overlap[at, None])).sum(axis=1)
    return chance.clip(LEAST, 1)


def _hypergeometric(
    counts: np.ndarray, drawn: np.ndarray, marked: np.ndarray, size: int, factorials: np.ndarray
) -> np.ndarray:
    """`factorials` are logarithms. SciPy's own takes a hundred times as long."""
    cells = (counts, drawn - counts, marked - counts, size - drawn - marked + counts)
    margins = sum(factorials[n] + factorials[size - n] for n in (drawn, marked))
    logs = margins - factorials[size] - sum(factorials.take(n, mode="clip") for n in cells)
    return np.exp(np.where((cells[1] >= 0) & (cells[2] >= 0) & (cells[3] >= 0), logs, -np.inf))


def _convolved(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    total, width = np.zeros_like(first), first.shape[1]
    for count in np.flatnonzero(second.any(axis=0)):
        total[:, count:] += first[:, : width - count] * second[:, count, None]
    return total
