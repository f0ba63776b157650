"""The home folder: one SQLite database, and a folder of unchanging files for each project.

A file is complete on disk before the database names it, and is deleted only after the database
has stopped naming it, so a crash at any moment leaves every project whole. Both are decided under
the database's write lock.
"""

import hashlib
import os
import re
import secrets
import shutil
import sqlite3
import tempfile
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from threading import Lock

from platformdirs import user_data_path

from dashboard.workspace import disk
from dashboard.workspace.contents import Contents, StoredFile, require_known_format
from dashboard.workspace.errors import AccessError
from dashboard.workspace.schema import FORMAT, SCHEMA
from modeling.errors import InputError

DATABASE = "crom3top.sqlite"
GRACE = 15 * 60  # seconds that a replaced file stays, for a page or an export that is reading it
# Marks a folder that is being filled or deleted. Without it, a folder that the database does not
# know is left alone: the database may be what was lost.
PASSING = ".passing"


class Store:
    """Storage alone: `Workspace` decides who may use it."""

    def __init__(self, home: Path | str | None) -> None:
        self._reader: sqlite3.Connection | None = None  # open while the home is claimed
        self._reading = Lock()
        self.home = home_folder(home)
        self._swept = time.time()
        try:
            self._prepare()
        except (OSError, sqlite3.DatabaseError) as error:
            raise InputError(
                f"Projects cannot be kept in {self.home}: {error}. Choose another --home."
            ) from error

    def _prepare(self) -> None:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (self.home / DATABASE).exists():
            (self.home / DATABASE).touch(mode=0o600)
        [[version]] = self.run("PRAGMA user_version")
        require_known_format(version, FORMAT, f"The folder {self.home}")
        for name in ("scratch", "projects"):
            (self.home / name).mkdir(mode=0o700, exist_ok=True)
        if version < FORMAT:
            with self.connect() as db:
                db.executescript(SCHEMA)
            disk.sync(self.home)

    @contextmanager
    def connect(self) -> Iterator[sqlite3.Connection]:
        try:
            with (
                disk.plain_errors(),
                closing(
                    sqlite3.connect(
                        self.home / DATABASE, 30, isolation_level=None, check_same_thread=False
                    )
                ) as db,
            ):
                db.row_factory = sqlite3.Row
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("PRAGMA synchronous = FULL")  # some builds default to less
                yield db
        except disk.DiskError:
            disk.mind_reserve(self.home / "reserve")
            raise

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self.connect() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    def claim(self) -> ExitStack:
        """Hold the home until this is closed. SQLite's lock ends with the process."""
        with ExitStack() as held:
            lock = sqlite3.connect(self.home / "in-use.lock", timeout=0, check_same_thread=False)
            held.callback(lock.close)
            try:
                lock.execute("PRAGMA journal_mode = OFF")  # so that it needs no space
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise InputError(
                    f"CROM3TOP is already running with the projects in {self.home}. Use the link "
                    "that it printed, stop it, or choose another --home."
                ) from None
            disk.mind_reserve(self.home / "reserve")
            held.callback(disk.top_up_reserve, self.home / "reserve")  # for the next start
            # While one connection is open SQLite keeps its working files, so reads need no space.
            self._reader = held.enter_context(self.connect())
            held.callback(self._stop_reading)
            self._reader.execute("PRAGMA user_version").fetchall()
            return held.pop_all()

    def _stop_reading(self) -> None:
        with self._reading:
            self._reader = None

    def run(self, sql: str, *values: object) -> list[sqlite3.Row]:
        if sql.startswith("SELECT"):  # every request asks a few, and connecting costs far more
            with self._reading, disk.plain_errors():
                if self._reader:
                    return self._reader.execute(sql, values).fetchall()
        with suppress(disk.DiskError), self.connect() as db:
            return db.execute(sql, values).fetchall()
        with self.connect() as db:  # with the reserve's space, and the log's used over again
            db.execute("PRAGMA wal_checkpoint")
            return db.execute(sql, values).fetchall()

    def secret(self, name: str) -> str:
        """A random value that stays the same for this home."""
        self.run("INSERT OR IGNORE INTO secrets VALUES (?, ?)", name, secrets.token_hex(32))
        return self.run("SELECT value FROM secrets WHERE name = ?", name)[0]["value"]

    # Projects

    def insert(self, project: str, owner: str | None, name: str, contents: Contents) -> None:
        sql = "INSERT INTO projects (id, owner, name, contents, changed) VALUES (?, ?, ?, ?, ?)"
        with self.transaction() as db:
            _require(self._paths(project, contents.stored()))
            db.execute(sql, [project, owner, name, contents.model_dump_json(), time.time()])
        (self.folder(project) / PASSING).unlink(missing_ok=True)

    def contents(self, project: str) -> Contents:
        for row in self.run("SELECT contents FROM projects WHERE id = ?", project):
            return Contents.parse(row["contents"])
        raise AccessError("This project has been deleted.")

    def update(self, project: str, change: Callable[[Contents], Contents]) -> Contents:
        """Apply `change` to the latest contents, so that two tabs never undo each other."""
        with self.transaction() as db:
            before = self.contents(project)
            after = change(before)
            old, new = (self._paths(project, side.stored()) for side in (before, after))
            _require(new - old)
            for path in old - new:
                with suppress(FileNotFoundError):
                    os.utime(path)  # its `GRACE` starts now
            db.execute(
                "UPDATE projects SET contents = ?, changed = ? WHERE id = ?",
                [after.model_dump_json(), time.time(), project],
            )
        if time.time() > self._swept + GRACE:
            self.sweep(GRACE)
        return after

    def delete(self, project: str) -> None:
        with suppress(OSError):
            (self.folder(project) / PASSING).touch()
        self.run("DELETE FROM projects WHERE id = ?", project)
        shutil.rmtree(self.folder(project), ignore_errors=True)

    # Files

    def folder(self, project: str) -> Path:
        return self.home / "projects" / project

    def path(self, project: str, file: StoredFile) -> Path:
        return file.within(self.folder(project))

    def _paths(self, project: str, files: Iterable[StoredFile]) -> set[Path]:
        return {self.path(project, file) for file in files}

    def needed(self, project: str, document: str) -> set[Path]:
        """The files that stored contents name; all of the project's, if those cannot be read."""
        try:
            return self._paths(project, Contents.parse(document).stored())
        except (InputError, ValueError, LookupError):
            return set(self.folder(project).glob("*/*"))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder on the same disk as the projects, so that `keep` is a rename."""
        with disk.plain_errors(), tempfile.TemporaryDirectory(dir=self.home / "scratch") as folder:
            yield Path(folder)

    def keep(self, project: str, path: Path) -> StoredFile:
        """Move a file from a scratch folder into the project's."""
        with disk.plain_errors():
            with path.open("rb+") as file:
                key = hashlib.file_digest(file, "sha256").hexdigest()[:32]
                os.utime(path)
                os.fsync(file.fileno())
            stored = StoredFile(key=key, name=path.name)
            destination = self.path(project, stored)
            with self.transaction() as db:
                self.folder(project).mkdir(exist_ok=True)
                if not db.execute("SELECT 1 FROM projects WHERE id = ?", [project]).fetchall():
                    (self.folder(project) / PASSING).touch()
                destination.parent.mkdir(exist_ok=True)
                path.replace(destination)
            disk.sync(*destination.parents[:3])
        return stored

    def copy(self, original: str, project: str, files: Iterable[StoredFile]) -> None:
        """Keep another project's files under `project` too."""
        with self.scratch() as scratch:
            for path in self._paths(original, files):
                self.keep(project, shutil.copyfile(path, scratch / path.name))

    def discard(self, project: str, files: Iterable[StoredFile]) -> None:
        """Delete those of these files, just kept, that the project did not come to name."""
        with self.transaction() as db:
            if not _has_job(db, project):
                for path in self._paths(project, files) & self._spare(project):
                    _remove(path)

    def sweep(self, grace: float = 0) -> None:
        """Delete what has had no use for `grace` seconds: replaced files, and killed work's.

        With no grace, call it only on a home that has just been claimed.
        """
        self._swept = time.time()

        def old(path: Path, seconds: float) -> bool:
            return not seconds or path.stat().st_mtime < self._swept - seconds

        for folder in (self.home / "scratch").iterdir():
            with suppress(FileNotFoundError):  # a job has its folder for as long as it runs
                if old(folder, grace and 7 * 24 * 3600):
                    shutil.rmtree(folder, ignore_errors=True)
        for folder in (self.home / "projects").iterdir():
            with suppress(OSError, disk.DiskError), self.transaction() as db:
                if db.execute("SELECT 1 FROM projects WHERE id = ?", [folder.name]).fetchall():
                    (folder / PASSING).unlink(missing_ok=True)
                    for path in self._spare(folder.name):
                        if old(path, grace) and not (grace and _has_job(db, folder.name)):
                            _remove(path)
                elif (folder / PASSING).exists() and old(folder, grace):
                    shutil.rmtree(folder, ignore_errors=True)
        disk.mind_reserve(self.home / "reserve")

    def _spare(self, project: str) -> set[Path]:
        """Files in the project's folder that it does not name."""
        for row in self.run("SELECT contents FROM projects WHERE id = ?", project):
            return set(self.folder(project).glob("*/*")) - self.needed(project, row["contents"])
        return set()


def _has_job(db: sqlite3.Connection, project: str) -> bool:
    """A running job reads the files that the project named when it began."""
    sql = "SELECT 1 FROM jobs WHERE project = ? AND state = 'running'"
    return bool(db.execute(sql, [project]).fetchall())


def _require(paths: Iterable[Path]) -> None:
    for path in paths:
        if not path.exists():
            raise InputError(f"{path.name} was removed while it was being added. Add it again.")


def _remove(path: Path) -> None:
    """A stored file, with its folder if that is then empty. A later sweep tries again."""
    with suppress(OSError):
        path.unlink()
        path.parent.rmdir()


def home_folder(home: Path | str | None) -> Path:
    return Path(home or user_data_path("crom3top", appauthor=False)).expanduser().resolve()


def safe_name(name: str) -> str:
    """A user's name for something, made fit to be a file's name on any system."""
    name = re.sub(r"[^\w .()+-]", "_", unicodedata.normalize("NFC", name))
    return name[-120:].encode()[-200:].decode(errors="ignore").strip(". ") or "file"
