"""Recognising raw counts, intensities and compositions, and putting them on a log scale."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

COUNTS, INTENSITIES, COMPOSITIONS, AS_GIVEN = "counts", "intensities", "compositions", "as given"
KINDS = {
    COUNTS: "Counts: corrected for sequencing depth, then put on a log scale.",
    INTENSITIES: "Raw intensities: put on a log scale.",
    COMPOSITIONS: "Shares of a whole: brought to the same total, then put on a log scale.",
    AS_GIVEN: "Already on a log or other even scale: used as given.",
}
WHOLES = (1, 100, 1e6)  # fractions, percentages, and parts a million
LARGEST_LOG = 100  # no table on a log scale goes so high
SMALL_COUNT = 100  # whole numbers that are never below this are peak areas, not reads
FEWEST_COUNTED = 20  # a shorter table of whole numbers is more likely vital signs or scores
FEWEST_ANCHORS = 100  # molecules seen in every sample, for a median of ratios to be steady
ENOUGH_FOR_DEPTH = 500  # fewer, if picked for differing, would pass their signal off as depth
IMPOSSIBLE = -1e3  # stands for the log of a negative amount, far outside any real data


def recognise(table: pd.DataFrame | np.ndarray) -> str:
    """Which of the `KINDS` a layer (samples × molecules) is."""
    values = np.asarray(table, dtype=float)
    totals = np.nansum(values, axis=1)
    values = values[:, :: 1 + values.shape[1] // 2000]
    frame = pd.DataFrame(values)
    seen = values[np.isfinite(values)]
    varying = frame.loc[:, frame.max() > frame.min()]
    if varying.empty or seen.min() < 0:
        return AS_GIVEN
    levels, varying = varying.mean(), varying / varying.mean()
    variation = varying.std().median()
    if variation > 0.05 and any(np.allclose(totals[totals > 0], n, rtol=0.01) for n in WHOLES):
        return COMPOSITIONS
    if values.shape[1] >= FEWEST_COUNTED and variation > 0.05 and _counted(seen[seen > 0]):
        return COUNTS if seen[seen > 0].min() < SMALL_COUNT else INTENSITIES
    skewed = variation > 0.25 and varying.skew().fillna(0).median() > 0.6
    # A few samples show no skew, but raw amounts differ by decades between molecules.
    decades = len(levels) >= 10 and levels.quantile(0.9) > 10 * levels.quantile(0.1)
    raw = decades and variation > 0.15 and seen.max() > LARGEST_LOG
    return INTENSITIES if skewed or raw else AS_GIVEN


def _counted(amounts: np.ndarray) -> bool:
    """Estimated counts, as salmon's, are whole wherever no read was shared between genes."""
    whole = amounts[(amounts % 1 == 0) & (amounts < 2**53)].astype(int)
    return 3 * len(whole) > len(amounts) and whole.max() >= 20 and np.gcd.reduce(whole) == 1


@dataclass(frozen=True, eq=False)
class Transform:
    """One layer's way to a log scale, as learned from the training samples."""

    kind: str
    offsets: np.ndarray  # molecules; added before the log, so that zero is below detection
    typical: np.ndarray  # molecules; amounts at the usual sequencing depth or total
    anchors: np.ndarray  # molecules; a mask of those that depth is measured on, if there are enough

    @classmethod
    def learn(cls, values: np.ndarray, kind: str) -> "Transform":
        ones = np.ones(values.shape[1])
        if kind == INTENSITIES:
            return cls(kind, _half_the_smallest(values), ones, ones < 0)
        if kind == COMPOSITIONS:
            typical = pd.DataFrame(values).mean().fillna(0).to_numpy()
            closed = values / _totals(values, typical, typical.sum())[:, None]
            return cls(kind, _half_the_smallest(closed), typical, ones < 0)
        if kind == AS_GIVEN:
            return cls(kind, ones, ones, ones < 0)
        frame = pd.DataFrame(values)
        anchors = (frame.min() > 0).to_numpy()
        if anchors.sum() < FEWEST_ANCHORS:
            return cls(kind, ones, frame.mean().fillna(0).to_numpy(), ones < 0)
        typical = np.exp(np.log(frame.clip(lower=1)).mean().fillna(0).to_numpy())
        return cls(kind, ones, typical, anchors)

    def forward(self, values: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Transform samples × these columns of the layer."""
        if self.kind == AS_GIVEN:
            return values
        if self.kind == COUNTS:
            values = values / self._depth(values, columns)[:, None]
        if self.kind == COMPOSITIONS:
            values = values / _totals(values, self.typical[columns], self.typical.sum())[:, None]
        return np.where(values < 0, IMPOSSIBLE, np.log2(np.abs(values) + self.offsets[columns]))

    def backward(self, values: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Back to the user's units; for counts, at the usual depth."""
        if self.kind == AS_GIVEN:
            return values
        return (np.exp2(values) - self.offsets[columns]).clip(0)

    def shows_depth(self, measured: np.ndarray) -> np.ndarray:
        """Whether so many measured molecules are enough to tell a sample's depth."""
        return measured >= min(ENOUGH_FOR_DEPTH, 0.8 * len(self.typical))

    def _depth(self, counts: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Each sample's depth over the usual one: 1 where too few molecules show it."""
        typical, anchors, seen = self.typical[columns], self.anchors[columns], ~np.isnan(counts)
        enough = self.shows_depth(seen.sum(axis=1))
        if not enough.any():
            return np.ones(len(counts))
        depth = np.nansum(counts, axis=1) / np.maximum(seen @ typical, 1e-9)
        steady = seen[:, anchors].sum(axis=1) >= FEWEST_ANCHORS / 2
        if steady.any():
            medians = np.nanmedian(counts[steady][:, anchors] / typical[anchors], axis=1)
            depth[steady] = np.where(medians > 0, medians, depth[steady])
        return np.where(enough & (depth > 0), depth, 1)


def _half_the_smallest(values: np.ndarray) -> np.ndarray:
    smallest = np.where(values > 0, values, np.inf).min(axis=0)
    return np.where(np.isfinite(smallest), smallest / 2, 1)


def _totals(shares: np.ndarray, typical: np.ndarray, whole: float) -> np.ndarray:
    """Each sample's total over the usual one: 1 unless its molecules make up all but the whole."""
    usual, totals = ~np.isnan(shares) @ typical, np.nansum(shares, axis=1)
    return np.where((usual >= 0.99 * whole) & (totals > 0), totals / usual.clip(1e-300), 1)
