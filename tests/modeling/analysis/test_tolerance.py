from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from modeling import InputError, Study, fit
from modeling.analysis.tolerance import (
    LoadAxis,
    Rule,
    by_sample,
    derive_outcomes,
    slopes,
    sort_subjects,
)


def study_of(**columns):
    sheet = pd.DataFrame(columns).rename(lambda row: f"S{row}")
    genes = np.random.default_rng(0).normal(size=(len(sheet), 3))
    return Study("Mice", sheet, {"genes": pd.DataFrame(genes, sheet.index, ["A", "B", "C"])})


def cohort(rng, units, mice=1):
    """A slope of -2 a decade on average. Units differ in level, slope, load and visits."""
    mouse = np.repeat(np.arange(units * mice), rng.integers(2, 9, units * mice))
    unit = mouse // mice
    x = rng.normal(5, 1, units)[unit] + rng.normal(0, 1, len(unit))
    own = rng.normal(0, 3, units)[unit] + rng.normal(-2, 0.7, units)[unit] * (x - 5)
    health = 90 + own + rng.normal(0, 1, len(unit))
    return pd.DataFrame(
        {"subject": mouse, "unit": unit, "group": "all", "load": 10**x, "health": health}
    )


def slope_of(study):
    return slopes(by_sample(study), LoadAxis.of(study)).iloc[0]


@pytest.mark.parametrize(("units", "mice"), [(6, 1), (10, 4)])
def test_the_interval_covers_the_true_slope(units, mice):
    rng, axis = np.random.default_rng(0), LoadAxis(log=True, signed=False)
    lines = pd.concat(slopes(cohort(rng, units, mice), axis) for _ in range(200))
    assert 0.91 <= ((lines["low"] < -2) & (lines["high"] > -2)).mean() <= 0.99


def test_the_slope_is_least_squares_and_repeating_samples_adds_no_certainty():
    points = cohort(np.random.default_rng(1), 12).groupby("subject").first().rename_axis(None)
    columns = {"subject": points.index.astype(str), **points[["load", "health"]]}
    once = slope_of(study_of(**columns))
    assert once["slope"] == pytest.approx(
        stats.linregress(np.log10(points["load"]), points["health"]).slope
    )
    often = slope_of(study_of(**{name: np.repeat(np.array(v), 5) for name, v in columns.items()}))
    assert often[["low", "high"]].tolist() == pytest.approx(once[["low", "high"]].tolist())


def test_few_holdout_groups_or_equal_loads_give_no_slope():
    load, health = 10.0 ** np.arange(8), np.arange(8.0)
    cages = slope_of(study_of(load=load, health=health, holdout_group=list("aabbccdd")))
    assert (cages["why"], cages["subjects"], cages["units"]) == ("too few", 8, 4)
    assert np.isnan(cages["slope"])
    assert slope_of(study_of(load=[5.0] * 7 + [6.0], health=health))["why"] == "loads too alike"


def test_a_load_below_detection_is_not_on_the_line():
    line = slope_of(study_of(load=[0, 1, 10, 100, 1e3, 1e4], health=[500, 9, 8, 7, 6, 5]))
    assert (line["slope"], line["subjects"]) == (pytest.approx(-1), 5)


@pytest.fixture
def mice():
    """Peaks of 1e3, 1e5 and 1e7, each with a mouse 2 above and one 2 below the line."""
    peaks = [1e3, 1e3, 1e5, 1e5, 1e7, 1e7, 10, 0, np.nan]
    worst = [97, 93, 92, 88, 87, 83, 99, 100, 70]
    return study_of(
        subject=np.repeat(list("abcdefghi"), 3),
        time=["Day 10", "Day 0", "Day 2"] * 9,
        load=[value for peak in peaks for value in (peak / 10, 0, peak)],
        health=[value for low in worst for value in (low, 100, low + 1)],
    )


def outcomes(study):
    return "".join(study.samples.groupby("subject")["outcome"].first().fillna("-").str[0])


def test_paths_run_in_time_order(mice):
    assert by_sample(mice)["time"].head(3).tolist() == [0, 2, 10]


def test_outcomes_follow_the_rule(mice):
    def derived(study=mice, higher_is_better=True, **choices):
        return outcomes(derive_outcomes(study, higher_is_better=higher_is_better, **choices))

    # The last mouse's load was counted only before infection.
    assert derived(resistant_up_to=10) == "tststsrr-"
    assert derived(resistant_up_to=10, margin=2) == "ssssssrr-"
    assert derived() == "tststsrr-"
    score = replace(mice, samples=mice.samples.assign(health=100 - mice.samples["health"]))
    assert derived(score, higher_is_better=False, resistant_up_to=10) == "tststsrr-"
    assert sort_subjects(mice, Rule(True, resistant_up_to=10)).slope == pytest.approx(-2.5)
    assert "outcome" not in mice.samples
    with pytest.raises(InputError, match="there are 2"):
        derived(resistant_up_to=1e5)


def test_a_resistant_subject_that_is_ill_is_named(mice):
    assert sort_subjects(mice, Rule(True, resistant_up_to=10)).ill_resistant == []
    mice.samples.loc["S18", "health"] = 70
    assert sort_subjects(mice, Rule(True, resistant_up_to=10)).ill_resistant == ["g"]


def test_health_is_never_evidence_under_any_name(mice):
    health = mice.samples["health"]
    grams = health * np.repeat(np.linspace(0.18, 0.26, 9), 3)
    copies = {"same": health, "loss": 1 - health / 100, "grams": grams.round(2)}
    samples = mice.samples.assign(weight=health.astype(str), outcome="alive")
    layers = {"genes": mice.layers["genes"].assign(**copies), "vitals": health.to_frame("mass")}
    study = derive_outcomes(Study("Mice", samples, layers), higher_is_better=True)
    assert study.molecules.names == ("A", "B", "C")
    assert set(study.samples["outcome_in_sheet"]) == {"alive"}
    for name in ("health", "weight", "outcome_in_sheet"):
        with pytest.raises(InputError, match="cannot be evidence"):
            fit(study, clinical=[name])
