from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from modeling import fit, load_model, refit
from modeling.analysis.comparison import Comparison
from modeling.analysis.contrast import Contrast
from modeling.learning.training import Training
from modeling.simulation.planted import plant, simulate

COLUMNS = {"fdr", "rank_low", "rank_high"}


def compared(values, ill, **columns):
    """A comparison of these samples, and their levels."""
    index = pd.Index([f"S{i}" for i in range(len(ill))], name="sample")
    sheet = pd.DataFrame({"outcome": np.where(ill, "sensitive", "tolerant"), **columns}, index)
    layers = {"rna": pd.DataFrame(values, index).add_prefix("G")}
    blank = simulate(plant(5, modules=1), 4).study
    training = Training.of(replace(blank, samples=sheet, layers=layers))
    times = columns.get("time", training.sheet.times)
    training = replace(training, sheet=replace(training.sheet, times=times))
    comparison = Comparison.of(training, Contrast.of(("tolerant", "sensitive")))
    return comparison, comparison.apart(training.scaled)


def rates(values, ill, **columns):
    comparison, levels = compared(values, ill, **columns)
    return comparison.false_discovery(levels, 199, 0)


def correlated(rng, count):
    """300 molecules in ten modules."""
    return rng.normal(size=(count, 10)).repeat(30, axis=1) + rng.normal(size=(count, 300))


def test_independent_samples_get_the_rates_of_t_tests():
    rng, ill = np.random.default_rng(0), np.arange(40) % 2 == 1
    values = rng.normal(size=(40, 500)) + np.outer(ill, np.arange(500) < 50)
    expected = stats.false_discovery_control(stats.ttest_ind(values[ill], values[~ill]).pvalue)
    assert rates(values, ill) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("column", ["subject", "holdout_group"])
def test_repeated_samples_are_not_independent_evidence(column):
    rng, owners, found = np.random.default_rng(0), np.arange(72) // 6, []
    for _ in range(20):
        values, ill = correlated(rng, 12)[owners] + correlated(rng, 72) / 2, owners % 2 == 1
        found.append((rates(values, ill, **{column: owners}) <= 0.05).any())
    assert sum(found) <= 2
    assert (rates(values, ill) <= 0.05).sum() > 30  # as if they were


def test_the_rate_holds_with_planted_effects_and_missing_values():
    rng, subjects, false, power = np.random.default_rng(0), np.arange(90) // 3, [], []
    ill, real = subjects % 2 == 1, np.arange(300) % 6 == 0
    for _ in range(20):
        values = correlated(rng, 30)[subjects] + correlated(rng, 90) + 2.2 * np.outer(ill, real)
        values[rng.random(values.shape) < 0.1] = np.nan
        passed = rates(values, ill, subject=subjects) <= 0.05
        false.append(passed[~real].sum() / passed.sum())
        power.append(passed[real].mean())
    assert np.mean(false) < 0.07
    assert np.mean(power) > 0.6


@pytest.mark.parametrize("column", ["load", "time", "holdout_group"])
def test_following_load_time_or_cohort_is_not_following_the_outcome(column):
    rng, ill = np.random.default_rng(0), np.arange(120) % 2 == 1
    other = (rng.random(120) < np.where(ill, 0.75, 0.25)).astype(float)
    values = rng.normal(size=(120, 100)) + 3 * np.outer(other, np.arange(100) < 20)
    values[:, -1] += 2 * ill
    assert (rates(values, ill)[:20] <= 0.05).all()
    equal = rates(values, ill, **{column: other})
    assert (equal[:20] > 0.05).all()
    assert equal[-1] <= 0.05


def test_ranks_are_as_uncertain_as_the_subjects_are_few():
    rng, owners = np.random.default_rng(0), np.arange(160) // 8
    values, ill = rng.normal(size=(20, 200))[owners], owners % 2 == 1
    for columns, count in [({}, 160), ({"subject": owners}, 20), ({"holdout_group": owners}, 20)]:
        comparison, levels = compared(values, ill, **columns)
        spread = comparison.wobbles(levels, 200, 0).std(axis=0).mean()
        assert spread == pytest.approx(2 / np.sqrt(count), rel=0.2)


def test_a_fit_carries_support_for_the_rankings_that_it_describes(tmp_path):
    truth = plant(120, modules=4, drivers=1, effect=2.5)
    study = simulate(truth, 80).study
    fit(study).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    ranking, drivers = model.rank(), set(np.array(truth.molecules.names)[truth.assignment == 0])
    passed = set(ranking["molecule"][ranking["fdr"] <= 0.05])
    assert drivers <= passed
    assert len(passed - drivers) <= 3
    assert (ranking["rank_low"] <= ranking.index + 1).all()
    assert (ranking.index + 1 <= ranking["rank_high"]).all()
    assert ranking["rank_high"][0] <= len(drivers) < ranking["rank_high"].iloc[-1]
    assert model.rank_modules().loc[0, ["fdr", "rank_high"]].tolist() == pytest.approx([0.005, 1])
    assert not COLUMNS & set(model.rank(state="sensitive"))
    moved = refit(model, study, {ranking["id"].iloc[-1]: ranking["id"][0]}).rank().set_index("id")
    assert moved["rank_low"][ranking["id"]].tolist() != ranking["rank_low"].tolist()
    assert moved["fdr"][ranking["id"]].tolist() == ranking["fdr"].tolist()
