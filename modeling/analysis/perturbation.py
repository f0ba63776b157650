"""Simulated experiments on one host's profile, in standardised units.

The host's noise terms are kept as the evidence suggests them, the change travels downstream, and
the measured molecules' new levels are scored by the intact model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from modeling.cache import Cache
from modeling.inference.parameters import Response
from modeling.inference.posterior import Likelihoods, Posterior
from modeling.inference.verdict import Verdict
from modeling.inference.wiring import Wiring


@dataclass(frozen=True)
class Change:
    cuts: Sequence[tuple[int, int]] = ()  # source, target
    molecules: Mapping[int, float] = field(default_factory=dict)  # clamped, to these levels
    modules: Mapping[int, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Profile:
    levels: np.ndarray  # molecules
    causes: np.ndarray

    @classmethod
    def of(cls, posterior: Posterior, weights: np.ndarray, host: int) -> "Profile":
        """The first sample's expected profile, mixing outcome × pathogen by `weights`."""
        shares = weights / weights.sum()
        parts = posterior.levels(host), posterior.means[0, :, :, host]
        return cls(*(np.tensordot(shares, part, 2) for part in parts))


def without(response: Response, cuts: Sequence[tuple[int, int]]) -> Response:
    """The response with these edges removed; their targets get the training mean, zero."""
    return replace(response, wiring=Wiring(_uncut(response.wiring, cuts)))


def _uncut(wiring: Wiring, cuts: Sequence[tuple[int, int]]) -> sparse.csr_array:
    sources, targets = np.array(list(set(cuts)), dtype=int).reshape(-1, 2).T
    cut = sparse.csr_array((np.ones(len(sources)), (targets, sources)), wiring.weights.shape)
    return wiring.weights - wiring.weights * cut


def perturb(response: Response, profile: Profile, change: Change) -> np.ndarray:
    """Every molecule's level after the change."""
    causes = profile.causes.copy()
    causes[list(change.modules)] = list(change.modules.values())
    inputs = response.wiring.system @ profile.levels + response.effects @ (causes - profile.causes)
    inputs[list(change.molecules)] = list(change.molecules.values())
    return _rewired(response.wiring, tuple(change.cuts), tuple(change.molecules)).downstream(inputs)


@Cache(budget=1e8, most=4)  # the same change is made in host after host, and at dose after dose
def _rewired(wiring: Wiring, cuts: tuple[tuple[int, int], ...], clamped: tuple[int, ...]) -> Wiring:
    free = np.ones(wiring.weights.shape[0])
    free[list(clamped)] = 0
    return Wiring(sparse.csr_array(_uncut(wiring, cuts) * free[:, None]))


def screen(
    posterior: Posterior, profile: Profile, host: int, sources: np.ndarray, targets: np.ndarray
) -> Likelihoods:
    """The likelihoods after cutting each edge alone, exactly: one "sample" an edge.

    A cut moves one molecule's input, so the message's shift moves along one row of N · effects,
    and each condition's log-likelihood is quadratic in that.
    """
    panel, before = posterior.panels[host], posterior.likelihoods
    response = panel.response
    steps = _steps(response, profile, sources, targets)
    slopes = panel.weigh(response.effects.toarray())
    linear = posterior.means[0, :, :, host] @ slopes.T
    quadratic = (slopes @ posterior.covariances[:, host] * slopes).sum(axis=-1)[:, None]
    gains = steps * linear[..., targets] + steps**2 / 2 * quadratic[..., targets]
    molecules = before.molecules[..., [host]] + np.moveaxis(gains, -1, 0)[..., None]
    prior, load = (
        np.broadcast_to(t[..., [host]], molecules.shape) for t in (before.prior, before.load)
    )
    return Likelihoods(prior, load, molecules)


def screen_votes(
    verdict: Verdict, profile: Profile, host: int, sources: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """Edges × outcomes: what each cut adds to the signatures' votes."""
    response = verdict.predictor.parameters.responses[host]
    by_input = response.wiring.reach[verdict.batch.measured].T @ verdict.leverage
    return _steps(response, profile, sources, targets)[:, None] * by_input[targets]


def _steps(
    response: Response, profile: Profile, sources: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """How far each cut moves its target's input."""
    return -response.wiring.weights[targets, sources] * profile.levels[sources]
