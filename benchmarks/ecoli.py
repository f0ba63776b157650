"""Conditionals on bnlearn's ecoli70 network, beside pgmpy's (`pip install pgmpy`)."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from pgmpy.factors.continuous import LinearGaussianCPD
from pgmpy.models import LinearGaussianBayesianNetwork
from scipy import sparse

from modeling.inference.panel import Panel
from modeling.inference.parameters import Response
from modeling.inference.wiring import Wiring


def main(data: Path) -> None:
    network = json.loads((data / "reference" / "bnlearn" / "ecoli70.json").read_text())
    nodes = network["nodes"]
    names, peer = list(nodes), LinearGaussianBayesianNetwork(network["arcs"])
    weights = pd.DataFrame(0.0, names, names)
    for name, node in nodes.items():
        slopes = [node["coefficients"][parent] for parent in node["parents"]]
        weights.loc[name, node["parents"]] = slopes
        beta = [node["intercept"], *slopes]
        peer.add_cpds(LinearGaussianCPD(name, beta, node["sd"], node["parents"]))
    response = Response(
        Wiring(sparse.csr_array(weights.to_numpy())),
        np.array([node["intercept"] for node in nodes.values()]),
        sparse.csr_array((len(names), 0)),
        np.array([node["sd"] ** 2 for node in nodes.values()]),
    )
    rng, gaps, seconds = np.random.default_rng(0), [], np.zeros(2)
    for size in range(1, len(names)):
        measured = np.sort(rng.choice(len(names), size, replace=False))
        values = response.baseline[measured] + rng.normal(size=size)
        start = time.perf_counter()
        hidden, means, covariance = peer.predict_probability(
            pd.DataFrame([values], columns=np.array(names)[measured])
        )
        middle = time.perf_counter()
        panel, at = Panel(response, measured), np.array([names.index(name) for name in hidden])
        ours = panel.levels(values, np.zeros((1, 0)))[0, at], panel.uncertainty(at)[0]
        seconds += [middle - start, time.perf_counter() - middle]
        gaps.append(np.abs(np.array(ours) - [means[0], np.diag(covariance)]).max(axis=1))
    mean_gap, variance_gap = np.max(gaps, axis=0)
    print(f"largest gap: means {mean_gap:.1e}, variances {variance_gap:.1e}")
    print(f"pgmpy's time over ours: {seconds[0] / seconds[1]:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
