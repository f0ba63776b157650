import numpy as np
import pandas as pd
import pytest

from modeling.errors import InputError
from modeling.study import assemble
from modeling.study.sample_ids import match_ids


def with_outcomes(*outcomes, **options):
    sheet = pd.DataFrame({"outcome": outcomes, "Fate": "died"}).rename(index="S{}".format)
    table = pd.DataFrame({"IL6": 1.0}, index=sheet.index)
    return assemble("study", sheet, {"rna": table}, **options)


def with_molecules(names, *rows):
    table = pd.DataFrame(rows, columns=names, dtype=float).rename(index="S{}".format)
    study = assemble("study", pd.DataFrame(index=table.index), {"rna": table})
    return study.layers["rna"].fillna(-99).to_dict("list"), " ".join(study.notes)


def test_known_outcomes_in_any_case_and_others_under_their_own_names():
    study = with_outcomes("Tolerant", "SENSITIVE", "Very ill", "very  ill", "Very ill", None)
    states = study.samples["outcome"].fillna("blank").tolist()
    assert states == ["tolerant", "sensitive", *["Very ill"] * 3, "blank"]
    assert study.labels == {}
    assert "Sample sheet columns not used unless chosen: Fate." in study.notes


@pytest.mark.parametrize(
    ("outcomes", "states", "labels"),
    [
        (["LTBI", "PTB"], ["tolerant", "sensitive"], {"tolerant": "LTBI", "sensitive": "PTB"}),
        (["LTBI", "PTB", "well"], ["tolerant", "PTB", "well"], {"tolerant": "LTBI"}),
        (["LTBI", "Resistant"], ["tolerant", "resistant"], {"tolerant": "LTBI"}),
    ],
)
def test_naming_the_tolerant_label(outcomes, states, labels):
    study = with_outcomes(*outcomes, tolerant="ltbi")
    assert (study.samples["outcome"].tolist(), study.labels) == (states, labels)


def test_another_column_as_the_outcome():
    assert with_outcomes("a", "b", outcome="fate").samples["outcome"].tolist() == ["died"] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tolerant": "fine"}, "Choose among ill, tolerant, well"),
        ({"tolerant": "well"}, "already labelled 'tolerant'"),
        ({"outcome": "status"}, "no column called 'status'. Choose among outcome, Fate"),
    ],
)
def test_outcome_choices_that_cannot_be_met(options, message):
    with pytest.raises(InputError, match=message):
        with_outcomes("well", "ill", "tolerant", **options)


@pytest.mark.parametrize(
    ("table", "sheet", "matched"),
    [
        (["X1.ctrl", "s2"], ["1-ctrl", "S2"], {"X1.ctrl": "1-ctrl", "s2": "S2"}),
        (["7", "X008", "X9"], ["007", "008", "009"], {"7": "007", "X008": "008", "X9": "009"}),
        (["7", "007"], ["007", "7"], {"7": "7", "007": "007"}),
        (["X1.a"], ["1-a", "1+a"], {}),
        (["7"], ["07", "007"], {}),
        (["CD4+"], ["CD4-"], {}),
    ],
)
def test_ids_match_only_where_unambiguous(table, sheet, matched):
    assert match_ids(table, sheet) == matched


def test_layers_follow_the_sheet_and_may_cover_different_samples():
    sheet = pd.DataFrame(index=["1-ctrl", "007", "unmeasured"])
    rna = pd.DataFrame({"IL6": [2.0, 1.0, 9.0]}, index=["007", "X1.ctrl", "stray"])
    protein = pd.DataFrame({"007": [5.0]}, index=["IL6"])  # the other way round
    study = assemble("study", sheet, {"rna": rna, "protein": protein})
    assert study.molecules.labels == ["rna:IL6", "protein:IL6"]
    np.testing.assert_array_equal(study.values, [[1, np.nan], [2, 5], [np.nan, np.nan]])
    assert study.notes[:4] == (
        "rna: 1 molecule in 2 of the sheet's 3 samples.",
        "rna: ids matched despite their spelling: X1.ctrl as 1-ctrl.",
        "rna: left out, as they are not in the sample sheet: stray.",
        "rna: samples of the sheet that it lacks: unmeasured.",
    )


def test_a_sample_twice_in_a_table_is_refused():
    table = pd.DataFrame({"IL6": [1.0, 2.0]}, index=["S1", "S1"])
    with pytest.raises(InputError, match="'S1' appears more than once in the table 'rna'"):
        assemble("study", pd.DataFrame(index=["S1"]), {"rna": table})


def test_repeated_counts_are_added_up_and_a_blank_is_not_a_zero():
    layer, notes = with_molecules(["IL6", "TNF", "IL6"], [1, 5, 2], [np.nan, 6, 4])
    assert layer == {"IL6": [3, -99], "TNF": [5, 6]}
    assert "added up, as the table holds counts: IL6" in notes


def test_other_repeats_are_averaged():
    layer, notes = with_molecules(["IL6", "TNF", "IL6"], [1, 5.5, 2], [np.nan, 6, 4])
    assert layer == {"IL6": [1.5, 4], "TNF": [5.5, 6]}
    assert "averaged: IL6" in notes


def test_genes_that_excel_made_dates_are_kept_apart_and_pointed_out():
    layer, notes = with_molecules(["1-Mar", "2-Sep", "1-Mar", "MARCO"], [1, 2, 3, 4])
    assert layer == {"1-Mar": [1], "2-Sep": [2], "1-Mar (2)": [3], "MARCO": [4]}
    assert "Excel turned into dates: 1-Mar, 2-Sep." in notes


def test_outcomes_totals_and_unnamed_rows_are_not_molecules():
    layer, notes = with_molecules(["NA", "Outcome", "Total", ""], [1, 2, 3, 4])
    assert layer == {"NA": [1]}
    assert "1 molecule with no name" in notes
    assert "not molecules: Outcome, Total" in notes
