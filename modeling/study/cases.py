"""Samples to be judged, in the user's units and lined up with a model's molecules."""

from dataclasses import dataclass, field, replace

import numpy as np


@dataclass(frozen=True, eq=False)
class Cases:
    positions: np.ndarray  # of molecules in the model
    values: np.ndarray  # samples × positions; NaN is missing
    load: np.ndarray  # samples
    codes: dict[str, np.ndarray]  # discrete variable -> each sample's state; -1 is unknown
    activities: dict[int, float] = field(default_factory=dict)  # module -> activity, for all

    def __len__(self) -> int:
        return len(self.values)

    def select(self, rows: np.ndarray) -> "Cases":
        codes = {name: column[rows] for name, column in self.codes.items()}
        return replace(self, values=self.values[rows], load=self.load[rows], codes=codes)

    def only(self, columns: np.ndarray) -> "Cases":
        return replace(self, positions=self.positions[columns], values=self.values[:, columns])
