"""Roles, links, the bin, and two people in one project."""

import io
import shutil
import zipfile

import pytest

from dashboard.app import create_app
from dashboard.workspace import OWNER, Edit
from dashboard.workspace.access import Visit
from dashboard.workspace.accounts import Accounts
from dashboard.workspace.errors import AccessError, ConflictError
from modeling import InputError

EDITOR = "5eed"
EDGE = Edit(action="add", source="genes:G7", target="genes:G8")


@pytest.fixture
def shared(workspace, project):
    workspace.store.run("INSERT INTO users (id, name) VALUES (?, 'Second user')", EDITOR)
    project.sharing().share(EDITOR, "editor")
    return project


@pytest.fixture
def tab(workspace, shared):
    """A page drawn now for a user. Calling it gives the project as a request from it would."""

    def tab(user):
        visit = Visit(seen=workspace.store.contents(shared.id).revision)
        return lambda: workspace.open(shared.id, user, visit)

    return tab


def test_a_role_is_the_best_that_one_has_and_ends_when_taken_away(workspace, shared):
    sharing = shared.sharing()
    visit = Visit([sharing.make_link()])
    assert workspace.open(shared.id, EDITOR, visit).role == "editor"
    sharing.share(EDITOR, "viewer")
    assert workspace.open(shared.id, EDITOR, visit).role == "viewer"
    sharing.unshare(EDITOR)
    assert workspace.open(shared.id, EDITOR, visit).role == "link"
    other = workspace.create("Other", OWNER)
    other.sharing().revoke(*visit.links)
    assert [p.id for p in workspace.projects(None, visit)] == [shared.id]
    sharing.revoke(*visit.links)
    assert workspace.projects(EDITOR, visit) == []


@pytest.mark.parametrize("given", [(EDITOR, "owner"), (OWNER, "viewer"), ("nobody", "viewer")])
def test_sharing_takes_another_user_and_a_lesser_role(shared, given):
    with pytest.raises(InputError, match="Choose a person"):
        shared.sharing().share(*given)


def test_the_bin_stops_jobs_and_sharing_until_the_owner_restores(workspace, shared):
    visit = Visit([shared.sharing().make_link()])
    workspace.open(shared.id, EDITOR).start("fit")
    shared.move_to_bin()
    job = workspace.jobs.latest(shared.id, "fit")
    assert (job.state, job.user) == ("cancelled", EDITOR)
    assert not any(workspace.projects(user, visit) for user in (OWNER, EDITOR, None))
    for attempt in (workspace.restore, workspace.delete_for_good):
        with pytest.raises(AccessError):
            attempt(shared.id, EDITOR)
    workspace.restore(shared.id, OWNER)
    assert workspace.open(shared.id, None, visit).study().values.shape == (40, 30)
    assert workspace.open(shared.id, EDITOR).can_edit
    with pytest.raises(AccessError):
        workspace.delete_for_good(shared.id, OWNER)
    shared.move_to_bin()
    workspace.jobs.wait()
    workspace.delete_for_good(shared.id, OWNER)
    assert not shared.folder.exists()
    assert workspace.linked(*visit.links) is None


CLASHES = {
    "settings": (
        lambda p: p.update_settings(structure="b1"),
        lambda p: p.update_settings(structure="b3", modules=2),
    ),
    "cell": (
        lambda p: p.edit_sheet(("2", "note", "hers")),
        lambda p: p.edit_sheet(("2", "note", "mine")),
    ),
    "revert": (lambda p: p.edit_sheet(("2", "note", "hers")), lambda p: p.revert_sheet()),
    "outcome": (lambda p: p.choose_outcome("fate", "died"), lambda p: p.choose_outcome(None, None)),
    "left out": (lambda p: p.leave_out(["S0"]), lambda p: p.leave_out(["S1"])),
    "undo": (lambda p: p.edit_network(EDGE), lambda p: p.undo_edit()),
    "scenario": (
        lambda p: p.keep_scenario("One", {"dose": "10"}),
        lambda p: p.keep_scenario("One", {"dose": "20"}),
    ),
}


@pytest.mark.parametrize(("hers", "mine"), CLASHES.values(), ids=CLASHES)
def test_an_old_page_cannot_overwrite_another_persons_change(tab, hers, mine):
    old = tab(OWNER)
    hers(tab(EDITOR)())
    kept = old().contents
    with pytest.raises(ConflictError, match="Second user changed"):
        mine(old())
    assert old().contents == kept
    mine(tab(OWNER)())
    assert old().contents != kept


def test_a_newer_tab_of_ones_own_does_not_excuse_an_old_one(tab):
    old = tab(OWNER)
    tab(EDITOR)().update_settings(structure="b1")
    tab(OWNER)().update_settings(modules=2)
    with pytest.raises(ConflictError):
        old().update_settings(structure="b3")


def test_ones_own_changes_jobs_and_other_areas_raise_no_alarm(workspace, tab):
    first, second, hers = tab(OWNER), tab(OWNER), tab(EDITOR)
    hers().edit_network(EDGE)
    hers().place_nodes("view", {"genes:G7": (1, 2)})
    hers().start("modules")
    workspace.jobs.wait()
    for number, page in enumerate([first, first, second, first]):
        page().edit_sheet(("2", "note", str(number)))
        page().update_settings(modules=number + 1)
        page().place_nodes("view", {"genes:G7": (number, 2)})
    hers().update_settings(modules=4)  # as it already is
    contents = first().contents
    assert (len(contents.edits), list(contents.results)) == (1, ["modules"])


def test_an_upload_from_an_old_page_does_not_replace_a_newer_file(workspace, shared):
    app, seen = create_app(workspace, "secret"), str(shared.contents.revision)

    def upload(user, value):
        client = app.server.test_client()
        client.set_cookie("_csrf_token", "x")
        with client.session_transaction() as session:
            session["sign_in"] = Accounts(workspace.store).sign_in(user)
        address = f"/api/projects/{shared.id}/files?name=plasma.csv"
        headers = {"X-CSRFToken": "x", "X-Revision": seen}
        return client.put(address, data=f"id,S0,S1\nIL6,{value},2\n", headers=headers)

    assert upload(EDITOR, 7).status_code == 200
    assert "Second user changed the data" in upload(OWNER, 9).json["error"]
    file = workspace.store.contents(shared.id).file("plasma.csv")
    assert "IL6,7" in file.within(shared.folder).read_text()


def test_an_export_does_not_say_who_edited(tab):
    tab(EDITOR)().edit_network(EDGE)
    project, file = tab(OWNER)(), io.BytesIO()
    project.export(file)
    assert f'"{EDITOR}"' in project.contents.model_dump_json()
    assert f'"{EDITOR}"' not in zipfile.ZipFile(file).read("project.json").decode()


@pytest.mark.parametrize(
    ("to", "page"),
    [
        ("knockouts?e.genes:G0=high&dose=50", "knockouts?e.genes:G0=high&dose=50"),
        ("//elsewhere.test/", "ask"),
        ("../../other/data", "ask"),
    ],
)
def test_a_link_leads_only_into_its_project_and_leaves_the_address(workspace, project, to, page):
    client = create_app(workspace, "secret").server.test_client()
    response = client.get(f"/shared/{project.sharing().make_link()}", query_string={"to": to})
    assert response.location == f"/p/{project.id}/{page}"
    assert client.get(f"/api/projects/{project.id}/edges/used").status_code == 200
    assert client.get(f"/api/projects/{project.id}/export").status_code == 403


def test_caches_keep_projects_with_the_same_names_apart(workspace, project, study_folder, tmp_path):
    folder = shutil.copytree(study_folder, tmp_path / "twin")
    text = (folder / "genes.csv").read_text()
    (folder / "genes.csv").write_text(text.replace("\nG29,", "\nHIDDEN,"))
    twin = workspace.create(project.name, OWNER)
    twin.add_file(folder)
    twin.choose_outcome("fate", "survived")
    for one, has in [(twin, True), (project, False), (twin, True)]:
        assert ("genes:HIDDEN" in one.network().labels) == has
        assert ("HIDDEN" in list(one.study().molecules.labels)) == has
