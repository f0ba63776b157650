from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from modeling import InputError, evaluate, fit, join_studies, load_evaluation, simulate
from modeling.evaluation.splits import group_columns
from modeling.simulation.courses import follow, onset_states
from modeling.simulation.planted import plant
from modeling.simulation.relatives import related_hosts
from modeling.workers import process_pool

QUICK = {"repeats": 1, "permutations": 0, "methods": []}


def with_columns(study, **columns):
    return replace(study, samples=study.samples.assign(**columns))


@pytest.fixture(scope="module")
def study():
    """40 subjects with a load, a network and two layers; only `rna` follows the outcome."""
    study = simulate(plant(40, modules=3, effect=2.5, edges=20, load_effect=0.5), 40).study
    (rna,) = study.layers.values()
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 8)), rna.index)
    study = replace(study, layers=study.layers | {"taxa": noise.add_prefix("taxon")})
    return with_columns(study, cohort=list("ab") * 20, cage=[f"c{n // 3}" for n in range(40)])


@pytest.fixture(scope="module")
def evaluation(study):
    return evaluate(study, group="cohort", permutations=19)


@pytest.fixture(scope="module")
def courses():
    states = onset_states(np.arange(12) % 2, 3, 1, 2)
    study = follow(plant(24, modules=2, drivers=1, effect=3), states, [0, 1, 2]).study
    return with_columns(study, cohort=(pd.factorize(study.subjects)[0] // 6).astype(str))


@pytest.fixture(scope="module")
def two_hosts():
    target, source, _ = related_hosts(12, "related", 0)
    both = join_studies([with_columns(target, cohort=list("ab") * 6), source])
    return replace(both, layers={name: t.iloc[:, :40] for name, t in both.layers.items()})


@pytest.mark.parametrize("kind", ["study", "courses", "two_hosts"])
def test_the_products_row_is_what_fit_and_predict_give(kind, request):
    study = request.getfixturevalue(kind)
    calls = evaluate(study, group="cohort", seed=3, **QUICK).calls_of()
    assert sorted(calls["sample"]) == sorted(study.samples["cohort"].dropna().index)
    own = calls[calls["fold"] == 1].set_index("sample")
    held = study.samples.index.isin(own.index)
    expected = fit(study.select(~held), seed=3).predict(study.select(held)).set_index("sample")
    assert own["p_tolerant"].to_dict() == pytest.approx(expected["p_tolerant"].to_dict())
    assert own["p_tolerant"].std() > 0.01


def test_every_method_finds_what_was_planted_and_no_more(evaluation, study):
    table, signal = evaluation.table.set_index("method"), f"layer:{next(iter(study.layers))}"
    finders = ["crom3top", "ridge", "lasso", "random_forest", "no_network", "no_signatures"]
    finders += ["b0", "b1", "b2", "b0_random_projection", "b0_pca", signal]
    assert set(table.index) == {*finders, "load_alone", "layer:taxa"}
    assert table.loc[finders, "auc"].min() > 0.85
    assert table.loc[finders, "log_loss"].max() < 0.55
    assert table.loc[["load_alone", "layer:taxa"], "verdict"].tolist() == ["worse", "worse"]
    assert table.loc[signal, "verdict"] == "within noise"
    assert "Only taxa" in evaluation.comparison
    assert evaluation.beats_chance
    assert evaluation.sentence.startswith("On subjects from a cohort it had not seen, the model ca")
    assert "0 of 19 shuffles (p = 0.05, the smallest" in evaluation.permutations.sentence


def test_no_method_sees_the_outcomes_that_it_is_scored_on(evaluation, study):
    held = study.samples["cohort"] == "a"
    outcomes = study.samples["outcome"].copy()
    outcomes[held] = np.roll(outcomes[held], 1)
    changed = evaluate(with_columns(study, outcome=outcomes), group="cohort", permutations=0)
    before, after = (
        e.calls.set_index(["sample", "method"]).sort_index() for e in (evaluation, changed)
    )
    own = before.index.get_level_values("sample").isin(held.index[held])
    assert (before["outcome"] != after["outcome"]).any()
    assert np.allclose(before["p_tolerant"][own], after["p_tolerant"][own])
    assert not np.allclose(before["p_tolerant"][~own], after["p_tolerant"][~own])


def test_shuffled_outcomes_are_no_better_than_chance(study):
    outcomes = np.random.default_rng(0).permutation(study.samples["outcome"].to_numpy())
    found = evaluate(with_columns(study, outcome=outcomes), repeats=1, permutations=9, methods=[])
    assert 0.25 < found.accuracy.auc < 0.65
    assert found.permutations.p > 0.1
    assert "no better than chance" in found.sentence


def test_a_good_score_that_shuffles_match_is_not_trusted(evaluation):
    test = replace(evaluation.permutations, shuffled=np.full(19, np.inf))
    lucky = replace(evaluation, permutations=test)
    assert not lucky.beats_chance
    assert lucky.sentence.endswith("may be no better than chance.")


def test_four_cages_of_one_outcome_each_cannot_rule_out_luck(study):
    cages = study.samples["outcome"] + study.samples["cohort"]
    options = QUICK | {"permutations": 19, "structure": "b0"}
    found = evaluate(with_columns(study, cage=cages), group="cage", **options)
    assert found.accuracy.beats_chance
    assert found.permutations.least > 0.15
    assert found.sentence.endswith("too few subjects, groups or shuffles to rule out luck.")


def test_a_study_too_small_to_calibrate_in_a_fold_says_so():
    found = evaluate(simulate(plant(20, modules=2, effect=4), 6).study, **QUICK)
    assert "too small to test it fairly" in found.sentence


def test_any_executor_gives_the_same(study):
    options = {"group": "cohort", "permutations": 2, "methods": ["lasso"], "structure": "b0"}
    alone = evaluate(study, **options)
    for pool in (ThreadPoolExecutor(3), process_pool()):
        with pool:
            other = evaluate(study, executor=pool, **options)
        pd.testing.assert_frame_equal(alone.calls, other.calls)
        assert np.allclose(alone.permutations.shuffled, other.permutations.shuffled)


def test_time_is_compared_and_shuffled(courses):
    found = evaluate(courses, group="cohort", permutations=3, methods=["no_time"])
    assert found.table["method"].tolist() == ["crom3top", "no_time"]
    assert found.calls_of().groupby("subject")["fold"].nunique().max() == 1
    assert found.permutations.real > np.median(found.permutations.shuffled)
    static = evaluate(courses, group="cohort", static=True, **QUICK | {"methods": ["with_time"]})
    timed, plain = static.calls_of("with_time")["p_tolerant"], static.calls_of()["p_tolerant"]
    followed = found.calls_of()["p_tolerant"]
    assert timed.corr(followed) > max(plain.corr(followed), 0.9)


def test_an_evaluation_is_saved_whole(evaluation, tmp_path):
    evaluation.save(tmp_path / "saved")
    loaded = load_evaluation(tmp_path / "saved")
    pd.testing.assert_frame_equal(loaded.table, evaluation.table)
    pd.testing.assert_frame_equal(loaded.samples, evaluation.samples)
    assert loaded.permutations.sentence == evaluation.permutations.sentence


def test_what_cannot_be_held_out_is_refused(study, courses):
    assert group_columns(study) == ["cohort", "cage"]
    assert "time" not in group_columns(courses)
    for data, options, message in [
        (study, {"group": "donor"}, "no column 'donor'. Choose: cohort, cage"),
        (study, {"group": "outcome"}, "leaves 0 subjects with the outcome"),
        (courses, {"group": "time"}, "leaves nothing to learn from"),
        (study, {"methods": ["no_time"]}, "no method 'no_time' for this study"),
    ]:
        with pytest.raises(InputError, match=message):
            evaluate(data, **options)
