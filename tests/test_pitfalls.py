"""Inputs that trip up tools of this kind, from the files to the answers."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from dashboard.workspace import OWNER, Workspace
from modeling import InputError, fit, read_study, simulate
from modeling.network.edges import edge_table
from modeling.simulation.planted import plant
from modeling.study import write_study

GENES = "transcriptome"


def with_table(study, table):
    return replace(study, layers={GENES: table})


@pytest.mark.parametrize("unit", [1e-5, 1e9])
def test_as_many_parents_as_samples_and_constants_give_finite_answers_in_any_unit(unit):
    study = simulate(plant(30, modules=2), 12).study
    table = study.layers[GENES].assign(flat=7.0, once=[1.0] + [0.0] * 11)
    table.iloc[3:, 0] = np.nan  # G1 has three samples, and gets three parents
    pairs = [("G2", "G1"), ("G3", "G1"), ("G4", "G1"), ("flat", "G5"), ("once", "G6")]
    network = edge_table(pd.DataFrame(pairs, columns=["source", "target"]))
    study = replace(with_table(study, table), network=network)
    rescaled = with_table(study, table * unit)
    plain, scaled = fit(study), fit(rescaled)
    assert len(plain.edges) == len(pairs)
    assert np.isfinite(plain.edges["weight"]).all()
    assert np.isfinite(plain.held_out["p_tolerant"]).all()
    np.testing.assert_allclose(scaled.edges["weight"], plain.edges["weight"], atol=1e-5)
    np.testing.assert_allclose(
        scaled.predict(rescaled)["p_tolerant"], plain.predict(study)["p_tolerant"], atol=1e-5
    )


def test_every_spelling_of_a_blank_and_an_absent_layer_are_missing_and_never_zero(tmp_path):
    study = simulate(plant(40, modules=2), 30).study
    table = study.layers[GENES] + 20
    write_study(replace(study, layers={"protein": table.iloc[1:, 20:]}, network=None), tmp_path)
    typed = table.iloc[:, :20].astype(object)
    typed.iloc[0, :4] = ["", "NA", "NaN", "#N/A"]
    typed.T.to_csv(tmp_path / "rna.csv")
    read = read_study(tmp_path)
    assert np.isnan(read.values).sum(axis=1).tolist() == [24] + [0] * 29
    model = fit(read)
    measured = model.query(table.iloc[0, 4:20].to_dict()).probabilities["tolerant"]
    assert model.predict(read)["p_tolerant"].iloc[0] == pytest.approx(measured)


def test_held_out_calls_on_noise_are_no_better_than_chance():
    noise = plant(2000, modules=0)
    calls = [fit(simulate(noise, 20, seed).study).held_out for seed in range(5)]
    areas = [roc_auc_score(c["outcome"] == "tolerant", c["p_tolerant"]) for c in calls]
    assert np.mean(areas) == pytest.approx(0.5, abs=0.15)


def test_ids_that_r_respelt_are_matched_and_keep_the_sheets_spelling(tmp_path):
    (tmp_path / "samples.csv").write_text("sample,outcome\n1-ctrl,ill\n007,well\n")
    (tmp_path / "rna.csv").write_text('"","X007","X1.ctrl"\n"IL6",7,1\n')
    assert read_study(tmp_path).layers["rna"]["IL6"].to_dict() == {"1-ctrl": 1, "007": 7}


def test_one_name_in_two_layers_is_two_molecules_and_on_two_rows_is_one(tmp_path):
    (tmp_path / "samples.csv").write_text("sample\nS1\nS2\n")
    (tmp_path / "protein.csv").write_text("gene,S1,S2\nIL6,1.5,2.5\nIL6,2.5,4.5\n")
    (tmp_path / "rna.csv").write_text("gene,S1,S2\nIL6,0.5,0.25\n")
    study = read_study(tmp_path)
    assert (study.molecules.layers, study.molecules.names) == (("protein", "rna"), ("IL6", "IL6"))
    assert study.values.tolist() == [[2, 0.5], [3.5, 0.25]]
    assert "averaged" in str(study.notes)


def test_a_new_table_under_an_old_sheet_is_refused_with_the_ids_of_both(tmp_path):
    write_study(simulate(plant(10), 8).study, tmp_path / "study")
    (newer := tmp_path / "proteome.csv").write_text("gene,M1,M2\nG1,1,2\n")
    with closing(Workspace(tmp_path / "home")) as workspace:
        project = workspace.create("Mice", OWNER)
        project.add_file(tmp_path / "study")
        before = project.contents
        with pytest.raises(InputError, match=r"sheet has S1, S2.*columns M1, M2"):
            project.add_file(newer)
        assert workspace.open(project.id, OWNER).contents == before
