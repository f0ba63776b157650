"""Samples to be judged, in the user's units and lined up with a model's molecules."""

from dataclasses import dataclass, field, replace

import numpy as np


@dataclass(frozen=True, eq=False)
class Cases:
    positions: np.ndarray  # of molecules in the model
    values: np.ndarray  # samples × positions; NaN is missing
    load: np.ndarray  # samples
    codes: dict[str, np.ndarray]  # discrete variable -> each sample's state; -1 is unknown
    times: np.ndarray  # samples; NaN is unknown
    subjects: np.ndarray  # samples; a number for each subject
    activities: dict[int, float] = field(default_factory=dict)  # module -> activity, at the last
    covariates: np.ndarray | None = None  # samples × terms, in a model that adjusts for any

    @classmethod
    def of_values(
        cls, values: np.ndarray, positions: np.ndarray, covariates: np.ndarray | None = None
    ) -> "Cases":
        """Unrelated samples, with neither load, states nor times."""
        blank, subjects = np.full(len(values), np.nan), np.arange(len(values))
        return cls(positions, values, blank, {}, blank, subjects, covariates=covariates)

    @property
    def last_covariates(self) -> np.ndarray | None:
        return None if self.covariates is None else self.covariates[-1]

    def __len__(self) -> int:
        return len(self.values)

    def select(self, rows: np.ndarray) -> "Cases":
        codes = {name: column[rows] for name, column in self.codes.items()}
        kept = {name: getattr(self, name)[rows] for name in ("values", "load", "times", "subjects")}
        covariates = None if self.covariates is None else self.covariates[rows]
        return replace(self, codes=codes, covariates=covariates, **kept)

    def only(self, columns: np.ndarray) -> "Cases":
        return replace(self, positions=self.positions[columns], values=self.values[:, columns])

    @classmethod
    def of_one_subject(cls, visits: list["Cases"]) -> "Cases":
        """Single cases as one subject's visits. A discrete state given at any holds for all."""
        positions = np.unique(np.concatenate([visit.positions for visit in visits]))
        values = np.full((len(visits), len(positions)), np.nan)
        for row, visit in enumerate(visits):
            values[row, np.searchsorted(positions, visit.positions)] = visit.values[0]
        codes = {n: own.repeat(len(visits)) for visit in visits for n, own in visit.codes.items()}
        load, times = (np.concatenate([getattr(v, n) for v in visits]) for n in ("load", "times"))
        subjects = np.zeros(len(visits), int)
        terms = [visit.covariates for visit in visits if visit.covariates is not None]
        covariates = np.vstack(terms) if terms else None
        return cls(
            positions, values, load, codes, times, subjects, visits[-1].activities, covariates
        )
