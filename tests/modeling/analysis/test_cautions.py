import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from modeling import simulate
from modeling.analysis.cautions import cautions
from modeling.analysis.odd_samples import distances
from modeling.simulation.demo import demo_study
from modeling.simulation.planted import plant
from modeling.study.preparation import BASELINE, Preparation


def study_of(samples=40, seed=0, **columns):
    """Each column is a function of whether a sample is sensitive, and of its position."""
    study = simulate(plant(200, seed=seed), samples, seed).study
    sensitive = list(study.samples["outcome"] == "sensitive")
    filled = {name: [rule(s, i) for i, s in enumerate(sensitive)] for name, rule in columns.items()}
    return replace(study, samples=study.samples.assign(**filled))


def edited(study, **rows):
    table = study.layers["transcriptome"].copy()
    for sample, values in rows.items():
        table.loc[sample] = values
    return replace(study, layers={"transcriptome": table})


def visited(study, visits, noise):
    """Each sample as a subject with several visits."""
    rows = np.repeat(np.arange(len(study.samples)), visits)
    index = pd.Index([f"V{row}" for row in range(len(rows))], name="sample")
    table = study.layers["transcriptome"].iloc[rows].set_axis(index)
    table += np.random.default_rng(1).normal(0, noise, table.shape)
    samples = study.samples.assign(subject=study.samples.index).iloc[rows].set_axis(index)
    return replace(study, samples=samples, layers={"transcriptome": table})


def test_clean_studies_get_no_caution():
    assert cautions(demo_study()) == []
    for seed in range(8):
        assert cautions(study_of(16 + 8 * seed, seed, batch=lambda _, i: str(i % 2))) == []


@pytest.mark.parametrize(
    ("column", "rule", "words"),
    [
        ("batch", lambda s, i: "May" if s else "June", "completely.*May has 20 sensitive.*No anal"),
        ("Plate ID", lambda s, i: str(int(s or i < 8)), "partly.*Adjust for it"),
        ("sex", lambda s, i: "Ff"[i % 2] if s else "M", "completely"),
        ("age", lambda s, i: str(30 + i % 20 + 14 * s), "partly.*averages"),
        ("cage", lambda s, i: f"{s}{i % 3}", "Use that column as the holdout group"),
        ("holdout_group", lambda s, i: f"{s}{i % 6}", "accuracy is fair"),
    ],
)
def test_confounding(column, rule, words):
    (found,) = cautions(study_of(**{column: rule}))
    assert found.kind == "confounded"
    assert f"'{column}'" in found.text
    assert re.search(words, found.text)


def test_other_columns_count_only_when_adjusted_for():
    study = study_of(diet=lambda s, i: "rich" if s or i < 8 else "poor")
    assert cautions(study) == []
    assert "It is adjusted for" in cautions(study, Preparation(adjust=("diet",)))[0].text


def test_confounding_is_counted_by_subject_and_needs_shared_values():
    study = study_of(12, batch=lambda s, i: "AB"[s ^ (i < 4)], litter=lambda _, i: str(i))
    assert cautions(visited(study, 10, 0.5)) == []


def test_a_subset_is_judged_on_its_own_samples():
    study = study_of(80, tissue=lambda _, i: "lung" if i < 16 else "gut")
    batch = study.samples["outcome"].where(study.samples["tissue"] == "lung", "other")
    study = replace(study, samples=study.samples.assign(batch=batch))
    assert "completely" in cautions(study, Preparation(subset={"tissue": ("lung",)}))[0].text
    assert cautions(study, Preparation(subset={"tissue": ("gut",)})) == []


def test_duplicates_and_outliers_are_named():
    study, noise = study_of(), np.random.default_rng(0).normal(size=200)
    table = study.layers["transcriptome"]
    copies = {"S2": table.loc["S1"].mask(noise > 1), "S4": table.loc["S3"] + 0.2 * noise}
    copied, far = cautions(edited(study, **copies, S9=table.loc["S9"] + 4 * noise))
    assert (copied.kind, copied.samples) == ("duplicate", ("S1", "S2", "S3", "S4"))
    assert "S1 = S2, S3 = S4" in copied.text
    assert (far.kind, far.samples) == ("outlier", ("S9",))


def test_a_copy_at_another_depth_is_found():
    study = study_of()
    counts = (2 ** (8 + study.layers["transcriptome"])).round()
    study = edited(replace(study, layers={"transcriptome": counts}), S2=3 * counts.loc["S1"])
    assert [found.samples for found in cautions(study)] == [("S1", "S2")]


def test_repeat_visits_are_not_duplicates_unless_their_subject_is_lost():
    study = visited(study_of(20), 2, 0.2)
    assert cautions(study) == []
    copied = edited(study, V1=study.layers["transcriptome"].loc["V0"])
    assert [found.samples for found in cautions(copied)] == [("V0", "V1")]
    (found,) = cautions(replace(study, samples=study.samples.drop(columns="subject")))
    assert (found.kind, len(found.samples)) == ("duplicate", 40)


@pytest.mark.parametrize(
    ("samples", "words"),
    [(3, "at least 2 subjects"), (4, "takes 3 in each"), (8, "tolerant has 4 subjects")],
)
def test_too_few_subjects_however_many_visits(samples, words):
    (found,) = cautions(visited(study_of(samples), 6, 0.7))
    assert found.kind == "too-few"
    assert words in found.text


def test_an_outcome_that_looks_like_controls():
    def labelled(word):
        return study_of(60, outcome=lambda s, i: word if i < 12 else ("tolerant", "sensitive")[s])

    (found,) = cautions(labelled("Mock-infected"))
    assert (found.kind, len(found.samples)) == ("controls", 12)
    assert cautions(labelled("elite controller")) == []
    assert cautions(labelled("mock"), Preparation(controls={"outcome": ("mock",)})) == []


def test_a_baseline_does_not_excuse_a_confounded_batch():
    study = study_of(
        60,
        outcome=lambda s, i: "mock" if i < 16 else ("tolerant", "sensitive")[s],
        batch=lambda s, i: "AB"[s],
    )
    left_out = Preparation(controls={"outcome": ("mock",)})
    assert [found.kind for found in cautions(study, left_out)] == ["confounded"]
    assert cautions(study, replace(left_out, controls_as=BASELINE)) == cautions(study, left_out)


def test_each_host_is_judged_apart():
    study = study_of(60, host=lambda _, i: "Mus musculus" if i < 30 else "Homo sapiens")
    mice = study.samples["host"] == "Mus musculus"
    samples = study.samples.assign(batch=study.samples["outcome"].where(mice, "one"))
    (found,) = cautions(replace(study, samples=samples))
    assert found.text.startswith("Mus musculus: The outcome is completely")


def test_a_small_panel_is_checked_beside_another_hosts_wide_table():
    study = simulate(plant(12_000), 40).study
    hosts = np.repeat(["Homo sapiens", "Mus musculus"], 20)
    table = study.layers["transcriptome"].copy()
    table.iloc[:20, 15:] = np.nan
    study = replace(
        study, samples=study.samples.assign(host=hosts), layers={"transcriptome": table}
    )
    found = cautions(edited(study, S2=table.loc["S1"], S40=table.loc["S39"]))
    assert [c.samples for c in found if c.kind == "duplicate"] == [("S1", "S2"), ("S39", "S40")]


def test_distances_match_brute_force():
    rng = np.random.default_rng(0)
    values = np.where(rng.random((6, 60)) < 0.2, np.nan, rng.normal(size=(6, 60)))
    expected = np.sqrt(np.nanmean((values[:, None] - values) ** 2, axis=2))
    np.fill_diagonal(expected, np.inf)
    np.testing.assert_allclose(distances(values), expected)
