"""How much to borrow from other hosts, and from which of their subjects.

Both are decided on subjects' mean module activities, by calls on held-out target subjects.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.inference.posterior import log_sum, normalise
from modeling.learning.causes import Design
from modeling.learning.folds import held_out_rows
from modeling.study.coding import Sheet

# The prior correlation between hosts' effects, and how likely each is before the data.
SHARINGS = {0.0: 0.4, 0.5: 0.15, 0.8: 0.2, 0.95: 0.25}
UNCHECKED = 0.95  # where the target has too few labelled subjects to decide
SLOPES = np.linspace(0.25, 5, 20)[:, None, None]  # log-odds that a typical score may be worth
BOOSTING_ROUNDS = 10


@dataclass(frozen=True, eq=False)
class Borrowing:
    sharing: float  # from 0, each host alone, to 1, all alike
    weights: np.ndarray  # samples; 1 for the target's, and 1 on average in each other outcome

    @classmethod
    def none_needed(cls, sheet: Sheet) -> "Borrowing":
        return cls(1.0, np.ones(len(sheet)))

    def for_sources(self) -> "Borrowing":
        """Other hosts keep their own effects: choices made for the target would flatter them."""
        return Borrowing(0.0, np.ones(len(self.weights)))


def with_target(sources: np.ndarray, target: np.ndarray, sheet: Sheet, axis: int) -> np.ndarray:
    """An array by host, with the target's part from its own fit."""
    merged = sources.copy()
    np.moveaxis(merged, axis, 0)[sheet.target] = np.take(target, sheet.target, axis)
    return merged


def choose_borrowing(estimates: np.ndarray, sheet: Sheet, seed: int) -> Borrowing:
    """`estimates` are modules × samples."""
    if len(sheet.states[HOST]) == 1:
        return Borrowing.none_needed(sheet)
    judge = Judge(estimates, sheet, seed)
    if (
        not len(estimates)
        or (judge.sheet.of_host(sheet.target).count(judge.sheet.groups[judge.is_target]) >= 2).sum()
        < 2
    ):
        return Borrowing(UNCHECKED, np.ones(len(sheet)))
    weights = boost(judge)
    support = {s: np.log(prior) + judge.support(s, weights) for s, prior in SHARINGS.items()}
    alone = support.pop(0.0) > log_sum(np.array(list(support.values())), 0)
    by_sample = np.ones(len(sheet))
    by_sample[sheet.labelled] = weights[judge.owner]
    return Borrowing(0.0 if alone else max(support, key=support.__getitem__), by_sample)


class Judge:
    """A quick classifier, with one row for each subject in each of its outcomes."""

    def __init__(self, estimates: np.ndarray, sheet: Sheet, seed: int) -> None:
        rows = np.flatnonzero(sheet.labelled)
        key = sheet.subjects[rows] * len(sheet.states[OUTCOME]) + sheet.codes[OUTCOME][rows]
        _, first, self.owner = np.unique(key, return_index=True, return_inverse=True)
        self.values = pd.DataFrame(estimates.T[rows]).groupby(self.owner).mean().to_numpy().T
        self.sheet = sheet.select(rows[first])
        self.is_target = self.sheet.codes[HOST] == sheet.target
        self.folds = held_out_rows(self.sheet, seed)
        design = Design.of(self.sheet, 0.5)
        residuals = self.values - design.fit(self.values, np.ones(len(first))) @ design.samples
        self.variances = (np.nansum(residuals**2, axis=1) + 1) / (
            (~np.isnan(residuals)).sum(axis=1) + 1
        )

    def scores(self, sharing: float, weights: np.ndarray) -> np.ndarray:
        """Rows × outcomes, each from a fit without its fold; typically of size one."""
        design, codes = Design.of(self.sheet, sharing), self.sheet.codes
        own = design.conditions[:, :, codes[PATHOGEN].clip(0), codes[HOST]]
        scores = np.zeros((len(weights), own.shape[1]))
        for held in self.folds:
            means = np.einsum(
                "mr,ryn->nym", design.fit(self.values, weights * ~held), own[..., held]
            )
            scores[held] = -np.nansum(
                (self.values.T[held, None] - means) ** 2 / self.variances, axis=-1
            )
        typical = pd.Series(np.ptp(scores, axis=1)).groupby(codes[HOST]).transform("mean")
        return scores / typical.to_numpy().clip(1e-9)[:, None]

    def chances(self, scores: np.ndarray) -> np.ndarray:
        """The probability given to each row's true outcome."""
        return normalise(scores)[..., np.arange(len(self.sheet)), self.sheet.codes[OUTCOME]]

    def support(self, sharing: float, weights: np.ndarray) -> float:
        """The held-out target subjects' log-likelihood, averaged over how steep scores might be."""
        chances = self.chances(SLOPES * self.scores(sharing, weights))[:, self.is_target]
        return float(log_sum(np.log(chances.clip(1e-300)).sum(axis=1), 0))


def boost(judge: Judge) -> np.ndarray:
    """TrAdaBoost (Dai et al. 2007): borrowed subjects lose weight when missed, target ones gain.

    The paper has the two updates swapped. Errors are held out, as training errors are often zero.
    """
    target, codes = judge.is_target, judge.sheet.codes
    weights, peers = np.ones(len(target)), [codes[HOST], codes[OUTCOME]]
    down = 1 / (1 + np.sqrt(2 * np.log(max((~target).sum(), 2)) / BOOSTING_ROUNDS))
    for _ in range(BOOSTING_ROUNDS):
        errors = 1 - judge.chances(2 * judge.scores(UNCHECKED, weights))
        missed = np.clip(np.average(errors[target], weights=weights[target]), 0.05, 0.49)
        weights *= np.where(target, (missed / (1 - missed)) ** -errors, down**errors)
        # How much each host counts is left to the sharing; boosting only moves weight within it.
        weights /= pd.Series(weights).groupby(peers).transform("mean").to_numpy()
    return np.where(target, 1, weights)
