"""mDRUR: filling missing values through a low-dimensional space that all hosts share.

Coordinates X, a linear map f from them to the data and a linear map F back are fitted in turn to
lower ‖Y - f(X)‖² + ‖X - F(Y)‖² plus ridge terms; missing values become f(X). It sees no labels.
"""

import numpy as np

DIMENSIONS = (1, 2, 3, 5, 8, 12, 18)
ROUNDS = 8
RIDGE = 1.0
HIDDEN = 0.1  # the share of values held out to choose the dimension
COLUMNS_TO_CHOOSE = 400


def recover(values: np.ndarray, seed: int = 0) -> np.ndarray:
    """Samples × molecules, with every NaN filled and every measurement as it was."""
    return (
        _filled(values, choose_dimension(values, seed), seed) if np.isnan(values).any() else values
    )


def choose_dimension(values: np.ndarray, seed: int = 0) -> int:
    """The one that best predicts measurements hidden from it."""
    rng = np.random.default_rng(seed)
    values = values[:, rng.permutation(values.shape[1])[:COLUMNS_TO_CHOOSE]]
    hidden = ~np.isnan(values) & (rng.random(values.shape) < HIDDEN)
    errors: dict[int, float] = {}
    for dimension in DIMENSIONS:
        guesses = _filled(np.where(hidden, np.nan, values), dimension, seed)
        errors[dimension] = np.square(guesses - values)[hidden].sum()
        if errors[dimension] > 1.02 * min(errors.values()) or dimension >= min(values.shape):
            break
    return min(errors, key=errors.__getitem__)


def _filled(values: np.ndarray, dimension: int, seed: int) -> np.ndarray:
    seen = ~np.isnan(values)
    known, mask = np.where(seen, values, 0), seen.astype(float)
    offsets = known.sum(axis=0) / mask.sum(axis=0).clip(1)
    centred = (known - offsets) * mask
    place = np.random.default_rng(seed).normal(size=(len(values), dimension))
    for _ in range(3):  # toward the leading principal components
        place = np.linalg.qr(centred @ (centred.T @ place))[0] * np.sqrt(len(values))
    for _ in range(ROUNDS):
        with_ones = np.column_stack([place, np.ones(len(values))])
        decoder = _masked_ridge(with_ones, centred.T, mask.T, 0.0)
        filled = np.where(seen, centred, with_ones @ decoder.T)
        encoded = _projected(filled, place)
        place = _masked_ridge(decoder[:, :-1], (centred - decoder[:, -1]) * mask, mask, encoded)
    return np.where(seen, values, filled + offsets)


def _masked_ridge(
    design: np.ndarray, targets: np.ndarray, mask: np.ndarray, prior: np.ndarray | float
) -> np.ndarray:
    """For each row of `targets`, its coefficients on the rows of `design` that its mask keeps."""
    size = design.shape[1]
    products = (design[:, :, None] * design[:, None]).reshape(len(design), -1)
    grams = (mask @ products).reshape(-1, size, size) + RIDGE * np.eye(size)
    return np.linalg.solve(grams, (targets @ design + RIDGE * prior)[..., None])[..., 0]


def _projected(filled: np.ndarray, place: np.ndarray) -> np.ndarray:
    """F(Y): the ridge regression of the coordinates on the data."""
    gram = filled @ filled.T
    return gram @ np.linalg.solve(gram + RIDGE * np.eye(len(gram)), place)
