"""A known model, and samples drawn from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN, DiscreteNetwork, Variable
from modeling.inference.parameters import Parameters, Response, indicators
from modeling.inference.wiring import Wiring
from modeling.molecules import Molecules
from modeling.network.edges import edge_table
from modeling.study.study import Study

SIMULATED_HOST = "simulated host"


@dataclass(frozen=True, eq=False)
class Truth:
    """Modules and the load have unit variance around the means that these effects give them."""

    molecules: Molecules
    outcomes: tuple[str, ...]
    pathogens: tuple[str, ...]
    assignment: np.ndarray  # molecules; a module, or -1
    loadings: np.ndarray  # molecules
    noise: np.ndarray  # molecules; variances
    weights: sparse.csr_array  # target × source
    direct: np.ndarray  # molecules × outcomes
    by_outcome: np.ndarray  # outcomes × modules
    by_pathogen: np.ndarray  # pathogens × modules
    by_load: np.ndarray  # modules
    load: np.ndarray  # outcomes; the mean load

    @cached_property
    def response(self) -> Response:
        count, members = len(self.molecules), np.flatnonzero(self.assignment >= 0)
        ends, shape = (members, self.assignment[members]), (count, len(self.by_load) + 1)
        loadings = sparse.csr_array((self.loadings[members], ends), shape)
        unused = sparse.csr_array((count, len(self.pathogens)))
        effects = sparse.hstack([loadings, sparse.csr_array(self.direct), unused], "csr")
        return Response(Wiring(self.weights), np.zeros(count), effects, self.noise)

    @cached_property
    def parameters(self) -> Parameters:
        """The same model as the engine holds it, with all discrete states equally likely."""
        through_load = np.append(self.by_load, 1)
        own = np.pad(self.by_outcome[:, None] + self.by_pathogen, [(0, 0), (0, 0), (0, 1)])
        fixed = indicators(len(self.outcomes), len(self.pathogens))
        means = np.concatenate([own + self.load[:, None, None] * through_load, fixed], axis=-1)
        covariance = np.outer(through_load, through_load) + np.diag([1] * len(self.by_load) + [0])
        covariances = np.array([np.pad(covariance, (0, fixed.shape[-1]))] * len(self.outcomes))
        states = {OUTCOME: self.outcomes, PATHOGEN: self.pathogens, HOST: (SIMULATED_HOST,)}
        discrete = {
            name: Variable(s, (), np.full(len(s), 1 / len(s))) for name, s in states.items()
        }
        return Parameters(
            DiscreteNetwork(discrete),
            len(self.by_load),
            means[:, :, None],
            covariances,
            (self.response,),
        )

    def network(self) -> pd.DataFrame:
        edges, labels = self.weights.tocoo(), np.array(self.molecules.labels)
        table = {
            "source": labels[edges.col],
            "target": labels[edges.row],
            "sign": np.sign(edges.data),
        }
        return edge_table(pd.DataFrame(table).assign(confidence=0.8))

    def causes(self, outcome: np.ndarray, pathogen: np.ndarray, shocks: np.ndarray) -> np.ndarray:
        """Samples × causes, from standard normal `shocks` (samples × modules and load)."""
        causes = self.parameters.means[outcome, pathogen, 0]
        causes[:, : shocks.shape[1]] += shocks
        causes[:, : shocks.shape[1] - 1] += np.outer(shocks[:, -1], self.by_load)
        return causes

    def levels(self, causes: np.ndarray, shocks: np.ndarray) -> np.ndarray:
        """Samples × molecules, from standard normal `shocks` of that shape."""
        inputs = self.response.effects @ causes.T + (shocks * np.sqrt(self.noise)).T
        return self.response.wiring.downstream(inputs).T

    def study(
        self,
        samples: pd.Index,
        outcome: np.ndarray,
        pathogen: np.ndarray,
        causes: np.ndarray,
        levels: np.ndarray,
    ) -> Study:
        sheet = pd.DataFrame({OUTCOME: np.array(self.outcomes)[outcome]}, samples)
        if len(self.pathogens) > 1:
            sheet[PATHOGEN] = np.array(self.pathogens)[pathogen]
        if self.by_load.any():
            sheet["load"] = 10 ** (5 + causes[:, self.parameters.load])
        names, layers = np.array(self.molecules.names), self.molecules.by_layer
        tables = {
            name: pd.DataFrame(levels[:, at], samples, names[at]) for name, at in layers.items()
        }
        return Study("Simulated study", sheet, tables, self.network())
