import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from modeling.learning.engine import Settings, fit_engine
from modeling.learning.modules import find_clusters
from modeling.learning.regression import Terms, regress
from modeling.learning.responses import Equations
from modeling.learning.training import Training
from modeling.network.acyclic import make_dag
from modeling.simulation.demo import demo_truth
from modeling.simulation.planted import plant, simulate
from tests.brute_force import SEEDED, seeds


@SEEDED
@given(seed=seeds)
def test_batched_regressions_equal_one_by_one(seed):
    rng = np.random.default_rng(seed)
    samples = rng.choice([3, 25])
    targets, predictors = rng.normal(size=(7, samples)), rng.normal(size=(30, samples))
    targets[rng.random(targets.shape) < rng.choice([0, 0.3])] = np.nan
    weights, doubt = rng.uniform(0.2, 1, samples), rng.random((4, samples))
    rows, columns = np.nonzero(rng.random((7, 30)) < rng.random((7, 1)))
    terms = Terms.of(rows, columns, rng.uniform(0.1, 3, len(rows)), rng.normal(size=len(rows)))
    fit = regress(targets, predictors, weights, terms, doubt)
    for row, target in enumerate(targets):
        own, w, y = rows == row, weights * ~np.isnan(target), np.nan_to_num(target)
        x, prior, mean = predictors[columns[own]], terms.prior_weight[own], terms.prior_mean[own]
        extra = np.pad(doubt @ w, (26, 0))[columns[own]]
        best = np.linalg.solve(x * w @ x.T + np.diag(prior + extra), x @ (w * y) + prior * mean)
        squares = w @ (y - best @ x) ** 2 + prior @ (best - mean) ** 2 + extra @ best**2
        assert_allclose(fit.coefficients[own], best, atol=1e-8)
        assert fit.squares[row] == pytest.approx(squares, abs=1e-8)


@pytest.mark.parametrize("missing", [0, 0.2])
def test_em_never_lowers_its_objective(missing):
    study = simulate(plant(80, modules=4, edges=120), 40).study
    table = study.layers["transcriptome"]
    table[np.random.default_rng(0).random(table.shape) < missing] = np.nan
    training, edges = Training.of(study), make_dag(study.network, study.molecules).edges
    weights = np.random.default_rng(1).uniform(0.3, 1, 40)
    clusters = find_clusters(training, None, 0)
    equations = Equations(training.scaled, np.zeros((0, 40)), weights, clusters, edges)
    rounds = [equations.refine(None)]
    for _ in range(15):
        rounds.append(equations.refine(rounds[-1].activities))
    gains = np.diff([fitted.objective for fitted in rounds])
    assert gains[0] > 1
    assert gains.min() > -1e-8


def test_a_regulators_effect_is_told_from_its_modules():
    truth = demo_truth()
    study = simulate(truth, 400).study
    edges = make_dag(study.network, study.molecules).edges
    ends = edges["target_index"].to_numpy(), edges["source_index"].to_numpy()
    predictor = fit_engine(Training.of(study), edges, Settings()).predictor
    spread = study.values.std(axis=0)
    fitted = (
        predictor.parameters.responses[0].wiring.weights[ends] * spread[ends[0]] / spread[ends[1]]
    )
    assert np.sqrt(np.mean((fitted - truth.weights[ends]) ** 2)) < 0.08


def test_hosts_get_their_own_parameters_only_in_b2_and_b3():
    study = simulate(plant(30, modules=2, edges=30), 120).study
    study.samples["host"] = ["mouse", "rat"] * 60
    edges = make_dag(study.network, study.molecules).edges
    source, target = edges.loc[0, ["source_index", "target_index"]]
    table = study.layers["transcriptome"]
    table.iloc[::2, target] += 3 * table.iloc[::2, source]
    for structure, differ in [("b1", False), ("b2", True), ("b3", True)]:
        responses = fit_engine(
            Training.of(study), edges, Settings(structure)
        ).predictor.parameters.responses
        mouse, rat = (response.wiring.weights[target, source] for response in responses)
        assert (mouse - rat > 0.2) == differ
