"""Calibrated probabilities with intervals, widened where the evidence is unfamiliar."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modeling.inference.discrete import CONDITIONS, OUTCOME
from modeling.inference.familiarity import Familiarity, familiarity
from modeling.inference.heat import Heat, temperatures
from modeling.inference.posterior import Scores
from modeling.inference.predictor import Batch, Predictor
from modeling.inference.temperature import Calibration, Curve, question


@dataclass(frozen=True, eq=False)
class Verdict:
    """What one batch of samples says about the outcome, or about the pathogen."""

    predictor: Predictor
    calibration: Calibration
    batch: Batch
    target: str = OUTCOME

    @property
    def axis(self) -> int:
        return CONDITIONS.index(self.target)

    @cached_property
    def scores(self) -> Scores:
        return self.batch.posterior.likelihoods.scores(self.axis)

    @cached_property
    def familiarity(self) -> Familiarity:
        return familiarity(self.predictor, self.calibration, self.batch)

    @property
    def warnings(self) -> list[str]:
        """The first sample's."""
        return self.familiarity.warnings[0]

    def curve(self, *, other: bool = False) -> Curve | None:
        load = self.batch.posterior.evidence.load is not None
        return self.calibration.curves.get(question(self.target, load=load, other=other))

    @cached_property
    def heat(self) -> Heat:
        batch, trust = self.batch, self.familiarity.trust
        given = batch.cases.codes.get(CONDITIONS[1 - self.axis], np.full(len(trust), -1)) >= 0
        gaps = self.predictor.separation[self.axis, batch.host]
        modules = len(batch.cases.activities)
        curves = self.curve(), self.curve(other=True) or self.curve()
        alone, with_other = (
            temperatures(self.predictor, c, batch.measured, gaps, modules) for c in curves
        )
        return Heat(self.calibration, np.where(given, with_other, alone), trust)

    @cached_property
    def probabilities(self) -> np.ndarray:
        """Samples × states."""
        return self.heat.probabilities(self.scores)

    @cached_property
    def weights(self) -> np.ndarray:
        """Outcome × pathogen × host for the first sample, calibrated."""
        return self.heat.weights(self.scores)[0].reshape(self.batch.posterior.distance.shape[1:])

    @cached_property
    def intervals(self) -> np.ndarray:
        """(Low, high) × samples × outcomes."""
        return self.heat.intervals(self.scores, self.batch.sensitivity(self.predictor.parameters))

    @property
    def pathogens(self) -> np.ndarray:
        """The pathogen at each place along the second axis of `weights`."""
        return np.arange(self.weights.shape[1])

    def pathogen_probabilities(self) -> np.ndarray:
        return Verdict(self.predictor, self.calibration, self.batch, CONDITIONS[1]).probabilities[0]

    def now(self) -> np.ndarray:
        """The first sample's present state, which without time is its outcome."""
        return self.probabilities[0]
