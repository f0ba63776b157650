"""The one door to projects: every call names its user, and access is decided here."""

import secrets
import shutil
import sqlite3
from pathlib import Path

from platformdirs import user_data_path

from dashboard.workspace import archive, sources
from dashboard.workspace.contents import Contents
from dashboard.workspace.errors import AccessError
from dashboard.workspace.jobs import Jobs
from dashboard.workspace.project import Project, project_name
from dashboard.workspace.store import Store

OWNER = "owner"
"""The user whom the printed link signs in. A visitor who has not signed in is `None`."""

SIGN_IN = "open the link printed in the window where CROM3TOP was started"


class Workspace:
    def __init__(self, home: Path | str | None = None) -> None:
        self.store = Store(Path(home or user_data_path("crom3top", appauthor=False)))
        self._lock = self.store.claim()  # or its jobs would be taken for a stopped server's
        self.store.sweep()
        self.jobs = Jobs(self.store)

    def close(self) -> None:
        self.jobs.close()
        self._lock.close()

    def projects(self, user: str | None) -> list[Project]:
        """What this user may open, the latest first."""
        rows = self.store.run("SELECT * FROM projects ORDER BY changed DESC")
        return [project for row in rows if (project := self._admit(row, user))]

    def open(self, project_id: str, user: str | None) -> Project:
        for row in self.store.run("SELECT * FROM projects WHERE id = ?", project_id):
            if project := self._admit(row, user):
                return project
        # One message whether or not it exists, so that a visitor learns nothing.
        if user is None:
            raise AccessError(f"This project is private, or is gone. If it is yours, {SIGN_IN}.")
        raise AccessError("There is no project at this address. It may have been deleted.")

    def _admit(self, row: sqlite3.Row, user: str | None) -> Project | None:
        """The rule: anyone may read a demo; a project is its owner's alone."""
        demo = row["owner"] is None
        if not demo and row["owner"] != user:
            return None
        return Project(self.store, self.jobs, row, can_edit=not demo)

    def create(self, name: str, user: str | None) -> Project:
        require_signed_in(user)
        return self._add(_new_id(), user, name, Contents())

    def copy(self, project_id: str, user: str | None) -> Project:
        require_signed_in(user)
        original, new = self.open(project_id, user), _new_id()
        for file in original.contents.stored():
            destination = self.store.path(new, file)
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.store.path(original.id, file), destination)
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
        self.store.insert(project_id, user, project_name(name), contents)
        return self.open(project_id, user)


def require_signed_in(user: str | None) -> None:
    if user is None:
        raise AccessError(f"To work with your own data, {SIGN_IN}.")


def _new_id() -> str:
    return secrets.token_hex(6)
