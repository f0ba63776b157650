"""Fitting a given network's regressions. Our priors are off, so that the answers can agree."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pybnesian

from benchmarks.peers.contest import SAMPLES, Contest, agree, fastest, in_r, random_model
from modeling.learning.regression import Terms, regress
from modeling.simulation.planted import simulate


def slopes(values: np.ndarray, targets: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Each edge's weight. `values` are samples × nodes; intercepts and noise are fitted too."""
    samples, nodes = values.shape
    predictors = np.empty((nodes + 1, samples))
    predictors[:-1], predictors[-1] = values.T, 1
    terms = Terms.of(targets, sources, 0.0) + Terms.of(np.arange(nodes), nodes, 0.0)
    return regress(predictors[:-1], predictors, np.ones(samples), terms).coefficients[
        : len(targets)
    ]


def gaussian(nodes: int = 20_000) -> Contest:
    truth = random_model(nodes)
    table = simulate(truth, SAMPLES).study.layers["transcriptome"]
    (targets, sources), names = truth.weights.nonzero(), list(table.columns)
    arcs = [(names[source], names[target]) for source, target in zip(sources, targets, strict=True)]
    # Each side gets the columns as it likes them.
    batch, values = (
        pa.RecordBatch.from_pandas(table, preserve_index=False),
        np.asfortranarray(table),
    )
    networks = [pybnesian.GaussianNetwork(names, arcs) for _ in range(3)]
    unfitted = iter(networks)
    theirs, _ = fastest(lambda: next(unfitted).fit(batch))
    ours, weights = fastest(lambda: slopes(values, targets, sources))
    fitted = [networks[0].cpd(target) for _, target in arcs]
    expected = [c.beta[1 + c.evidence().index(arc[0])] for c, arc in zip(fitted, arcs, strict=True)]
    same = agree("weights", np.abs(weights - expected).max(), 1e-6)
    return Contest(f"Gaussian fit of {nodes} nodes", "PyBNesian", ours, theirs, 2, same)


def conditional_gaussian(nodes: int = 5000) -> Contest:
    """As bnlearn has it: every regression is fitted again in each outcome."""
    truth = random_model(nodes, 0.3)
    study, (targets, sources) = simulate(truth, SAMPLES).study, truth.weights.nonzero()
    table, outcomes = study.layers["transcriptome"], study.samples["outcome"]
    edges = pd.DataFrame({"source": table.columns[sources], "target": table.columns[targets]})
    data = pd.concat([table, outcomes], axis=1)
    theirs, expected = in_r("bnlearn", "conditional_fit", data=data, edges=edges)
    values, masks = table.to_numpy(), pd.get_dummies(outcomes).to_numpy().T
    ours, weights = fastest(lambda: [slopes(values[own], targets, sources) for own in masks])
    same = agree("weights", np.abs(weights - expected.to_numpy().T).max(), 1e-6)
    return Contest(f"Conditional Gaussian fit of {nodes} nodes", "bnlearn", ours, theirs, 30, same)
