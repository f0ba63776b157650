"""The model as one dense joint Gaussian for each discrete state, and small random models."""

from dataclasses import replace
from functools import cache

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from modeling.learning.engine import STRUCTURES, Settings, fit_engine
from modeling.learning.training import Training
from modeling.network.acyclic import make_dag
from modeling.simulation.planted import plant, simulate

SEEDED = settings(max_examples=40, derandomize=True, deadline=None, database=None)
structures = st.sampled_from(sorted(STRUCTURES))
seeds = st.integers(0, 10_000)


@cache
def small_parameters(structure, seed):
    """A fit with 2-3 outcomes, 1-2 pathogens and hosts, load, edges and unequal variances."""
    rng = np.random.default_rng(seed)
    outcomes, pathogens, hosts = rng.integers([2, 1, 1], [4, 3, 3])
    truth = plant(
        14, modules=3, edges=20, outcomes=outcomes, pathogens=pathogens, load_effect=1, seed=seed
    )
    study = simulate(truth, 48, seed).study
    study = replace(study, samples=study.samples.assign(host=rng.choice(["a", "b"][:hosts], 48)))
    network = study.network if STRUCTURES[structure].edges else None
    edges = make_dag(network, study.molecules).edges
    parameters = fit_engine(Training.of(study), edges, Settings(structure, 3)).predictor.parameters
    stretch = rng.uniform(0.6, 1.6, parameters.covariances.shape[:2])
    stretched = parameters.covariances * stretch[:, :, None] * stretch[:, None]
    return replace(parameters, covariances=stretched)


def joint(parameters, outcome, pathogen, host):
    """Mean and covariance of the molecules followed by the causes."""
    response, prior = parameters.responses[host], parameters.covariances[outcome]
    count, causes = response.effects.shape
    links = np.zeros((count + causes,) * 2)
    links[:count] = np.hstack([response.wiring.weights.toarray(), response.effects.toarray()])
    noise = np.zeros_like(links)
    noise[:count, :count], noise[count:, count:] = np.diag(response.noise), prior
    total = np.linalg.inv(np.eye(len(links)) - links)
    inputs = np.concatenate([response.intercepts, parameters.means[outcome, pathogen, host]])
    return total @ inputs, total @ noise @ total.T


def conditional(mean, covariance, known, values):
    """Log-density of the values, and the mean and covariance of everything given them."""
    if not len(known):
        return 0.0, mean, covariance
    block = covariance[np.ix_(known, known)]
    gain = np.linalg.solve(block, covariance[known]).T
    density = multivariate_normal(mean[known], block).logpdf(values)
    return density, mean + gain @ (values - mean[known]), covariance - gain @ covariance[known]


def outcome_posterior(parameters, host, known, values):
    """P(outcome | these values, host)."""
    prior = parameters.discrete.joint(["outcome", "pathogen"], {"host": host})
    logs = np.log(prior)
    for state in np.ndindex(prior.shape):
        logs[state] += conditional(*joint(parameters, *state, host), known, values)[0]
    weights = np.exp(logs - logs.max()).sum(axis=1)
    return weights / weights.sum()
