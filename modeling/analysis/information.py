"""What to measure next: molecules chosen greedily by expected information about the outcome.

Given the evidence, the unmeasured molecules are taken to be Gaussian in each outcome, with one
covariance. Each pick is conditioned on before the next, so that its near copies lose their worth.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri

from modeling.inference.posterior import normalise
from modeling.inference.verdict import Verdict

SHORTLIST = 32  # by difference in expected level; only these need their costly variances
HOSTS = 128  # imagined in each outcome, to average over what the measurements might show
NOISE = ndtri((np.arange(HOSTS) + 0.5) / HOSTS)
NO_DIFFERENCE = 1e-6  # standard deviations


class Unmeasured:
    """The molecules' means in each outcome and their covariance, given one sample's evidence."""

    def __init__(self, verdict: Verdict) -> None:
        posterior, host = verdict.batch.posterior, verdict.batch.host
        weights = verdict.weights[..., host].clip(1e-300)
        weights, causes = weights / weights.sum(), posterior.means[0, :, :, host]
        shares, self._panel = weights.sum(axis=1), posterior.panels[host]
        usual = np.einsum("yp,ypq->yq", weights / shares[:, None], causes)
        self.means: np.ndarray = self._panel.levels(posterior.evidence.values[host][0], usual)
        # An unknown pathogen or course spreads the causes within an outcome.
        offsets = (np.sqrt(weights)[..., None] * (causes - usual[:, None])).reshape(
            weights.size, -1
        )
        self._causes = np.tensordot(shares, posterior.covariances[:, host], 1) + offsets.T @ offsets
        self._explained = np.zeros((0, self.means.shape[-1]))  # by each pick so far
        self._variances = np.full(self.means.shape[-1], np.nan)
        self._slopes: dict[int, np.ndarray] = {}  # on the causes

    def variances(self, molecules: np.ndarray) -> np.ndarray:
        if len(new := molecules[np.isnan(self._variances[molecules])]):
            noise, slopes = self._panel.uncertainty(new)
            self._variances[new] = noise + (slopes @ self._causes * slopes).sum(axis=1)
            self._slopes |= zip(new.tolist(), slopes, strict=True)
        explained = np.square(self._explained[:, molecules]).sum(axis=0)
        return (self._variances[molecules] - explained).clip(1e-9)

    def _covariances(self, molecule: int) -> np.ndarray:
        """Every molecule's with this one."""
        self.variances(np.array([molecule]))
        response, noise = self._panel.response, self._panel.response.noise[:, None]
        rows, reach = response.wiring.upstream(np.array([molecule]))
        inputs = response.effects @ (self._causes @ self._slopes[molecule][:, None])
        inputs[rows] += noise[rows] * reach
        own = response.wiring.downstream(inputs - noise * self._panel.weigh(inputs))
        return own[:, 0] - self._explained[:, molecule] @ self._explained

    def measure(self, molecule: int) -> None:
        """From here on, means and variances are of what this molecule leaves unexplained."""
        column = self._covariances(molecule)
        variance = max(column[molecule], 1e-9)
        self.means = self.means - np.outer(self.means[:, molecule], column / variance)
        self._explained = np.vstack([self._explained, column / np.sqrt(variance)])


def most_informative(verdict: Verdict, layer: str | None = None) -> Iterator[tuple[int, float]]:
    """Molecules' positions, best first, each with the bits that it adds to those before it."""
    predictor, batch, curve = verdict.predictor, verdict.batch, verdict.curve()
    if curve is None:
        return
    free = predictor.scales[batch.host].varied
    free[batch.measured] = False
    if layer:
        free &= np.array(predictor.molecules.layers) == layer
    unmeasured, prior = Unmeasured(verdict), verdict.probabilities[0]
    votes = np.zeros_like(unmeasured.means)
    if signatures := predictor.voters(batch):
        weights = signatures.weights(np.arange(len(free)))
        votes = curve.votes.random[-1].mean() * np.tensordot(curve.mix, weights, 1)
    beliefs, rng = np.tile(prior, (len(prior), HOSTS, 1)), np.random.default_rng(0)
    for size in len(batch.measured) + 1 + np.arange(free.sum()):
        # A temperature T shrinks log-likelihood ratios as would gaps √T times as wide.
        network = np.sqrt(curve.at(size, 1).mean()) * unmeasured.means
        gaps = np.ptp(network + votes, axis=0) * free
        best = np.flatnonzero(gaps >= np.sort(gaps)[-SHORTLIST:][0])
        best = best[np.argsort(-gaps[best], kind="stable")[:SHORTLIST]]
        if not len(best := best[gaps[best] > NO_DIFFERENCE]):
            return
        spread = np.sqrt(unmeasured.variances(best))
        # A signature's vote is a slope in log-odds, as from a gap of that slope times the variance.
        means = network[:, best] / spread + votes[:, best] * spread
        after, bits = expected_information(prior, beliefs, means, rng.permutation(NOISE))
        pick = int(bits.argmax())
        yield int(best[pick]), float(bits[pick])
        beliefs, free[best[pick]] = after[pick], False
        unmeasured.measure(int(best[pick]))


def expected_information(
    prior: np.ndarray, beliefs: np.ndarray, means: np.ndarray, noise: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each of some measurements, the beliefs after it and the bits that it brings.

    `beliefs` are true outcome × imagined hosts × outcomes, `means` are outcomes × measurements in
    standard deviations, and `noise` is each imagined host's.
    """
    # Outcomes go first meanwhile: NumPy is slow at sums over a short last axis.
    before = np.ascontiguousarray(np.moveaxis(beliefs, -1, 0)[:, None]).clip(1e-300)
    values = means.T[:, :, None] + noise
    logs = np.log(before) - (values - means[..., None, None]) ** 2 / 2
    after = normalise(np.ascontiguousarray(logs), 0)
    moved = (after * np.log(after.clip(1e-300) / before)).sum(axis=0).mean(axis=-1)
    return np.moveaxis(after, 0, -1), moved @ prior / np.log(2)
