"""Tests that count independent subjects or groups, not samples."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from modeling.study.coding import Sheet


@dataclass(frozen=True, eq=False)
class FTest:
    statistic: np.ndarray
    freedom: tuple[int, int]

    @property
    def chance(self) -> np.ndarray:
        return special.fdtrc(*self.freedom, self.statistic)

    def critical(self, level: float) -> float:
        return float(special.fdtri(*self.freedom, 1 - level))

    @property
    def expected(self) -> float:
        """The statistic's mean when there is no effect."""
        return self.freedom[1] / max(self.freedom[1] - 2, 0.5)


def f_test(values: np.ndarray, conditions: np.ndarray, sheet: Sheet) -> FTest:
    """Whether each row of `values` follows the rows of `conditions`, on each unit's mean."""
    rows = np.flatnonzero(sheet.labelled)
    units = np.unique(sheet.units[rows], return_inverse=True)[1]
    shape = (len(sheet), units.max() + 1)
    averaging = sparse.csr_array((1 / np.bincount(units)[units], (rows, units)), shape)
    means, design = (
        m - m.mean(axis=1, keepdims=True) for m in (values @ averaging, conditions @ averaging)
    )
    _, lengths, basis = np.linalg.svd(design, full_matrices=False)
    basis = basis[lengths > 1e-8]
    freedom = len(basis), shape[1] - 1 - len(basis)
    if min(freedom) < 1:
        return FTest(np.zeros(len(values)), (1, 1))
    explained = np.square(means @ basis.T).sum(axis=1)
    rest = (np.square(means).sum(axis=1) - explained).clip(1e-12)
    return FTest(explained / freedom[0] / (rest / freedom[1]), freedom)


def discoveries(chance: np.ndarray, rate: float) -> np.ndarray:
    """Positions that pass at this false discovery rate (Benjamini and Hochberg)."""
    order = np.argsort(chance, kind="stable")
    passed = chance[order] <= rate * np.arange(1, len(order) + 1) / len(order)
    return np.sort(order[: np.flatnonzero(passed).max(initial=-1) + 1])
