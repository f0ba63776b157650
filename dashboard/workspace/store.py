"""The home folder: one SQLite database, and a folder of unchanging files for each project.

A file is complete on disk before the database names it, and is deleted only after the database
has stopped naming it, so a crash at any moment leaves every project whole.
"""

import hashlib
import os
import re
import secrets
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dashboard.workspace.contents import Contents, StoredFile, require_known_format
from dashboard.workspace.errors import AccessError
from dashboard.workspace.schema import FORMAT, SCHEMA
from modeling.errors import InputError


class Store:
    """Storage alone: `Workspace` decides who may use it."""

    def __init__(self, home: Path) -> None:
        self.home = home.expanduser().resolve()
        try:
            self._prepare()
        except (OSError, sqlite3.DatabaseError) as error:
            raise InputError(
                f"Projects cannot be kept in {self.home}: {error}. Choose another --home."
            ) from error

    def _prepare(self) -> None:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.home / "scratch").mkdir(exist_ok=True)
        with self._connect() as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            require_known_format(version, FORMAT, f"The folder {self.home}")
            if version < FORMAT:
                db.executescript(SCHEMA)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        path = self.home / "crom3top.sqlite"
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA foreign_keys = ON")
            yield db

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connect() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    def claim(self) -> sqlite3.Connection:
        """Hold the home until this is closed. SQLite's lock ends with the process."""
        lock = sqlite3.connect(self.home / "in-use.lock", timeout=0, check_same_thread=False)
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            lock.close()
            raise InputError(
                f"CROM3TOP is already running with the projects in {self.home}. Use the link "
                "that it printed, stop it, or choose another --home."
            ) from None
        return lock

    def run(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with self._connect() as db:
            return db.execute(sql, values).fetchall()

    def secret(self, name: str) -> str:
        """A random value that stays the same for this home."""
        self.run("INSERT OR IGNORE INTO secrets VALUES (?, ?)", name, secrets.token_hex(32))
        return self.run("SELECT value FROM secrets WHERE name = ?", name)[0]["value"]

    def insert(self, project: str, owner: str | None, name: str, contents: Contents) -> None:
        row = (project, owner, name, contents.model_dump_json(), time.time())
        self.run("INSERT INTO projects VALUES (?, ?, ?, ?, ?, NULL)", *row)

    def contents(self, project: str) -> Contents:
        for row in self.run("SELECT contents FROM projects WHERE id = ?", project):
            return Contents.parse(row["contents"])
        raise AccessError("This project has been deleted.")

    def update(self, project: str, change: Callable[[Contents], Contents]) -> Contents:
        """Apply `change` to the latest contents, so that two tabs never undo each other."""
        with self.transaction() as db:
            before = self.contents(project)
            after = change(before)
            db.execute(
                "UPDATE projects SET contents = ?, changed = ? WHERE id = ?",
                [after.model_dump_json(), time.time(), project],
            )
        self.discard(project, before.stored())
        return after

    def discard(self, project: str, files: Iterable[StoredFile]) -> None:
        """Delete those of these files that the project does not name."""
        kept = {self.path(project, file) for file in self.contents(project).stored()}
        for path in {self.path(project, file) for file in files} - kept:
            path.unlink(missing_ok=True)

    def delete(self, project: str) -> None:
        self.run("DELETE FROM projects WHERE id = ?", project)
        shutil.rmtree(self.folder(project), ignore_errors=True)

    def folder(self, project: str) -> Path:
        return self.home / "projects" / project

    def path(self, project: str, file: StoredFile) -> Path:
        return file.within(self.folder(project))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder on the same disk as the projects, so that `keep` is a rename."""
        with tempfile.TemporaryDirectory(dir=self.home / "scratch") as folder:
            yield Path(folder)

    def sweep(self) -> None:
        """Delete the scratch folders of work that was killed, once nothing can be using them."""
        for folder in (self.home / "scratch").iterdir():
            if time.time() - folder.stat().st_mtime > 24 * 3600:
                shutil.rmtree(folder, ignore_errors=True)

    def keep(self, project: str, path: Path) -> StoredFile:
        """Move a file from a scratch folder into the project's."""
        with path.open("rb+") as file:
            key = hashlib.file_digest(file, "sha256").hexdigest()[:32]
            os.fsync(file.fileno())
        stored = StoredFile(key=key, name=path.name)
        destination = self.path(project, stored)
        destination.parent.mkdir(parents=True, exist_ok=True)
        path.replace(destination)
        return stored


def safe_name(name: str) -> str:
    """A user's name for something, made fit to be a file's name on any system."""
    return re.sub(r"[^\w .()+-]", "_", name)[-120:].strip(". ") or "file"
