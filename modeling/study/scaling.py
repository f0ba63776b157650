"""Between the user's units and standard deviations, and how far a value is from anything seen."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from modeling.molecules import Molecules
from modeling.study.adjustment import Adjustment, Covariates
from modeling.study.cases import Cases
from modeling.study.transforms import AS_GIVEN, INTENSITIES, Transform

LOW, HIGH = 0.05, 0.95  # the quantiles that `low` and `high` stand for
LIMIT = 5.0  # standard deviations; no one value counts for more


@dataclass(frozen=True, eq=False)
class Range:
    """The training values of some columns, after any log. Arrays run over the columns."""

    centre: np.ndarray
    spread: np.ndarray  # NaN where a column never varied, which makes its values missing
    marks: np.ndarray  # (least, low, high, most) × columns, standardised

    @classmethod
    def learn(cls, values: np.ndarray, weights: np.ndarray) -> "Range":
        seen = ~np.isnan(values)
        total = np.maximum(weights @ seen, 1e-12)
        centre = weights @ np.where(seen, values, 0) / total
        spread = np.sqrt(weights @ np.where(seen, values - centre, 0) ** 2 / total)
        spread[spread <= 1e-9 * np.abs(centre)] = np.nan
        # Sorting puts blanks last; np.nanquantile would loop over the columns in Python.
        ranks = np.array([[0], [LOW], [HIGH], [1]]) * (seen.sum(axis=0) - 1).clip(0)
        marks = np.take_along_axis(np.sort(values, axis=0), ranks.round().astype(int), axis=0)
        return cls(centre, spread, (marks - centre) / spread)

    def standardise(self, values: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Standardised values, and how far outside the training range each is, from 0 to 1."""
        scaled = (values - self.centre[columns]) / self.spread[columns]
        near = np.minimum(scaled, self.marks[3, columns] + 1)
        np.maximum(near, self.marks[0, columns] - 1, out=near)
        return near.clip(-LIMIT, LIMIT), (np.abs(scaled - near) / 3).clip(max=1)

    def levels(self, values: np.ndarray) -> np.ndarray:
        """The training values standardised, which are within their own range."""
        return ((values - self.centre) / self.spread).clip(-LIMIT, LIMIT)

    def filled(self, other: "Range") -> "Range":
        """This range, with the other's wherever this one has no variation."""
        own = ~np.isnan(self.spread)
        return Range(
            *(np.where(own, a, b) for a, b in zip(*map(_parts, (self, other)), strict=True))
        )


def _parts(scale: Range) -> tuple[np.ndarray, ...]:
    return scale.centre, scale.spread, scale.marks


@dataclass(frozen=True, eq=False)
class Scale:
    """One host's transforms, adjustment and ranges."""

    molecules: Molecules
    transforms: dict[str, Transform]
    adjustment: Adjustment | None
    range: Range
    baseline: np.ndarray | None  # molecules; the uninfected controls' mean, after any log

    @classmethod
    def learn(
        cls,
        molecules: Molecules,
        cases: Cases,
        weights: np.ndarray,
        kinds: dict[str, str],
        covariates: Covariates | None = None,
        controls: Cases | None = None,
    ) -> "Scale":
        """`cases` and `controls` have all the molecules."""
        transforms = {
            name: Transform.learn(cases.values[:, at], kinds[name])
            for name, at in molecules.by_layer.items()
        }
        scale = cls(molecules, transforms, None, Range(*np.zeros((3, 0))), None)
        if covariates and cases.covariates is not None:
            adjustment = Adjustment.learn(
                covariates, cases.covariates, scale.logged(cases), weights
            )
            scale = replace(scale, adjustment=adjustment)
        baseline = pd.DataFrame(scale.logged(controls)).mean().to_numpy() if controls else None
        return replace(scale, range=Range.learn(scale.logged(cases), weights), baseline=baseline)

    @property
    def varied(self) -> np.ndarray:
        """A mask of the molecules that this host has, and that were not constant."""
        return ~np.isnan(self.range.spread)

    def _by_layer(
        self, positions: np.ndarray
    ) -> Iterator[tuple[Transform, np.ndarray, np.ndarray]]:
        """Each layer's transform, a mask of its share of `positions`, and their columns in it."""
        for name, members in self.molecules.by_layer.items():
            mask = (positions >= members[0]) & (positions <= members[-1])
            yield self.transforms[name], mask, positions[mask] - members[0]

    def logged(self, cases: Cases) -> np.ndarray:
        """Samples × the cases' molecules, after each layer's transform and any adjustment."""
        logged = np.empty_like(cases.values, dtype=float)
        for transform, mask, columns in self._by_layer(cases.positions):
            own = slice(None) if mask.all() else mask  # a slice copies nothing
            logged[:, own] = transform.forward(cases.values[:, own], columns)
        if self.adjustment and cases.covariates is not None:
            logged -= self.adjustment.shift(cases.covariates, cases.positions)
        return logged

    def standardise(self, cases: Cases) -> tuple[np.ndarray, np.ndarray]:
        """As `Range.standardise`, from the user's units."""
        return self.range.standardise(self.logged(cases), cases.positions)

    def restore(
        self, scaled: np.ndarray, positions: np.ndarray, covariates: np.ndarray | None = None
    ) -> np.ndarray:
        """Standardised values (... × these molecules) in the user's units.

        They are as in a sample with these `covariates` (terms), or else in an average one.
        """
        spread = np.nan_to_num(self.range.spread[positions])
        values = self.range.centre[positions] + np.nan_to_num(scaled) * spread
        if self.adjustment and covariates is not None:
            values += self.adjustment.shift(covariates, positions)
        for transform, mask, columns in self._by_layer(positions):
            values[..., mask] = transform.backward(values[..., mask], columns)
        return values


@dataclass(frozen=True, eq=False)
class LoadScale:
    """The load's scale for each pathogen and host: a column of `range` a pair."""

    transform: Transform
    range: Range
    shape: tuple[int, int]

    @classmethod
    def learn(
        cls, load: np.ndarray, pair: np.ndarray, shape: tuple[int, int], weights: np.ndarray
    ) -> "LoadScale":
        """`pair` numbers each sample's pathogen and host."""
        pairs = np.arange(shape[0] * shape[1])
        table = np.where(pair[:, None] == pairs, load[:, None], np.nan)
        everyone = np.tile(load[:, None], len(pairs))
        transform = Transform.learn(table, INTENSITIES if _spans_decades(table) else AS_GIVEN)
        own, pooled = (Range.learn(transform.forward(t, pairs), weights) for t in (table, everyone))
        return cls(transform, own.filled(pooled), shape)

    @property
    def known(self) -> bool:
        return not np.isnan(self.range.spread).any()

    def standardise(self, load: np.ndarray) -> tuple[np.ndarray, ...]:
        """As `Range.standardise`, each as samples × pathogen × host."""
        pairs = np.arange(len(self.range.centre))
        logged = self.transform.forward(np.tile(load[:, None], len(pairs)), pairs)
        return tuple(a.reshape(-1, *self.shape) for a in self.range.standardise(logged, pairs))

    def marks(self, pathogen: int, host: int) -> np.ndarray:
        """The least, low, high and most load, in the user's units."""
        return self.restore(self.range.marks[:, pathogen * self.shape[1] + host], pathogen, host)

    def restore(self, scaled: np.ndarray, pathogen: int, host: int) -> np.ndarray:
        pair = np.array(pathogen * self.shape[1] + host)
        return self.transform.backward(
            self.range.centre[pair] + scaled * self.range.spread[pair], pair
        )


def _spans_decades(table: np.ndarray) -> bool:
    """Whether any column looks like counts of a pathogen rather than their logs."""
    if (table < 0).any():
        return False
    positive = [column[column > 0] for column in table.T]
    spans = [np.quantile(column, [0.1, 0.5, 1]) for column in positive if len(column)]
    return any(most > 30 * low and most > 4 * middle for low, middle, most in spans)
