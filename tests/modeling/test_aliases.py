"""A model understands the ids of the files that it was fitted on."""

import numpy as np
import pandas as pd
import pytest

from modeling import InputError, fit, load_model
from modeling.study import assemble

NAMES = {"p1": "IL6", "p2": "IL6", "M1": "CRP", "p4": "TNF", "p5": "CXCL8", "p6": "RSAD2"}
ANNOTATION = pd.DataFrame(NAMES.items(), columns=["given", "name"])
SHEET = pd.DataFrame({"outcome": ["tolerant", "sensitive"] * 10}, [f"S{i}" for i in range(20)])
NOISE = np.random.default_rng(0).normal(8, 1, (20, 6))
PROBES = pd.DataFrame(NOISE + np.resize([-1, 1], 20)[:, None], SHEET.index, list(NAMES))


def study(table, annotations=(), name="A"):
    return assemble(name, SHEET.loc[table.index], {"rna": table}, annotations=annotations)


def chance(model, **values):
    return model.query(values).probabilities["tolerant"]


def predicted(model, values, annotations=()):
    return model.predict(study(pd.DataFrame(values, ["S0"]), annotations)).iloc[0]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("aliases") / "model"
    fit(study(PROBES, [ANNOTATION])).save(path)
    return load_model(path)


def test_new_samples_need_no_annotation(model):
    expected = model.predict(study(PROBES, [ANNOTATION]))
    pd.testing.assert_frame_equal(model.predict(study(PROBES.iloc[:, ::-1])), expected)


@pytest.mark.parametrize("annotations", [[], [ANNOTATION]])
def test_whole_numbers_are_averaged_as_in_the_fit(model, annotations):
    found = predicted(model, {"p1": 7, "p2": 9}, annotations)["p_tolerant"]
    assert found == pytest.approx(chance(model, IL6=8))
    assert found != pytest.approx(chance(model, IL6=16))


@pytest.mark.parametrize("annotations", [[], [ANNOTATION]])
def test_some_of_a_genes_probes_are_not_used(model, annotations):
    call = predicted(model, {"p1": 7, "p4": 9.5}, annotations)
    assert call["p_tolerant"] == pytest.approx(chance(model, TNF=9.5))
    assert "IL6" in call["warning"]
    with pytest.raises(InputError, match="only some of the probes"):
        predicted(model, {"p1": 7}, annotations)


def test_typed_values(model):
    expected = chance(model, IL6=8, CRP=9, CXCL8=7, RSAD2=9)
    assert chance(model, p1=7, P2=9, M1=9, IL8=7, ENSG00000134321=9) == pytest.approx(expected)
    with pytest.raises(InputError, match="p1, p2 were averaged to make IL6"):
        chance(model, p1=7)
    with pytest.raises(InputError, match="given twice"):
        chance(model, p1=7, p2=9, IL6=8)


@pytest.mark.parametrize("name", ["IL8", "3576", "ENSG00000169429.2", "P10145"])
def test_one_molecule_under_another_id(model, name):
    assert predicted(model, {name: 7.5})["p_tolerant"] == pytest.approx(chance(model, CXCL8=7.5))


def test_joined_studies_keep_their_aliases():
    other = PROBES.rename(columns=NAMES).iloc[:, 1:]
    model = fit([study(PROBES, [ANNOTATION]), study(other, name="B")])
    assert chance(model, p1=7, p2=9, p4=9) == pytest.approx(chance(model, IL6=8, TNF=9))
    assert predicted(model, {"p4": 9.5})["p_tolerant"] == pytest.approx(chance(model, TNF=9.5))
