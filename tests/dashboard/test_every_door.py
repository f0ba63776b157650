"""Every route and callback, tried by everyone who should get less than the owner.

Someone who is not let in must get the very replies that she would get if the project did not
exist, so a leak of any kind shows, even of one number. The same requests must work for the owner.
"""

import io
import re
import shutil
import sqlite3
from contextlib import closing
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from dash import Input, Output

from dashboard.app import create_app
from dashboard.components.navigation import PROJECT
from dashboard.pages import PAGES
from dashboard.workspace import OWNER, Edit, Workspace
from dashboard.workspace.accounts import Accounts
from dashboard.workspace.contents import JobKind
from tests.dashboard import door_arguments as given
from tests.dashboard import doors

# These never open a project: they serve the app itself, or turn their arguments into an address.
NEED_NO_PROJECT = {
    *("static", "_dash_assets.static", "routes.health", "routes.follow_link", "/", "/<path:path>"),
    *("/_dash-layout", "/_dash-dependencies", "/_reload-hash", "/_favicon.ico"),
    "/_dash-component-suites/<string:package_name>/<path:fingerprinted_path>",
    "pages.data.sheet.confirm_revert",
    "pages.tolerance.slopes.choose_species",
    "pages.ask.callbacks.choose_sample",
    "pages.ask.callbacks.try_knockouts",
    "pages.ask.visits.with_earlier",
    "pages.pathways.callbacks.choose",
    "pages.knockouts.callbacks.start_from",
    "pages.knockouts.callbacks.choose_time",
    "pages.time.early.open_subject",
    "pages.time.usual.choose_host",
    "pages.time.subject.choose",
    "pages.species.translation.choose",
}
QUESTIONS = ("shell", "calls", "pages.ask", "pages.key_molecules", "pages.knockouts.callbacks")
REFUSAL = re.compile(r'"autoClose":\s*15000|cannot be shown|could not be used')


def write_study(folder):
    """24 subjects of two hosts, at three visits. Simulated: six genes follow the outcome."""
    random, subject = np.random.default_rng(0), np.arange(72) // 3
    genes = ["STAT1", "IL6", "TNF", "IRF1", "IRF7", "ACTB", "GAPDH", "CD4", "CD19", "TP53"]
    ill, samples = subject % 2, [f"S{number}" for number in range(72)]
    values = random.normal(8, 0.5, (10, 72))
    values[:6] += 2 * ill + random.normal(0, 0.5, 72)
    sheet = {
        "sample": samples,
        "subject": [f"P{number}" for number in subject],
        "time": np.arange(72) % 3,
        "host": np.where(subject < 12, "human", "macaque"),
        "outcome": np.where(ill, "sensitive", "tolerant"),
        "load": random.uniform(2, 6, 72).round(2),
        "health": (100 - 20 * ill + random.normal(0, 2, 72)).round(1),
        "note": "confidential",
    }
    folder.mkdir()
    pd.DataFrame(sheet).to_csv(folder / "samples.csv", index=False)
    pd.DataFrame(values.round(3), genes, samples).to_csv(folder / "rna.csv")
    (folder / "network.csv").write_text("source,target\nSTAT1,IL6\nIL6,TNF\nIL6,ABSENT\n")
    (folder / "sets.gmt").write_text(given.GENE_SETS)
    return folder


class Lab:
    """A fitted project that is shared in every way, and a way back to that after each change."""

    def __init__(self, workspace, folder):
        self.workspace, self.store, self.saved = workspace, workspace.store, folder / "saved"
        project = self.project = workspace.create("Unpublished", OWNER)
        project.add_file(write_study(folder / "study"))
        project.rename_study("Study 1", given.STUDY)
        project.edit_network(Edit(action="add", source=given.A, target=given.C))
        project.keep_scenario("First", given.PLAN)
        project.start("fit")
        workspace.jobs.wait()
        binned, empty = workspace.create("Abandoned", OWNER), io.BytesIO()
        binned.export(empty)
        binned.move_to_bin()
        self.binned, self.empty, self.keys = binned.id, empty.getvalue(), {}
        for user in (OWNER, "viewer", "editor", "outsider", "bystander"):
            self.store.run("INSERT OR IGNORE INTO users (id, name) VALUES (?, ?)", user, user)
            self.keys[user] = Accounts(self.store).sign_in(user)
        sharing = project.sharing()
        sharing.share("viewer", "viewer")
        sharing.share("editor", "editor")
        self.link, self.revoked, self.other_link = (sharing.make_link() for _ in range(3))
        sharing.revoke(self.revoked)
        self.app = create_app(workspace, "secret")
        shutil.copytree(self.store.home / "projects", self.saved)
        self.database = sqlite3.connect(":memory:")
        with self.store.connect() as db:
            db.backup(self.database)
        addresses = [f"/p/{project.id}/{page.slug}" for page in PAGES]
        self.pages, self.controls = doors.crawl(self.client(self.app, OWNER), addresses)

    def knocks(self, app):
        values = given.values(self.project, "outsider")
        values["pathways-table.selectedRows"] = self.controls["pathways-table"]["rowData"][:1]
        values["network-query.data"] = {"molecule": given.A}
        gestures = given.gestures(self.project, self.binned, "viewer", self.link)
        parts = given.address_parts(self.project, self.revoked)
        return [
            doors.page_knock("/"),
            *self.pages,
            *doors.route_knocks(app, parts, given.bodies(self.empty)),
            *doors.callback_knocks(app, self.controls, values, gestures),
        ]

    def client(self, app, user=None, link=None):
        client = app.server.test_client()
        with client.session_transaction() as session:
            session.update({"sign_in": self.keys[user]} if user else {})
            session.update({"links": [link]} if link else {})
        return client

    def state(self):
        """Each row of each table, and each file of the home."""
        with self.store.connect() as db:
            tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            rows = {(t, *row) for [t] in tables for row in db.execute(f"SELECT * FROM {t}")}
        files = (path for path in self.store.home.glob("*/**/*") if path.is_file())
        return rows | {("file", str(path), path.stat().st_size) for path in files}

    def restore(self):
        for kind in get_args(JobKind):
            self.workspace.jobs.cancel(self.project.id, kind)
        self.workspace.jobs.wait()
        shutil.rmtree(self.store.home / "projects")
        shutil.copytree(self.saved, self.store.home / "projects")
        with self.store.connect() as db:
            self.database.backup(db)

    def walk(self, knocks, client, setting="SELECT 1"):
        """Gives each knock with its reply and what it changed, after the SQL `setting`."""
        before = None
        for knock in knocks:
            if before is None:
                self.store.run(setting)
                before = self.state()
            response = knock.send(client)
            if changes := self.state() ^ before:
                self.restore()
                before = None
            yield knock, response, changes
        self.restore()

    def faults_for_outsider(self, app, knocks, user=None, link=None, setting="SELECT 1"):
        client, faults = self.client(app, user, link), set()
        without = list(self.walk(knocks, client, "DELETE FROM projects"))
        for real, empty in zip(list(self.walk(knocks, client, setting)), without, strict=True):
            knock, response, changes = real
            if gist(response) != gist(empty[1]):
                faults.add((knock.door, "reveals"))
            if changes and not only_an_empty_project(changes, user):
                faults.add((knock.door, "changes"))
        return faults


def gist(response):
    """All of a reply but its random ids."""
    whole = response.data + response.headers.get("Content-Disposition", "").encode()
    return (
        response.status_code,
        response.location,
        re.sub(rb'[0-9a-f]{12,}|"end_id":"[^"]*"', b"", whole),
    )


def only_an_empty_project(changes, user):
    """Anyone with an account may make a project, or import one."""
    [(table, _, owner, *rest), *more] = changes
    return not more and (table, owner) == ("projects", user) and '"files":[]' in rest[1]


def refused(response):
    return response.status_code >= 400 or bool(REFUSAL.search(response.data.decode("latin-1")))


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with closing(Workspace(folder / "home")) as workspace:
        lab = Lab(workspace, folder)
        with closing(lab.database):
            yield lab


@pytest.fixture(scope="module")
def knocks(lab):
    return lab.knocks(lab.app)


def test_the_same_requests_reach_the_project_for_its_owner(lab, knocks, monkeypatch):
    admitted, admit, idle, failed = [], Workspace._admit, set(), []
    monkeypatch.setattr(Workspace, "_admit", lambda *args: admitted.append(1) or admit(*args))
    for knock, response, changes in lab.walk(knocks, lab.client(lab.app, OWNER)):
        if refused(response) and knock.door != "static":  # Flask's own folder, which is empty
            failed.append((knock, re.findall(r'"(?:message|error)":.{200}', response.text)))
        if not (admitted or changes or b"Abandoned" in response.data):
            idle.add(knock.door)
        admitted.clear()
    assert failed == []
    assert refused(lab.pages[0].send(lab.client(lab.app)))
    assert idle == NEED_NO_PROJECT
    called = {knock.options["json"]["output"] for knock in knocks if "json" in knock.options}
    assert called == {key for key, one in lab.app.callback_map.items() if "callback" in one}


@pytest.mark.parametrize("who", ["stranger", "another user", "revoked link", "in the bin"])
def test_to_someone_not_let_in_the_project_might_as_well_not_exist(lab, knocks, who):
    visitor = {
        "stranger": {},
        "another user": {"user": "outsider"},
        "revoked link": {"link": lab.revoked},
        "in the bin": {
            "user": "editor",
            "link": lab.link,
            "setting": "UPDATE projects SET binned = 1",
        },
    }[who]
    assert lab.faults_for_outsider(lab.app, knocks, **visitor) == set()


def faults_for_reader(lab, app, knocks, user, link):
    faults = set()
    for knock, response, changes in lab.walk(knocks, lab.client(app, user, link)):
        own = [row[1] for row in changes if row[0] == "projects" and row[2] == user]
        copied = own and not link and all(own[0] in row[1] for row in changes)
        if changes and not (copied or only_an_empty_project(changes, user)):
            faults.add((knock.door, "changes"))
        owners_alone = (lab.other_link, "bystander", "Abandoned")
        files = link and (response.data[:2] == b"PK" or b"S0,P0,0,human" in response.data)
        if files or any(secret.encode() in response.data for secret in owners_alone):
            faults.add((knock.door, "reveals"))
        if knock.door.startswith(QUESTIONS) and refused(response):
            faults.add((knock.door, "refuses"))
    return faults


@pytest.mark.parametrize("who", ["viewer", "link", "link and an account"])
def test_a_reader_can_ask_but_changes_nothing(lab, knocks, who):
    user = {"viewer": "viewer", "link": None, "link and an account": "outsider"}[who]
    link = None if who == "viewer" else lab.link
    assert faults_for_reader(lab, lab.app, knocks, user, link) == set()
    fit = next(knock for knock in knocks if knock.door == "pages.model.callbacks.start")
    assert refused(fit.send(lab.client(lab.app, user, link)))


def test_an_editor_neither_shares_renames_nor_deletes(lab, knocks):
    def owners_part():
        sql = "SELECT id, name, binned FROM projects WHERE owner = 'owner'"
        tables = (sql, "SELECT * FROM members", "SELECT * FROM links")
        return [[tuple(row) for row in lab.store.run(one)] for one in tables]

    client, before = lab.client(lab.app, "editor"), owners_part()
    for knock in knocks:
        if knock.door.startswith(("pages.projects", "components.sharing")):
            assert lab.other_link not in knock.send(client).text
    assert owners_part() == before
    lab.restore()


def test_a_new_route_or_callback_without_a_guard_is_caught(lab):
    app, store = create_app(lab.workspace, "secret"), lab.store

    @app.server.get("/api/projects/<project_id>/size")
    def size(project_id):
        return {"files": len(store.run("SELECT 1 FROM projects WHERE id = ?", project_id))}

    @app.callback(Output("peek", "children"), Input("peek", "n_clicks"), PROJECT)
    def peek(clicks, project_id):
        return clicks and len(store.contents(project_id).files)

    @app.callback(Input("spoil", "n_clicks"), PROJECT)
    def spoil(clicks, project_id):
        store.update(project_id, lambda now: now.but(about="spoilt" * clicks))

    known = {knock.door for knock in lab.knocks(lab.app)}
    new = [knock for knock in lab.knocks(app) if knock.door not in known]
    caught = {(door.split(".")[-1], how) for door, how in lab.faults_for_outsider(app, new)}
    assert caught >= {("size", "reveals"), ("peek", "reveals"), ("spoil", "changes")}
    [(door, how)] = faults_for_reader(lab, app, new, None, lab.link)
    assert (door.split(".")[-1], how) == ("spoil", "changes")
