"""Questions with half the nodes observed. Each of ours starts with nothing factorised."""

from dataclasses import replace

import numpy as np
import pandas as pd
from pgmpy.factors.continuous import LinearGaussianCPD
from pgmpy.models import LinearGaussianBayesianNetwork
from scipy.special import expit

from benchmarks.peers.contest import Contest, agree, fastest, in_r, random_model
from modeling.inference.posterior import Evidence, Posterior, infer
from modeling.simulation.planted import simulate
from modeling.simulation.truth import Truth


def half_observed(truth: Truth) -> pd.DataFrame:
    row = simulate(truth, 1).study.layers["transcriptome"]
    return row.loc[:, np.random.default_rng(0).permutation(row.shape[1]) % 2 == 0]


def posterior(truth: Truth, measured: np.ndarray, values: np.ndarray) -> Posterior:
    parameters = replace(truth).parameters  # a copy, with no cache
    evidence = Evidence(parameters.discrete.log_prior({}, 1), measured, {0: values})
    return infer(parameters, evidence)


def outcome_posterior(nodes: int = 5000) -> Contest:
    truth = random_model(nodes, 0.03)
    given, names = half_observed(truth), pd.Index(truth.molecules.names)
    measured, values, edges = (
        names.get_indexer(given.columns),
        given.to_numpy(),
        truth.weights.tocoo(),
    )
    theirs, sampled = in_r(
        "bnlearn",
        "outcome_posterior",
        nodes=pd.DataFrame({"name": names, "shift": truth.direct[:, 1], "sd": truth.noise**0.5}),
        edges=pd.DataFrame(
            {"source": names[edges.col], "target": names[edges.row], "weight": edges.data}
        ),
        evidence=given,
    )
    ours, chance = fastest(lambda: posterior(truth, measured, values).weights[0, 0].sum())
    reach = np.linalg.inv(np.eye(nodes) - truth.weights.toarray())[measured]
    gap = reach @ truth.direct[:, 1]
    exact = expit((gap / 2 - values[0]) @ np.linalg.solve(reach * truth.noise @ reach.T, gap))
    same = agree("ours and a dense solution", abs(chance - exact), 1e-8)
    same += f"; the peer's 2000 particles are {abs(sampled['chance'][0] - exact):.2f} off"
    return Contest(f"Outcome posterior of {nodes} nodes", "bnlearn", ours, theirs, 100, same)


def means_and_variances(nodes: int = 5000) -> Contest:
    truth = random_model(nodes)
    given, names, network = (
        half_observed(truth),
        pd.Index(truth.molecules.names),
        LinearGaussianBayesianNetwork(),
    )
    network.add_nodes_from(names)
    for node, row, noise in zip(
        names, (truth.weights[[i]] for i in range(nodes)), truth.noise, strict=True
    ):
        parents = list(names[row.indices])
        network.add_edges_from((parent, node) for parent in parents)
        network.add_cpds(LinearGaussianCPD(node, [0, *row.data], noise**0.5, parents))
    theirs, (hidden, means, covariance) = fastest(lambda: network.predict_probability(given), 1)
    measured, wanted = names.get_indexer(given.columns), names.get_indexer(hidden)

    def ask() -> np.ndarray:
        found = posterior(truth, measured, given.to_numpy())
        return np.array([found.levels(0)[0, 0, wanted], found.variances(0, wanted)[0, 0]])

    ours, answers = fastest(ask)
    same = agree("answers", np.abs(answers - [means[0], np.diag(covariance)]).max(), 1e-4)
    return Contest(f"Means and variances of {nodes} nodes", "pgmpy", ours, theirs, 100, same)
