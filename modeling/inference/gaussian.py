"""Gaussian beliefs about the causes, and how evidence updates them."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lu_factor, lu_solve

LOG_2PI = float(np.log(2 * np.pi))


@dataclass(frozen=True, eq=False)
class Message:
    """What measured molecules say about the causes z, whatever their prior.

    The log-likelihood is `log_constant - (distance - 2 shift·z + z·precision·z) / 2`.
    """

    precision: np.ndarray  # causes × causes
    shift: np.ndarray  # samples × causes
    distance: np.ndarray  # samples
    log_constant: float


@dataclass(frozen=True, eq=False)
class Update:
    """A belief after some evidence. The leading axes are those of the prior's means."""

    means: np.ndarray  # ... × samples × causes
    covariance: np.ndarray  # causes × causes
    distance: np.ndarray  # ... × samples; the evidence's squared Mahalanobis distance
    log_likelihood: np.ndarray  # ... × samples


def narrow(covariance: np.ndarray, precision: np.ndarray) -> tuple[np.ndarray, float]:
    """The covariance after a message, and the log of the volume lost. Either may be singular."""
    factors = lu_factor(np.eye(len(covariance)) + covariance @ precision, check_finite=False)
    updated = lu_solve(factors, covariance, check_finite=False)
    return updated, np.log(np.abs(np.diag(factors[0]))).sum()


def absorb(means: np.ndarray, narrowed: tuple[np.ndarray, float], message: Message) -> Update:
    """Multiply a prior by a message, given what `narrow` made of its covariance."""
    updated, log_determinant = narrowed
    surprise = message.shift - means @ message.precision
    step = surprise @ updated
    distance = message.distance - ((message.shift + surprise) * means + surprise * step).sum(-1)
    log_likelihood = message.log_constant - (distance + log_determinant) / 2
    return Update(means + step, updated, distance, log_likelihood)


def condition(
    means: np.ndarray, covariance: np.ndarray, known: list[int], values: np.ndarray
) -> Update:
    """Fix the `known` causes at `values` (... × samples × known)."""
    block = covariance[np.ix_(known, known)]
    precision = np.linalg.inv(block)
    gain = precision @ covariance[known]
    surprise = values - means[..., known]
    distance = (surprise @ precision * surprise).sum(-1)
    log_likelihood = -(distance + np.linalg.slogdet(block)[1] + len(known) * LOG_2PI) / 2
    updated = covariance - covariance[:, known] @ gain
    return Update(means + surprise @ gain, updated, distance, log_likelihood)


def blend(
    weights: np.ndarray, means: np.ndarray, variances: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Means and variances of mixtures, whose components run along the axes of `weights`."""
    shares = weights / weights.sum()
    mean = np.tensordot(shares, means, weights.ndim)
    return mean, np.tensordot(shares, variances + (means - mean) ** 2, weights.ndim)
