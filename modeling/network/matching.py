"""Which measured molecules the names in a network stand for."""

import numpy as np
import pandas as pd

from modeling.molecules import Molecules
from modeling.wording import examples


def match_edges(edges: pd.DataFrame, molecules: Molecules) -> pd.DataFrame:
    """The edges with `source_index` and `target_index`, which are -1 for an end not measured.

    An edge is repeated within every layer that holds both of its ends. If no layer does, each
    end is taken from the first layer that has it.
    """
    codes, names = pd.factorize(pd.concat([edges["source"], edges["target"]]))
    positions = positions_by_layer(names.tolist(), molecules)
    first = positions[np.arange(len(names)), (positions >= 0).argmax(axis=1)]
    source, target = np.split(codes, 2)
    shared = (positions[source] >= 0) & (positions[target] >= 0)
    within, layer = np.nonzero(shared)
    across = np.flatnonzero(~shared.any(axis=1))
    matched = edges.iloc[np.r_[within, across]].reset_index(drop=True)
    return matched.assign(
        source_index=np.r_[positions[source[within], layer], first[source[across]]],
        target_index=np.r_[positions[target[within], layer], first[target[across]]],
    )


def mismatch_message(edges: pd.DataFrame, molecules: Molecules) -> str:
    """For a network in which no edge has both ends measured."""
    names = list(dict.fromkeys(edges[["source", "target"]].to_numpy().ravel()))
    unknown = np.array(names)[(positions_by_layer(names, molecules) < 0).all(axis=1)]
    return (
        f"No edge of the network joins two measured molecules. The network has names like "
        f"{examples(unknown)}; the data have names like {examples(molecules.names)}. "
        "Use the same kind of name in both, such as gene symbols."
    )


def positions_by_layer(names: list[str], molecules: Molecules) -> np.ndarray:
    """Names × layers: the molecule's position, or -1."""
    columns = {layer: column for column, layer in enumerate(molecules.by_layer)}
    positions = np.full((len(names), max(len(columns), 1)), -1)
    named = {name: molecules.matches(name) for name in names}
    genes = molecules.same_genes([name for name in names if not named[name]])
    for row, name in enumerate(names):
        found = named[name] or genes.get(name, [])
        layers = [molecules.layers[position] for position in found]
        for position, layer in zip(found, layers, strict=True):
            if layers.count(layer) == 1:  # 'abc' could be Abc or ABC: do not guess
                positions[row, columns[layer]] = position
    return positions
