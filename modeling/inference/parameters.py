"""The parameters of the one engine behind B0, B1, B2 and B3.

Given the discrete states, the causes are Gaussian and the molecules solve

    (I - B) levels = intercepts + effects · causes + noise.

The causes are the modules' activities (the paper's h), the load (ξ), and one indicator for each
outcome (λ) and pathogen (η). An indicator is a cause with no variance, so acting on a module and
acting directly on a molecule are the same calculation.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from modeling.inference.discrete import DiscreteNetwork
from modeling.inference.wiring import Wiring


@dataclass(frozen=True, eq=False)
class Response:
    """How one host's molecules follow the causes and each other."""

    wiring: Wiring
    intercepts: np.ndarray  # molecules
    effects: sparse.csr_array  # molecules × causes
    noise: np.ndarray  # molecules; variances

    @cached_property
    def baseline(self) -> np.ndarray:
        """Levels when every cause is zero."""
        return self.wiring.downstream(self.intercepts)

    @cached_property
    def total_effects(self) -> np.ndarray:
        """Molecules × causes, directly and through the network."""
        return self.wiring.downstream(self.effects.toarray())

    @cached_property
    def total_noise(self) -> np.ndarray:
        """Each molecule's variance when the causes are held fixed."""
        reach = self.wiring.reach
        squares = sparse.csr_array((reach.data**2, reach.indices, reach.indptr), reach.shape)
        return squares @ self.noise


@dataclass(frozen=True, eq=False)
class Parameters:
    discrete: DiscreteNetwork
    modules: int  # the causes start with this many activities; the load comes next
    means: np.ndarray  # outcome × pathogen × host × causes
    covariances: np.ndarray  # outcome × causes × causes
    responses: tuple[Response, ...]  # one a host

    @property
    def load(self) -> int:
        """The load's position among the causes."""
        return self.modules


def indicators(outcomes: int, pathogens: int) -> np.ndarray:
    """Outcome × pathogen × indicators: the last causes, in each condition."""
    outcome, pathogen = np.indices((outcomes, pathogens))
    return np.concatenate([np.eye(outcomes)[outcome], np.eye(pathogens)[pathogen]], axis=-1)
