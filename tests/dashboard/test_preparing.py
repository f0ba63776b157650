"""A project's choices of what is fitted, without a browser."""

import shutil

import numpy as np
import pytest

from dashboard.pages.data.sample_map import pca
from dashboard.workspace import OWNER, Edit, sources
from modeling import InputError, fit, read_study
from modeling.study.preparation import Preparation


@pytest.fixture
def mixed(project):
    """Of the 40 mice, the last four are controls, and the first four are of another tissue."""
    project.add_column("tissue")
    project.edit_sheet(*((str(n + 2), "tissue", "liver" if n < 4 else "lung") for n in range(40)))
    project.edit_sheet(*((str(n + 2), "fate", "mock") for n in range(36, 40)))
    return project


def finished(workspace, project):
    project.start("fit")
    workspace.jobs.wait()
    return workspace.open(project.id, OWNER)


def test_a_fit_follows_the_choices(workspace, mixed, study_folder):
    chosen = Preparation({"genes": "intensities"}, {"tissue": ("lung",)}, {"outcome": ("mock",)})
    mixed.prepare(chosen)
    project = finished(workspace, mixed)
    assert (len(project.study().samples), len(project.plan().whole.samples)) == (32, 40)
    cut = read_study(study_folder, outcome="fate", tolerant="survived").select(np.arange(4, 36))
    direct = fit(cut, preparation=Preparation({"genes": "intensities"}))
    expected = direct.query({"G0": 9}).probabilities["tolerant"]
    assert project.model().query({"G0": 9}).probabilities["tolerant"] == pytest.approx(expected)
    project.prepare(Preparation(controls=chosen.controls))
    assert project.changes("fit") == ["preparation"] and project.modules() is None
    project.prepare(chosen)
    assert project.state("fit") == "done"
    project.edit_network(Edit(action="remove", source="genes:G0", target="genes:G1"))
    assert len(project.model().edges) == len(direct.edges) - 1
    assert project.model().settings.preparation == chosen
    project.leave_out(["S9"])
    assert "data" in project.changes("fit")


def test_a_choice_is_refused_or_reported_once_it_does_not_suit(mixed):
    with pytest.raises(InputError, match="No sample has the tissue 'gut'"):
        mixed.prepare(Preparation(subset={"tissue": ("gut",)}))
    assert sources.adjustable_columns(mixed.study()) == ["tissue"]  # never the outcome's own
    mixed.prepare(Preparation(subset={"tissue": ("lung",)}))
    mixed.revert_sheet()
    assert "no column 'tissue'" in mixed.data_problem()


def test_a_transform_follows_its_layer(project):
    project.prepare(project.plan().with_transform("genes", "intensities"))
    project.correct_file("genes.csv", "layer", "rna")
    assert project.settings.preparation.transforms == {"rna": "intensities"}
    assert project.plan().with_transform("rna", "as given") == Preparation()
    project.remove_file("genes.csv")
    assert project.settings.preparation == Preparation()


def test_the_pca_of_each_study_uses_its_own_transform(workspace, two_species, tmp_path):
    project = workspace.create("Both", OWNER)
    for name in ("people", "mice"):
        shutil.make_archive(tmp_path / name, "zip", two_species / name)
        project.add_file(tmp_path / f"{name}.zip")

    def spread(name):
        figure = pca(project, project.part(name), "host")
        return np.abs(figure.data[0].x).tolist()

    before = {name: spread(name) for name in project.studies}
    project.prepare(project.plan().with_transform("Mus musculus:rna", "intensities"))
    assert spread("people") == pytest.approx(before["people"])
    assert spread("mice") != pytest.approx(before["mice"])
