"""A small table-based network, summed by variable elimination."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

OUTCOME, PATHOGEN, HOST = "outcome", "pathogen", "host"
CONDITIONS = (OUTCOME, PATHOGEN, HOST)  # the axes of every array over discrete states


@dataclass(frozen=True, eq=False)
class Variable:
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: np.ndarray  # parents × states; sums to one over the last axis


@dataclass(frozen=True, eq=False)
class DiscreteNetwork:
    variables: dict[str, Variable]

    def joint(self, targets: Sequence[str], evidence: Mapping[str, int]) -> np.ndarray:
        """P(targets | evidence), one axis a target. Evidence gives the position of a state."""
        axis = {name: i for i, name in enumerate(self.variables)}
        operands: list = []
        for name, variable in self.variables.items():
            table = variable.table
            if name in evidence:
                table = table * np.eye(len(variable.states))[evidence[name]]
            operands += [table, [axis[n] for n in (*variable.parents, name)]]
        joint = np.einsum(*operands, [axis[name] for name in targets], optimize=len(axis) > 4)
        return joint / joint.sum()

    def log_prior(self, codes: Mapping[str, np.ndarray], samples: int) -> np.ndarray:
        """Samples × outcome × pathogen × host, given each sample's codes (-1 is unknown)."""
        table = np.array([*codes.values(), np.zeros(samples)], dtype=int).T
        distinct, which = np.unique(table, axis=0, return_inverse=True)
        known = [{n: c for n, c in zip(codes, row, strict=False) if c >= 0} for row in distinct]
        with np.errstate(divide="ignore"):
            return np.log([self.joint(CONDITIONS, evidence) for evidence in known])[which]
