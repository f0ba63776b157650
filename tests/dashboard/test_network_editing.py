"""Edits, imports, module names and suggestions, as a project keeps them."""

import pytest

from dashboard.pages.network.edits import edits_for
from dashboard.pages.network.intent import Intent
from dashboard.pages.network.scene import Scene
from dashboard.workspace import OWNER, Edit
from dashboard.workspace.editing import LoopError, possible
from dashboard.workspace.module_edits import moving, naming, titles
from dashboard.workspace.network_files import exported, matches
from modeling import InputError
from modeling.network.export import FORMATS

GIVEN = {("G0", "G1"), ("G1", "G2"), ("G2", "G3"), ("G0", "G10")}


def edit(action, source, target, **more):
    return Edit(action=action, source=f"genes:{source}", target=f"genes:{target}", **more)


def pairs(edges):
    return {tuple(end.removeprefix("genes:") for end in row) for row in edges.iloc[:, :2].values}


def finished(workspace, project, kind):
    project.start(kind)
    workspace.jobs.wait()
    return workspace.open(project.id, OWNER)


def bring(project, folder, name, content, action):
    (folder / name).write_bytes(content)
    project.import_network(folder / name, action)


def test_a_step_is_made_undone_and_redone_whole(project):
    with pytest.raises(LoopError, match="G3 → G20 → G0 → G1 → G2 → G3"):
        project.edit_network(edit("add", "G20", "G0"), edit("add", "G3", "G20"))
    assert project.contents.edits == ()
    project.edit_network(edit("remove", "G0", "G10"))
    project.edit_network(edit("remove", "G1", "G2"), edit("add", "G3", "G0"))
    seen = [pairs(project.network().edges)]
    for step in [project.undo_edit] * 3 + [project.redo_edit] * 3:
        step()
        seen.append(pairs(project.network().edges))
    one, two = GIVEN - {("G0", "G10")}, {("G0", "G1"), ("G2", "G3"), ("G3", "G0")}
    assert seen == [two, one, GIVEN, GIVEN, one, two, two]
    project.undo_edit()
    project.edit_network(edit("add", "G5", "G6"))
    assert project.contents.undone == ()


def test_of_many_edges_only_those_that_close_a_loop_are_passed_over(project):
    wanted = [edit("add", "G3", "G4"), edit("add", "G4", "G0"), edit("add", "G4", "G5")]
    assert possible(project.network(), wanted) == wanted[::2]


def test_a_confidence_does_not_give_an_edge_a_direction(project, tmp_path):
    bring(project, tmp_path, "loose.sif", b"G4\tpp\tG5\n", "replace")
    key = [("genes:G4", "genes:G5", 0)]
    for change, directed in [({"confidence": "0.9"}, False), ({"sign": 1}, True)]:
        project.edit_network(
            *edits_for(Scene(project, {}), Intent(do="set", edges=key, **change))[0]
        )
        assert project.network().edges[["confidence", "directed"]].values.tolist() == [
            [0.9, directed]
        ]


def test_imports_merge_replace_undo_and_travel(workspace, project, tmp_path):
    project.edit_network(edit("add", "G7", "G8"))
    own = {("G7", "G8")}
    bring(project, tmp_path, "a.csv", b"source,target\nG4,G5\nG3,G0\n", "merge")
    assert len(pairs(project.network().edges) & (GIVEN | {("G3", "G0")})) == 4
    assert matches(project).loc[0, ["edges", "kept", "would close a cycle"]].tolist() == [7, 5, 1]
    bring(project, tmp_path, "b.csv", b"source,target\nG5,G6\n", "replace")
    assert pairs(project.network().edges) == own | {("G5", "G6")}
    with pytest.raises(InputError, match="No edge of the network joins two measured"):
        bring(project, tmp_path, "c.csv", b"source,target\nX,Y\n", "replace")
    assert not list(project.folder.glob("*/c.csv"))
    project.undo_edit()
    project.undo_edit()
    assert pairs(project.network().edges) == own | GIVEN
    with (tmp_path / "mice.zip").open("wb") as file:
        project.export(file)
    other = workspace.import_project(tmp_path / "mice.zip", OWNER)
    other.redo_edit()
    assert ("G4", "G5") in pairs(other.network().edges)


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_reads_back(project, tmp_path, format):
    before = project.network().edges
    bring(project, tmp_path, *exported(project, format), "replace")
    assert project.network().edges.equals(before)


def test_the_model_follows_edits_and_equals_the_next_fit(workspace, project):
    project = finished(workspace, project, "fit")
    saved = project.model()
    home = saved.modules.table().set_index("id")["module"]
    project.edit_network(*naming(saved.modules, project.contents, home["genes:G0"], " My  name"))
    assert not project.calibration_due()
    assert titles(project.model().modules) == {home["genes:G0"]: "My name"}
    with pytest.raises(InputError, match="already called"):
        naming(project.modules(), project.contents, home["genes:G15"], "My name")

    # The name stays with the module when its most typical molecule leaves.
    leader = project.contents.edits[0].source
    project.edit_network(*moving(saved.modules, project.contents, [leader], home["genes:G15"]))
    project.edit_network(edit("remove", "G0", "G1"))
    quick = project.model()
    assert (project.state("fit"), quick.calibration_due) == ("done", True)
    assert titles(quick.modules) == {home["genes:G0"]: "My name"}
    assert quick.modules.table().set_index("id")["module"][leader] == home["genes:G15"]
    full = finished(workspace, project, "fit")
    assert not full.model().calibration_due
    assert pairs(full.model().edges) == GIVEN - {("G0", "G1")}
    assert full.model().edges["weight"].tolist() == pytest.approx(quick.edges["weight"].tolist())

    for _ in range(3):
        full.undo_edit()
    assert full.model().calibration_due
    assert titles(full.model().modules) == {}
    assert full.model().edges["weight"].tolist() == pytest.approx(saved.edges["weight"].tolist())


def test_decisions_on_suggestions_last(workspace, project):
    project.edit_network(edit("add", "G25", "G26"))
    project = finished(workspace, project, "learn")

    def scene():
        return Scene(project, {"tab": "learn"})

    def decide(do, edges=()):
        project.edit_network(*edits_for(scene(), Intent(do=do, edges=edges))[0])

    assert ("G0", "G10") in (weak := pairs(scene().suggested("unsupported"))) <= GIVEN
    best, second = scene().suggested("new").head(2).itertuples()
    decide("reject", [(best.source, best.target, 0)])
    decide("accept", [(second.source, second.target, 0)])
    decide("prune_all")
    made = project.network().between(second.source, second.target)
    assert (made["confidence"], made["directed"]) == (second.confidence, second.directed)
    assert len(project.network().edges) == len(GIVEN - weak) + 2
    project = finished(workspace, project, "learn")
    offered = set(map(frozenset, scene().suggestions[["source", "target"]].values))
    assert offered.isdisjoint(frozenset((one.source, one.target)) for one in (best, second))
    project.choose_outcome("fate", "died")
    assert scene().suggestions.empty
