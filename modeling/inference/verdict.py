"""Calibrated probabilities with intervals, widened where the evidence is unfamiliar."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modeling.inference.discrete import CONDITIONS, OUTCOME
from modeling.inference.familiarity import Familiarity, familiarity
from modeling.inference.heat import Heat, mix_of, temperatures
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
    def _curves(self) -> tuple[tuple[Curve | None, Curve | None], np.ndarray]:
        """Without and with the other of outcome and pathogen, and a mask of those giving it."""
        unknown = np.full(len(self.batch.rows), -1)
        given = self.batch.cases.codes.get(CONDITIONS[1 - self.axis], unknown) >= 0
        return (self.curve(), self.curve(other=True) or self.curve()), given

    @cached_property
    def mixes(self) -> np.ndarray:
        """Samples × kinds: what each signature's vote on these measurements is worth."""
        curves, given = self._curves
        return np.array([mix_of(curve) for curve in curves])[given.astype(int)]

    @cached_property
    def heat(self) -> Heat:
        batch, (curves, given) = self.batch, self._curves
        gaps = self.predictor.separation[self.axis, batch.host]
        modules = len(batch.cases.activities)
        alone, with_other = (
            temperatures(self.predictor, c, batch.measured, gaps, modules) for c in curves
        )
        votes = np.einsum("nk,nks->ns", self.mixes, self.predictor.votes(batch, self.axis))
        drawn = np.where(given, with_other, alone)
        return Heat(self.calibration, drawn, self.familiarity.trust, votes)

    @cached_property
    def leverage(self) -> np.ndarray:
        """Measured × outcomes: the votes that the first sample gains as each rises by one."""
        if (signatures := self.predictor.voters(self.batch)) is None:
            return np.zeros((len(self.batch.measured), self.scores.prior.shape[1]))
        return np.tensordot(self.mixes[0], signatures.weights(self.batch.measured), 1).T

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
        return self.heat.intervals(self.scores, self.predictor.doubts(self.batch), self.mixes)

    @property
    def pathogens(self) -> np.ndarray:
        """The pathogen at each place along the second axis of `weights`."""
        return np.arange(self.weights.shape[1])

    def pathogen_probabilities(self) -> np.ndarray:
        return Verdict(self.predictor, self.calibration, self.batch, CONDITIONS[1]).probabilities[0]

    def now(self) -> np.ndarray:
        """The first sample's present state, which without time is its outcome."""
        return self.probabilities[0]
