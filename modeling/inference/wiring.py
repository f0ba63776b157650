"""How a change in one molecule travels along the edges."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.sparse.linalg import SuperLU, splu

BLOCK = 256  # columns solved at once, so that no molecules × molecules array is formed


@dataclass(frozen=True, eq=False)
class Wiring:
    """The weights B of an acyclic network: `weights[i, j]` is the effect of j on i."""

    weights: sparse.csr_array

    @cached_property
    def system(self) -> sparse.csc_array:
        """I - B, which turns levels into what each molecule receives from outside the network."""
        return sparse.csc_array(sparse.eye_array(self.weights.shape[0]) - self.weights)

    @cached_property
    def _factors(self) -> tuple[np.ndarray, SuperLU]:
        """The molecules that have edges, and their block of I - B ready to solve."""
        # SciPy numbers strong components in topological order, in which there is no fill-in.
        order = np.argsort(connected_components(self.weights, connection="strong")[1])
        order = order[np.isin(order, np.concatenate(self.weights.nonzero()))]
        block = sparse.csc_array(self.system[order][:, order])
        return order, splu(block, permc_spec="NATURAL", diag_pivot_thresh=0, relax=1, panel_size=1)

    def downstream(self, inputs: np.ndarray) -> np.ndarray:
        """(I - B)⁻¹ inputs: the levels that these inputs lead to."""
        return self._solve(inputs, "N")

    def upstream(self, readouts: np.ndarray) -> np.ndarray:
        """(I - B)⁻ᵀ readouts: how much each molecule's input moves these readouts."""
        return self._solve(readouts, "T")

    def _solve(self, right: np.ndarray, transpose: str) -> np.ndarray:
        solved = np.array(right, dtype=float)
        if self.weights.count_nonzero():
            order, factors = self._factors
            solved[order] = factors.solve(solved[order], trans=transpose)
        return solved

    def reach(self, molecules: np.ndarray) -> np.ndarray:
        """Molecules × chosen: how much each molecule's input moves each chosen molecule."""
        picks = np.zeros((self.weights.shape[0], len(molecules)))
        picks[molecules, np.arange(len(molecules))] = 1
        return self.upstream(picks)

    def ancestors(self, molecules: np.ndarray) -> np.ndarray:
        """A mask of these molecules and of all that are upstream of them."""
        return np.isfinite(dijkstra(abs(self.weights), indices=molecules, min_only=True))

    def spread(self, noise: np.ndarray) -> np.ndarray:
        """Each molecule's variance when inputs are independent with variances `noise`."""
        variances = noise.copy()
        children = np.unique(self.weights.nonzero()[0])
        for start in range(0, len(children), BLOCK):
            block = children[start : start + BLOCK]
            variances[block] = noise @ self.reach(block) ** 2
        return variances
