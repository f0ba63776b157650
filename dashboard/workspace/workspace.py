"""The one door to projects: every call names its user, and access is decided here."""

import secrets
import sqlite3
from pathlib import Path

from dashboard.workspace import archive, sources
from dashboard.workspace.access import SIGN_IN, Role, Visit, require_signed_in
from dashboard.workspace.contents import Contents
from dashboard.workspace.errors import AccessError
from dashboard.workspace.job_limits import JobLimits
from dashboard.workspace.jobs import Jobs
from dashboard.workspace.project import Project, project_name
from dashboard.workspace.store import Store

OWNER = "owner"
"""The user whom the printed link signs in. A visitor who has not signed in is `None`."""

NO_PAGE = Visit()


class Workspace:
    def __init__(self, home: Path | str | None = None, limits: JobLimits = JobLimits()) -> None:  # noqa: B008
        self.store = Store(home)
        self._lock = self.store.claim()  # or its jobs would be taken for a stopped server's
        self.store.sweep()
        self.jobs = Jobs(self.store, limits)

    def close(self) -> None:
        self.jobs.close()
        self._lock.close()

    def projects(self, user: str | None, visit: Visit = NO_PAGE) -> list[Project]:
        """What this user may open, the latest first."""
        rows = self.store.run("SELECT * FROM projects ORDER BY changed DESC")
        return [project for row in rows if (project := self._admit(row, user, visit))]

    def open(self, project_id: str, user: str | None, visit: Visit = NO_PAGE) -> Project:
        for row in self.store.run("SELECT * FROM projects WHERE id = ?", project_id):
            if project := self._admit(row, user, visit):
                return project
        # One message whether or not it exists, so that a visitor learns nothing.
        remedy = "Ask its owner." if user else f"If you have an account, {SIGN_IN}."
        raise AccessError(f"This project is private, is no longer shared, or is gone. {remedy}")

    def _admit(self, row: sqlite3.Row, user: str | None, visit: Visit) -> Project | None:
        """The rule: anyone may read a demo; a project is for its owner and those she lets in."""
        role: Role
        membership = "SELECT role FROM members WHERE project = ? AND user = ?"
        if row["binned"] is not None:
            return None
        if row["owner"] is None:
            role = "demo"
        elif row["owner"] == user:
            role = "owner"
        elif member := self.store.run(membership, row["id"], user):
            role = member[0]["role"]
        elif row["id"] in map(self.linked, visit.links):
            role = "link"
        else:
            return None
        return Project(self.store, self.jobs, row, user, role, visit)

    def linked(self, token: str) -> str | None:
        """The id of the project that a read-only link leads to, unless it was revoked."""
        rows = self.store.run("SELECT project FROM links WHERE token = ?", token)
        return rows[0]["project"] if rows else None

    def bin(self, user: str | None) -> list[sqlite3.Row]:
        """The `id` and `name` of her deleted projects, and when each was `binned`."""
        sql = "SELECT id, name, binned FROM projects WHERE owner = ? AND binned IS NOT NULL"
        return self.store.run(f"{sql} ORDER BY binned DESC", user)

    def in_bin(self, project_id: str, user: str | None) -> sqlite3.Row:
        for row in self.bin(user):
            if row["id"] == project_id:
                return row
        raise AccessError("This project is not in your bin.")

    def restore(self, project_id: str, user: str | None) -> None:
        self.in_bin(project_id, user)
        self.store.run("UPDATE projects SET binned = NULL WHERE id = ?", project_id)

    def delete_for_good(self, project_id: str, user: str | None) -> None:
        self.in_bin(project_id, user)
        self.store.delete(project_id)

    def create(self, name: str, user: str | None) -> Project:
        require_signed_in(user)
        return self._add(_new_id(), user, name, Contents())

    def copy(self, project_id: str, user: str | None, visit: Visit = NO_PAGE) -> Project:
        require_signed_in(user)
        original, new = self.open(project_id, user, visit), _new_id()
        original.require_take()
        self.store.copy(original.id, new, original.contents.stored())
        copy = self._add(new, user, f"{original.name} (copy)", original.contents)
        if original.state("fit") == "running":
            copy.start("fit")
        return copy

    def import_project(self, path: Path, user: str | None) -> Project:
        require_signed_in(user)
        new = _new_id()
        try:
            name, contents = archive.unpack(path, self.store, new)
            return self._add(new, user, name, sources.check(self.store.folder(new), contents))
        except Exception:
            self.store.delete(new)
            raise

    def _add(self, project_id: str, user: str | None, name: str, contents: Contents) -> Project:
        self.store.insert(project_id, user, project_name(name), contents.anonymous())
        return self.open(project_id, user)


def _new_id() -> str:
    return secrets.token_hex(6)
