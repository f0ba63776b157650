"""Correcting a sample sheet, and choosing among a workbook's sheets, without a browser."""

import shutil

import pandas as pd
import pytest

from dashboard.workspace import OWNER, sources
from dashboard.workspace.sheet_editing import roles_of, template
from modeling import InputError
from modeling.spreadsheet import to_csv
from tests.modeling.study.conftest import workbook  # noqa: F401 (a fixture)

SHEET = "Sample ID,group,Mouse,Titre,day\nA,x,m1,10,1\nB,y,m2,20,2\nC,x,m3,,2\n"
TABLE = "gene,A,B,C\ng1,1.5,2.5,3.5\ng2,2.5,1.5,4.5\n"
CARRYING = "sample,group,g1,g2,g3\nA,x,1.5,2,3\nB,y,2.5,1,4\nC,x,3.5,5,1\n"


@pytest.fixture
def drop(workspace, tmp_path):
    """Drops files, given as texts by name or as paths, on one project, and returns the project."""
    project = workspace.create("Pilot", OWNER)

    def drop(*paths, **texts):
        for name, text in texts.items():
            (tmp_path / f"{name}.csv").write_text(text)
            project.add_file(tmp_path / f"{name}.csv")
        for path in paths:
            project.add_file(path)
        return project

    return drop


def rows(text):
    return [line.split(",") for line in text.splitlines()]


def kinds(project):
    return {file.worksheet: file.kind for file in project.contents.files if file.worksheet}


def test_a_guess_is_changed_unset_and_restored(drop):
    project = drop(samples=SHEET, genes=TABLE)
    before = project.contents.inputs("fit")
    guessed = {"sample": "Sample ID", "outcome": "group", "time": "day"}
    assert roles_of(project.folder, project.contents) == guessed
    for role, heading in [("subject", "Mouse"), ("load", "Titre"), ("time", None)]:
        project.choose_role(role, heading)
        assert project.contents.inputs("fit")["data"] != before["data"]
    samples = project.study().samples
    assert samples.loc["B", ["subject", "load"]].tolist() == ["m2", 20] and "time" not in samples
    assert sources.evidence_columns(project.study(), project.contents) == ["day"]
    with pytest.raises(InputError, match="'m1' is not a number"):
        project.choose_role("health", "Mouse")
    for role, heading in [("subject", None), ("load", None), ("time", "day")]:
        project.choose_role(role, heading)
    assert project.contents.inputs("fit") == before
    project.choose_role("outcome", None)
    assert project.data_problem().startswith(sources.NO_OUTCOME)


def test_another_column_can_hold_the_ids(drop):
    project = drop(samples=SHEET)
    project.choose_role("sample", "Mouse")
    drop(genes=TABLE.replace("A,B,C", "m3,m2,m1"))
    assert project.study().layers["genes"].loc["m1", "g1"] == 3.5


def test_edits_reach_the_study_and_leave_the_file(drop, workspace, tmp_path):
    project = drop(samples=SHEET, genes=TABLE)
    before = project.contents.inputs("fit")
    project.add_column("Batch")
    project.edit_sheet(("2", "group", " y "), ("3", "Batch", "b2"))
    assert project.contents.inputs("fit")["data"] != before["data"]
    assert project.contents.file("samples.csv").within(project.folder).read_text() == SHEET
    with (tmp_path / "pilot.zip").open("wb") as file:
        project.export(file)
    samples = workspace.import_project(tmp_path / "pilot.zip", OWNER).study().samples
    assert samples["outcome"].tolist() == ["y", "y", "x"] and samples.loc["B", "batch"] == "b2"
    project.revert_sheet()
    assert project.contents.inputs("fit") == before


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (("2", "Titre", "high"), "row 2, column 'Titre': 'high' is not a number"),
        (("2", "day", "soon"), "The time 'soon' cannot be read"),
        (("2", "Sample ID", "B"), "the sample 'B' more than once"),
        (("2", "Sample ID", ""), "has no sample id"),
        (("9", "group", "x"), "Reload the page"),
    ],
)
def test_a_bad_value_is_refused_and_loses_nothing(drop, workspace, cell, message):
    project = drop(samples=SHEET, genes=TABLE)
    project.choose_role("load", "Titre")
    project.edit_sheet(("4", "Titre", "30"))
    kept = project.contents
    with pytest.raises(InputError, match=message):
        project.edit_sheet(cell)
    assert workspace.open(project.id, OWNER).contents == kept


def test_a_new_column_does_not_upset_a_guess(drop):
    project = drop(samples=SHEET, genes=TABLE)
    project.add_column("condition")  # a name that would win over “group”
    project.edit_sheet(("2", "condition", "fed"))
    assert project.study().column("outcome").tolist() == ["x", "y", "x"]
    with pytest.raises(InputError, match="already has a column"):
        project.add_column("MOUSE")


def test_edits_do_not_overrule_a_newer_file(drop):
    drop(samples=SHEET, genes=TABLE).edit_sheet(("2", "group", "y"))
    project = drop(samples=SHEET.replace("A,x", "A,z"))
    assert project.study().column("outcome").tolist() == ["z", "y", "x"]


def test_a_sheet_that_a_table_carries_is_edited_too(drop):
    project = drop(metabolites=CARRYING)
    project.correct_file("metabolites.csv", "layer", "metabolites")
    assert sources.typed_sheet(project.folder, project.contents).columns.tolist() == [
        "sample",
        "group",
    ]
    project.edit_sheet(("C", "group", "y"))
    drop(genes=TABLE)
    assert project.study().column("outcome").tolist() == ["x", "y", "y"]
    with pytest.raises(InputError, match="come from a table"):
        project.edit_sheet(("C", "sample", "D"))


def test_the_template_lists_the_samples_and_reads_back(drop):
    project = drop(genes=TABLE)
    blank = template(project.folder, project.contents)
    assert blank["sample"].tolist() == ["A", "B", "C"]
    drop(samples=to_csv(blank.assign(outcome=["tolerant", "sensitive", "tolerant"])))
    assert project.data_problem() is None


def test_each_study_has_its_own_edits(workspace, two_species, tmp_path):
    project = workspace.create("Both", OWNER)
    for name in ("people", "mice"):
        shutil.make_archive(tmp_path / name, "zip", two_species / name)
        project.add_file(tmp_path / f"{name}.zip")
    project.part("mice").choose_outcome("fate", "lived")
    before = workspace.open(project.id, OWNER).contents.inputs("fit")
    project.part("people").edit_sheet(("2", "outcome", "sensitive"))
    project = workspace.open(project.id, OWNER)
    assert project.contents.inputs("fit")["data"] != before["data"]
    project.leave_out_flagged("S1 (mice)")
    outcomes = project.study().column("outcome")
    assert outcomes[["S0 (people)", "S0 (mice)"]].tolist() == ["sensitive", "tolerant"]
    assert project.part("mice").settings.left_out == ("S1",) and len(outcomes) == 35


def test_a_workbook_holds_a_whole_study(drop, workbook):  # noqa: F811
    lipids = rows(TABLE.replace("g1", "l1").replace("g2", "l2"))
    sheets = {"About": [["Made in May"]], "rna": rows(TABLE), "scaled": rows(TABLE)}
    sheets |= {"lipids": lipids, "Design": rows(SHEET)}
    project = drop(workbook("study.xlsx", **sheets))
    used = {"rna": "layer", "lipids": "layer", "Design": "samples"}
    assert kinds(project) == used | {"About": "unused", "scaled": "unused"}
    assert "same measurements again" in project.contents.file("study.xlsx › scaled").problem
    before = project.contents.inputs("fit")
    project.correct_file("study.xlsx › rna", "unused", "rna")
    project.correct_file("study.xlsx › scaled", "layer", "rna")
    assert project.contents.inputs("fit") != before
    drop(workbook("study.xlsx", **sheets))  # her choices outlast a new version
    assert [kinds(project)[name] for name in ("rna", "scaled")] == ["unused", "layer"]
    assert list(project.study().layers) == ["lipids", "rna"]
    project.remove_file("study.xlsx")
    assert not project.contents.files


def test_a_sheet_of_results_gives_way_to_a_later_sample_sheet(drop, workbook):  # noqa: F811
    results = rows("pathway,score,p\nw1,1.5,0.01\nw2,0.5,0.2\n")
    drop(workbook("rna.xlsx", counts=rows(TABLE), results=results))
    assert kinds(drop(samples=SHEET)) == {"counts": "layer", "results": "unused"}


def test_a_lone_table_among_notes_is_named_by_its_file(drop, workbook):  # noqa: F811
    project = drop(workbook("rna.xlsx", About=[["Notes"]], counts=rows(TABLE)), samples=SHEET)
    assert list(project.study().layers) == ["rna"]


def test_an_annotation_table_renames_molecules(drop):
    project = drop(samples=SHEET, genes=TABLE)
    before = project.contents.inputs("fit")
    drop(probes=pd.DataFrame({"probe": ["g1"], "symbol": ["STAT1"]}).to_csv(index=False))
    assert project.contents.file("probes.csv").kind == "annotation"
    assert project.study().molecules.names == ("STAT1", "g2")
    assert project.contents.inputs("fit")["data"] != before["data"]
