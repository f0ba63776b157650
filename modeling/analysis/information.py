"""What to measure next: the expected information about the outcome in one more molecule."""

import numpy as np

from modeling.inference.gaussian import blend
from modeling.inference.posterior import log_sum
from modeling.inference.verdict import Verdict

SHORTLIST = 64  # by difference in expected level; only these need their costly variances
NODES, NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(15)


def most_informative(
    verdict: Verdict, levels: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Positions and bits, best first. `levels` are outcome × pathogen × molecules."""
    batch = verdict.batch
    weights = verdict.weights[..., batch.host].clip(1e-300)
    gaps = np.ptp([blend(w, m, 0 * m)[0] for w, m in zip(weights, levels, strict=True)], axis=0)
    gaps[batch.measured] = 0
    gaps[~verdict.predictor.scales[batch.host].varied] = 0
    best = np.argsort(-gaps, kind="stable")[: max(SHORTLIST, count)]
    best = best[gaps[best] > 1e-9]
    parts = zip(
        weights, levels[..., best], batch.posterior.variances(batch.host, best), strict=True
    )
    means, variances = np.swapaxes([blend(*part) for part in parts], 0, 1)
    # A temperature T shrinks log-likelihood ratios as would gaps √T times as wide.
    curve = verdict.curve()
    heat = float(curve.at(len(batch.measured) + 1, 1).mean()) if curve else 0.0
    bits = mutual_information(verdict.probabilities[0], means * np.sqrt(heat), variances, heat)
    order = np.argsort(-bits, kind="stable")[:count]
    order = order[bits[order] > 1e-9]
    return best[order], bits[order]


def mutual_information(
    prior: np.ndarray, means: np.ndarray, variances: np.ndarray, heat: float = 1.0
) -> np.ndarray:
    """Bits between a state and each of some Gaussians (states × items), by quadrature."""
    pooled = prior @ variances
    variances = pooled + min(heat, 1) * (variances - pooled)
    values = means[:, None] + np.sqrt(variances)[:, None] * NODES[:, None]
    logs = -((values[:, :, None] - means) ** 2 / variances + np.log(variances)) / 2
    own = np.einsum("snsi->sni", logs)
    mixed = log_sum(logs + np.log(prior.clip(1e-300))[:, None], 2)
    return np.einsum("s,n,sni->i", prior, NODE_WEIGHTS / NODE_WEIGHTS.sum(), own - mixed) / np.log(
        2
    )
