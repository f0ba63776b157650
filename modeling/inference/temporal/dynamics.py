"""How a subject changes between visits.

A subject is in one phase at a time. Its modules and load are

    its host's course at that time + the phase's and the pathogen's shifts + drift + noise,

where the drift persists from visit to visit and the noise does not. With one label a subject, each
outcome but the first has two phases, before and after a hidden onset. Where labels change within
subjects, the phases are the labels.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.linalg import expm

from modeling.study.clock import Clock


@dataclass(frozen=True, eq=False)
class Phases:
    """A Markov chain in continuous time, whose rates are constant between knots."""

    knots: np.ndarray  # times
    outcome: np.ndarray  # phases; the label that a subject in this phase has
    state: np.ndarray  # phases; the state that it shows
    initial: np.ndarray  # phases; probabilities at the first knot
    rates: np.ndarray  # gaps between knots × phases × phases

    @property
    def hidden_onset(self) -> bool:
        return bool((self.outcome != self.state).any())

    @cached_property
    def _known(self) -> dict[tuple[float, float], np.ndarray]:
        return {}

    def transition(self, start: float, end: float) -> np.ndarray:
        """From × to. Nothing is known to switch before the first knot or after the last."""
        if (start, end) not in self._known:
            matrix = np.eye(len(self.initial))
            for (left, right), rates in zip(pairwise(self.knots), self.rates, strict=True):
                if (overlap := min(end, right) - max(start, left)) > 0:
                    matrix = matrix @ expm(rates * overlap)
            if len(self._known) > 10_000:
                self._known.clear()
            self._known[start, end] = np.where(matrix > 1e-12, matrix, 0)
        return self._known[start, end]

    def eventual(self, time: float) -> np.ndarray:
        """Phases × outcomes: the label at the end of the study."""
        return self.transition(time, self.knots[-1]) @ np.eye(self.outcome.max() + 1)[self.outcome]


@dataclass(frozen=True, eq=False)
class Memory:
    """What a molecule takes from the visit before: its own noise, and its lagged regulators."""

    usual_gap: float
    own: np.ndarray  # molecules
    lagged: sparse.csr_array  # target × source

    def carried(self, noise: np.ndarray, levels: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        """Molecules × samples, from the earlier visits' noise terms and levels."""
        return (self.own[:, None] * noise + self.lagged @ levels) * fading(gaps, self.usual_gap)


def fading(gaps: np.ndarray, usual: float) -> np.ndarray:
    """The share of a molecule's memory that lasts: all up to the usual gap, then less and less."""
    return np.exp(np.minimum(0, 1 - gaps / usual))


@dataclass(frozen=True, eq=False)
class Dynamics:
    """Arrays over causes hold the modules, then the load."""

    clock: Clock
    phases: Phases
    presence: np.ndarray  # outcomes × knots; training samples
    course: np.ndarray  # hosts × knots × causes
    by_phase: np.ndarray  # hosts × phases × causes
    by_pathogen: np.ndarray  # pathogens × causes
    slopes: np.ndarray  # modules; on the load
    drift: np.ndarray  # causes; variances, for modules apart from what the load brings
    noise: np.ndarray  # causes; likewise
    timescales: np.ndarray  # causes; drift fades by a factor e in this time
    memory: Memory

    @property
    def unit(self) -> str:
        return self.clock.unit

    @property
    def knots(self) -> np.ndarray:
        return self.phases.knots

    @cached_property
    def time_weights(self) -> np.ndarray:
        """How an unknown time is spread over the knots: as far as every outcome is still seen."""
        weights = (self.presence / self.presence.sum(axis=1, keepdims=True).clip(1e-9)).min(axis=0)
        weights = weights if weights.any() else self.presence.sum(axis=0)
        return weights / weights.sum()

    def means(
        self, time: np.ndarray, phase: np.ndarray, pathogen: np.ndarray, host: int
    ) -> np.ndarray:
        """Paths × causes."""
        course = between_knots(time, self.knots) @ self.course[host]
        return course + self.by_phase[host, phase] + self.by_pathogen[pathogen]

    def persistence(self, gap: float) -> np.ndarray:
        """The matrix that takes the drift across a gap."""
        kept = np.exp(-gap / self.timescales)
        matrix = np.diag(kept)
        matrix[:-1, -1] = self.slopes * (kept[-1] - kept[:-1])
        return matrix

    @cached_property
    def drift_covariance(self) -> np.ndarray:
        return self._through_load(self.drift)

    @cached_property
    def noise_covariance(self) -> np.ndarray:
        return self._through_load(self.noise)

    def _through_load(self, variances: np.ndarray) -> np.ndarray:
        reach = np.append(self.slopes, 1)
        return np.diag(np.append(variances[:-1], 0)) + variances[-1] * np.outer(reach, reach)


def between_knots(times: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Times × knots: the weights of straight-line interpolation, level beyond the ends."""
    place = np.interp(times, knots, np.arange(len(knots)))
    return (1 - np.abs(place[:, None] - np.arange(len(knots)))).clip(0)
