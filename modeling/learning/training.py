"""Training samples, and the scales learned from them alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.molecules import Molecules
from modeling.study.adjustment import Covariates
from modeling.study.cases import Cases
from modeling.study.coding import Sheet, state_codes
from modeling.study.preparation import AS_READ, Preparation, layer_kinds, prepare
from modeling.study.scaling import LoadScale, Scale
from modeling.study.study import Study


@dataclass(frozen=True, eq=False)
class Training:
    molecules: Molecules
    samples: tuple[str, ...]
    values: np.ndarray  # samples × molecules, in the user's units
    sheet: Sheet
    kinds: tuple[dict[str, str], ...]  # for each host, each layer's transform
    only_complete: bool = False  # try held-out samples only with all their molecules
    covariates: Covariates | None = None  # the columns to adjust for
    terms: np.ndarray | None = None  # samples × their terms
    controls: tuple[Cases, ...] = ()  # each host's baseline, if there is one

    @classmethod
    def of(
        cls, study: Study, clinical: Sequence[str] = (), preparation: Preparation = AS_READ
    ) -> "Training":
        if not len(study.molecules):
            raise InputError(f"{study.name} has no table of measurements. Add one for each layer.")
        study = prepare(study, preparation)
        measured = ~np.isnan(study.values).all(axis=1) | study.column("load").notna().to_numpy()
        study = study if measured.all() else study.select(measured)
        sheet = Sheet.of(study, clinical)
        kinds = tuple(layer_kinds(study, preparation, host) for host in sheet.states[HOST])
        training = cls(study.molecules, tuple(study.samples.index), study.values, sheet, kinds)
        if preparation.adjust:
            covariates = Covariates.of(study.samples, preparation.adjust)
            training = replace(
                training, covariates=covariates, terms=covariates.read(study.samples)
            )
        if study.baseline:
            training = replace(training, controls=training._controls(study.baseline))
        return training

    @classmethod
    def unlabelled(cls, study: Study, preparation: Preparation = AS_READ) -> "Training":
        """For work that needs no outcomes, and so should not fail on them."""
        study = prepare(study, preparation)
        samples = study.samples.drop(columns=[OUTCOME], errors="ignore")
        return cls.of(replace(study, samples=samples), preparation=preparation)

    def _controls(self, baseline: Study) -> tuple[Cases, ...]:
        names = self.sheet.states[HOST]
        values = pd.DataFrame(baseline.values, columns=baseline.molecules.ids)
        cases = Cases.of_values(
            values.reindex(columns=self.molecules.ids).to_numpy(),
            np.arange(len(self.molecules)),
            self.covariates.read(baseline.samples) if self.covariates else None,
        )
        hosts = state_codes(baseline.column(HOST), names) * (len(names) > 1)
        return tuple(cases.select(hosts == host) for host in range(len(names)))

    def select(self, rows: np.ndarray) -> "Training":
        return replace(
            self,
            samples=tuple(np.array(self.samples)[rows].tolist()),
            values=self.values[rows],
            sheet=self.sheet.select(rows),
            terms=None if self.terms is None else self.terms[rows],
        )

    def relabelled(self, sheet: Sheet) -> "Training":
        """With a sheet that differs only in outcomes, which scaling never sees."""
        training = replace(self, sheet=sheet)
        vars(training).update(scales=self.scales, scaled=self.scaled)
        return training

    def cases(self) -> Cases:
        """These samples with everything known about them."""
        sheet, positions = self.sheet, np.arange(len(self.molecules))
        known = sheet.load, sheet.codes, sheet.times, sheet.subjects
        return Cases(positions, self.values, *known, covariates=self.terms)

    @property
    def hosts(self) -> list[np.ndarray]:
        """Each host's rows."""
        return [np.flatnonzero(self.sheet.codes[HOST] == h) for h in range(len(self.kinds))]

    def measured(self, host: int) -> np.ndarray:
        """The molecules that a host has."""
        return np.flatnonzero(~np.isnan(self.values[self.hosts[host]]).all(axis=0))

    @cached_property
    def scales(self) -> tuple[Scale, ...]:
        weights, cases = self.sheet.sample_weights, self.cases()
        return tuple(
            Scale.learn(
                self.molecules,
                cases.select(rows),
                weights[rows],
                self.kinds[host],
                self.covariates,
                self.controls[host] if self.controls else None,
            )
            for host, rows in enumerate(self.hosts)
        )

    @cached_property
    def scaled(self) -> np.ndarray:
        """Samples × molecules, standardised within each host."""
        scaled = np.empty_like(self.values)
        for rows, scale in zip(self.hosts, self.scales, strict=True):
            scaled[rows] = scale.range.levels(scale.logged(self.cases().select(rows)))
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
