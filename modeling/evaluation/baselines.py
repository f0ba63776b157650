"""The usual classifiers, each tuned on held-out groups of its training samples."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from modeling.inference.discrete import HOST, OUTCOME
from modeling.learning.folds import held_out_rows
from modeling.study.coding import Sheet

LEAST = 0.005  # no outcome is ruled out, or one miss would decide the log loss
TREES, TREES_TO_TUNE = 250, 40
_LIBLINEAR = Lock()  # it has one random generator for all threads


@dataclass(frozen=True, eq=False)
class Examples:
    values: np.ndarray  # samples × features
    truth: np.ndarray  # samples × outcomes, as a mask; each outcome occurs
    weights: np.ndarray
    seed: int

    @property
    def base_rate(self) -> np.ndarray:
        return self.weights @ self.truth / self.weights.sum()


@dataclass(frozen=True, eq=False)
class Baseline:
    path: Callable[[Examples, np.ndarray, np.ndarray], np.ndarray]  # grid × new samples × outcomes
    grid: np.ndarray  # the settings to choose among, most cautious first
    dense: bool = False  # whether every feature gets a weight

    def calls(self, values: np.ndarray, sheet: Sheet, new: np.ndarray, seed: int) -> np.ndarray:
        """New samples × outcomes. Other hosts are pooled with the target if that helps it."""
        own = sheet.labelled & (sheet.codes[HOST] == sheet.target)
        pools = [own] if (own == sheet.labelled).all() else [own, sheet.labelled]
        losses = np.zeros((len(pools), len(self.grid)))
        for held in held_out_rows(sheet, seed):
            if (test := held & own).any():
                truth = np.arange(test.sum()), sheet.codes[OUTCOME][test]
                for loss, pool in zip(losses, pools, strict=True):
                    given = self._tried(values, sheet, pool & ~held, values[test], self.grid, seed)
                    loss -= np.log(given[:, *truth]) @ sheet.subject_weights[test]
        best, setting = np.unravel_index(losses.argmin(), losses.shape)
        return self._tried(values, sheet, pools[best], new, self.grid[[setting]], seed)[0]

    def _tried(
        self,
        values: np.ndarray,
        sheet: Sheet,
        rows: np.ndarray,
        new: np.ndarray,
        grid: np.ndarray,
        seed: int,
    ) -> np.ndarray:
        truth = sheet.shares(OUTCOME)[rows] > 0
        seen, given = truth.any(axis=0), np.zeros((len(grid), len(new), truth.shape[1]))
        if seen.sum() > 1:
            examples = Examples(values[rows], truth[:, seen], sheet.subject_weights[rows], seed)
            given[..., seen] = self.path(examples, new, grid)
        given = given.clip(LEAST)
        return given / given.sum(axis=-1, keepdims=True)


def _ridge(examples: Examples, new: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """The grid is of inverse penalties, for features whose variances add up to one."""
    values = examples.values
    # The same fit in far fewer columns: the samples' own principal axes.
    variances, axes = np.linalg.eigh(values @ values.T)
    kept = variances > 1e-10 * variances[-1]
    if not kept.any():
        return np.tile(examples.base_rate, (len(grid), len(new), 1))
    basis = values.T @ (axes[:, kept] / np.sqrt(variances[kept] * variances.mean()))
    values, new, outcomes = values @ basis, new @ basis, examples.truth.argmax(axis=1)
    model = LogisticRegression(max_iter=2000, warm_start=True)
    fits = (model.set_params(C=c).fit(values, outcomes, examples.weights) for c in grid)
    return np.array([fitted.predict_proba(new) for fitted in fits])


def _lasso(examples: Examples, new: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """The grid is of multiples of the inverse penalty at which the first feature comes in."""
    values, weights, truth = examples.values, examples.weights, examples.truth
    model = LogisticRegression(
        l1_ratio=1,
        solver="liblinear",
        tol=1e-2,
        max_iter=1000,
        intercept_scaling=10,  # liblinear penalises the intercept too
        random_state=examples.seed,
    )
    paired, chances = truth.shape[1] == 2, []
    for positive in truth.T[: 1 if paired else None]:
        pull = np.abs(weights * (positive - np.average(positive, weights=weights)) @ values).max()
        fits = (
            model.set_params(C=c).fit(values, positive, weights) for c in grid / max(pull, 1e-3)
        )
        with _LIBLINEAR:
            chances.append(np.array([fitted.predict_proba(new)[:, 1] for fitted in fits]))
    given = np.stack([chances[0], 1 - chances[0]] if paired else chances, axis=-1)
    return given / given.sum(axis=-1, keepdims=True)


def _forest(examples: Examples, new: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """The grid is of powers that soften or sharpen the trees' vote, about the base rate."""
    model = RandomForestClassifier(
        TREES if len(grid) == 1 else TREES_TO_TUNE, random_state=examples.seed
    )
    # Each tree draws as many samples as the weights add up to.
    weights = examples.weights / examples.weights.mean()
    model.fit(examples.values, examples.truth.argmax(axis=1), weights)
    base = examples.base_rate
    given = base * (model.predict_proba(new).clip(LEAST) / base) ** grid[:, None, None]
    return given / given.sum(axis=-1, keepdims=True)


RIDGE = Baseline(_ridge, np.logspace(-1.5, 3, 10), dense=True)
LASSO = Baseline(_lasso, np.array([1, 1.5, 2.5, 5, 12, 40]))
FOREST = Baseline(_forest, np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 3]))
