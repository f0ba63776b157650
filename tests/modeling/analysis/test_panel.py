from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from modeling import InputError, Study, fit
from modeling.analysis.accuracy import accuracy
from modeling.analysis.information import Unmeasured
from modeling.analysis.panel import design_panel
from modeling.analysis.panel_design import load_panel
from modeling.learning.folds import held_out_rows
from modeling.simulation.planted import plant, simulate
from modeling.study.coding import Sheet
from tests.brute_force import conditional, joint


def study_of(layers, ill):
    index = pd.Index([f"S{i}" for i in range(len(ill))], name="sample")
    samples = pd.DataFrame({"outcome": np.where(ill, "sensitive", "tolerant")}, index)
    tables = {name: pd.DataFrame(columns, index) for name, columns in layers.items()}
    return replace(simulate(plant(5, modules=1), 4).study, samples=samples, layers=tables)


@pytest.fixture(scope="module")
def study() -> Study:
    """Twelve near copies of one signal, a lone marker, and a layer of noise."""
    rng, ill = np.random.default_rng(0), np.arange(100) % 2
    shared = rng.normal(size=100) + 1.3 * ill
    genes = {f"copy{i}": shared + rng.normal(0, 0.2, 100) for i in range(12)}
    genes["lone"] = rng.normal(size=100) + 1.6 * ill
    genes |= {f"gene{i}": rng.normal(size=100) for i in range(20)}
    return study_of(
        {"rna": genes, "fats": {f"fat{i}": rng.normal(size=100) for i in range(4)}}, ill
    )


@pytest.fixture(scope="module")
def design(study):
    return design_panel(study)


def test_a_lone_marker_comes_before_a_second_copy(design):
    first = sorted(design.molecules["molecule"][:2])
    assert first[0].startswith("copy")
    assert first[1] == "lone"
    assert design.size == 2
    assert design.sentence.startswith("A panel of 2 molecules keeps most")


def test_the_panel_is_what_to_measure_next(study, design):
    model = fit(study)
    pd.testing.assert_frame_equal(model.query().measure_next(20), design.molecules)
    after = model.query({"copy0": 1.0, "copy1": 1.0}).measure_next(3)
    assert after["molecule"][0] == "lone"
    assert set(model.query().measure_next(9, layer="fats")["layer"]) == {"fats"}


def test_accuracy_is_that_of_predict_with_everything_inside_the_folds(study, design):
    calls = []
    for held in held_out_rows(Sheet.of(study), 0):
        model, test = fit(study.select(~held)), study.select(held)
        names = model.query().measure_next(2)["molecule"]
        table = model.predict(replace(test, layers={"rna": test.layers["rna"][names]}))
        calls.append(table.assign(subject=table["sample"], outcome=[*test.samples["outcome"]]))
    expected = accuracy(pd.concat(calls))
    assert design.accuracies[1].log_loss == pytest.approx(expected.log_loss)
    assert design.accuracies[1].auc == pytest.approx(expected.auc)


def test_a_layer_of_noise_gives_no_panel_on_any_executor(study, tmp_path):
    design = design_panel(study, layer="FATS")
    assert design.sizes == (1, 2, 3, 4)
    assert design.size == 0
    assert "no panel from fats did reliably better than chance. All molecules" in design.sentence
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        design_panel(study, layer="fats", executor=pool).save(tmp_path / "panel")
    pd.testing.assert_frame_equal(load_panel(tmp_path / "panel").table(), design.table())


def test_choosing_among_much_noise_does_not_pass_for_accuracy():
    design = design_panel(simulate(plant(400, drivers=0), 30).study)
    assert design.size == 0
    assert design.sentence.endswith("Nor did all molecules together.")
    assert not design.table()["in_panel"].any()


def test_a_few_counts_are_not_corrected_for_a_depth_that_they_cannot_show():
    rng, ill = np.random.default_rng(0), np.arange(60) % 2
    logs = rng.normal(5, 0.2, (120, 60)) + rng.normal(0, 0.7, 60)
    logs[0] += 1.2 * ill
    counts = {f"G{i}": rng.poisson(np.exp(row)).astype(float) for i, row in enumerate(logs)}
    design = design_panel(study_of({"rna": counts}, ill))
    assert design.accuracies[0].auc < 0.93 < 0.99 < design.at_usual_depth[0].auc
    assert "left uncorrected" in design.depth_note


def test_refusals(study):
    with pytest.raises(InputError, match=r"no layer 'protein'.*rna"):
        design_panel(study, layer="protein")
    with pytest.raises(InputError, match="no structure"):
        design_panel(study, structure="b9")
    with pytest.raises(InputError, match="at least 4 in each outcome"):
        design_panel(study.select(np.arange(100) < 6))


def test_each_pick_is_conditioned_on_as_in_the_dense_model():
    model = fit(simulate(plant(14, modules=3, edges=20), 60).study, modules=3)
    parameters = model.predictor.parameters
    pooled = parameters.covariances.mean(axis=0, keepdims=True).repeat(2, axis=0)
    parameters = replace(parameters, covariances=pooled)
    model = replace(model, predictor=replace(model.predictor, parameters=parameters))
    unmeasured, rest = Unmeasured(model.query({"G1": "high"}).verdict), np.arange(3, 14)
    unmeasured.measure(1)
    unmeasured.measure(2)
    first, second = (
        conditional(*joint(parameters, y, 0, 0), [0, 1, 2], np.ones(3)) for y in (0, 1)
    )
    assert_allclose(
        np.diff(unmeasured.means, axis=0)[0, rest], (second[1] - first[1])[rest], atol=1e-8
    )
    assert_allclose(unmeasured.variances(rest), np.diag(first[2])[rest], atol=1e-8)


def test_a_few_lucky_sizes_make_no_panel(design):
    good, poor = design.everything, replace(design.everything, auc_interval=(0.4, 0.9))
    mostly = replace(design, accuracies=(poor,) * 3 + (good,) * 7)
    assert mostly.size == 4
    assert replace(mostly, everything=poor).size == 0
    assert replace(design, accuracies=(poor,) * 9 + (good,)).size == 0
