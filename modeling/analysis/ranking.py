"""The paper's two KL scores, for all molecules or all modules at once."""

from dataclasses import dataclass

import numpy as np

from modeling.analysis.contrast import Contrast
from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.inference.gaussian import blend, condition
from modeling.inference.parameters import Parameters
from modeling.inference.posterior import Likelihoods, Scores


@dataclass(frozen=True, eq=False)
class Marginals:
    """The distribution of each molecule or module in one host: a Gaussian in each condition."""

    weights: np.ndarray  # outcome × pathogen
    means: np.ndarray  # outcome × pathogen × items
    variances: np.ndarray  # outcome × 1 × items

    def within(self, outcomes: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """Means and variances among hosts with any of these outcomes."""
        return blend(self.weights[outcomes], self.means[outcomes], self.variances[outcomes])

    def expression(self, contrast: Contrast) -> tuple[np.ndarray, np.ndarray]:
        """KL(sensitive ‖ tolerant) between moment-matched Gaussians, and the gap in means."""
        mean, variance = self.within([contrast.focus])
        other_mean, other_variance = self.within(contrast.against)
        gap, ratio = mean - other_mean, other_variance / variance
        return (ratio - 1 - np.log(ratio) + gap**2 / variance).clip(0) / 2, gap

    def scores(self, values: np.ndarray) -> Scores:
        """Items × outcomes: each item's evidence, were it alone measured, at its own value."""
        logs = -((values - self.means) ** 2 / self.variances + np.log(self.variances)) / 2
        logs = np.moveaxis(logs, -1, 0)[..., None]
        prior = np.broadcast_to(np.log(self.weights)[..., None], logs.shape)
        return Likelihoods(prior, np.zeros_like(logs), logs).scores(0)


def marginals(parameters: Parameters, host: int, *, of_modules: bool, adjusted: bool) -> Marginals:
    """`adjusted` compares outcomes at the average load and with the same mix of pathogens."""
    weights = parameters.discrete.joint((OUTCOME, PATHOGEN), {HOST: host})
    means, covariances = parameters.means[:, :, host], parameters.covariances
    if adjusted:
        weights = np.outer(weights.sum(axis=1), weights.sum(axis=0))
        pairs = zip(means, covariances, strict=True)
        given = [condition(m, c, [parameters.load], np.zeros(1)) for m, c in pairs]
        means = np.array([update.means for update in given])
        covariances = np.array([update.covariance for update in given])
    if of_modules:
        variances = np.diagonal(covariances, axis1=1, axis2=2)[:, None]
        return Marginals(
            weights, means[..., : parameters.modules], variances[..., : parameters.modules]
        )
    response = parameters.responses[host]
    effects = response.total_effects
    variances = response.total_noise + (effects @ covariances * effects).sum(axis=-1)
    return Marginals(weights, response.baseline + means @ effects.T, variances[:, None])


def divergence(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """KL(first ‖ second) between rows of probabilities."""
    return (first * np.log(first.clip(1e-300) / second.clip(1e-300))).sum(axis=-1).clip(0)
