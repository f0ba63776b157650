"""Calibrated probabilities with intervals, widened where the evidence is unfamiliar."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from modeling.inference.discrete import CONDITIONS, OUTCOME
from modeling.inference.familiarity import Familiarity, familiarity
from modeling.inference.posterior import Scores, normalise
from modeling.inference.predictor import Batch, Predictor
from modeling.inference.temperature import DRAWS, Calibration, question, tempered

INTERVAL = (0.05, 0.95)
INTERVAL_DRAWS = 10 * DRAWS
STRAIGHT = 1e3  # a bend that no score reaches
MOLECULES_A_MODULE = 10  # a module's activity is calibrated like this many leading molecules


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
        return familiarity(self.predictor.molecules, self.calibration, self.batch)

    @cached_property
    def temperatures(self) -> tuple[np.ndarray, np.ndarray]:
        """Draws × samples, for the load and for the molecules."""
        evidence, trust = self.batch.posterior.evidence, self.familiarity.trust
        other = CONDITIONS[1 - self.axis]
        given = self.batch.cases.codes.get(other, np.full(len(trust), -1)) >= 0
        given &= evidence.log_prior.shape[2 - self.axis] > 1
        load, molecules = np.zeros((2, DRAWS, len(trust)))
        for known in np.unique(given):
            key = question(self.target, load=evidence.load is not None, other=bool(known))
            if curve := self.calibration.curves.get(key):
                whole = curve.layers.get(self._whole_layer())
                draws = curve.at(*self._amount()) if whole is None else whole
                load[:, given == known] = curve.load[:, None]
                molecules[:, given == known] = draws[:, None]
        return load * trust, molecules * trust

    def temperature_for(self, size: int) -> float:
        """The usual temperature for this many well-chosen molecules."""
        load = self.batch.posterior.evidence.load is not None
        curve = self.calibration.curves.get(question(self.target, load=load, other=False))
        return float(curve.at(size, 1).mean()) if curve else 0.0

    def _whole_layer(self) -> str:
        """The layer that the evidence all but is, if any."""
        for name, members in self.predictor.molecules.by_layer.items():
            inside = np.isin(self.batch.measured, members).sum()
            if inside >= max(0.95 * len(self.batch.measured), 0.5 * len(members)):
                return name
        return ""

    def _amount(self) -> tuple[float, float]:
        """How many molecules were given, and how far they are from a blind choice to the best."""
        measured = self.batch.measured
        modules = MOLECULES_A_MODULE * len(self.batch.cases.activities)
        if not len(measured):
            return modules, 1.0
        gaps = self.predictor.separation[self.axis, self.batch.host]
        best = np.sort(gaps)[-len(measured) :].mean()
        selected = (gaps[measured].mean() - gaps.mean()) / max(best - gaps.mean(), 1e-12)
        return len(measured) + modules, float(np.clip(selected, 0, 1))

    def calibrate(self, scores: Scores) -> np.ndarray:
        """Samples × states: these scores at this verdict's temperatures."""
        return tempered(scores, *self.temperatures, self.calibration.bend).mean(axis=0)

    @cached_property
    def probabilities(self) -> np.ndarray:
        return self.calibrate(self.scores)

    @cached_property
    def weights(self) -> np.ndarray:
        """Outcome × pathogen × host for the first sample, with calibrated outcomes."""
        within = normalise(self.batch.posterior.likelihoods.total[0].clip(-1e300), (1, 2))
        return self.probabilities[0][:, None, None] * within

    @cached_property
    def intervals(self) -> np.ndarray:
        """(Low, high) × samples × outcomes: doubt about base rate, fitted means and temperature."""
        scores, subjects = self.scores, self.calibration.subjects
        noise = np.random.default_rng(0).standard_normal((2, INTERVAL_DRAWS // 2, 1, len(subjects)))
        noise = np.concatenate([noise, -noise], axis=1) / np.sqrt(subjects + 0.5)
        molecules = scores.molecules + noise[1] * np.sqrt(self._sensitivity())
        drawn = Scores(scores.prior + noise[0], scores.load, molecules)
        load, heat = (np.tile(t, (INTERVAL_DRAWS // DRAWS, 1)) for t in self.temperatures)
        # The bend is caution, not knowledge: the truth may well be as extreme as the scores say.
        both = [tempered(drawn, load, heat, bend) for bend in (self.calibration.bend, STRAIGHT)]
        ends = np.quantile(both, INTERVAL, axis=1)
        low, high = ends[0].min(axis=0), ends[1].max(axis=0)
        return np.array([np.minimum(low, self.probabilities), np.maximum(high, self.probabilities)])

    def _sensitivity(self) -> np.ndarray:
        """Samples × outcomes: a score's variance, were the outcome's means from one subject."""
        parameters, posterior, host = (
            self.predictor.parameters,
            self.batch.posterior,
            self.batch.host,
        )
        response, panel = parameters.responses[host], posterior.panels[host]
        inputs = panel.inputs(posterior.evidence.values[host])
        direct = response.effects[:, [parameters.load + 1]].toarray()[:, 0] != 0
        pathogens = normalise(posterior.likelihoods.total[..., host].clip(-1e300))
        variances = []
        for outcome, covariance in enumerate(parameters.covariances):
            causes = np.einsum(
                "np,npq->qn", pathogens[:, outcome], posterior.means[:, outcome, :, host]
            )
            pull = panel.weigh(inputs - response.effects @ causes)
            slope = response.effects.T @ pull
            variances.append(
                (covariance @ slope * slope).sum(0) + (response.noise * direct) @ pull**2
            )
        return np.transpose(variances).clip(0)
