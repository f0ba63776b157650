"""The Kalman step. Covariances do not depend on the phases, so all paths share one step."""

from copy import copy
from dataclasses import dataclass, field

import numpy as np

from modeling.inference.gaussian import Message, absorb, condition, narrow
from modeling.inference.temporal.dynamics import Dynamics


@dataclass(frozen=True, eq=False)
class Visit:
    time: float  # NaN if unknown
    message: Message | None = None  # from the molecules, about modules and load; for one sample
    load: np.ndarray | None = None  # standardised for each pathogen
    log_load_scale: np.ndarray | None = None  # pathogens
    activities: dict[int, float] = field(default_factory=dict)

    def measures_as(self, other: "Visit") -> bool:
        """Whether the same things were measured at the same time, whatever their values."""
        ours, theirs = (visit.message and visit.message.precision for visit in (self, other))
        return (
            ours is theirs
            and np.array_equal(self.time, other.time, equal_nan=True)
            and (self.load is None) == (other.load is None)
            and self.activities.keys() == other.activities.keys()
        )


@dataclass(frozen=True, eq=False)
class Stepped:
    """Each path after a visit."""

    drift: np.ndarray  # paths × causes
    causes: np.ndarray  # paths × causes
    load: np.ndarray  # paths; this visit's log-likelihoods
    molecules: np.ndarray


class Step:
    """From the drift after one visit to the drift after the next."""

    drift_after: np.ndarray  # its covariance

    def __init__(self, dynamics: Dynamics, visit: Visit, last: "Step | None") -> None:
        self.visit, self.load = visit, len(dynamics.slopes)
        settled = dynamics.drift_covariance
        self.persistence, self.drift_before = np.eye(len(settled)), settled
        if last:
            self.persistence = dynamics.persistence(visit.time - last.visit.time)
            self.drift_before = (
                settled + self.persistence @ (last.drift_after - settled) @ self.persistence.T
            )
        self.before = self.drift_before + dynamics.noise_covariance  # of the causes
        self.after = self.before
        if known := [self.load] * (visit.load is not None) + list(visit.activities):
            self.after = condition(
                np.zeros(len(settled)), self.before, known, np.zeros(1)
            ).covariance
        if visit.message:
            self._narrowed = narrow(self.after, visit.message.precision)
            self.after = self._narrowed[0]
        self.gain = np.linalg.solve(self.before, self.drift_before)  # causes × drift
        self.drift_after = self.drift_before - self.gain.T @ (self.before - self.after) @ self.gain

    def at(self, visit: Visit) -> "Step":
        """For another subject, whose every visit so far `measures_as` this one's."""
        step = copy(self)
        step.visit = visit
        return step

    def take(self, drift: np.ndarray, means: np.ndarray, pathogen: np.ndarray) -> Stepped:
        """`drift` is each path's after the last visit, and `means` its phase's at this one."""
        visit, drift = self.visit, drift @ self.persistence.T
        causes = expected = means + drift
        covariance, (load, molecules) = self.before, np.zeros((2, len(means)))
        if visit.load is not None and visit.log_load_scale is not None:
            update = condition(causes, covariance, [self.load], visit.load[pathogen, None])
            causes, covariance = update.means, update.covariance
            load = update.log_likelihood + visit.log_load_scale[pathogen]
        if visit.activities:
            values = np.array(list(visit.activities.values()))
            update = condition(causes, covariance, list(visit.activities), values)
            causes, molecules = update.means, update.log_likelihood
        if visit.message:
            update = absorb(causes, self._narrowed, visit.message)
            causes, molecules = update.means, molecules + update.log_likelihood
        return Stepped(drift + (causes - expected) @ self.gain, causes, load, molecules)


def smooth(
    steps: list[Step], means: np.ndarray, pathogen: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The causes given every visit, by Rauch, Tung and Striebel's backward pass.

    Takes and returns means as visits × paths × causes; also returns each visit's covariance.
    """
    drift, taken = np.zeros(means.shape[1:]), []
    for step, own in zip(steps, means, strict=True):
        taken.append(step.take(drift, own, pathogen))
        drift = taken[-1].drift
    causes, covariances = [taken[-1].causes], [steps[-1].after]
    spread = steps[-1].drift_after
    for step, later, result in zip(steps[-2::-1], steps[:0:-1], taken[-2::-1], strict=True):
        back = np.linalg.solve(later.drift_before, later.persistence).T
        news, narrowing = drift - result.drift @ later.persistence.T, later.drift_before - spread
        # The causes and the drift covary as `step.after @ step.gain`.
        to_causes, to_drift = step.after @ step.gain @ back, step.drift_after @ back
        causes.append(result.causes + news @ to_causes.T)
        covariances.append(step.after - to_causes @ narrowing @ to_causes.T)
        drift = result.drift + news @ to_drift.T
        spread = step.drift_after - to_drift @ narrowing @ to_drift.T
    return np.array(causes[::-1]), np.array(covariances[::-1])
