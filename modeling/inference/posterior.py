"""The exact posterior for samples that share a set of measurements."""

from dataclasses import dataclass, field

import numpy as np

from modeling.inference.gaussian import Message, absorb, blend, condition, narrow
from modeling.inference.panel import Panel, panel_for
from modeling.inference.parameters import Parameters

IMPOSSIBLE = -1e300
BLOCK = 256  # variances worked out at once, so that no molecules × molecules array is formed


@dataclass(frozen=True, eq=False)
class Evidence:
    """Standardised measurements. Each host has its own scale, so values are given by host."""

    log_prior: np.ndarray  # samples × outcome × pathogen × host, given the discrete evidence
    measured: np.ndarray  # positions of molecules
    values: dict[int, np.ndarray]  # possible host -> samples × measured
    load: np.ndarray | None = None  # samples × pathogen × host
    activities: dict[int, float] = field(default_factory=dict)  # module -> its activity
    # Logs of the scalings' Jacobians, which matter when the host or pathogen is unknown.
    log_value_scale: np.ndarray | float = 0.0  # host
    log_load_scale: np.ndarray | float = 0.0  # pathogen × host


@dataclass(frozen=True, eq=False)
class Scores:
    """The terms of the joint density, arranged for one discrete variable.

    Arrays are samples × its states × the ways that each state can come about.
    """

    prior: np.ndarray
    load: np.ndarray
    molecules: np.ndarray

    @property
    def base(self) -> np.ndarray:
        """Samples × states, before any measurement."""
        return normalise(log_sum(self.prior, -1))

    @property
    def raw(self) -> np.ndarray:
        """The model's own posterior, which is overconfident on real data."""
        return normalise(log_sum(self.prior + self.load + self.molecules, -1))


@dataclass(frozen=True, eq=False)
class Likelihoods:
    """The terms of the joint density. Arrays are samples × outcome × pathogen × host."""

    prior: np.ndarray
    load: np.ndarray
    molecules: np.ndarray

    @property
    def total(self) -> np.ndarray:
        return self.prior + self.load + self.molecules

    def scores(self, axis: int) -> Scores:
        """For the outcome (0), the pathogen (1) or the host (2)."""
        terms = (np.moveaxis(term, 1 + axis, 1) for term in (self.prior, self.load, self.molecules))
        return Scores(*(t.reshape(*t.shape[:2], t.shape[2] * t.shape[3]) for t in terms))


@dataclass(frozen=True, eq=False)
class Posterior:
    evidence: Evidence
    likelihoods: Likelihoods
    panels: dict[int, Panel]
    distance: np.ndarray  # samples × outcome × pathogen × host; squared Mahalanobis
    means: np.ndarray  # samples × outcome × pathogen × host × causes
    covariances: np.ndarray  # outcome × host × causes × causes

    @property
    def weights(self) -> np.ndarray:
        """Samples × outcome × pathogen × host: the raw posterior."""
        return normalise(self.likelihoods.total, (1, 2, 3))

    def causes(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first sample's cause means and variances, mixing the conditions by `weights`."""
        variances = np.diagonal(self.covariances, axis1=2, axis2=3)[:, None]
        return blend(weights, self.means[0], variances.clip(0))

    def levels(self, host: int) -> np.ndarray:
        """Outcome × pathogen × molecules: the first sample's expected levels."""
        causes = self.means[0, :, :, host]
        flat = causes.reshape(-1, causes.shape[-1])
        levels = self.panels[host].levels(self.evidence.values[host][0], flat)
        return levels.reshape(*causes.shape[:2], -1)

    def variances(self, host: int, targets: np.ndarray) -> np.ndarray:
        """Outcome × 1 × targets: the variances that go with `levels`."""
        blocks = []
        for block in np.array_split(targets, 1 + len(targets) // BLOCK):
            noise, slopes = self.panels[host].uncertainty(block)
            blocks.append(noise + (slopes @ self.covariances[:, host] * slopes).sum(-1))
        return np.hstack(blocks)[:, None].clip(0)


def infer(parameters: Parameters, evidence: Evidence) -> Posterior:
    """Condition on the evidence in every discrete state."""
    shape, causes = evidence.log_prior.shape, parameters.means.shape[-1]
    load, molecules, distance = np.zeros((3, *shape))
    means = np.zeros((*shape, causes))
    covariances = np.zeros((shape[1], shape[3], causes, causes))
    panels = {h: panel_for(parameters.responses[h], evidence.measured) for h in evidence.values}
    for host, panel in panels.items():
        message = panel.message(evidence.values[host])
        for outcome in range(shape[1]):
            at = np.s_[:, outcome, :, host]
            results = _in_state(parameters, evidence, message, outcome, host)
            load[at], molecules[at], distance[at] = (result.T for result in results[:3])
            means[at], covariances[outcome, host] = results[3].swapaxes(0, 1), results[4]
    load, molecules = load + evidence.log_load_scale, molecules + evidence.log_value_scale
    likelihoods = Likelihoods(evidence.log_prior, load, molecules)
    return Posterior(evidence, likelihoods, panels, distance, means, covariances)


def _in_state(
    parameters: Parameters, evidence: Evidence, message: Message, outcome: int, host: int
) -> tuple[np.ndarray, ...]:
    """Load's and molecules' log-likelihoods, distance, means (pathogen × samples), covariance."""
    means, covariance = parameters.means[outcome, :, host, None], parameters.covariances[outcome]
    load, activities = np.zeros((2, 1, 1))
    if evidence.load is not None:
        values = evidence.load[:, :, host].T[..., None]
        given = condition(means, covariance, [parameters.load], values)
        means, covariance, load = given.means, given.covariance, given.log_likelihood
    if evidence.activities:
        values = np.array(list(evidence.activities.values()))
        given = condition(means, covariance, list(evidence.activities), values)
        means, covariance, activities = given.means, given.covariance, given.log_likelihood
    update = absorb(means, narrow(covariance, message.precision), message)
    molecules = activities + update.log_likelihood
    return load, molecules, update.distance, update.means, update.covariance


def log_sum(logs: np.ndarray, axis: int) -> np.ndarray:
    """As SciPy's `logsumexp`, which is several times slower on small arrays."""
    if logs.shape[axis] == 1:
        return logs.squeeze(axis)
    most = logs.max(axis, keepdims=True).clip(IMPOSSIBLE)
    with np.errstate(divide="ignore"):
        return np.log(np.exp(logs - most).sum(axis)) + most.squeeze(axis)


def normalise(logs: np.ndarray, axis: int | tuple[int, ...] = -1) -> np.ndarray:
    """Probabilities from log weights; even ones if all are ruled out."""
    logs = logs.clip(IMPOSSIBLE)
    weights = np.exp(logs - logs.max(axis, keepdims=True))
    return weights / weights.sum(axis, keepdims=True)
