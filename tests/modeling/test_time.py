from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from modeling import InputError, fit, load_model
from modeling.network.edges import edge_table
from modeling.simulation.courses import follow, onset_states
from modeling.simulation.planted import plant

GENES, TIMES = "transcriptome", (0, 1, 2, 3, 5, 7, 10)
TRUTH = plant(90, modules=5, effect=2.5, edges=40, load_effect=1)
COURSE = np.outer(np.sin(np.array(TIMES) / 3), [1.5, -1, 2, 0, 1, 1])


def cohort(subjects, seed):
    states = onset_states(np.arange(subjects) % 2, len(TIMES), 1, 5, seed)
    return follow(TRUTH, states, TIMES, course=COURSE, seed=seed)


def chance_of_truth(model, study):
    calls = model.predict(study)["p_tolerant"].to_numpy()
    return pd.Series(
        np.where(study.samples["outcome"] == "tolerant", calls, 1 - calls),
        study.samples["time"].astype(float),
    )


@pytest.fixture(scope="module")
def study():
    return cohort(30, 0).study


@pytest.fixture(scope="module")
def model(study):
    return fit(study)


@pytest.fixture(scope="module")
def fresh():
    return cohort(40, 1)


def test_calls_start_at_the_base_rate_firm_up_and_beat_the_static_model(study, model, fresh):
    right = chance_of_truth(model, fresh.study)
    assert (right[0] - 0.5).abs().mean() < 0.1
    assert right[10].mean() > 0.88
    assert (
        np.log(right).mean()
        > np.log(chance_of_truth(fit(study, static=True), fresh.study)).mean() + 0.05
    )
    by_time = model.accuracy_by_time().set_index("time")
    assert by_time["beats_chance"][[0, 10]].tolist() == [False, True]


def test_onset_is_recovered_to_within_one_visit(model, fresh):
    found = [model.course(fresh.study, f"S{s + 1}").likely_onset for s in range(40)]
    gaps = [
        TIMES.index(f) - s.argmax() if f is not None else 9
        for f, s in zip(found, fresh.states, strict=True)
        if s.any()
    ]
    assert np.mean(np.abs(gaps) <= 1) >= 0.85
    assert found[::2].count(None) >= 18


def test_later_samples_never_change_an_earlier_prediction(model, fresh):
    study = fresh.study.select(np.arange(70))
    early = study.samples["time"].astype(float).to_numpy() <= 3
    table = study.layers[GENES]
    altered = replace(study, layers={GENES: table.mask(np.tile(~early[:, None], 90), 1000 - table)})
    expected = model.predict(study)[early].reset_index(drop=True)
    backwards = model.predict(study.select(np.arange(70)[::-1]))[::-1][early]
    for calls in (model.predict(study.select(early)), model.predict(altered)[early], backwards):
        pd.testing.assert_frame_equal(calls.reset_index(drop=True), expected, atol=1e-9)


def test_asking_with_earlier_visits_equals_predicting(model, fresh):
    study = fresh.study.select(np.arange(7, 14))
    answer = model.query(model.evidence_of(study, "S2-4"), model.earlier_of(study, "S2-4"))
    row, course = model.predict(study).iloc[3], model.course(study, "S2", until=3)
    assert answer.probabilities["sensitive"] == pytest.approx(row["p_sensitive"])
    assert answer.now["sensitive"] == pytest.approx(row["now_sensitive"])
    assert answer.intervals["sensitive"] == pytest.approx(
        (row["low_sensitive"], row["high_sensitive"])
    )
    assert course.eventual == pytest.approx(answer.probabilities)
    assert course.states.set_index("time").loc[3, "sensitive"] == pytest.approx(
        row["now_sensitive"]
    )


def test_looking_well_means_more_the_later_it_is(model):
    ranking = model.rank().head(8)
    well = {
        r.molecule: "high" if r.direction == "higher in tolerant" else "low"
        for r in ranking.itertuples()
    }
    early, unknown, late = (
        model.query(well | t).probabilities["tolerant"] for t in ({"time": 0}, {}, {"time": 10})
    )
    assert early < unknown < late
    assert late > 0.85
    assert model.query({"time": 5}).probabilities["tolerant"] == pytest.approx(0.5)


def test_a_time_in_other_units_is_refused_or_distrusted(model):
    name = model.rank()["molecule"][0]
    answer = model.query({name: "high", "time": 240})
    assert answer.probabilities["tolerant"] == pytest.approx(0.5)
    assert "check its unit" in answer.warnings[0]
    with pytest.raises(InputError, match="plain numbers"):
        model.query({"time": "48h"})
    with pytest.raises(InputError, match="every visit needs a time"):
        model.query({name: "high"}, [{name: "low", "time": 1}])
    with pytest.raises(InputError, match="after the present one"):
        model.query({"time": 1}, [{"time": 2}])


def test_a_wild_visit_counts_as_missed(model, fresh):
    study = fresh.study.select(np.arange(7))
    table = study.layers[GENES].copy()
    table.iloc[2] *= 1000
    spoiled = model.predict(replace(study, layers={GENES: table}))
    table.iloc[2] = np.nan
    samples = study.samples.assign(load=study.samples["load"].mask(np.arange(7) == 2))
    missed = model.predict(replace(study, samples=samples, layers={GENES: table}))
    np.testing.assert_allclose(spoiled["p_tolerant"], missed["p_tolerant"], atol=1e-9)
    assert "left out" in spoiled["warning"][6]


def test_forecast_bands_hold_what_follows(model, fresh):
    name, held = model.rank()["molecule"][0], {"molecule": [], "load": []}
    for subject, own in fresh.study.samples.groupby("subject"):
        course = model.course(fresh.study, subject, until=2)
        for kind, key, values in [
            ("molecule", name, fresh.study.layers[GENES].loc[own.index, name]),
            ("load", "load", own["load"]),
        ]:
            bands = course.levels(key)
            held[kind] += [
                *((bands["low"] < values.to_numpy()) & (values.to_numpy() < bands["high"]))[
                    ~bands["seen"]
                ]
            ]
    assert [np.mean(own) for own in held.values()] == pytest.approx([0.9, 0.9], abs=0.08)


def test_rankings_trajectories_and_knockouts_can_be_read_at_a_time(model):
    early, late = model.rank(time=0), model.rank(time=10)
    assert late["kl_expression"][0] > 5 * early["kl_expression"][0]
    assert np.isin(
        TRUTH.assignment[[TRUTH.molecules.find(n) for n in late["molecule"][:15]]], [0, 1]
    ).all()
    gap = (
        model.trajectories(late["molecule"][0])
        .pivot(index="time", columns="outcome", values="expected")
        .diff(axis=1)
        .iloc[:, 1]
        .abs()
    )
    assert gap[10] > 1.2 > 0.5 > gap[0]
    experiment = model.experiment({"time": 7}, [{"time": 2, "G1": "low", "G2": "high"}])
    best = experiment.screen.iloc[0]
    assert experiment.before["sensitive"] > 0.8
    assert experiment.run([(best["source"], best["target"])]).delta_log_odds == pytest.approx(
        best["delta_log_odds"]
    )


def test_ragged_designs_work(study, fresh):
    """Odd times, missed visits, replicates, a sparse layer, load-only rows, one label each."""
    rng, samples, table = np.random.default_rng(0), study.samples.copy(), study.layers[GENES]
    hours = 24 * samples["time"].astype(float) + rng.integers(0, 8, len(samples))
    samples["time"] = hours.astype(int).astype(str) + "h"
    samples["outcome"] = samples["outcome"].where(samples.index.str.endswith("-7"))
    again = samples.iloc[::9].index
    samples = pd.concat([samples, samples.loc[again].rename(lambda name: f"{name} again")])
    table = pd.concat(
        [
            table,
            (table.loc[again] + rng.normal(0, 0.3, (len(again), 90))).rename(
                lambda n: f"{n} again"
            ),
        ]
    )
    samples = samples[(rng.random(len(samples)) > 0.15) | samples["outcome"].notna()]
    table = table.loc[samples.index[rng.random(len(samples)) > 0.1]]
    ragged = fit(
        replace(
            study, samples=samples, layers={GENES: table.iloc[:, 30:], "rare": table.iloc[::3, :30]}
        )
    )
    new = fresh.study.layers[GENES]
    in_days = fresh.study.samples.assign(time="Day " + fresh.study.samples["time"])
    calls = ragged.predict(replace(fresh.study, samples=in_days, layers={GENES: new.iloc[:, 30:]}))
    last = calls[calls["time"] == 240]
    assert np.mean((last["p_sensitive"] > 0.5) == fresh.states[:, -1]) >= 0.9


@pytest.mark.parametrize("overlap", [0, 0.2])
def test_where_only_time_matters_terminal_samples_claim_nothing(overlap):
    truth = plant(200, drivers=0)

    def terminal(seed):
        course = np.outer([0, 2.5], np.ones(7))
        study = follow(truth, np.zeros((60, 2), int), (3, 9), course=course, seed=seed).study
        study = study.select(np.arange(60) * 2 + np.arange(60) % 2)
        ill = (np.arange(60) % 2 == 1) ^ (np.arange(60) < 60 * overlap)
        return replace(
            study, samples=study.samples.assign(outcome=np.where(ill, "sensitive", "tolerant"))
        )

    model = fit(terminal(0))
    assert (model.predict(terminal(1))["p_tolerant"] - 0.5).abs().mean() < 0.08
    assert not model.accuracy.beats_chance
    assert model.rank()["kl_expression"][0] < 0.2
    assert fit(terminal(0), static=True).accuracy.beats_chance


def test_labels_that_change_are_the_states_themselves():
    def cohort(seed):
        falls, recovers = np.resize([0, 1, 1], 24), np.resize([0, 0, 1], 24)
        ill = onset_states(falls, 12, 1, 4, seed) - onset_states(recovers, 12, 6, 9, seed)
        study = follow(TRUTH, ill, range(12), seed=seed).study
        labels = np.array(TRUTH.outcomes)[ill.ravel()]
        return replace(
            study, samples=study.samples.assign(outcome=labels).drop(columns="load")
        ), ill

    model, (new, states) = fit(cohort(0)[0]), cohort(1)
    calls = model.predict(new)
    assert "each sample's state" in model.notes[-1]
    assert np.mean((calls["now_sensitive"] > 0.5) == states.ravel()) > 0.93
    last = calls[calls["time"] == 11]
    np.testing.assert_allclose(last["p_sensitive"], last["now_sensitive"], atol=1e-9)
    recovered = model.course(new, "S3").states["sensitive"]
    assert np.mean((recovered > 0.5) == states[2]) > 0.9


def test_a_lagged_edge_closes_a_feedback_loop(tmp_path):
    truth = plant(40, modules=3, effect=2)
    first, second = np.flatnonzero(truth.assignment < 0)[:2]
    forward, back = (
        sparse.csr_array(([w], ([t], [s])), (40, 40))
        for w, s, t in [(0.7, first, second), (-0.6, second, first)]
    )
    states = onset_states(np.arange(120) % 2, 8, 1, 4)
    study = follow(replace(truth, weights=forward), states, range(8), lagged=back).study
    a, b = truth.molecules.names[first], truth.molecules.names[second]
    study = replace(
        study,
        network=edge_table([{"source": a, "target": b}, {"source": b, "target": a, "lag": 1}]),
    )
    fit(study).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    weights = model.edges.set_index("lag")["weight"]
    assert weights[0] > 0.4 > -0.45 > weights[1]
    low, high = (
        model.query({"time": 3}, [{"time": 2, b: v}]).expected([a]).iloc[0, 0]
        for v in ("low", "high")
    )
    assert low - high > 0.8
    assert fit(study, static=True).set_aside["reason"].tolist() == ["lagged, in a fit without time"]
