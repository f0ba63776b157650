"""Taking batch, sex or age out of each molecule's level."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.errors import InputError
from modeling.study.clinical import mostly_numbers, sheet_numbers
from modeling.study.coding import state_codes, states_of

BATCH = "batch"
MOST_LEVELS = 60
RIDGE = 1e-3  # only to give a level that no sample has an effect of zero


@dataclass(frozen=True, eq=False)
class Covariates:
    """Columns of the sample sheet as terms: one for a number, or one for each level."""

    levels: dict[str, tuple[str, ...]]  # empty for a column of numbers

    @classmethod
    def of(cls, samples: pd.DataFrame, names: Sequence[str]) -> "Covariates":
        numeric = [name for name in names if name != BATCH and mostly_numbers(samples[name])]
        return cls({n: () if n in numeric else states_of(samples[n], MOST_LEVELS) for n in names})

    @property
    def owners(self) -> np.ndarray:
        """Each term's column."""
        return np.repeat([*self.levels], [len(own) or 1 for own in self.levels.values()])

    def read(self, samples: pd.DataFrame) -> np.ndarray:
        """Samples × terms; NaN where a column is absent, blank, or has a level that is new."""
        samples, terms = samples.reindex(columns=[*self.levels]), []
        for name, levels in self.levels.items():
            if levels:
                codes = state_codes(samples[name], levels)[:, None]
                terms.append(np.where(codes < 0, np.nan, codes == np.arange(len(levels))))
            else:
                terms.append(sheet_numbers(samples[name])[:, None])
        return np.hstack(terms)


@dataclass(frozen=True, eq=False)
class Adjustment:
    """Each term's effect on each molecule's transformed level, in one host."""

    covariates: Covariates
    usual: np.ndarray  # terms; their means in training
    limits: np.ndarray  # (least, most) × terms; effects are not extrapolated
    effects: np.ndarray  # terms × molecules
    variances: np.ndarray  # columns × molecules; how much each column moves each molecule

    @classmethod
    def learn(
        cls, covariates: Covariates, terms: np.ndarray, logged: np.ndarray, weights: np.ndarray
    ) -> "Adjustment":
        """The outcome is kept out of this regression, at some cost in signal.

        With it in, the errors of the two effects would mirror each other, and a held-out sample's
        batch would still give its outcome away.
        """
        frame = pd.DataFrame(terms)
        usual, limits = frame.mean().fillna(0).to_numpy(), frame.agg(["min", "max"]).fillna(0)
        centred, owners = np.nan_to_num(terms - usual), covariates.owners
        effects = _slopes(centred, logged, weights)
        variances = [
            np.square(centred[:, owners == name] @ effects[owners == name]).mean(axis=0)
            for name in covariates.levels
        ]
        return cls(covariates, usual, limits.to_numpy(), effects, np.array(variances))

    def shift(self, terms: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """Samples × these molecules. A column that is not given is taken to be average."""
        return np.nan_to_num(terms.clip(*self.limits) - self.usual) @ self.effects[:, positions]

    def unknown(self, terms: np.ndarray) -> np.ndarray:
        """Samples × columns: a mask of those not given."""
        owners = self.covariates.owners
        return np.column_stack(
            [np.isnan(terms[:, owners == name]).any(axis=1) for name in self.covariates.levels]
        )


def refuse_confounded(covariates: Covariates, terms: np.ndarray, outcomes: np.ndarray) -> None:
    """`outcomes` are samples × states, of one host's labelled samples."""
    design = np.column_stack([np.ones(len(terms)), np.nan_to_num(terms)])
    left = outcomes - design @ np.linalg.lstsq(design, outcomes)[0]
    if ((outcomes.var(axis=0) > 0) & (left.var(axis=0) < 1e-9)).any():
        raise InputError(
            f"The outcome follows {' and '.join(covariates.levels)} exactly, so their effects "
            "cannot be told apart and nothing can be adjusted. Samples of each outcome are "
            "needed in the same batch or group."
        )


def _slopes(design: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Least squares with an intercept, each molecule on the samples that measured it."""
    units = np.abs(design).max(axis=0).clip(1e-9)
    design = np.column_stack([design / units, np.ones(len(design))])
    seen, ridge = ~np.isnan(values), np.diag([RIDGE] * len(units) + [1e-12])
    weighted, whole = design * weights[:, None], seen.all(axis=0)
    slopes = weighted.T @ np.where(seen, values, 0)
    slopes[:, whole] = np.linalg.solve(weighted.T @ design + ridge, slopes[:, whole])
    grams = np.tensordot(seen[:, ~whole].T, weighted[:, :, None] * design[:, None], 1) + ridge
    slopes[:, ~whole] = np.linalg.solve(grams, slopes[:, ~whole].T[..., None])[..., 0].T
    return slopes[:-1] / units[:, None]
