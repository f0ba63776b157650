"""Ridge regressions on whichever molecules are measured, which vote beside the network.

The network lets a molecule speak mainly through its module. These catch what that misses: a few
markers that stand alone, or a faint difference spread over all.
"""

from dataclasses import dataclass

import numpy as np

from modeling.cache import Cache
from modeling.inference.temporal.dynamics import between_knots

KINDS = ("broad", "focused")
LEAST_PENALTY = 5.0  # subjects; holds back a regression on very few molecules


@dataclass(frozen=True, eq=False)
class Signatures:
    """Sums from which a ridge regression on any set of molecules can be solved."""

    components: np.ndarray  # few × molecules; their products are most of the molecules' products
    rest: np.ndarray  # molecules; what the components leave of each one's sum of squares
    with_outcome: np.ndarray  # outcomes × molecules; sums of products
    relevance: np.ndarray  # kinds × molecules; each weight's prior variance, up to a factor
    penalties: np.ndarray  # kinds; as shares of the measured molecules' sum of squares
    noise: float  # the outcome's variance
    knots: np.ndarray  # times; one, in a fit without time
    usual: np.ndarray  # (each knot, then any time) × molecules: the levels that vote for nothing

    def weights(self, measured: np.ndarray) -> np.ndarray:
        """Kinds × outcomes × measured."""
        return _solved(self, measured.astype(np.intp).tobytes())[0]

    def votes(self, values: np.ndarray, measured: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Samples × kinds × outcomes."""
        return np.tensordot(self._apart(values, measured, times), self.weights(measured), (1, 2))

    def doubt(self, values: np.ndarray, measured: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Samples × kinds: the votes' variances, were each weight's error its own."""
        errors = _solved(self, measured.astype(np.intp).tobytes())[1]
        return self._apart(values, measured, times) ** 2 @ errors.T

    def _apart(self, values: np.ndarray, measured: np.ndarray, times: np.ndarray) -> np.ndarray:
        timed = between_knots(np.nan_to_num(times), self.knots) * ~np.isnan(times)[:, None]
        return values - np.column_stack([timed, np.isnan(times)]) @ self.usual[:, measured]


@Cache(budget=1e8, most=32)
def _solved(signatures: Signatures, key: bytes) -> tuple[np.ndarray, np.ndarray]:
    """Weights and their variances, by Woodbury's identity. Kept while only the values change."""
    measured = np.frombuffer(key, np.intp)
    components, rest = signatures.components[:, measured].astype(float), signatures.rest[measured]
    squares, cross = np.square(components).sum(axis=0) + rest, signatures.with_outcome[:, measured]
    weights, errors = [], []
    for relevance, penalty in zip(
        signatures.relevance[:, measured], signatures.penalties, strict=True
    ):
        ridge = max(penalty * relevance @ squares, LEAST_PENALTY * relevance.max(initial=0), 1e-300)
        inverse = relevance / (ridge + relevance * rest)
        scaled = components * inverse
        through = np.linalg.inv(np.eye(len(scaled)) + scaled @ components.T) @ scaled
        weights.append(cross * inverse - cross @ scaled.T @ through)
        errors.append(np.square(through).sum(axis=0) + rest * inverse**2)
    return np.array(weights), signatures.noise * np.array(errors)
