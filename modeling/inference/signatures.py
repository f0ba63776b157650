"""Weighted sums of molecules that vote on the outcome beside the network.

The network lets a molecule speak mainly through its module. These catch what that misses: a few
markers that stand alone, or a faint difference spread over all.
"""

from dataclasses import dataclass

import numpy as np

from modeling.inference.temporal.dynamics import between_knots

KINDS = ("broad", "focused")


@dataclass(frozen=True, eq=False)
class Signatures:
    weights: np.ndarray  # kinds × outcomes × molecules
    errors: np.ndarray  # kinds × molecules; the weights' variances
    knots: np.ndarray  # times; one, in a fit without time
    usual: np.ndarray  # (each knot, then any time) × molecules: the levels that vote for nothing

    def votes(self, values: np.ndarray, measured: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Samples × kinds × outcomes. A molecule that is not measured abstains."""
        return np.tensordot(
            self._apart(values, measured, times), self.weights[..., measured], (1, 2)
        )

    def doubt(self, values: np.ndarray, measured: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Samples × kinds: the votes' variances, were each weight's error its own."""
        return self._apart(values, measured, times) ** 2 @ self.errors[:, measured].T

    def _apart(self, values: np.ndarray, measured: np.ndarray, times: np.ndarray) -> np.ndarray:
        timed = between_knots(np.nan_to_num(times), self.knots) * ~np.isnan(times)[:, None]
        return values - np.column_stack([timed, np.isnan(times)]) @ self.usual[:, measured]
