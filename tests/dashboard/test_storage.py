"""Stored formats, imports, backups and the deleting of files."""

import io
import json
import os
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing
from hashlib import sha256
from typing import get_args

import pytest
from click.testing import CliRunner

from dashboard.cli import main
from dashboard.workspace import OWNER, Workspace, backups
from dashboard.workspace.contents import DataFile, FileKind
from dashboard.workspace.store import DATABASE, GRACE, safe_name
from modeling import InputError
from scripts import write_format_fixtures as fixtures

CURRENT = fixtures.current_fixtures()


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def table(folder, name, value):
    (folder / name).write_text(f"id,S0,S1\nIL6,{value},2\n")
    return folder / name


def rewritten(path, folder, change):
    with zipfile.ZipFile(path) as old:
        members = {name: old.read(name) for name in old.namelist()}
    change(members)
    with zipfile.ZipFile(folder / "changed.zip", "w", zipfile.ZIP_DEFLATED) as new:
        for name, data in members.items():
            new.writestr(name, data)
    return folder / "changed.zip"


def with_fields(member, **fields):
    return lambda members: members.update(
        {member: json.dumps(json.loads(members[member]) | fields)}
    )


# Formats


@pytest.mark.parametrize("path", sorted(fixtures.HOMES.glob("*.zip")), ids=lambda path: path.stem)
def test_a_stored_project_or_backup_answers_as_it_did(path, tmp_path):
    answers = fixtures.backup_answers if path.name.startswith("backup") else fixtures.export_answers
    recorded = json.loads(path.with_suffix(".json").read_text())
    assert fixtures.differences(recorded, answers(path, tmp_path)) == []


def test_fixtures_are_not_replaced_unasked():
    result = CliRunner().invoke(fixtures.main)
    assert result.exit_code == 1
    assert "--force" in result.output


def test_a_newer_home_is_left_as_it_is(tmp_path):
    with closing(sqlite3.connect(tmp_path / DATABASE)) as db:
        db.execute("PRAGMA user_version = 99")
    before = files_under(tmp_path)
    for attempt in (Workspace, lambda home: backups.back_up(home, tmp_path / "backup.zip")):
        with pytest.raises(InputError, match="newer CROM3TOP"):
            attempt(tmp_path)
    assert (files_under(tmp_path), list(tmp_path.iterdir())) == (before, [tmp_path / DATABASE])


def test_a_newer_project_keeps_its_files(workspace, project):
    before = files_under(project.folder)
    workspace.store.run("UPDATE projects SET contents = ?", '{"format": 99}')
    workspace.store.sweep()
    with pytest.raises(InputError, match="newer CROM3TOP"):
        workspace.open(project.id, OWNER).study()
    assert files_under(project.folder) == before


# Imports


def test_an_export_holds_the_whole_project(workspace, tmp_path):
    first = workspace.import_project(CURRENT["project"], OWNER)
    with (tmp_path / "again.zip").open("wb") as file:
        first.export(file)
    second = workspace.import_project(tmp_path / "again.zip", OWNER)
    assert second.contents == first.contents
    assert sorted(files_under(second.folder).values()) == sorted(files_under(first.folder).values())
    assert {file.kind for file in first.contents.files} == set(get_args(FileKind))


def with_result(kind, data):
    def change(members):
        document, key = json.loads(members["project.json"]), sha256(data).hexdigest()[:32]
        (result := document["results"][kind])["key"] = key
        members.update({"project.json": json.dumps(document), f"{key}/{result['name']}": data})

    return change


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (with_fields("project.json", format=99), "newer CROM3TOP"),
        (with_result("learn", b"not,edges\n"), "damaged"),
        (with_fields("project.json", about="x" * 21 * 10**6), "damaged"),
        (with_result("fit", b"not a model"), "its model.crom3top is not a CROM3TOP model"),
        (lambda members: members.update({list(members)[-1]: b"other bytes"}), "damaged"),
        (lambda members: members.update(padding=bytes(200 * 10**6)), "times its size"),
    ],
)
def test_a_bad_export_is_refused_and_leaves_nothing(workspace, tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        workspace.import_project(rewritten(CURRENT["project"], tmp_path, change), OWNER)
    assert workspace.projects(OWNER) == []
    assert list(workspace.store.home.glob("*/*")) == []


def test_a_zip_writes_only_plain_files_inside_its_project(workspace, tmp_path):
    project, link = workspace.create("Zipped", OWNER), zipfile.ZipInfo("link.csv")
    link.external_attr = 0o120777 << 16
    with zipfile.ZipFile(tmp_path / "study.zip", "w") as archive:
        archive.writestr("../../../climbing.csv", "id,S0,S1\nIL6,1,2\n")
        archive.writestr(f"{tmp_path}/absolute.csv", "id,S0,S1\nIL6,3,4\n")
        archive.writestr(link, "id,S0,S1\nIL6,5,6\n")
    project.add_file(tmp_path / "study.zip")
    found = list(tmp_path.rglob("*.csv"))
    assert [(path.parents[1], path.is_symlink()) for path in found] == [(project.folder, False)] * 3

    with zipfile.ZipFile(tmp_path / "odd.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.csv", "id,S0,S1\nIL6,1,2\n")
    with pytest.raises(InputError, match="unusual way"):
        project.add_file(tmp_path / "odd.zip")


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("../..", "_"),
        ("肝" * 300 + ".csv", "肝" * 65 + ".csv"),
        ('a"\n/b', "a___b"),
        ("e\u0301", "é"),
    ],
    ids=["dots", "long", "quote", "accent"],
)
def test_any_name_makes_a_file(workspace, project, name, safe):
    with workspace.store.scratch() as scratch:
        (scratch / safe_name(name)).write_text("text")
        stored = workspace.store.keep(project.id, scratch / safe_name(name))
    assert (stored.name, stored.within(project.folder).read_text()) == (safe, "text")


# Deleting files


def test_a_replaced_file_outlasts_pages_and_jobs_that_read_it(workspace, project):
    store, reader = workspace.store, workspace.open(project.id, OWNER)
    genes = reader.contents.file("genes.csv").within(project.folder)
    os.utime(genes, (0, 0))
    project.remove_file("genes.csv")
    store.sweep(GRACE)
    reader.export(io.BytesIO())

    os.utime(genes, (0, 0))
    store.run("INSERT INTO jobs (project, kind) VALUES (?, 'fit')", project.id)
    store.sweep(GRACE)
    assert genes.exists()
    store.run("DELETE FROM jobs")
    store.sweep(GRACE)
    assert not genes.parent.exists()
    assert len(files_under(project.folder)) == 2


def test_a_file_that_was_discarded_is_never_named(workspace, project, tmp_path):
    store = workspace.store
    file = DataFile(**dict(store.keep(project.id, table(tmp_path, "a.csv", 1))), kind="unused")
    store.discard(project.id, [file])  # by a second upload of the same, which was refused
    with pytest.raises(InputError, match="Add it again"):
        store.update(project.id, lambda now: now.but(files=[*now.files, file]))


def test_a_killed_import_is_swept_but_a_lost_database_takes_no_files(workspace, project, tmp_path):
    home, before = workspace.store.home, files_under(project.folder)
    workspace.store.keep("unfinished", table(tmp_path, "a.csv", 1))
    workspace.close()
    (home / DATABASE).unlink()
    Workspace(home).close()
    assert files_under(home / "projects") == before


# Backups


def test_a_backup_is_private_and_restores_only_to_an_empty_home(workspace, project, tmp_path):
    def run(command, home):
        return CliRunner().invoke(main, [command, str(tmp_path / "b.zip"), "--home", str(home)])

    home, new = workspace.store.home, tmp_path / "new"
    assert "no projects in" in run("backup", new).output
    assert "Saved 1 project" in run("backup", home).output
    assert (tmp_path / "b.zip").stat().st_mode & 0o077 == 0
    assert "already exists" in run("backup", home).output
    assert "already running" in run("restore", home).output
    project.rename("Renamed since")
    workspace.close()
    assert "already has projects" in run("restore", home).output
    assert workspace.open(project.id, OWNER).name == "Renamed since"
    assert "Restored 1 project" in run("restore", new).output
    assert (new / DATABASE).stat().st_mode & 0o077 == 0
    with closing(Workspace(new)) as restored:
        found = restored.open(project.id, OWNER)
        assert (found.name, found.contents) == ("Mice", project.contents)
        assert len(found.study().samples) == 40


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (with_fields("backup.json", format=99), "newer CROM3TOP"),
        (with_fields("backup.json", database=99), "newer CROM3TOP"),
        (lambda members: members.update({"projects/../../x/y": b""}), "damaged"),
        (lambda members: members.update({DATABASE: b"not a database" * 99}), "damaged"),
    ],
)
def test_a_bad_backup_restores_nothing(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        backups.restore(rewritten(CURRENT["backup"], tmp_path, change), tmp_path / "home")
    assert list(tmp_path.glob("home/*/*")) == []
    assert backups.restore(CURRENT["backup"], tmp_path / "home") == 2


def test_a_backup_says_what_the_home_has_lost(workspace, project, tmp_path):
    (genes := project.contents.file("genes.csv").within(project.folder)).unlink()
    assert backups.back_up(workspace.store.home, tmp_path / "b.zip") == (1, [genes])


def test_backups_taken_during_writes_are_whole(workspace, project, tmp_path):
    done, acknowledged, faults = threading.Event(), [0], []

    def write():
        try:
            while not done.is_set():
                copy = workspace.copy(project.id, OWNER)
                project.add_file(table(tmp_path, "a.csv", acknowledged[-1] + 1))
                acknowledged.append(acknowledged[-1] + 1)
                copy.delete()
                workspace.store.sweep()  # with no grace, so that files vanish under the backup
        except Exception as error:
            faults.append(error)

    (writer := threading.Thread(target=write)).start()
    try:
        number = 0
        while (number < 12 or acknowledged[-1] < 6) and not faults:
            least, path, number = acknowledged[-1], tmp_path / "b.zip", number + 1
            assert backups.back_up(workspace.store.home, path)[1] == []
            backups.restore(path, tmp_path / "new")
            with closing(Workspace(tmp_path / "new")) as restored:
                for one in restored.projects(OWNER):
                    one.export(io.BytesIO())  # which needs every file
                if least:
                    one = restored.open(project.id, OWNER)
                    text = one.contents.file("a.csv").within(one.folder).read_text()
                    assert int(text.split(",")[3]) >= least
            shutil.rmtree(tmp_path / "new")
            path.unlink()
    finally:
        done.set()
        writer.join()
    assert faults == []
