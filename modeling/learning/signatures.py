"""Fitting the signatures: two ridge regressions of the outcome on all molecules.

The broad one treats molecules alike. The focused one first scales each by its F statistic, which
leaves the few best to decide, much as a lasso would, but steadily.
"""

import numpy as np

from modeling.inference.discrete import OUTCOME
from modeling.inference.signatures import Signatures
from modeling.inference.temporal.dynamics import between_knots
from modeling.learning.significance import f_test
from modeling.learning.temporal.phases import choose_knots
from modeling.learning.training import Training

# Penalties, as shares of an independent subject's squared distance from the average.
BROAD, FOCUSED = 0.15, 0.3


def fit_signatures(training: Training) -> Signatures | None:
    """None with several hosts, where all that is learned must pass through borrowing."""
    if len(training.hosts) > 1:
        return None
    whole = training.sheet
    rows = np.flatnonzero(whole.labelled & ~(np.isnan(whole.times) & whole.has_time))
    sheet, values = whole.select(rows), np.nan_to_num(training.scaled[rows])
    times, weights = np.nan_to_num(sheet.times), sheet.subject_weights
    # Outcomes are compared at equal times, or the day of sampling would pass for a signature.
    knots = choose_knots(times)
    course, root = between_knots(times, knots), np.sqrt(weights)[:, None]
    to_means = np.linalg.pinv(course * root) * root.T
    usual, outcomes = to_means @ values, sheet.shares(OUTCOME)
    values, outcomes = values - course @ usual, outcomes - course @ to_means @ outcomes
    strength = f_test(values.T, outcomes.T, sheet).statistic
    subjects = sheet.count(sheet.units).sum()
    fitted, errors, targets = [], [], outcomes * root
    for scale, penalty in [(1, BROAD), (strength, FOCUSED)]:
        influence = scale * _ridge(values * root * scale, penalty / subjects)
        fitted.append(targets.T @ influence)
        errors.append(np.square(targets).sum(axis=1) @ influence**2 / targets.shape[1])
    overall = weights @ course @ usual / weights.sum()
    return Signatures(np.array(fitted), np.array(errors), knots, np.vstack([usual, overall]))


def _ridge(values: np.ndarray, penalty: float) -> np.ndarray:
    """Samples × molecules: each target's influence on each weight, solved among the samples."""
    products = values @ values.T
    ridge = max(penalty * np.trace(products), 1e-12) * np.eye(len(products))
    return np.linalg.inv(products + ridge) @ values
