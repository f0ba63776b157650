"""Ridge regressions on whichever molecules are measured, which vote beside the network.

The network lets a molecule speak mainly through its module. These catch what that misses: a few
markers that stand alone, or a faint difference spread over all.
"""

from dataclasses import dataclass
from functools import cached_property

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
        return _solved(self, measured.astype(np.intp).tobytes()).weights

    def votes(self, values: np.ndarray, measured: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Samples × kinds × outcomes."""
        return np.tensordot(self._apart(values, measured, times), self.weights(measured), (1, 2))

    def doubt(self, values: np.ndarray, measured: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Samples × kinds: the votes' variances, were each weight's error its own."""
        errors = _solved(self, measured.astype(np.intp).tobytes()).variances
        return self._apart(values, measured, times) ** 2 @ errors.T

    def _apart(self, values: np.ndarray, measured: np.ndarray, times: np.ndarray) -> np.ndarray:
        timed = between_knots(np.nan_to_num(times), self.knots) * ~np.isnan(times)[:, None]
        usual = self.usual.take(measured, axis=1)
        return values - np.column_stack([timed, np.isnan(times)]) @ usual


class _Solved:
    """The regressions on some molecules, by Woodbury's identity."""

    def __init__(self, signatures: Signatures, measured: np.ndarray) -> None:
        self._components = components = signatures.components.take(measured, axis=1)
        self._rest, self._noise = signatures.rest[measured], signatures.noise
        squares = np.einsum("ij,ij->j", components, components, dtype=float) + self._rest
        cross, weights = signatures.with_outcome[:, measured], []
        self._inverses = []  # for each kind: of the diagonal, and of the components' small matrix
        for relevance, penalty in zip(
            signatures.relevance[:, measured], signatures.penalties, strict=True
        ):
            least = LEAST_PENALTY * relevance.max(initial=0)
            ridge = max(penalty * relevance @ squares, least, 1e-300)
            root = np.sqrt(diagonal := relevance / (ridge + relevance * self._rest))
            scaled = components * root
            core = np.linalg.inv(np.eye(len(scaled)) + scaled @ scaled.T)
            weights.append(cross * diagonal - (cross * root) @ scaled.T @ core @ scaled * root)
            self._inverses.append((diagonal, core))
        self.weights = np.array(weights)

    @cached_property
    def variances(self) -> np.ndarray:
        """Kinds × measured. Only intervals need them, and they cost more than the weights."""
        components, variances = self._components.astype(float), []
        for diagonal, core in self._inverses:
            through = core @ components
            variances.append((np.einsum("ij,ij->j", through, through) + self._rest) * diagonal**2)
        return self._noise * np.array(variances)


@Cache(budget=1e8, most=32)
def _solved(signatures: Signatures, measured: bytes) -> _Solved:
    """Kept while only the values change."""
    return _Solved(signatures, np.frombuffer(measured, np.intp))
