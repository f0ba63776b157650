from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from modeling import fit, simulate
from modeling.inference.signatures import LEAST_PENALTY
from modeling.learning.signatures import fit_signatures
from modeling.learning.training import Training
from modeling.simulation.planted import plant
from tests.brute_force import SEEDED, seeds

TRAINING = Training.of(simulate(plant(40), 30).study)


@SEEDED
@given(seed=seeds)
def test_weights_equal_a_dense_ridge_regression_on_the_measured_molecules(seed):
    rng, signatures = np.random.default_rng(seed), fit_signatures(TRAINING)
    measured = np.flatnonzero(rng.random(40) < rng.choice([0.1, 0.5, 1]))
    components = signatures.components[:, measured].astype(float)
    products = components.T @ components + np.diag(signatures.rest[measured])
    values = TRAINING.scaled[:, measured]
    assert_allclose(np.diag(products), np.square(values - values.mean(0)).sum(0), rtol=1e-5)
    for kind, relevance in enumerate(signatures.relevance[:, measured]):
        ridge = signatures.penalties[kind] * relevance @ np.diag(products)
        ridge = max(ridge, LEAST_PENALTY * relevance.max(initial=0))
        dense = np.linalg.solve(
            products + np.diag(ridge / relevance), signatures.with_outcome[:, measured].T
        )
        assert_allclose(signatures.weights(measured)[kind], dense.T, atol=1e-8)


def test_a_few_faint_markers_among_noise_are_used():
    truth = plant(1000, modules=20, effect=0.0)
    direct = truth.direct.copy()
    direct[np.flatnonzero(truth.assignment < 0)[:12], 1] = 0.9
    truth = replace(truth, direct=direct)
    model, fresh = fit(simulate(truth, 80).study), simulate(truth, 300, seed=1).study
    calls = model.predict(fresh)["p_tolerant"] > 0.5
    assert (calls.to_numpy() == (fresh.samples["outcome"] == "tolerant")).mean() > 0.8


def test_the_screen_and_a_single_cut_count_the_votes_alike():
    study = simulate(plant(60, edges=80), 60).study
    model = fit(study)
    experiment = model.experiment(model.evidence_of(study, "S1"))
    assert np.abs(experiment.verdict.leverage).max() > 1e-3
    for edge in experiment.screen.head(5).itertuples():
        alone = experiment.run([(edge.source, edge.target)]).delta_log_odds
        assert alone == pytest.approx(edge.delta_log_odds, abs=1e-8)
