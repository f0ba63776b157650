"""Transforms, subsets, controls and adjustment, on simulated studies."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling import InputError, Preparation, fit, load_model, simulate
from modeling.simulation.planted import plant
from modeling.study.adjustment import Adjustment, Covariates
from modeling.study.preparation import layer_transforms, prepare
from modeling.study.transforms import recognise

TRUTH = plant(60, modules=4, effect=2.0)


def study_of(samples=80, seed=0, truth=TRUTH, **columns):
    study = simulate(truth, samples, seed).study
    return replace(study, samples=study.samples.assign(**columns))


def changed(study, change):
    return replace(study, layers={name: change(table) for name, table in study.layers.items()})


def shifted(study, amounts, seed=9):
    """Every molecule moved by its own multiple of each sample's amount."""
    slopes = np.random.default_rng(seed).normal(size=len(study.molecules))
    return changed(study, lambda table: table + np.outer(amounts, slopes))


def tolerant(model, study):
    return model.predict(study)["p_tolerant"].to_numpy()


def as_shares(table):
    raw = np.exp2(table)
    return raw.div(raw.sum(axis=1), axis=0)


def test_each_kind_of_layer_is_recognised():
    table = study_of().layers["transcriptome"]
    table = (table - table.mean()) / table.std()
    assert recognise(table + 8) == "as given"
    assert recognise(np.exp2(table + 5).round()) == "counts"
    assert recognise(np.exp2(table + 20).round()) == "intensities"
    assert recognise(np.exp2(table + 5).round() + 0.37 * (table > 0)) == "counts"
    assert recognise(np.exp2(table[:4] / 2 + np.linspace(20, 30, 60))) == "intensities"
    assert recognise(as_shares(table)) == recognise(100 * as_shares(table)) == "compositions"


def test_percentages_answer_as_the_fractions_that_were_fitted(tmp_path):
    study = changed(study_of(), as_shares)
    fit(study).save(tmp_path / "m")
    model = load_model(tmp_path / "m")
    calls = tolerant(model, study)
    assert np.ptp(calls) > 0.6
    assert tolerant(model, changed(study, lambda t: 100 * t)) == pytest.approx(calls)
    # A few typed shares are not a whole, and must not be stretched to one.
    leader = model.rank()["molecule"][0]
    high = model.ranges([leader])["high"].iloc[0]
    assert high == pytest.approx(study.layers["transcriptome"][leader].quantile(0.95), rel=0.1)
    assert model.query({leader: high}).warnings == []


def test_a_chosen_transform_is_remembered(tmp_path):
    study, choice = study_of(), Preparation({"transcriptome": "intensities"})
    study = changed(study, lambda table: table - table.min() + 1)
    assert layer_transforms(study, choice).loc[0, ["recognised", "kind"]].tolist() == [
        "as given",
        "intensities",
    ]
    fit(study, preparation=choice).save(tmp_path / "m")
    by_hand = changed(study, lambda table: np.log2(table + table.min() / 2))
    assert tolerant(load_model(tmp_path / "m"), study) == pytest.approx(
        tolerant(fit(by_hand), by_hand), abs=0.02
    )


def test_a_subset_is_fitted_as_if_it_were_the_study():
    study = study_of(tissue=["Lung", "blood"] * 40)
    model = fit(study, preparation=Preparation(subset={"tissue": ("lung",)}))
    alone = fit(study.select(np.arange(0, 80, 2)))
    assert tolerant(model, study) == pytest.approx(tolerant(alone, study))
    assert "Only a subset of 40 samples is used: tissue is lung." in model.notes


def with_controls(study):
    outcomes = study.samples["outcome"].replace("sensitive", "ill")
    outcomes.iloc[:16] = "mock"
    return replace(study, samples=study.samples.assign(outcome=outcomes))


@pytest.mark.parametrize(
    ("use", "states", "samples"),
    [
        ("left-out", ("tolerant", "sensitive"), 64),
        ("baseline", ("tolerant", "sensitive"), 64),
        ("own-state", ("tolerant", "sensitive", "control"), 80),
    ],
)
def test_controls_are_used_as_asked(use, states, samples):
    choice = Preparation(controls={"outcome": ("Mock",)}, controls_as=use)
    model = fit(with_controls(study_of()), preparation=choice)
    assert (model.states, len(model.modules.samples)) == (states, samples)
    assert model.labels == {"sensitive": "ill"}


def test_a_baseline_gives_changes_from_the_controls():
    study = with_controls(study_of(truth=plant(60, modules=4, effect=0.0)))
    infected = (study.samples["outcome"] != "mock").to_numpy()
    study = changed(study, lambda table: table.assign(G1=table["G1"] + 3 * infected))
    choice = Preparation(controls={"outcome": ("mock",)}, controls_as="baseline")
    changes = fit(study, preparation=choice).rank().set_index("molecule")["tolerant_vs_controls"]
    assert changes["G1"] == pytest.approx(3, abs=0.7)
    assert changes.drop("G1").abs().median() < 0.4


def test_a_batch_that_fixes_the_outcome_is_refused():
    study = study_of()
    samples = study.samples.assign(batch=study.samples["outcome"].str[0])
    with pytest.raises(InputError, match="follows batch exactly"):
        fit(replace(study, samples=samples), preparation=Preparation(adjust=("batch",)))


def batched(seed, truth=TRUTH, mixed=0.5, samples=80):
    """Sensitive hosts are in the second batch, but for a `mixed` share."""
    study, rng = study_of(samples, seed, truth), np.random.default_rng(seed)
    second = (study.samples["outcome"] == "sensitive").to_numpy() ^ (rng.random(samples) < mixed)
    age = rng.uniform(20, 80, samples).round()
    samples = study.samples.assign(batch=np.where(second, "b", "a"), age=age.astype(str))
    return shifted(shifted(replace(study, samples=samples), 3.0 * second), age / 30, 5)


ADJUSTED = Preparation(adjust=("batch", "age"))


def test_a_batch_effect_is_not_taken_for_the_outcome():
    study = batched(1, plant(600, modules=4, effect=0.0), mixed=0.2)
    assert fit(study).accuracy.beats_chance
    assert fit(study, preparation=ADJUSTED).accuracy.auc < 0.6


def test_new_samples_and_typed_values_are_adjusted_alike(tmp_path):
    fit(batched(1), preparation=ADJUSTED).save(tmp_path / "m")
    model, new = load_model(tmp_path / "m"), batched(2)
    calls = tolerant(model, new)
    assert ((calls > 0.5) == (new.samples["outcome"] == "tolerant")).mean() > 0.8
    evidence = model.evidence_of(new, "S3")
    assert model.query(evidence).probabilities["tolerant"] == pytest.approx(calls[2])
    leader = model.rank()["molecule"][0]
    highs = [model.query({leader: "high"} | more) for more in ({}, {"batch": "b", "age": 30})]
    assert highs[0].probabilities == pytest.approx(highs[1].probabilities)
    assert highs[0].warnings == []


def test_an_unknown_batch_makes_answers_less_sure():
    model, new = fit(batched(1), preparation=ADJUSTED), batched(2)
    blind = model.predict(replace(new, samples=new.samples.assign(batch="c")))
    truth = new.samples["outcome"].to_numpy() == "tolerant"
    assert np.where(truth, blind["p_tolerant"], blind["p_sensitive"]).min() > 0.1
    assert blind["warning"].str.contains("adjusts for batch").all()


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_effects_equal_a_regression_of_each_molecule_alone(seed):
    rng = np.random.default_rng(seed)
    sheet = pd.DataFrame({"age": rng.normal(50, 9, 40).astype(str), "sex": ["f", "m"] * 20})
    covariates = Covariates.of(sheet, ["age", "sex"])
    terms, values = covariates.read(sheet), rng.normal(size=(40, 5))
    values[:, :3][rng.random((40, 3)) < 0.2] = np.nan
    effects = Adjustment.learn(covariates, terms, values, np.ones(40)).effects
    for column, (age, female, male) in zip(values.T, effects.T, strict=True):
        seen = ~np.isnan(column)
        slopes = np.linalg.lstsq(terms[seen], column[seen])[0]
        assert [age, male - female] == pytest.approx([slopes[0], slopes[2] - slopes[1]], abs=1e-3)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (Preparation({"rna": "counts"}), "no layer 'rna'"),
        (Preparation({"transcriptome": "sqrt"}), "no transform 'sqrt'"),
        (Preparation({"transcriptome": "counts"}), "negative values"),
        (Preparation(subset={"organ": ("lung",)}), "no column 'organ'"),
        (Preparation(subset={"outcome": ("fine",)}), "No sample has the outcome 'fine'"),
        (Preparation(controls={"outcome": ("tolerant", "sensitive")}), "No infected sample"),
        (Preparation(adjust=("outcome",)), "not a column that can be adjusted for"),
    ],
)
def test_a_bad_choice_is_named(choice, message):
    with pytest.raises(InputError, match=message):
        prepare(changed(study_of(), lambda table: table - 100), choice)
