"""One fold: fitting without some samples, as `fit` does, and calling them, as `predict` does."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from modeling.analysis.new_samples import cases_of
from modeling.analysis.prediction import predict
from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.inference.predictor import Predictor
from modeling.inputs import training_inputs
from modeling.learning.engine import STRUCTURES, Settings, Start
from modeling.learning.pipeline import Learned, fit_uncalibrated, learn
from modeling.learning.training import Training
from modeling.progress import silent
from modeling.study import Study
from modeling.study.aliases import Aliases
from modeling.study.cases import Cases
from modeling.study.clock import Clock


@dataclass(frozen=True, eq=False)
class Features:
    """Standardised on the training samples, with a missing value at their average."""

    training: Training
    molecules: tuple[np.ndarray, np.ndarray]  # of the training samples, and of the held-out ones
    load: tuple[np.ndarray, np.ndarray]  # one column
    columns: tuple[np.ndarray, np.ndarray]  # one for each pathogen and each level of the evidence


@dataclass(frozen=True, eq=False)
class Fold:
    train: Study
    test: Study  # the target's, without their outcomes
    edges: pd.DataFrame  # from the molecules' names alone, and so the same in every fold
    settings: Settings
    states: tuple[str, ...]

    @cached_property
    def product(self) -> Learned:
        return self.learn(self.training(), thorough=True)

    def but(self, **settings: Any) -> "Fold":
        return replace(self, settings=replace(self.settings, **settings))

    def training(self) -> Training:
        training = training_inputs(self.train, self.settings)[1]
        if training.sheet.states[OUTCOME] != self.states:
            raise InputError("An outcome has no measured sample left to learn from.")
        return training

    def learn(
        self, training: Training, starts: Sequence[Start | None] = (), thorough: bool = False
    ) -> Learned:
        """Unless `thorough`, small sets of molecules are calibrated only if samples have gaps."""
        quick = not (thorough or np.isnan(training.values).any())
        edges = edges_for(self.edges, training, self.settings)
        with ThreadPoolExecutor(1) as in_turn:
            training = replace(training, only_complete=quick)
            return learn(training, edges, self.settings, silent, in_turn, starts)

    def calls(self, learned: Learned | None = None, cases: Cases | None = None) -> np.ndarray:
        """Held-out samples × outcomes; by default from a new fit, and all that is known of them."""
        learned = learned or self.learn(self.training())
        predictor, dynamics = learned.engine.predictor, learned.engine.dynamics
        clock = dynamics.clock if dynamics else None
        cases = cases or self._cases(predictor, clock)
        table = predict(predictor, dynamics, learned.calibrations, cases, {})
        return table[[f"p_{state}" for state in self.states]].to_numpy()

    def _cases(self, predictor: Predictor, clock: Clock | None) -> Cases:
        aliases = Aliases(self.train.aliases, predictor.molecules, self.train.matching)
        return cases_of(self.test, predictor, clock, aliases)[0]

    @cached_property
    def features(self) -> Features:
        plain = self.but(structure="b0", moves={})
        training = plain.training()
        predictor = fit_uncalibrated(training, self.edges[:0], plain.settings).predictor
        cases = self._cases(predictor, None)
        sheet, unknown = training.sheet, np.full(len(cases), -1)
        new = np.zeros((len(cases), len(training.molecules)))
        new[:, cases.positions] = training.scales[sheet.target].standardise(cases)[0]
        loads = training.load_scale.standardise(cases.load)[0][..., sheet.target]
        load = loads[np.arange(len(cases)), cases.codes.get(PATHOGEN, unknown).clip(0)]
        names = [name for name in sheet.states if name not in (OUTCOME, HOST)]
        codes = {n: np.append(sheet.codes[n], cases.codes.get(n, unknown)) for n in names}
        levels = np.hstack([codes[n][:, None] == np.arange(len(sheet.states[n])) for n in names])
        levels = levels[:, np.ptp(levels[: len(sheet)] * 1, axis=0) > 0]
        levels = levels - levels[: len(sheet)].mean(axis=0)
        return Features(
            training,
            (np.nan_to_num(training.scaled), np.nan_to_num(new)),
            (np.nan_to_num(training.scaled_load)[:, None], np.nan_to_num(load)[:, None]),
            (levels[: len(sheet)], levels[len(sheet) :]),
        )


def edges_for(edges: pd.DataFrame, training: Training, settings: Settings) -> pd.DataFrame:
    """Those that this fit would use."""
    used = ((edges["lag"] == 0) | training.sheet.has_time) & STRUCTURES[settings.structure].edges
    return edges[used].reset_index(drop=True)
