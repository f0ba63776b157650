"""Two outcomes' measured levels side by side, at equal load and time, with no model between."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from modeling.analysis.contrast import Contrast
from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.inference.temporal.dynamics import between_knots
from modeling.learning.causes import Design, fit_load
from modeling.learning.temporal.phases import choose_knots
from modeling.learning.training import Training
from modeling.study.coding import ENOUGH_GROUPS, Sheet

FILLING_ROUNDS = 8
LEAST = 1e-9


@dataclass(frozen=True, eq=False)
class Comparison:
    """The target host's samples on either side of a contrast.

    Vectors over samples are scaled by the root of their weights, so that each subject counts once.
    """

    rows: np.ndarray
    sheet: Sheet  # of those rows
    sides: np.ndarray  # samples; a mask of those in the contrast's focus
    alike: np.ndarray  # samples × terms; an orthonormal basis of all that is held equal

    @classmethod
    def of(cls, training: Training, contrast: Contrast) -> "Comparison":
        whole = training.sheet
        rows = np.flatnonzero(
            np.isin(whole.codes[OUTCOME], [contrast.focus, *contrast.against])
            & (whole.codes[HOST] == whole.target)
            & ~(np.isnan(whole.times) & whole.has_time)
        )
        sheet = whole.select(rows)
        terms = [np.ones((len(rows), 1))]
        if whole.has_time and len(rows):
            terms.append(between_knots(sheet.times, choose_knots(sheet.times)))
        if training.load_scale.known:  # as in the ranking, which then evens out pathogens too
            load = fit_load(training.scaled_load, Design.of(whole, 1.0), whole)
            if not load.missing[rows].all():
                terms.append(load.filled[rows, None])
            terms.append(sheet.shares(PATHOGEN))
        if training.terms is not None:
            terms.append(np.nan_to_num(training.terms[rows]))
        weighted = np.hstack(terms) * np.sqrt(sheet.subject_weights)[:, None]
        basis, lengths, _ = np.linalg.svd(weighted, full_matrices=False)
        return cls(rows, sheet, sheet.codes[OUTCOME] == contrast.focus, basis[:, lengths > 1e-6])

    @property
    def possible(self) -> bool:
        """Whether anything is left to compare, once the rest is held equal."""
        spare = len(self.rows) - self.alike.shape[1]
        return spare > 1 and bool(np.linalg.norm(self.apart(self.sides[:, None])) > 1e-6)

    @cached_property
    def root(self) -> np.ndarray:
        return np.sqrt(self.sheet.subject_weights)[:, None]

    @property
    def _mixed(self) -> np.ndarray:
        """A mask of the samples whose group has both outcomes."""
        groups = self.sheet.groups
        return np.isin(groups, np.intersect1d(groups[self.sides], groups[~self.sides]))

    def apart(self, values: np.ndarray) -> np.ndarray:
        """Samples × columns, less what is held equal; zero where missing."""
        seen = ~np.isnan(values)
        left = np.where(seen, values, 0) * self.root
        for _ in range(1 if seen.all() else FILLING_ROUNDS):
            left -= self.alike @ (self.alike.T @ left)
            left *= seen
        return left

    def false_discovery(self, levels: np.ndarray, count: int, seed: int) -> np.ndarray:
        """For each column of `levels` (from `apart`): the lowest rate at which it passes.

        The statistic is its partial correlation with the outcome. The rate is how many columns
        reach it in the average shuffle, over how many really do (Storey and Tibshirani 2003).
        """
        units, shuffled = self._shuffles(count, np.random.default_rng([seed, 1]))
        sums = _summing(units) @ (levels * self.root)
        weights = np.bincount(units, self.sheet.subject_weights)
        lengths = np.sqrt((1 / weights) @ np.square(sums))
        varied = lengths > LEAST
        spreads = np.linalg.norm(self.apart(shuffled[:, units].T), axis=0)
        labels = shuffled / spreads.clip(1e-6)[:, None]
        strengths = np.abs(labels @ (sums[:, varied] / lengths[varied])).astype(np.float32)
        order = np.argsort(strengths[0])
        real = strengths[0, order] * np.float32(1 - 1e-5)  # a tie must not be lost to rounding
        by_chance = strengths.size - np.searchsorted(np.sort(strengths, axis=None), real)
        ratios = by_chance / len(strengths) / np.arange(len(real), 0, -1)
        rates = np.ones(len(varied))
        rates[np.flatnonzero(varied)[order]] = np.minimum.accumulate(ratios).clip(max=1)
        return rates

    def _shuffles(self, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Each sample's unit, and shuffles × units of sides, of which the first is the real one.

        Groups with one outcome trade it whole. In a group with both, subjects trade within it.
        """
        groups, sides, mixed = self.sheet.groups, self.sides, self._mixed
        key = np.column_stack([groups, self.sheet.subjects * mixed, sides])
        _, first, units = np.unique(key, axis=0, return_index=True, return_inverse=True)
        blocks = np.where(mixed, groups, -1)[first]
        shuffled = np.tile(sides[first].astype(float), (1 + count, 1))
        for block in np.unique(blocks):
            shuffled[1:, blocks == block] = rng.permuted(shuffled[1:, blocks == block], axis=1)
        return units, shuffled

    def wobbles(self, levels: np.ndarray, count: int, seed: int) -> np.ndarray:
        """Resamples × columns: the change in the gap between the sides, in standard deviations.

        Subjects, or their groups, get random weights (the Bayesian bootstrap), so that no
        resample lacks an outcome.
        """
        sides, groups = self.apart(self.sides[:, None])[:, 0], self.sheet.groups
        # Groups that each hold both outcomes may be only two or three cohorts.
        if self._mixed.all() and len(np.unique(groups)) < ENOUGH_GROUPS:
            groups = self.sheet.subjects
        summing = _summing(np.unique(groups, return_inverse=True)[1])
        weights = np.ones((1 + count, summing.shape[0]))
        weights[1:] = np.random.default_rng([seed, 2]).exponential(size=weights[1:].shape)
        own, total = (
            (weights @ (summing @ part))[:, None] for part in (sides**2, self.root[:, 0] ** 2)
        )
        slopes = weights @ ((summing * sides) @ levels) / own
        squares = weights @ (summing @ np.square(levels))
        # The floor keeps a near-perfect marker's gap from dwarfing the ranking's, which is shrunk.
        noise = (squares - slopes**2 * own) / total + 0.1 * squares[0] / total[0] + LEAST
        gaps = slopes / np.sqrt(noise)
        return gaps[1:] - gaps[0]


def _summing(owners: np.ndarray) -> sparse.csr_array:
    """Owners × samples."""
    return sparse.csr_array((np.ones(len(owners)), (owners, np.arange(len(owners)))))
