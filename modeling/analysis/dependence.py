"""The whole model as a graph, and what is independent of what in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pandas as pd

from modeling.analysis.questions import LOAD, MODULE, Reader
from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.network.independence import active_path, markov_blanket

SHARED = "shared variation"  # modules are correlated, as if by one more hidden cause


@dataclass(frozen=True)
class Independence:
    independent: bool
    path: list[str]  # node names from the first variable to the second; empty if independent


class Dependence:
    """One visit: molecule ids, `module:M3`, `load`, the discrete variables and `SHARED`."""

    def __init__(self, reader: Reader, edges: pd.DataFrame) -> None:
        self.reader, parameters = reader, reader.predictor.parameters
        ids, variables = reader.predictor.molecules.ids, parameters.discrete.variables
        present = [name for name, variable in variables.items() if len(variable.states) > 1]
        above = [name for name in present if name in (OUTCOME, PATHOGEN, HOST)]
        load = [LOAD] * reader.predictor.load_scale.known
        modules = [MODULE + name for name in reader.modules.names]
        self.graph = graph = nx.DiGraph(
            edges.loc[edges["lag"] == 0, ["source", "target"]].to_numpy().tolist()
        )
        graph.add_nodes_from([*ids, *present, *modules])
        graph.add_edges_from(
            (p, name) for name in present for p in variables[name].parents if p in present
        )
        graph.add_edges_from((name, node) for name in above for node in load)
        shared = [SHARED] * (len(modules) > 1)
        graph.add_edges_from((name, module) for name in above + load + shared for module in modules)
        indicators = [name for name in (OUTCOME, PATHOGEN) for _ in variables[name].states]
        causes = np.array([*modules, LOAD, *indicators])
        molecules, acting = parameters.responses[reader.main_host].effects.nonzero()
        graph.add_edges_from(
            zip(causes[acting].tolist(), np.array(ids)[molecules].tolist(), strict=True)
        )
        graph.add_edges_from((HOST, molecule) for molecule in ids if HOST in present)

    def independence(self, first: str, second: str, given: Sequence[str] = ()) -> Independence:
        start, end, *known = nodes = [self._node(name) for name in (first, second, *given)]
        if len(set(nodes[:2]) - set(known)) < 2:
            raise InputError("Choose two different variables, neither of them among those given.")
        path = active_path(self.graph, start, end, set(known))
        return Independence(path is None, path or [])

    def blanket(self, name: str) -> list[str]:
        return markov_blanket(self.graph, self._node(name))

    def _node(self, name: str) -> str:
        if (key := name.strip().casefold()) in self.graph and ":" not in key:
            return key
        if name in self.graph:
            return name
        if (module := self.reader.module(name)) is not None:
            return MODULE + self.reader.modules.names[module]
        return self.reader.predictor.molecules.ids[self.reader.find(name)]
