"""A first look at a study, before any model."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.learning.training import Training
from modeling.study.preparation import Preparation
from modeling.study.study import Study

ENOUGH_MOLECULES = 4000  # of a layer in a host, to measure distances between samples


def principal_components(
    study: Study, transforms: Mapping[str, str] | None = None
) -> tuple[pd.DataFrame, np.ndarray]:
    """Samples × (PC1, PC2) of the standardised molecules, and each one's share of the variance."""
    training = Training.unlabelled(thinned(study), Preparation(transforms=dict(transforms or {})))
    scaled = np.nan_to_num(training.scaled)
    variances, vectors = np.linalg.eigh(scaled @ scaled.T)
    variances, vectors = np.pad(variances.clip(0), (2, 0)), np.pad(vectors, [(0, 0), (2, 0)])
    scores = (vectors * np.sqrt(variances))[:, :-3:-1]
    shares = variances[:-3:-1] / max(variances.sum(), 1e-12)
    return pd.DataFrame(scores, list(training.samples), ["PC1", "PC2"]), shares


def thinned(study: Study) -> Study:
    """With an even share of each wide layer's molecules, for every host that has them."""
    layers, hosts = dict(study.layers), study.column("host")
    for name, table in study.layers.items():
        if table.shape[1] < 2 * ENOUGH_MOLECULES:
            continue
        seen, kept = ~np.isnan(table.to_numpy()), np.zeros(table.shape[1], bool)
        host = pd.factorize(hosts.reindex(table.index))[0]
        for code in np.unique(host):
            measured = np.flatnonzero(seen[host == code].any(axis=0))
            kept[measured[:: max(1, len(measured) // ENOUGH_MOLECULES)]] = True
        layers[name] = table.loc[:, kept]
    return replace(study, layers=layers)
