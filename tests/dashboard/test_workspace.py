import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from dashboard.components import fit_guard
from dashboard.workspace import OWNER, Contents, Edit, Workspace
from dashboard.workspace.errors import AccessError
from dashboard.workspace.sources import evidence_columns
from modeling import InputError, fit, read_study


def edge(action, source, target, sign=0):
    return Edit(action=action, source=f"genes:{source}", target=f"genes:{target}", sign=sign)


def edges(project):
    table = project.network().edges.replace("genes:", "", regex=True)
    return set(zip(table["source"], table["target"], table["sign"], strict=True))


def written(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


def finished(workspace, project, kind="fit"):
    project.start(kind)
    workspace.jobs.wait()
    return workspace.open(project.id, OWNER)


def test_a_project_survives_a_restart(workspace, project):
    workspace.close()
    with closing(Workspace(workspace.store.home)) as restarted:
        study = restarted.open(project.id, OWNER).study()
    assert study.values.shape == (40, 30)
    assert study.labels == {"tolerant": "survived", "sensitive": "died"}


def test_only_the_owner_sees_a_project_and_nobody_changes_a_demo(workspace, project):
    workspace.store.insert("demo", None, "Demo", Contents())
    assert [p.id for p in workspace.projects(None)] == ["demo"]
    demo = workspace.open("demo", OWNER)
    for attempt in [
        lambda: workspace.open(project.id, None),
        lambda: workspace.open(project.id, "someone else"),
        lambda: workspace.create("Mine", None),
        lambda: workspace.copy("demo", None),
        lambda: demo.rename("Mine"),
        lambda: demo.update_settings(modules=2),
        lambda: demo.start("fit"),
        demo.delete,
    ]:
        with pytest.raises(AccessError):
            attempt()
    assert workspace.copy("demo", OWNER).can_edit


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("empty.csv", "", "empty.csv"),
        ("genes.csv", "gene,S0,S1\nG0,1,oops\n", "oops"),
        ("other.csv", "gene,X1,X2\nG0,1,2\n", "None of the samples"),
        ("samples.csv", "sample,outcome\nX1,tolerant\n", "None of the samples"),
        ("figure.png", "not a table", "figure.png"),
        ("study.zip", "not a zip", "damaged"),
    ],
)
def test_a_bad_file_changes_nothing(workspace, project, tmp_path, name, text, message):
    def state():
        files = sorted(path for path in project.folder.rglob("*") if path.is_file())
        return workspace.open(project.id, OWNER).contents, files

    before = state()
    with pytest.raises(InputError, match=message):
        project.add_file(written(tmp_path, name, text))
    assert state() == before


def test_a_second_sheet_waits_until_it_is_chosen(project, tmp_path):
    text = "sample,outcome\nS0,tolerant\nS1,sensitive\n"
    project.add_file(written(tmp_path, "pilot.csv", text))
    assert len(project.study().samples) == 40
    project.correct_file("pilot.csv", "samples", "pilot")
    assert project.study().column("outcome").tolist() == ["tolerant", "sensitive"]
    assert project.contents.file("samples.csv").kind == "unused"


def test_the_outcome_is_never_evidence(project):
    project.update_settings(clinical=["note", "fate"])
    assert project.settings.clinical == ("note",)


def test_a_zip_gives_the_same_study(workspace, project, study_folder, tmp_path):
    shutil.make_archive(tmp_path / "study", "zip", study_folder.parent, study_folder.name)
    other = workspace.create("Zipped", OWNER)
    other.add_file(tmp_path / "study.zip")
    assert other.contents.files == project.contents.files


def test_edits_undo_and_follow_a_renamed_layer(project):
    given = {("G0", "G1", 1), ("G1", "G2", -1), ("G2", "G3", 1), ("G0", "G10", 1)}
    assert edges(project) == given
    project.edit_network(edge("remove", "G0", "G10"))
    project.edit_network(edge("reverse", "G2", "G1", -1))
    project.edit_network(edge("add", "G3", "G0", 1))
    assert edges(project) == {("G0", "G1", 1), ("G2", "G1", -1), ("G2", "G3", 1), ("G3", "G0", 1)}
    project.undo_edit()
    project.undo_edit()
    assert edges(project) == given - {("G0", "G10", 1)}
    project.correct_file("genes.csv", "layer", "rna")
    assert set(project.network().edges["target"]) == {"rna:G1", "rna:G2", "rna:G3"}


def test_a_loop_is_refused_and_shown(project):
    with pytest.raises(InputError, match="G3 → G0 → G1 → G2 → G3"):
        project.edit_network(edge("add", "G3", "G0"))
    assert project.contents.edits == ()


def test_a_lagged_edge_closes_no_loop_and_leaves_the_same_visit_alone(project):
    def between():
        table = project.network().edges.replace("genes:", "", regex=True)
        pair = table[table["target"].isin(["G0", "G1"])]
        return set(zip(pair["source"], pair["target"], pair["lag"], strict=True))

    project.edit_network(edge("add", "G1", "G0", -1).but(lag=1))
    assert between() == {("G0", "G1", 0), ("G1", "G0", 1)}
    project.edit_network(edge("remove", "G0", "G1"))
    assert between() == {("G1", "G0", 1)}
    project.edit_network(edge("remove", "G1", "G0").but(lag=1))
    assert between() == set()


def test_undirected_edges_make_way_for_an_edit(project, tmp_path):
    text = "source,target,directed\nG0,G1,False\nG1,G2,False\nG2,G3,False\n"
    project.add_file(written(tmp_path, "network.csv", text))
    for source, target in [("G0", "G3"), ("G3", "G0")]:
        project.edit_network(edge("add", source, target))
        assert (source, target, 0) in edges(project)
        assert len(edges(project)) == 4
        project.undo_edit()


def test_a_fit_matches_the_library_and_goes_out_of_date(workspace, project, study_folder):
    project = finished(workspace, project)
    direct = fit(read_study(study_folder, outcome="fate", tolerant="survived"))
    expected = direct.query({"G0": 8}).probabilities["tolerant"]
    assert project.model().query({"G0": 8}).probabilities["tolerant"] == pytest.approx(expected)

    project.place_nodes("molecule:", {"genes:G0": (1, 2)})
    assert fit_guard(project) is None
    project.update_settings(structure="b1")
    assert (project.state("fit"), project.changes("fit")) == ("stale", ["settings"])
    assert project.modules() is not None
    assert "The settings changed after the last fit" in str(fit_guard(project))
    with pytest.raises(InputError, match="out of date"):
        project.model()
    project.update_settings(structure="b3")
    assert project.state("fit") == "done"
    project.update_settings(structure="b1")
    project.choose_outcome("fate", "died")
    project.correct_file("genes.csv", "layer", "rna")
    assert project.changes("fit") == ["data", "outcome", "settings"]
    assert project.modules() is None


def test_a_fit_uses_the_edited_network_and_travels_in_an_export(workspace, project, tmp_path):
    project.edit_network(edge("reverse", "G1", "G0", 1))
    with (tmp_path / "mice.zip").open("wb") as file:
        finished(workspace, project).export(file)
    project.delete()
    assert not project.folder.exists()
    imported = workspace.import_project(tmp_path / "mice.zip", OWNER)
    fitted = imported.model().edges
    assert fitted.loc[fitted["target"] == "genes:G0", "source"].tolist() == ["genes:G1"]


def test_a_job_can_fail_be_cancelled_or_be_interrupted(workspace, project):
    project.update_settings(modules=400)
    assert "from 1 to 30" in finished(workspace, project, "modules").job("modules").message

    project.start("fit")
    project.cancel("fit")
    workspace.jobs.wait()
    assert (project.job("fit").state, project.state("fit")) == ("cancelled", "todo")

    # What a killed server leaves behind.
    workspace.close()
    workspace.store.run("INSERT INTO jobs (project, kind) VALUES (?, 'fit')", project.id)
    with closing(Workspace(workspace.store.home)) as restarted:
        assert restarted.open(project.id, OWNER).job("fit").state == "interrupted"


def test_a_second_server_leaves_running_jobs_alone(workspace, project):
    workspace.store.run("INSERT INTO jobs (project, kind) VALUES (?, 'fit')", project.id)
    with pytest.raises(InputError, match="already running"):
        Workspace(workspace.store.home)
    assert project.job("fit").running


def test_a_damaged_model_offers_a_refit(workspace, project):
    project = finished(workspace, project)
    project.contents.results["fit"].within(project.folder).write_bytes(b"damaged")
    assert (project.state("fit"), project.modules()) == ("stale", None)
    assert "cannot be read" in str(fit_guard(project))
    assert "Fit again" in str(fit_guard(project))
    assert finished(workspace, project).state("fit") == "done"


def test_a_newer_home_is_refused(workspace):
    with closing(sqlite3.connect(workspace.store.home / "crom3top.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer CROM3TOP"):
        Workspace(workspace.store.home)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "newer CROM3TOP"),
        ({"files": [{"key": "0" * 32, "name": "../a.csv", "kind": "layer"}]}, "damaged"),
    ],
)
def test_a_newer_or_damaged_export_is_refused(workspace, project, tmp_path, change, message):
    project.export(exported := io.BytesIO())
    with zipfile.ZipFile(exported) as old, zipfile.ZipFile(tmp_path / "new.zip", "w") as new:
        new.writestr("project.json", json.dumps(json.loads(old.read("project.json")) | change))
    with pytest.raises(InputError, match=message):
        workspace.import_project(tmp_path / "new.zip", OWNER)
    assert len(workspace.projects(OWNER)) == 1


def test_a_table_that_describes_its_samples_needs_no_sheet(workspace, tmp_path):
    project = workspace.create("Plasma", OWNER)
    project.add_file(written(tmp_path, "plasma.csv", "Sample,A,B\nClass,ill,well\nurea,1,2\n"))
    assert "Class" not in evidence_columns(project.study(), project.contents)
    project.choose_outcome("Class", "well")
    assert project.study().column("outcome").to_dict() == {"A": "sensitive", "B": "tolerant"}
    project.add_file(written(tmp_path, "samples.csv", "sample,outcome\nA,x\nB,y\n"))
    assert project.study().column("outcome").to_dict() == {"A": "x", "B": "y"}


def test_counts_in_a_file_for_each_sample_are_one_layer(workspace, tmp_path):
    project = workspace.create("Counts", OWNER)
    project.add_file(written(tmp_path, "A.txt", "IL6\t1\nTNF\t3\n"))
    project.add_file(written(tmp_path, "samples.csv", "sample,outcome\nA,x\nB,y\n"))
    project.add_file(written(tmp_path, "B.txt", "IL6\t2\nTNF\t4\n"))
    assert project.study().layers["transcriptome"].to_numpy().tolist() == [[1, 3], [2, 4]]
