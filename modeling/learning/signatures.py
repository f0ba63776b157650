"""The sums behind the signatures: two ridge regressions of the outcome on the molecules.

The broad one treats molecules alike. The focused one first scales each by its F statistic, which
leaves the few best to decide, much as a lasso would, but steadily.
"""

import numpy as np

from modeling.inference.discrete import HOST, OUTCOME
from modeling.inference.signatures import Signatures
from modeling.inference.temporal.dynamics import between_knots
from modeling.learning.significance import f_test
from modeling.learning.temporal.phases import choose_knots
from modeling.learning.training import Training

# Penalties, as shares of an independent subject's squared distance from the average.
BROAD, FOCUSED = 0.15, 0.3
MOST_COMPONENTS = 100
FEWEST_IF_BORROWING = 20  # subjects; the votes of fewer would only blur what other hosts lend


def fit_signatures(training: Training) -> Signatures | None:
    """The target host's, from its own samples; None if those are too few."""
    whole = training.sheet
    own = whole.labelled & (whole.codes[HOST] == whole.target)
    rows = np.flatnonzero(own & ~(np.isnan(whole.times) & whole.has_time))
    drowned = len(training.hosts) > 1 and len(np.unique(whole.subjects[rows])) < FEWEST_IF_BORROWING
    if drowned or len(np.unique(whole.codes[OUTCOME][rows])) < 2:
        return None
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
    values, targets = values * root, outcomes * root
    # At most half as many as samples, so that a model file never holds the table itself.
    kept = min(MOST_COMPONENTS, len(rows) // 2)
    leading = np.linalg.eigh(values @ values.T)[1][:, len(rows) - kept :]
    components = leading.T @ values
    return Signatures(
        components.astype(np.float32),
        (np.square(values).sum(axis=0) - np.square(components).sum(axis=0)).clip(0),
        targets.T @ values,
        np.array([np.ones_like(strength), strength**2]),
        np.array([BROAD, FOCUSED]) / subjects,
        float(np.square(targets).mean()),
        knots,
        np.vstack([usual, weights @ course @ usual / weights.sum()]),
    )
