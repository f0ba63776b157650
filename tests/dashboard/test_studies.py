"""Projects of several studies, without a browser."""

import shutil

import pytest

from dashboard.components.molecule_search import options, other_symbols
from dashboard.workspace import OWNER
from modeling import InputError
from modeling.analysis.tolerance import Rule


@pytest.fixture
def add(workspace, two_species, tmp_path):
    """Drops a zip of `people` or `mice` on one project, and returns the project."""
    project = workspace.create("Both", OWNER)

    def add(study, name=None):
        path = tmp_path / f"{name or study}.zip"
        shutil.make_archive(path.with_suffix(""), "zip", two_species / study)
        project.add_file(path)
        return project

    return add


@pytest.fixture
def both(add, workspace):
    add("people")
    project = add("mice")
    project.part("mice").choose_outcome("fate", "lived")
    return workspace.open(project.id, OWNER)


def test_each_study_has_its_own_files_and_outcomes(both):
    assert both.studies == ["people", "mice"]
    assert both.study().samples.groupby(["host", "outcome"]).size().tolist() == [6, 6, 12, 12]
    assert both.part("people").settings.roles == ()
    assert both.part("mice").study_as_read().molecules.names[0] == "Trp53"
    assert both.study().molecules.names[0] == "TP53"
    assert both.target_host() == "Homo sapiens"


def test_removing_a_study_leaves_an_ordinary_project(both):
    both.rename_study("mice", "Mice (2024)")
    assert both.studies == ["people", "Mice 2024"]
    with pytest.raises(InputError, match="already a study"):
        both.add_study("PEOPLE")
    both.remove_study("people")
    assert (both.studies, both.settings.tolerant, both.target_host()) == ([], "lived", None)
    assert both.study().molecules.names[0] == "Trp53"
    both._store.sweep()
    assert len(list(both.folder.glob("*/*"))) == 2


def test_the_same_subjects_never_become_a_second_study(add, two_species, tmp_path):
    add("people")
    project = add("people", "people corrected")
    assert project.studies == []
    project.add_study("again")
    assert project.data_problem().startswith("again: Add a sample sheet")
    shutil.copy(two_species / "people" / "rna.csv", tmp_path)
    with pytest.raises(InputError, match="“people” already has this table"):
        project.add_file(tmp_path / "rna.csv", "again")


def test_any_studys_change_puts_the_fit_out_of_date(both, workspace, tmp_path):
    def changed(change):
        before = workspace.open(both.id, OWNER).contents.inputs("fit")
        change()
        after = workspace.open(both.id, OWNER).contents.inputs("fit")
        return {name for name in before if before[name] != after[name]}

    mice = both.part("mice")
    assert changed(lambda: mice.choose_outcome("fate", "died")) == {"outcome"}
    assert changed(lambda: both.update_settings(target_host="Mus musculus")) == {"settings"}
    (tmp_path / "orthologs.csv").write_text("mouse,human\nGm0,CXCL8\n")
    assert changed(lambda: both.add_file(tmp_path / "orthologs.csv")) == {"data"}
    assert both.study().matching.query("name == 'Gm0'")["id"].tolist() == ["rna:CXCL8"]


def test_outcomes_are_derived_in_one_study_only(both, workspace):
    both.part("mice").derive_outcomes(Rule(True))
    sheet = workspace.open(both.id, OWNER).study().samples
    assert sheet.query("outcome == 'resistant'")["study"].tolist() == ["mice"] * 6
    assert sheet.query("study == 'people'")["outcome"].tolist() == ["tolerant", "sensitive"] * 6


def test_an_export_keeps_the_studies(both, workspace, tmp_path):
    with (tmp_path / "both.zip").open("wb") as file:
        both.export(file)
    imported = workspace.import_project(tmp_path / "both.zip", OWNER)
    assert imported.study().samples.equals(both.study().samples)


def test_search_finds_a_hosts_own_symbol(both):
    study = both.study()
    for typed, label in [("trp5", "TP53 · Trp53"), ("tp5", "TP53")]:
        found = options(study.molecules, typed, None, other_symbols(study))
        assert found == [{"value": "rna:TP53", "label": label}]
