"""Fitting the load and the modules' activities, given outcome, pathogen and host."""

from dataclasses import dataclass

import numpy as np

from modeling.inference.discrete import CONDITIONS, OUTCOME
from modeling.learning.regression import Terms, regress
from modeling.learning.responses import Activities
from modeling.learning.significance import f_test
from modeling.study.coding import Sheet

# Priors, as so many subjects' worth of belief that there is no effect.
OVERALL_WEIGHT = 0.01
STATE_WEIGHT = 1.0
INTERACTION_WEIGHT = 10.0
LOAD_WEIGHT = 0.1  # light, or a module that only follows load would seem to follow the outcome
ABSENT = 1e6  # so firm that the effect is left out

SPREAD_LEVEL = 0.01
LEAST_VARIANCE = 0.02


@dataclass(frozen=True, eq=False)
class Design:
    """Rows for the overall mean, each outcome, pathogen and host, and outcome by the other two."""

    samples: np.ndarray  # rows × samples
    conditions: np.ndarray  # rows × outcome × pathogen × host
    prior_weights: np.ndarray  # rows

    @classmethod
    def of(cls, sheet: Sheet, sharing: float) -> "Design":
        shape = tuple(len(sheet.states[name]) for name in CONDITIONS)
        grid = np.indices(shape).reshape(3, -1)
        samples, weights = _rows(sharing, *(sheet.shares(name) for name in CONDITIONS))
        conditions, _ = _rows(
            sharing, *(np.eye(n)[codes] for n, codes in zip(shape, grid, strict=True))
        )
        return cls(samples, conditions.reshape(-1, *shape), weights)

    def fit(
        self, targets: np.ndarray, weights: np.ndarray, load: np.ndarray | None = None
    ) -> np.ndarray:
        """Targets × rows of coefficients, with a last column for the load if given."""
        predictors, prior = self.samples, self.prior_weights
        if load is not None:
            predictors, prior = np.vstack([predictors, load]), np.append(prior, LOAD_WEIGHT)
        terms = Terms.of(np.arange(len(targets))[:, None], np.arange(len(prior)), prior)
        return regress(targets, predictors, weights, terms).coefficients.reshape(-1, len(prior))


def split_prior(weight: float, sharing: float) -> tuple[float, float]:
    """A prior's weight for an effect that hosts share, and for each host's departure from it."""
    shared, own = (min(weight / max(share, 1e-12), ABSENT) for share in (sharing, 1 - sharing))
    return shared, own


def _rows(
    sharing: float, outcome: np.ndarray, pathogen: np.ndarray, host: np.ndarray
) -> tuple[np.ndarray, ...]:
    shared, own = split_prior(STATE_WEIGHT, sharing)
    blocks = [(np.ones((len(outcome), 1)), OVERALL_WEIGHT), (outcome, shared)]
    for other, weight in [(pathogen, split_prior(INTERACTION_WEIGHT, sharing)[0]), (host, own)]:
        if other.shape[1] > 1:
            blocks += [(other, STATE_WEIGHT), (crossed(outcome, other), weight)]
    weights = [np.full(block.shape[1], weight) for block, weight in blocks]
    return np.hstack([block for block, _ in blocks]).T, np.concatenate(weights)


def crossed(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Every product of a column of each, along the last axis; the second's vary fastest."""
    return (first[..., None] * second[..., None, :]).reshape(*first.shape[:-1], -1)


@dataclass(frozen=True, eq=False)
class Load:
    means: np.ndarray  # outcome × pathogen × host
    variances: np.ndarray  # outcome
    filled: np.ndarray  # samples; the expected load where it was not measured
    missing: np.ndarray  # samples; a mask of those


def fit_load(scaled: np.ndarray, design: Design, sheet: Sheet) -> Load:
    coefficients = design.fit(scaled[None], sheet.subject_weights * sheet.labelled)[0]
    expected, missing = coefficients @ design.samples, np.isnan(scaled)
    variances = _variances((scaled - expected)[None], np.zeros((1, 1)), sheet)[:, 0]
    means = np.tensordot(coefficients, design.conditions, 1)
    return Load(means, variances, np.where(missing, expected, scaled), missing)


def fit_causes(
    activities: Activities, load: Load, design: Design, sheet: Sheet, borrowed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Means (conditions × causes) and covariances (outcome × causes²) of modules and load."""
    estimates, weights = activities.estimates, sheet.subject_weights * sheet.labelled * borrowed
    measured_load = load.filled * ~load.missing.all()
    coefficients = design.fit(estimates, weights, measured_load)
    slopes = coefficients[:, -1]
    residuals = estimates - coefficients @ np.vstack([design.samples, measured_load])
    unseen_load = np.outer(slopes**2, load.missing * (sheet.shares(OUTCOME) @ load.variances))
    variances = _variances(residuals, activities.errors + unseen_load, sheet)
    correlations = _correlations(residuals, sheet)
    through_load = np.append(slopes, 1)
    covariances = load.variances[:, None, None] * np.outer(through_load, through_load)
    covariances[:, :-1, :-1] += np.sqrt(variances[:, :, None] * variances[:, None]) * correlations
    means = load.means[..., None] * through_load
    means[..., :-1] += np.tensordot(design.conditions, coefficients[:, :-1].T, (0, 0))
    return means, covariances


def _variances(residuals: np.ndarray, errors: np.ndarray, sheet: Sheet) -> np.ndarray:
    """Outcome × rows, less measurement errors, and shrunk toward the pooled variance."""
    seen = ~np.isnan(residuals)
    weights = sheet.shares(OUTCOME).T * sheet.subject_weights * sheet.labelled
    squares, counts = weights @ np.where(seen, residuals**2 - errors, 0).T, weights @ seen.T
    freedom = (counts - 1).clip(0)
    pooled = ((squares.sum(axis=0) + 1) / (freedom.sum(axis=0) + 1)).clip(LEAST_VARIANCE)
    own = ((squares + pooled) / (freedom + 1)).clip(LEAST_VARIANCE)
    return pooled * (own / pooled) ** _spreads_differ(residuals, sheet)


def _spreads_differ(residuals: np.ndarray, sheet: Sheet) -> np.ndarray:
    """From 0 to 1 a row, as far as Levene's test finds that the outcomes differ in spread.

    One odd donor or batch makes a huge variance ratio, and would otherwise decide every call.
    """
    squares = residuals**2
    usual = np.nansum(squares, axis=1) / (~np.isnan(squares)).sum(axis=1).clip(1)
    squares = np.where(np.isnan(squares), usual[:, None], squares)
    test = f_test(squares, sheet.shares(OUTCOME).T, sheet)
    return (1 - test.critical(SPREAD_LEVEL) / test.statistic.clip(1e-9)).clip(0)


def _correlations(residuals: np.ndarray, sheet: Sheet) -> np.ndarray:
    """Between modules: half believed with two independent subjects a module, little with fewer."""
    weights = sheet.sample_weights * sheet.labelled
    rows = np.nan_to_num(residuals) * np.sqrt(weights)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)
    correlations = rows @ rows.T / (1 + (2 * len(rows) / sheet.count(sheet.units).sum()) ** 2)
    np.fill_diagonal(correlations, 1)
    return correlations
