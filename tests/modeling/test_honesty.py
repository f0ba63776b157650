"""Probabilities must mean what they say, on good data and bad."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from modeling import InputError, fit
from modeling.inference.posterior import Evidence, infer
from modeling.simulation.planted import plant, simulate

GENES = "transcriptome"


def with_table(study, table):
    return replace(study, layers={GENES: table})


def log_loss(model, study):
    calls = model.predict(study)
    return -np.mean(
        [np.log(calls.loc[i, f"p_{o}"]) for i, o in enumerate(study.samples["outcome"])]
    )


@pytest.fixture(scope="module")
def truth():
    return plant(150, modules=5, edges=100)


@pytest.fixture(scope="module")
def study(truth):
    return simulate(truth, 80).study


@pytest.fixture(scope="module")
def fresh(truth):
    return simulate(truth, 600, seed=1).study


@pytest.fixture(scope="module")
def model(study):
    return fit(study)


@pytest.mark.parametrize("structure", ["b0", "b3"])
def test_on_noise_answers_stay_near_the_base_rate(structure):
    """One study in a few dozen separates by luck, and no method can tell that from a signal."""
    noise, gaps = plant(2000, modules=0), []
    for seed in range(8):
        model = fit(simulate(noise, 20, seed).study, structure=structure)
        calls = model.predict(simulate(noise, 50, seed + 100).study)["p_tolerant"]
        leaders = model.query(dict.fromkeys(model.rank()["molecule"][:5], "high"))
        gaps.append([np.abs(calls - 0.5).mean(), abs(leaders.probabilities["tolerant"] - 0.5)])
    *usual, worst = np.sort(gaps, axis=0)
    assert (np.array(usual) < [0.12, 0.25]).all()
    assert (worst < [0.3, 0.45]).all()


@pytest.mark.parametrize("structure", ["b0", "b1", "b2", "b3"])
def test_every_structure_learns_and_is_rarely_sure_and_wrong(study, fresh, structure):
    model = fit(study, structure=structure)
    assert log_loss(model, fresh) < 0.47
    calls, tolerant = (
        model.predict(fresh)["p_tolerant"],
        (fresh.samples["outcome"] == "tolerant").to_numpy(),
    )
    assert np.mean(np.where(tolerant, calls < 0.01, calls > 0.99)) < 0.01


@pytest.mark.parametrize("size", [1, 5, 40])
def test_the_leading_few_give_calibrated_answers(model, fresh, size):
    few = with_table(fresh, fresh.layers[GENES][model.rank()["molecule"][:size]])
    calls = model.predict(few)["p_tolerant"].to_numpy()
    right = (calls > 0.5) == (fresh.samples["outcome"] == "tolerant")
    assert right.mean() > 0.62
    assert np.maximum(calls, 1 - calls).mean() == pytest.approx(right.mean(), abs=0.06)


def test_intervals_hold_the_true_probability_and_narrow_with_subjects(truth, fresh):
    prior = truth.parameters.discrete.log_prior({}, 600)
    true = infer(truth.parameters, Evidence(prior, np.arange(150), {0: fresh.values})).weights
    calls = [fit(simulate(truth, 60, seed).study).predict(fresh) for seed in range(10, 20)]
    held = [
        c["low_tolerant"].lt(true[:, 0, 0, 0]) & c["high_tolerant"].gt(true[:, 0, 0, 0])
        for c in calls
    ]
    assert np.mean(held) > 0.8
    large = fit(simulate(truth, 1000).study).predict(fresh)
    widths = [(c["high_tolerant"] - c["low_tolerant"]).mean() for c in (calls[0], large)]
    assert widths[1] < widths[0] / 2


def test_repeating_samples_does_not_buy_confidence(study, fresh):
    once = study.select(np.arange(24))
    ids = pd.Index([f"{name}-{visit}" for visit in range(6) for name in once.samples.index])
    samples = pd.concat([once.samples.assign(subject=once.samples.index)] * 6).set_axis(ids)
    often = replace(
        once, samples=samples, layers={GENES: pd.concat([once.layers[GENES]] * 6).set_axis(ids)}
    )
    sureness = [np.abs(fit(s).predict(fresh)["p_tolerant"] - 0.5).mean() for s in (once, often)]
    assert sureness[1] < sureness[0] + 0.04


@pytest.mark.parametrize("change", [lambda t: t * 1000, lambda t: 2 ** (t + 8), lambda t: t + 4])
def test_other_units_give_the_base_rate_and_the_reason(model, fresh, change):
    calls = model.predict(with_table(fresh, change(fresh.layers[GENES])))
    assert np.abs(calls["p_tolerant"] - 0.5).max() < 0.05
    assert calls["warning"].str.contains("check the units").all()


def test_one_wild_value_is_named(model):
    name = model.rank()["molecule"][0]
    answer = model.query({name: 5000})
    assert answer.probabilities == pytest.approx(answer.base_rates)
    assert answer.intervals["tolerant"] == (0, 1)
    assert answer.warnings[0].startswith(f"{name} (transcriptome) is far outside")


def test_familiar_samples_are_seldom_warned_about(model, fresh):
    assert (model.predict(fresh)["warning"] != "").mean() < 0.02


def test_aligning_undoes_a_change_of_platform(model, fresh):
    moved = with_table(fresh, fresh.layers[GENES] * 3 + 20)
    gaps = model.predict(moved, align=True)["p_tolerant"] - model.predict(fresh)["p_tolerant"]
    assert gaps.abs().mean() < 0.05
    with pytest.raises(InputError, match="at least 6 samples"):
        model.predict(moved.select(np.arange(2)), align=True)


def test_two_subjects_an_outcome_give_the_base_rate_and_say_why(study):
    rows = study.samples.reset_index().groupby("outcome").head(2).index.to_numpy()
    answer = fit(study.select(rows)).query({"G1": "high", "G2": "low"})
    assert answer.probabilities["tolerant"] == pytest.approx(0.5)
    assert "too few independent subjects" in answer.warnings[0]


@pytest.mark.parametrize(
    ("outcomes", "message"),
    [
        (
            ["tolerant"] * 79 + ["sensitive"],
            "Only one subject has the outcome 'sensitive'.*at least 2",
        ),
        (["tolerant"] * 80, "two or more outcomes"),
        ([None] * 80, "No measured sample has an outcome"),
        ([str(i) for i in range(80)], "80 different values"),
    ],
)
def test_outcomes_that_cannot_be_fitted_say_what_is_needed(study, outcomes, message):
    with pytest.raises(InputError, match=message):
        fit(replace(study, samples=study.samples.assign(outcome=outcomes)))


@pytest.mark.parametrize("unit", [1e-5, 1e9])
def test_answers_do_not_depend_on_units(study, fresh, model, unit):
    scaled, other = (with_table(s, s.layers[GENES] * unit) for s in (study, fresh))
    np.testing.assert_allclose(
        fit(scaled).predict(other)["p_tolerant"], model.predict(fresh)["p_tolerant"], atol=1e-5
    )


def test_blanks_constants_and_unlabelled_samples_cost_little(study, fresh, model):
    table = study.layers[GENES].mask(np.random.default_rng(0).random((80, 150)) < 0.15)
    table = table.assign(flat=7.0, empty=np.nan, rare=[1.0] + [0.0] * 79)
    outcomes = study.samples["outcome"].mask(np.arange(80) < 8)
    layers = {GENES: table.iloc[:, 50:], "partial": table.iloc[:50, :50]}
    messy = fit(
        replace(study, samples=study.samples.assign(outcome=outcomes), layers=layers, network=None)
    )
    split = {GENES: fresh.layers[GENES].iloc[:, 50:], "partial": fresh.layers[GENES].iloc[:, :50]}
    assert log_loss(messy, replace(fresh, layers=split)) < log_loss(model, fresh) + 0.06
    assert messy.rank().set_index("molecule").loc[["flat", "empty"], "kl_expression"].eq(0).all()
    assert "never varied" in messy.query({"flat": 9}).warnings[0]


def test_a_blank_is_unmeasured_not_zero(model, fresh):
    table = fresh.layers[GENES].iloc[:3]
    blanked, dropped = table.copy(), table.iloc[:, 100:]
    blanked.iloc[:, :100] = np.nan
    first, second = (
        model.predict(with_table(fresh.select(np.arange(3)), t)) for t in (blanked, dropped)
    )
    pd.testing.assert_frame_equal(first, second)


def test_new_samples_are_matched_by_name_and_their_outcomes_ignored(model, fresh):
    shuffled = fresh.layers[GENES].iloc[:, ::-1].assign(unknown=1.0).rename(columns=str.lower)
    other = replace(
        fresh, layers={"rna": shuffled}, samples=fresh.samples.assign(outcome="sensitive")
    )
    pd.testing.assert_frame_equal(model.predict(other), model.predict(fresh))
    with pytest.raises(InputError, match=r"shares no molecule.*xG1.*G1"):
        model.predict(with_table(fresh, fresh.layers[GENES].add_prefix("x")))


def test_counts_are_read_whatever_their_depth(study, fresh):
    def sequenced(study, depths):
        rng = np.random.default_rng(0)
        means = 2 ** (study.layers[GENES] / 2 + np.linspace(6, 11, 150))
        counts = rng.poisson(means.mul(rng.uniform(*depths, len(means)), axis=0))
        return with_table(study, pd.DataFrame(counts.astype(float), means.index, means.columns))

    counted = fit(sequenced(study, (0.3, 3)))
    assert "raw counts" in counted.notes[0]
    new = sequenced(fresh, (1, 1))
    deeper = with_table(new, new.layers[GENES].mul(np.arange(600) % 30 + 2, axis=0))
    usual, deep = (counted.predict(study)["p_tolerant"] for study in (new, deeper))
    np.testing.assert_allclose(deep, usual, atol=1e-9)
    assert log_loss(counted, deeper) < 0.52
    few = counted.predict(with_table(new, new.layers[GENES].iloc[:, :5]))
    assert few["warning"].str.contains("sequencing depth").all()
    name = counted.rank()["molecule"][0]
    high = counted.ranges([name]).loc[name, "high"]
    assert high > 50
    assert counted.query({name: high}).probabilities == counted.query({name: "high"}).probabilities
