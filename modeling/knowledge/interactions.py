"""The bundled STRING interactions, for studies that bring no network (see string/SOURCE.md)."""

from collections import Counter
from functools import cache
from pathlib import Path

import pandas as pd

from modeling.knowledge.hosts import MOUSE, species
from modeling.knowledge.orthologs import are_genes
from modeling.molecules import Molecules
from modeling.network.edges import edge_table

FOLDER = Path(__file__).parent / "string"


def bundled_network(molecules: Molecules, hosts: list[str]) -> pd.DataFrame:
    """Undirected edges between measured molecules: the mouse's for mice, the human's otherwise."""
    kinds = {"mouse" if species(str(host)) == MOUSE else "human" for host in hosts} or {"human"}
    pairs = pd.concat([_interactions(name) for name in sorted(kinds)], ignore_index=True)
    names = pd.concat([pairs["source"], pairs["target"]]).unique().tolist()
    pairs = pairs[pairs.isin(_measured_genes(names, molecules)).all(axis=1)]
    return edge_table(pairs.assign(directed=False, origin="bundled"))


def _measured_genes(symbols: list[str], molecules: Molecules) -> list[str]:
    """Only layers named by gene count: among metabolites, Met is not MET and TG is not a gene."""
    layers = {name: {molecules.layers[i] for i in molecules.matches(name)} for name in symbols}
    renamed = molecules.same_genes([name for name in symbols if not layers[name]])
    hits = Counter(layer for found in layers.values() for layer in found)
    sizes = Counter(molecules.layers)
    of_genes = {layer for layer in hits if are_genes(hits[layer], sizes[layer])}
    return [name for name in symbols if layers[name] & of_genes or name in renamed]


@cache
def _interactions(kind: str) -> pd.DataFrame:
    return pd.read_csv(FOLDER / f"{kind}.csv.gz", dtype=str, keep_default_na=False)
