"""Many small ridge regressions at once, each on its own few predictors."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

CHUNK = 200_000  # numbers gathered at once: small enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Terms:
    """One entry a coefficient: whose it is, what it multiplies, and its conjugate prior."""

    target: np.ndarray  # row of the targets
    predictor: np.ndarray  # row of the predictors
    prior_mean: np.ndarray
    prior_weight: np.ndarray  # in samples

    @classmethod
    def of(
        cls,
        target: np.ndarray,
        predictor: np.ndarray | int,
        weight: np.ndarray | float,
        mean: np.ndarray | float = 0.0,
    ) -> "Terms":
        """Terms from arrays that broadcast together."""
        return cls(*(part.ravel() for part in np.broadcast_arrays(target, predictor, mean, weight)))

    def __add__(self, other: "Terms") -> "Terms":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Terms(*map(np.concatenate, pairs))

    def matrix(self, coefficients: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
        return sparse.csr_array((coefficients, (self.target, self.predictor)), shape)


@dataclass(frozen=True, eq=False)
class Regression:
    coefficients: np.ndarray  # terms
    squares: np.ndarray  # targets; weighted squared residuals, with the prior's penalty
    samples: np.ndarray  # targets; the weight of the samples that had a value


def regress(
    targets: np.ndarray,
    predictors: np.ndarray,
    weights: np.ndarray,
    terms: Terms,
    doubt: np.ndarray | None = None,
) -> Regression:
    """Fit each row of `targets` (NaN is missing) on its terms' rows of `predictors`.

    `doubt` (predictors × samples) holds the variances of the last rows of `predictors`, where
    those are posterior means rather than measurements.
    """
    root = np.sqrt(weights)
    seen = ~np.isnan(targets)
    complete = seen.all()
    targets = (targets if complete else np.where(seen, targets, 0)) * root
    predictors = predictors * root
    ridge = terms.prior_weight.astype(float)
    if doubt is not None:
        row = terms.predictor - (len(predictors) - len(doubt))
        unsure = np.flatnonzero(row >= 0)
        ridge[unsure] += (doubt * weights)[row[unsure]].sum(1, where=seen[terms.target[unsure]])
    pull = terms.prior_weight * terms.prior_mean
    squares = np.einsum("ij,ij->i", targets, targets)
    squares += np.bincount(terms.target, pull * terms.prior_mean, len(targets))
    coefficients = np.zeros(len(ridge))
    for rows, own in _batches(terms.target, len(targets), len(weights)):
        design = predictors[terms.predictor[own]]
        if not complete:
            design *= seen[rows, None]
        gram = design @ design.swapaxes(1, 2)
        np.einsum("ijj->ij", gram)[:] += ridge[own]
        moments = np.einsum("ijk,ik->ij", design, targets[rows]) + pull[own]
        coefficients[own] = np.linalg.solve(gram, moments[..., None])[..., 0]
        squares[rows] -= (coefficients[own] * moments).sum(axis=1)
    return Regression(coefficients, squares.clip(0), seen @ weights)


def _batches(target: np.ndarray, count: int, samples: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Targets with equally many terms, and those terms' positions (targets × terms)."""
    order = np.argsort(target, kind="stable")
    sizes = np.bincount(target, minlength=count)
    starts = np.cumsum(sizes) - sizes
    batches = []
    for size in np.unique(sizes[sizes > 0]):
        alike = np.flatnonzero(sizes == size)
        for rows in np.array_split(alike, 1 + len(alike) * size * samples // CHUNK):
            batches.append((rows, order[starts[rows, None] + np.arange(size)]))
    return batches
