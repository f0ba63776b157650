"""Summing out the molecules that were not measured, without a molecules × molecules matrix."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from modeling.cache import Cache
from modeling.inference.gaussian import LOG_2PI, Message
from modeling.inference.parameters import Response

FEW = 300  # up to here, the measured molecules' dense covariance is the cheaper thing to factorise


class Panel:
    """A set of measured molecules, and what their values would say.

    Everything follows from one operator on the molecules' inputs, N = Tᵀ Σ⁻¹ T, where T takes
    inputs to the measured levels and Σ is the covariance of those levels given the causes. It is
    held as `diag(direct) + link · solve(linkᵀ ·)`.
    """

    def __init__(self, response: Response, measured: np.ndarray) -> None:
        self.response, self.measured = response, measured
        self._solve: Callable[[np.ndarray], np.ndarray]
        few = len(measured) <= FEW and response.wiring.weights.nnz > 0
        log_determinant = self._from_measured() if few else self._from_hidden()
        self.log_constant = -(log_determinant + len(measured) * LOG_2PI) / 2
        effects = response.effects
        self._back = sparse.csc_array(self._link.T)
        self._linked = linked = (self._link.T @ effects).toarray()
        direct = (effects.T @ (effects * self._direct[:, None])).toarray()
        self.precision: np.ndarray = direct + linked.T @ self._solve(linked)

    def _from_measured(self) -> float:
        """Factorise the measured molecules' covariance."""
        noise = self.response.noise
        self._direct = np.zeros_like(noise)
        self._link = self.response.wiring.reach[self.measured].T
        covariance = ((self._link.T * noise) @ self._link).toarray()
        self._solve = np.linalg.inv(covariance).__matmul__
        return np.linalg.slogdet(covariance)[1]

    def _from_hidden(self) -> float:
        """Factorise the precision of the unmeasured molecules that have a measured descendant."""
        wiring, noise = self.response.wiring, self.response.noise
        relevant = wiring.ancestors(self.measured)
        self._direct = relevant / noise
        hidden = wiring.system[:, np.setdiff1d(np.flatnonzero(relevant), self.measured)]
        self._link = sparse.csc_array(hidden * self._direct[:, None])
        log_determinant = np.log(noise[relevant]).sum()
        if not hidden.shape[1]:
            self._solve = np.negative
            return log_determinant
        block = sparse.csc_array(-hidden.T @ self._link)
        factors = splu(block, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
        self._solve = factors.solve
        return log_determinant + np.log(np.abs(factors.U.diagonal())).sum()

    def weigh(self, inputs: np.ndarray) -> np.ndarray:
        """N · inputs, for molecules × columns."""
        return self._direct[:, None] * inputs + self._link @ self._solve(self._back @ inputs)

    def inputs(self, values: np.ndarray) -> np.ndarray:
        """Molecules × samples: inputs, beyond the intercepts, that would give these values."""
        levels = np.zeros((len(self._direct), len(values)))
        levels[self.measured] = (values - self.response.baseline[self.measured]).T
        return self.response.wiring.system @ levels

    def message(self, values: np.ndarray, carried: np.ndarray | float = 0.0) -> Message:
        """What these values (samples × measured) say about the causes.

        `carried` (molecules × samples) is added to the intercepts.
        """
        inputs = self.inputs(values) - carried
        weighed = self.weigh(inputs)
        shift = (self.response.effects.T @ weighed).T
        distance = np.einsum("ij,ij->j", inputs, weighed)
        return Message(self.precision, shift, distance, self.log_constant)

    def pull(self, values: np.ndarray, causes: np.ndarray) -> np.ndarray:
        """Molecules × rows of `causes`: one sample's expected noise, over its variance."""
        return self.weigh(self.inputs(values[None]) - self.response.effects @ causes.T)

    def levels(self, values: np.ndarray, causes: np.ndarray) -> np.ndarray:
        """Rows of `causes` × molecules: every expected level, given one sample's values."""
        response = self.response
        inputs = response.effects @ causes.T + response.noise[:, None] * self.pull(values, causes)
        return response.baseline + response.wiring.downstream(inputs).T

    def uncertainty(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The targets' variances given the causes, and their slopes (targets × causes) on them."""
        rows, reach = self.response.wiring.upstream(targets)
        noise = self.response.noise[rows, None] * reach
        linked = self._back[:, rows] @ noise
        solved, direct = self._solve(linked), reach - self._direct[rows, None] * noise
        variances = np.einsum("ij,ij->j", noise, direct) - np.einsum("ij,ij->j", linked, solved)
        slopes = self.response.effects[rows].T @ direct - self._linked.T @ solved
        return variances.clip(0), slopes.T


def panel_for(response: Response, measured: np.ndarray) -> Panel:
    """A panel, reused while only the values change, as when a slider is dragged."""
    return _recent_panel(response, measured.astype(np.intp).tobytes())


@Cache(budget=1e8, most=32)  # one for each person who is asking
def _recent_panel(response: Response, measured: bytes) -> Panel:
    return Panel(response, np.frombuffer(measured, np.intp))
