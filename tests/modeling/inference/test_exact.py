import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse

from modeling.inference import panel
from modeling.inference.discrete import DiscreteNetwork, Variable
from modeling.inference.posterior import Evidence, infer
from modeling.inference.wiring import Wiring
from tests.brute_force import SEEDED, conditional, joint, seeds, small_parameters, structures

EXACT = {"rtol": 0, "atol": 1e-8}


@pytest.mark.parametrize("few", [panel.FEW, -1], ids=["covariance", "precision"])
@SEEDED
@given(structure=structures, model=st.integers(0, 5), seed=seeds)
def test_posteriors_means_and_variances_equal_a_dense_joint(few, structure, model, seed):
    parameters, rng = small_parameters(structure, model), np.random.default_rng(seed)
    shape, count = parameters.means.shape[:3], len(parameters.responses[0].noise)
    measured = np.flatnonzero(rng.random(count) < rng.choice([0, 0.2, 0.6, 1]))
    values = {host: rng.normal(size=(2, len(measured))) for host in range(shape[2])}
    load = rng.normal(size=(2, *shape[1:])) if rng.random() < 0.5 else None
    activities = {m: rng.normal() for m in range(parameters.modules) if rng.random() < 0.3}
    codes = {"pathogen": rng.integers(-1, shape[1], 2)}
    log_prior = parameters.discrete.log_prior(codes, 2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(panel, "FEW", few)
        patch.setattr(panel, "_recent_panel", panel._recent_panel.__wrapped__)
        posterior = infer(parameters, Evidence(log_prior, measured, values, load, activities))

    logs = log_prior.copy()
    for sample, outcome, pathogen, host in np.ndindex(logs.shape):
        causes = activities | (
            {} if load is None else {parameters.load: load[sample, pathogen, host]}
        )
        known = np.array([*measured, *(count + cause for cause in causes)], dtype=int)
        seen = np.array([*values[host][sample], *causes.values()])
        density, mean, covariance = conditional(
            *joint(parameters, outcome, pathogen, host), known, seen
        )
        logs[sample, outcome, pathogen, host] += density
        assert_allclose(posterior.means[sample, outcome, pathogen, host], mean[count:], **EXACT)
        assert_allclose(posterior.covariances[outcome, host], covariance[count:, count:], **EXACT)
        if sample == 0:
            variances = posterior.variances(host, np.arange(count))[outcome, 0]
            assert_allclose(posterior.levels(host)[outcome, pathogen], mean[:count], **EXACT)
            assert_allclose(variances, np.diag(covariance)[:count], **EXACT)
    assert_allclose(posterior.likelihoods.total, logs, **EXACT)
    weights = np.exp(logs) / np.exp(logs).sum(axis=(1, 2, 3), keepdims=True)
    for axis, others in enumerate([(2, 3), (1, 3), (1, 2)]):
        assert_allclose(posterior.likelihoods.scores(axis).raw, weights.sum(others), **EXACT)


def test_a_long_chain_stays_sparse_and_exact():
    reach = Wiring(sparse.diags_array([0.5] * 399, offsets=-1, format="csr")).reach
    assert reach.nnz < 400 * 60
    assert (reach * reach).sum(axis=1)[-1] == pytest.approx(1 / (1 - 0.25), abs=1e-12)


def test_the_sprinkler():
    def variable(parents, chance):
        chance = np.array(chance)
        return Variable(("no", "yes"), parents, np.stack([1 - chance, chance], axis=-1))

    network = DiscreteNetwork(
        {
            "cloudy": variable((), 0.5),
            "sprinkler": variable(("cloudy",), [0.5, 0.1]),
            "rain": variable(("cloudy",), [0.2, 0.8]),
            "wet": variable(("sprinkler", "rain"), [[0, 0.9], [0.9, 0.99]]),
        }
    )
    assert network.joint(["sprinkler"], {"wet": 1})[1] == pytest.approx(0.430, abs=5e-4)
    assert network.joint(["rain"], {"wet": 1})[1] == pytest.approx(0.708, abs=5e-4)
    assert network.joint(["sprinkler"], {"wet": 1, "rain": 1})[1] == pytest.approx(0.1945, abs=5e-5)
