"""Training samples, and the scales learned from them alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.molecules import Molecules
from modeling.study.cases import Cases
from modeling.study.coding import Sheet
from modeling.study.scaling import LoadScale, Scale
from modeling.study.study import Study
from modeling.study.transforms import recognise


@dataclass(frozen=True, eq=False)
class Training:
    molecules: Molecules
    samples: tuple[str, ...]
    values: np.ndarray  # samples × molecules, in the user's units
    sheet: Sheet
    kinds: tuple[dict[str, str], ...]  # for each host, each layer's transform
    only_complete: bool = False  # try held-out samples only with all their molecules

    @classmethod
    def of(cls, study: Study, clinical: Sequence[str] = ()) -> "Training":
        if not len(study.molecules):
            raise InputError(f"{study.name} has no table of measurements. Add one for each layer.")
        measured = ~np.isnan(study.values).all(axis=1) | study.column("load").notna().to_numpy()
        study = study if measured.all() else study.select(measured)
        sheet, layers = Sheet.of(study, clinical), study.molecules.by_layer
        hosts = [study.values[sheet.codes[HOST] == h] for h in range(len(sheet.states[HOST]))]
        kinds = tuple({name: recognise(v[:, at]) for name, at in layers.items()} for v in hosts)
        return cls(study.molecules, tuple(study.samples.index), study.values, sheet, kinds)

    @classmethod
    def unlabelled(cls, study: Study) -> "Training":
        """For work that needs no outcomes, and so should not fail on them."""
        samples = study.samples.drop(columns=[OUTCOME], errors="ignore")
        return cls.of(replace(study, samples=samples))

    def select(self, rows: np.ndarray) -> "Training":
        samples = tuple(np.array(self.samples)[rows].tolist())
        return replace(
            self, samples=samples, values=self.values[rows], sheet=self.sheet.select(rows)
        )

    def cases(self) -> Cases:
        """These samples with everything known about them."""
        sheet, positions = self.sheet, np.arange(len(self.molecules))
        return Cases(positions, self.values, sheet.load, sheet.codes, sheet.times, sheet.subjects)

    @property
    def hosts(self) -> list[np.ndarray]:
        """Each host's rows."""
        return [np.flatnonzero(self.sheet.codes[HOST] == h) for h in range(len(self.kinds))]

    def measured(self, host: int) -> np.ndarray:
        """The molecules that a host has."""
        return np.flatnonzero(~np.isnan(self.values[self.hosts[host]]).all(axis=0))

    @cached_property
    def scales(self) -> tuple[Scale, ...]:
        weights = self.sheet.sample_weights
        return tuple(
            Scale.learn(self.molecules, self.values[rows], weights[rows], kinds)
            for rows, kinds in zip(self.hosts, self.kinds, strict=True)
        )

    @cached_property
    def scaled(self) -> np.ndarray:
        """Samples × molecules, standardised within each host."""
        scaled, everything = np.empty_like(self.values), np.arange(len(self.molecules))
        for rows, scale in zip(self.hosts, self.scales, strict=True):
            scaled[rows] = scale.standardise(self.values[rows], everything)[0]
        return scaled

    @cached_property
    def load_scale(self) -> LoadScale:
        sheet = self.sheet
        shape = len(sheet.states[PATHOGEN]), len(sheet.states[HOST])
        pair = sheet.codes[PATHOGEN] * shape[1] + sheet.codes[HOST]
        return LoadScale.learn(sheet.load, pair, shape, sheet.sample_weights)

    @cached_property
    def scaled_load(self) -> np.ndarray:
        codes = self.sheet.codes
        table = self.load_scale.standardise(self.sheet.load)[0]
        own = table[np.arange(len(table)), codes[PATHOGEN], codes[HOST]]
        return np.where(codes[PATHOGEN] < 0, np.nan, own)
