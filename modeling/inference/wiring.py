"""How a change in one molecule travels along the edges."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.sparse.linalg import SuperLU, splu

NEGLIGIBLE = 1e-15  # influence that has faded to rounding error, which keeps long chains sparse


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
        levels = np.array(inputs, dtype=float)
        if self.weights.data.any():
            order, factors = self._factors
            levels[order] = factors.solve(levels[order])
        return levels

    @cached_property
    def reach(self) -> sparse.csr_array:
        """(I - B)⁻¹, which is sparse: each row holds only a molecule's ancestors."""
        depth, linked = np.zeros(self.weights.shape[0], int), abs(self.weights)
        deeper = np.ones(len(depth), bool)
        while (deeper := linked @ deeper > 0).any():
            depth += deeper
        order, ends = np.argsort(depth, kind="stable"), np.cumsum(np.bincount(depth))
        weights = self.weights[order][:, order]
        own = sparse.eye_array(len(depth), format="csr")[order]
        reach = own[: ends[0]]
        for start, end in pairwise(ends):
            rows = weights[start:end, :start] @ reach + own[start:end]
            rows.data[np.abs(rows.data) < NEGLIGIBLE] = 0
            rows.eliminate_zeros()
            reach = sparse.vstack([reach, rows], "csr")
        return reach[np.argsort(order)]

    def upstream(self, molecules: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """These molecules and their ancestors, and the effect of each (a row) on each of these."""
        reach = self.reach
        spans = [np.arange(reach.indptr[at], reach.indptr[at + 1]) for at in molecules]
        entries = np.concatenate([np.zeros(0, int), *spans])
        rows, places = np.unique(reach.indices[entries], return_inverse=True)
        effects = np.zeros((len(rows), len(spans)))
        effects[places, np.repeat(np.arange(len(spans)), list(map(len, spans)))] = reach.data[
            entries
        ]
        return rows, effects

    def ancestors(self, molecules: np.ndarray) -> np.ndarray:
        """A mask of these molecules and of all that are upstream of them."""
        return np.isfinite(dijkstra(abs(self.weights), indices=molecules, min_only=True))
