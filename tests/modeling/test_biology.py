"""What is planted, or well known, must be what the model finds."""

from dataclasses import replace

import numpy as np
import pytest

from modeling import fit
from modeling.analysis.perturbation import Change, Profile, perturb
from modeling.simulation.demo import demo_truth
from modeling.simulation.planted import plant, simulate


@pytest.mark.parametrize("static", [True, False])
def test_interferon_genes_share_a_module_and_lead_in_influenza(influenza, static):
    ranking = fit(influenza, static=static).rank().set_index("molecule")
    classic = ranking.loc[["RSAD2", "IFI44L", "IFIT1", "ISG15"]]
    assert classic["module"].nunique() == 1
    assert (classic["direction"] == "higher in sensitive").all()
    assert set(classic.index) <= set(ranking.index[:60])
    assert ranking["module"].value_counts().max() < len(ranking) / 10


def test_drivers_lead_and_a_follower_of_load_does_not():
    truth = plant(300, modules=6, effect=1.2, load_effect=2.5)
    ranking = fit(simulate(truth, 200).study).rank()
    module = truth.assignment[[truth.molecules.find(name) for name in ranking["molecule"]]]
    assert np.isin(module[:60], [0, 1]).all()
    assert (module[ranking["rank_unadjusted"] <= 20] == 5).all()
    rises = (truth.loadings * np.append(truth.by_outcome[1], 0)[truth.assignment]) > 0
    expected = [rises[truth.molecules.find(name)] for name in ranking["molecule"][:60]]
    assert ((ranking["direction"][:60] == "higher in sensitive") == expected).all()


def test_a_lone_marker_in_no_module_is_found():
    truth = plant(500, drivers=0)
    lone = np.flatnonzero(truth.assignment < 0)[0]
    truth.direct[lone, 1] = 2.5
    model = fit(simulate(truth, 60).study)
    assert model.rank()["molecule"][0] == truth.molecules.names[lone]
    assert model.accuracy.auc > 0.9


def test_knockouts_match_resimulating_the_true_model():
    truth = demo_truth()
    study = simulate(truth, 800).study
    model, sample = fit(study), study.samples.index[3]
    levels, centre = study.values[3], study.values.mean(axis=0)
    cuts = [("TNF", "ANGPT2"), ("RELA", "TNF"), ("NFE2L2", "HMOX1"), ("PPARA", "HMGCS2")]
    for source, target in cuts:
        edge = truth.molecules.find(source), truth.molecules.find(target)
        profile = Profile(levels - centre, np.zeros(truth.response.effects.shape[1]))
        expected = perturb(truth.response, profile, Change([edge])) - profile.levels
        shifts = model.knockout(model.evidence_of(study, sample), [(source, target)]).shifts
        found = np.zeros(len(levels))
        found[[truth.molecules.find(i) for i in shifts["id"]]] = shifts["after"] - shifts["before"]
        assert np.abs(found - expected).max() < 0.2 * np.abs(expected).max()


def test_the_pathogen_and_the_load_can_be_read_from_the_molecules(static_truth):
    fresh = simulate(static_truth, 40, seed=9)
    model = fit(simulate(static_truth, 160).study)
    right, loads = [], []
    for sample, row in fresh.study.samples.iterrows():
        evidence = model.evidence_of(replace(fresh.study, samples=fresh.study.samples[[]]), sample)
        answer = model.query(evidence)
        right.append(answer.probabilities_of("pathogen")[row["pathogen"]])
        loads.append([row["load"], *answer.expected(["load"]).iloc[0]])
    true, expected, low, high = np.transpose(loads)
    assert np.mean(right) > 0.7
    assert np.corrcoef(np.log(true), np.log(expected))[0, 1] > 0.75
    assert np.mean((low < true) & (true < high)) == pytest.approx(0.9, abs=0.11)
