import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, stats

from modeling.analysis.contrast import Contrast
from modeling.analysis.information import NOISE, expected_information
from modeling.analysis.perturbation import Change, Profile, perturb, screen, without
from modeling.analysis.ranking import marginals
from modeling.inference.posterior import Evidence, infer
from tests.brute_force import (
    SEEDED,
    conditional,
    joint,
    outcome_posterior,
    seeds,
    small_parameters,
    structures,
)

EXACT = {"rtol": 0, "atol": 1e-8}
models = st.integers(0, 5)


@SEEDED
@given(structure=structures, model=models, adjusted=st.booleans(), of_modules=st.booleans())
def test_kl_scores_equal_dense_ones(structure, model, adjusted, of_modules):
    parameters = small_parameters(structure, model)
    count, states = (
        len(parameters.responses[0].noise),
        parameters.discrete.variables["outcome"].states,
    )
    items = count + np.arange(parameters.modules) if of_modules else np.arange(count)
    weights = parameters.discrete.joint(["outcome", "pathogen"], {"host": 0})
    if adjusted:
        weights = np.outer(weights.sum(1), weights.sum(0))
    means, variances = np.zeros((2, *weights.shape, len(items)))
    for state in np.ndindex(weights.shape):
        known = [count + parameters.load] * adjusted
        _, mean, covariance = conditional(
            *joint(parameters, *state, 0), known, np.zeros(len(known))
        )
        means[state], variances[state] = mean[items], np.diag(covariance)[items]
    shares = (weights / weights.sum(1, keepdims=True))[..., None]
    mean = (shares * means).sum(1)
    variance = (shares * (variances + means**2)).sum(1) - mean**2
    tolerant, sensitive = (stats.norm(mean[i], np.sqrt(variance[i])) for i in (0, 1))
    nodes, node_weights = np.polynomial.hermite_e.hermegauss(5)
    at = mean[1] + np.sqrt(variance[1]) * nodes[:, None]
    expected = node_weights @ (sensitive.logpdf(at) - tolerant.logpdf(at)) / node_weights.sum()

    fast = marginals(parameters, 0, of_modules=of_modules, adjusted=adjusted)
    assert_allclose(fast.expression(Contrast.of(states))[0], expected, **EXACT)
    densities = (weights[..., None] * stats.norm.pdf(1.3, means, np.sqrt(variances))).sum(1)
    assert_allclose(
        fast.scores(np.full(len(items), 1.3)).raw, (densities / densities.sum(0)).T, **EXACT
    )


def resimulate(response, levels, causes, change):
    """Keep each molecule's noise, and run the changed equations until they settle."""
    weights, effects = response.wiring.weights.toarray(), response.effects.toarray()
    noise = levels - weights @ levels - effects @ causes
    causes = np.array([change.modules.get(i, cause) for i, cause in enumerate(causes)])
    for source, target in change.cuts:
        weights[target, source] = 0
    for _ in levels:
        levels = weights @ levels + effects @ causes + noise
        levels[list(change.molecules)] = list(change.molecules.values())
    return levels


def one_host(structure, model, seed):
    parameters, rng = small_parameters(structure, model), np.random.default_rng(seed)
    measured = np.flatnonzero(rng.random(14) < rng.choice([0.3, 1]))
    log_prior = parameters.discrete.log_prior({"host": np.zeros(1, int)}, 1)
    posterior = infer(
        parameters, Evidence(log_prior, measured, {0: rng.normal(size=(1, len(measured)))})
    )
    return parameters, posterior, Profile.of(posterior, posterior.weights[0, ..., 0], 0), rng


@SEEDED
@given(structure=structures, model=models, seed=seeds)
def test_cuts_and_clamps_equal_resimulation(structure, model, seed):
    parameters, _, profile, rng = one_host(structure, model, seed)
    response = parameters.responses[0]
    edges = zip(*response.wiring.weights.nonzero()[::-1], strict=True)
    change = Change(
        [edge for edge in edges if rng.random() < 0.2],
        {i: rng.normal() for i in range(14) if rng.random() < 0.1},
        {i: rng.normal() for i in range(parameters.modules) if rng.random() < 0.3},
    )
    expected = resimulate(response, profile.levels, profile.causes, change)
    assert_allclose(perturb(response, profile, change), expected, **EXACT)
    remaining = without(response, change.cuts).wiring.weights.count_nonzero()
    assert remaining == response.wiring.weights.count_nonzero() - len(change.cuts)


@SEEDED
@given(structure=st.sampled_from(["b1", "b2", "b3"]), model=models, seed=seeds)
def test_the_screen_equals_cutting_each_edge_and_scoring_densely(structure, model, seed):
    parameters, posterior, profile, _ = one_host(structure, model, seed)
    response, measured = parameters.responses[0], posterior.evidence.measured
    targets, sources = (ends[::3] for ends in response.wiring.weights.nonzero())
    fast = screen(posterior, profile, 0, sources, targets).scores(0).raw
    for edge, probabilities in zip(zip(sources, targets, strict=True), fast, strict=True):
        levels = resimulate(response, profile.levels, profile.causes, Change([edge]))
        assert_allclose(
            probabilities, outcome_posterior(parameters, 0, measured, levels[measured]), **EXACT
        )


def test_information_equals_numerical_integration():
    prior, means = np.array([0.3, 0.7]), np.array([0.0, 1.5])

    def integrand(x):
        each = stats.norm.pdf(x, means)
        return prior @ (each * np.log2(each / (prior @ each)))

    beliefs = np.tile(prior, (2, len(NOISE), 1))
    bits = expected_information(prior, beliefs, means[:, None], NOISE)[1]
    assert bits[0] == pytest.approx(integrate.quad(integrand, -12, 12)[0], abs=2e-3)
