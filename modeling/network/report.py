"""How much of a network the data can use, layer by layer."""

import pandas as pd

from modeling.molecules import Molecules
from modeling.network import acyclic
from modeling.network.acyclic import NOT_MEASURED, Dag, make_dag
from modeling.network.matching import positions_by_layer

BETWEEN_LAYERS = "between layers"
NO_LAYER = "not in the data"
REASONS = [
    NOT_MEASURED,
    acyclic.SELF_LOOP,
    acyclic.DUPLICATE,
    acyclic.CYCLE,
    acyclic.TOO_MANY_PARENTS,
]


def match_report(edges: pd.DataFrame, molecules: Molecules, dag: Dag | None = None) -> pd.DataFrame:
    """One row a layer, then `BETWEEN_LAYERS` and `NO_LAYER` if they have anything to count.

    `measured` is the layer's molecules and `molecules` those that the network names. `edges` is
    the sum of `kept` and a column for each of `REASONS`. An edge made in two layers counts in
    both. Give `dag` if `make_dag` has already been run on these edges.
    """
    dag = dag or make_dag(edges, molecules)
    judged = pd.concat([dag.edges.assign(reason="kept"), dag.set_aside], ignore_index=True)
    layer_of = pd.Series(molecules.layers, index=molecules.ids, dtype=str)
    source, target = (judged[end].map(layer_of).astype(str) for end in ("source", "target"))
    layer = source.where(source == target, BETWEEN_LAYERS)
    layer = layer.mask(judged["reason"] == NOT_MEASURED, NO_LAYER)
    layers = list(molecules.by_layer)
    rows = [*layers, *(row for row in (BETWEEN_LAYERS, NO_LAYER) if (layer == row).any())]
    counts = pd.crosstab(layer, judged["reason"]).reindex(index=rows, columns=["kept", *REASONS])
    names = pd.concat([edges["source"], edges["target"]]).unique().tolist()
    positions = positions_by_layer(names, molecules)
    named = {name: len(set(positions[:, i]) - {-1}) for i, name in enumerate(layers)}
    totals = {
        "measured": layer_of.value_counts(),
        "molecules": pd.Series(named | {NO_LAYER: (positions < 0).all(axis=1).sum()}),
        "edges": counts.sum(axis=1),
    }
    report = pd.DataFrame(totals).reindex(rows).join(counts).fillna(0).astype(int)
    return report.rename_axis("layer").reset_index()
