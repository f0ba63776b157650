from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from modeling import InputError, fit, refit
from modeling.network.edges import edge_table
from modeling.simulation.courses import follow, onset_states
from modeling.simulation.planted import plant, simulate

TRUTH = plant(80, modules=4, edges=60, load_effect=1)


def parameters_of(model):
    fitted = model.predictor.parameters
    response = fitted.responses[0]
    arrays = response.wiring.weights.toarray(), response.effects.toarray(), response.intercepts
    return np.concatenate(
        [a.ravel() for a in (*arrays, response.noise, fitted.means, fitted.covariances)]
    )


@pytest.mark.parametrize("timed", [False, True])
def test_a_partial_refit_equals_a_full_one(timed):
    study = (
        follow(TRUTH, onset_states(np.arange(16) % 2, 4, 1, 2), range(4)).study
        if timed
        else simulate(TRUTH, 50).study
    )
    table = study.layers["transcriptome"]
    table[np.random.default_rng(0).random(table.shape) < 0.05] = np.nan
    model, names = fit(study), np.array(TRUTH.molecules.names)
    first, second = (names[TRUTH.assignment == module] for module in (0, 1))
    added = edge_table([{"source": first[0], "target": first[1], "origin": "user", "sign": -1}])
    edits = [
        (pd.concat([study.network, added]), {}),
        (study.network.iloc[1:], {}),
        (study.network.assign(confidence=np.linspace(0.1, 1, len(study.network))), {}),
        (study.network, {first[2]: second[0], second[3]: ""}),
        (study.network, {}),
    ]
    before = parameters_of(model)
    for network, moves in edits:
        edited = replace(study, network=network)
        model, full = refit(model, edited, moves), fit(edited, moves=moves)
        np.testing.assert_allclose(parameters_of(model), parameters_of(full), rtol=0, atol=1e-8)
        assert model.modules.table().equals(full.modules.table())
        assert (model.calibration_due, full.calibration_due) == (True, False)
        assert (np.abs(parameters_of(model) - before).max() > 1e-3) == (
            network is not study.network or bool(moves)
        )
    with pytest.raises(InputError, match="data has changed"):
        refit(model, study.select(np.arange(40)))


def test_a_molecule_joins_its_anchors_module(demo, demo_model):
    modules = (
        refit(demo_model, demo, {"ACTB": "TNF", "MX1": ""})
        .modules.table()
        .set_index("molecule")["module"]
    )
    assert (modules["ACTB"], modules["MX1"]) == (modules["TNF"], "")


def test_edge_intervals_hold_the_true_weights(static_truth):
    study = simulate(static_truth, 200, seed=3).study
    model, spread, held = fit(study), study.values.std(axis=0), []
    for edge in model.edges.itertuples():
        found = model.edge(edge.source, edge.target, study)
        true = (
            static_truth.weights[edge.target_index, edge.source_index]
            * spread[edge.source_index]
            / spread[edge.target_index]
        )
        held.append(found.interval[0] < true < found.interval[1])
        assert np.polyfit(found.points["source"], found.points["target"], 1)[0] * true > 0
    assert np.mean(held) > 0.75


def test_planted_regulators_lead_their_modules(demo, demo_model):
    leaders = demo_model.regulators(demo).groupby("module").first()["molecule"]
    modules = demo_model.modules.table().set_index("molecule")["module"]
    assert [leaders[modules[n]] for n in ("NQO1", "CPT1A", "PCNA")] == ["NFE2L2", "PPARA", "E2F1"]


def test_independence_counts_the_hidden_modules(demo_model):
    module = demo_model.modules.table().set_index("molecule").loc["CDK1", "module"]
    assert demo_model.independence("CDK1", "TOP2A").path[1] == f"module:{module}"
    assert demo_model.independence("CDK1", "TOP2A", [module]).independent
    assert demo_model.independence("CDK1", "Outcome", [module]).independent
    assert not demo_model.independence("E2F1", "PCNA", [module]).independent
    assert demo_model.blanket("PCNA") == [f"module:{module}", "transcriptome:E2F1"]
    with pytest.raises(InputError, match="two different"):
        demo_model.independence("TNF", "tnf")


def test_a_dose_goes_that_share_of_the_way_in_one_host_or_all(demo, demo_model):
    experiment, change = (
        demo_model.experiment(demo_model.evidence_of(demo, "S2")),
        ([("TNF", "ANGPT2")], {"RELA": "low"}),
    )
    none, half, whole = (experiment.run(*change, dose=dose) for dose in (0, 0.5, 1))
    assert none.delta_log_odds == pytest.approx(0, abs=1e-9)
    np.testing.assert_allclose(half.shifts["shift"][:5], whole.shifts["shift"][:5] / 2)
    cohort = demo_model.cohort_knockout(demo.select(np.arange(12)), *change, dose=0.5).set_index(
        "sample"
    )
    assert len(cohort) == 12
    assert cohort.loc["S2", ["after", "delta_log_odds"]].tolist() == pytest.approx(
        [half.after["tolerant"], half.delta_log_odds]
    )
