"""A model answers for samples that are under another species' symbols."""

from dataclasses import replace

import numpy as np
import pytest

from modeling import fit
from modeling.study import join_studies, model_name, read_orthologs, renamed_for

HUMAN = ("TP53", "STAT1", "IL6", "OAS1", "HLA-A")
MOUSE = ("Trp53", "Stat1", "Il6", "Oas1a", "H2-K1")
SYMBOLS = {"human": HUMAN, "mouse": MOUSE}


@pytest.fixture
def cohort(study_of):
    """The same 24 samples under any symbols; the first gene follows the outcome."""
    levels = np.random.default_rng(0).normal(8, 0.5, (5, 24))
    levels[0, 1::2] += 2
    return lambda host, names: study_of("cohort", host, dict(zip(names, levels, strict=True)))


@pytest.mark.parametrize(("fitted", "asked"), [("human", "mouse"), ("mouse", "human")])
def test_a_model_of_one_species_reads_the_other(cohort, fitted, asked):
    own = cohort(fitted, SYMBOLS[fitted])
    model = fit(own, structure="b0")
    calls = model.predict(cohort(asked, SYMBOLS[asked]))
    assert calls["p_tolerant"].tolist() == pytest.approx(model.predict(own)["p_tolerant"].tolist())
    assert calls["p_tolerant"][::2].mean() > 0.8
    assert set(calls["molecules_used"]) == {5}
    assert calls["warning"].str.contains("host is new to the model").all()


def test_a_model_fitted_with_no_host_reads_samples_that_name_theirs(cohort):
    model = fit(cohort(None, MOUSE), structure="b0")
    for host, names in SYMBOLS.items():
        assert set(model.predict(cohort(host, names))["molecules_used"]) == {5}


def test_new_samples_are_matched_as_their_host_was(study_of):
    two = [1.5, 2.5]
    mice = study_of("mice", "mouse", {"Trp53": two, "Oas1a": two, "Oas1g": [3.5, 4.5]})
    joined = join_studies([mice, study_of("people", "human", {"TP53": two, "OAS1": two})])

    def renamed(study):
        hosts = ["Mus musculus", "Homo sapiens"]
        found = renamed_for(study, joined.molecules, joined.matching, hosts)
        return found.layers["rna"].to_dict("list")

    assert renamed(mice) == {"TP53": two, "OAS1": [2.5, 3.5]}
    half = study_of("new", "mouse", {"Trp53": two, "Oas1a": two})
    assert renamed(half) == {"TP53": two}  # half of OAS1 would pass for a low OAS1
    assert renamed(study_of("new", "rat", {"Tp53": two})) == {"TP53": two}
    assert renamed(study_of("new", None, {"Trp53": two})) == {"TP53": two}
    for typed, name in [("trp53", "TP53"), ("rna:Trp53", "TP53"), ("Absent", "Absent")]:
        assert model_name(typed, None, joined.molecules, joined.matching) == name


def test_new_samples_can_bring_their_own_orthologs(cohort, study_of, save):
    ferrets = study_of("ferrets", "ferret", {"LOC1": [1.5, 2.5]})
    pairs = read_orthologs(save("orthologs.csv", "ferret,human\nLOC1,TP53\n"))
    molecules = cohort("human", HUMAN).molecules
    found = renamed_for(replace(ferrets, orthologs=pairs), molecules, None, ["Homo sapiens"])
    assert found.layers["rna"].to_dict("list") == {"TP53": [1.5, 2.5]}
