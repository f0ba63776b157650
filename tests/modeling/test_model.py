import json
import pickle
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest

from modeling import InputError, fit, load_model
from modeling.network.edges import edge_table
from modeling.simulation.planted import plant, simulate


def logit(probabilities):
    return np.log(probabilities["tolerant"] / probabilities["sensitive"])


def test_a_query_of_a_sample_equals_its_prediction(demo, demo_model):
    answer, row = (
        demo_model.query(demo_model.evidence_of(demo, "S5")),
        demo_model.predict(demo).iloc[4],
    )
    assert answer.probabilities["tolerant"] == pytest.approx(row["p_tolerant"])
    assert answer.intervals["tolerant"] == pytest.approx(
        (row["low_tolerant"], row["high_tolerant"])
    )


def test_no_evidence_is_the_base_rate(demo_model):
    assert demo_model.query().probabilities == pytest.approx({"tolerant": 0.5, "sensitive": 0.5})


def test_evidence_moves_the_answer_the_planted_way(demo_model):
    module = demo_model.modules.table().set_index("molecule").loc["TNF", "module"]
    for name in ["TNF", "proteome:IL6", "temperature", module]:
        low, high = (demo_model.query({name: v}).probabilities["tolerant"] for v in ("low", "HIGH"))
        assert low > 0.65 > 0.35 > high


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ({"TNFF": 1}, "no molecule called 'TNFF'. Did you mean TNF"),
        ({"IL6": 1}, "transcriptome:IL6 or proteome:IL6"),
        ({"TNF": "lots"}, "not a value"),
        ({"TNF": "inf"}, "not a value"),
        ({"TNF": 8, "tnf": 9}, "given twice"),
        ({"pathogen": "prion"}, "knows no pathogen 'prion'"),
        ({"load": "high"}, "Give the pathogen too"),
        ({"M1": 40}, "standard deviations"),
    ],
)
def test_bad_evidence_is_explained(demo_model, evidence, message):
    with pytest.raises(InputError, match=message):
        demo_model.query(evidence)


def test_contributions_add_up_and_point_the_right_way(demo_model):
    answer = demo_model.query({"TNF": "high", "NQO1": "high", "ACTB": "high"})
    moved = answer.contributions().set_index("molecule")["log_odds"]
    assert moved["TNF"] < -0.3 < -0.05 < moved["ACTB"] < 0.05 < 0.3 < moved["NQO1"]
    assert moved.sum() == pytest.approx(answer.log_odds, abs=0.1)


def test_measuring_next_avoids_what_is_already_known(demo_model):
    known = dict.fromkeys(["TNF", "IL1B", "NFKB1", "CRP", "ANGPT2", "oxygen_saturation"], "low")
    known["PPARA"] = "low"
    suggested = demo_model.query(known).measure_next(3)
    assert not set(suggested["molecule"]) & {*known, "RELA", "CXCL1", "ACTB"}
    assert suggested["bits"].idxmax() == 0


def test_unmeasured_molecules_follow_the_evidence(demo_model):
    low, high = (demo_model.query({"RELA": v}).expected(["TNF", "RELA"]) for v in ("low", "high"))
    assert low.loc["TNF", "high"] < high.loc["TNF", "low"]
    assert high.loc["RELA"].tolist() == pytest.approx(
        [demo_model.ranges(["RELA"]).loc["RELA", "high"]] * 3
    )


@pytest.mark.parametrize("evidence", [{}, {"TNF": "high", "ANGPT2": "high", "load": 1e6}])
def test_the_screen_agrees_with_single_knockouts(demo_model, evidence):
    screen = demo_model.screen(evidence)
    assert screen["delta_log_odds"].abs().is_monotonic_decreasing
    for row in screen.head(4).itertuples():
        result = demo_model.knockout(evidence, [(row.source, row.target)])
        assert result.delta_log_odds == pytest.approx(row.delta_log_odds, abs=1e-9)
        assert result.delta_log_odds == pytest.approx(logit(result.after) - logit(result.before))


def test_with_no_evidence_a_knockout_starts_from_a_sensitive_host(demo_model):
    result = demo_model.knockout(cuts=[("TNF", "ANGPT2")])
    assert result.before["sensitive"] > 0.8
    assert result.delta_log_odds > 0.03
    assert result.shifts.iloc[0]["molecule"] == "ANGPT2"
    assert not result.direction_assumed
    with pytest.raises(InputError, match="It has TNF → ANGPT2"):
        demo_model.knockout(cuts=[("ANGPT2", "TNF")])
    with pytest.raises(InputError, match="never near 900"):
        demo_model.knockout(clamps={"TNF": 900})


def test_an_edge_of_unknown_direction_is_marked(demo):
    model = fit(replace(demo, network=demo.network.assign(directed=False)))
    assert model.knockout(cuts=[("TNF", "ANGPT2")]).direction_assumed
    assert model.screen()["direction_assumed"].all()


def test_cycles_loops_and_hubs_fit_and_are_listed():
    study = simulate(plant(520), 20).study
    pairs = [("G1", "G2"), ("G2", "G1"), ("G3", "G3"), *((f"G{i}", "G4") for i in range(10, 510))]
    model = fit(
        replace(study, network=edge_table(pd.DataFrame(pairs, columns=["source", "target"])))
    )
    reasons = model.set_aside["reason"].value_counts().to_dict()
    assert reasons == {"too many parents": 495, "would close a cycle": 1, "self-loop": 1}
    assert np.isfinite(model.screen()["delta_log_odds"]).all()


def test_three_outcomes_and_other_names():
    study = simulate(plant(100, outcomes=3, effect=2.5), 90).study
    names = study.samples["outcome"].map({"tolerant": "A", "sensitive": "B", "resistant": "C"})
    model = fit(replace(study, samples=study.samples.assign(outcome=names)))
    calls = model.predict(study)
    assert list(calls.columns[:4]) == ["sample", "p_A", "p_B", "p_C"]
    assert (calls[["p_A", "p_B", "p_C"]].idxmax(axis=1).str[2:] == names.to_numpy()).mean() > 0.85
    assert set(model.rank(state="b")["direction"][:20]) <= {"higher in B", "higher in the others"}


def test_sheet_columns_are_evidence_only_when_chosen():
    study = simulate(plant(50, drivers=0), 80).study
    ill = (study.samples["outcome"] == "sensitive").to_numpy()
    ages = 40 + 15 * ill + np.random.default_rng(0).normal(0, 5, 80)
    study = replace(
        study, samples=study.samples.assign(icu=np.where(ill, "yes", "no"), age=ages.astype(str))
    )
    assert fit(study).predict(study)["p_tolerant"].between(0.3, 0.7).all()
    model = fit(study, clinical=["icu", "age"])
    assert model.query({"icu": "yes"}).probabilities["sensitive"] > 0.9
    assert model.query({"age": 58}).probabilities["sensitive"] > 0.8
    by_age = model.predict(replace(study, samples=study.samples.drop(columns="icu")))
    assert np.mean((by_age["p_sensitive"] > 0.5) == ill) > 0.85


def test_a_fit_repeats_exactly_on_any_executor():
    study, stages = simulate(plant(60, edges=30), 30).study, []
    first = fit(study, progress=lambda stage, done: stages.append(done))
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        second = fit(study, executor=executor)
    pd.testing.assert_frame_equal(first.predict(study), second.predict(study), check_exact=True)
    assert stages == sorted(stages)


def test_a_saved_model_gives_the_same_answers(demo, demo_model, tmp_path):
    demo_model.save(tmp_path / "demo.crom3top")
    loaded = load_model(tmp_path / "demo.crom3top")
    for ask in (lambda m: m.predict(demo), lambda m: m.rank(), lambda m: m.screen()):
        pd.testing.assert_frame_equal(ask(loaded), ask(demo_model), check_exact=True)
    assert loaded.accuracy == demo_model.accuracy
    assert [path.name for path in tmp_path.iterdir()] == ["demo.crom3top"]


def test_other_files_are_refused(demo_model, tmp_path):
    path = tmp_path / "model"
    demo_model.save(path)
    whole = path.read_bytes()
    for content in (b"", whole[: len(whole) // 2], pickle.dumps([1]), b"sample,outcome\n"):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a CROM3TOP model file"):
            load_model(path)
    newer = json.dumps({"format": "CROM3TOP model", "version": 999}).encode()
    np.savez(tmp_path / "newer.npz", document=np.frombuffer(newer, np.uint8))
    with pytest.raises(InputError, match="newer CROM3TOP"):
        load_model(tmp_path / "newer.npz")
