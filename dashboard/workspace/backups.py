"""A whole home as one zip: its database at one moment, and every file that this names."""

import json
import os
import re
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from dashboard.workspace import disk, schema
from dashboard.workspace.archive import extract, refused_as
from dashboard.workspace.contents import StoredFile, require_known_format
from dashboard.workspace.store import DATABASE, Store, home_folder
from modeling.errors import InputError

FORMAT = 1
MANIFEST = "backup.json"
MEMBER = re.compile(r"projects/([\w-]+)/([^/]+)/([^/]+)")


def back_up(home: Path | str | None, path: Path) -> tuple[int, list[Path]]:
    """Write `path` whole or not at all. Returns how many projects, and files the home has lost."""
    home = home_folder(home)
    if not (home / DATABASE).exists():
        raise InputError(f"There are no projects in {home}. Give the --home that the server uses.")
    if path.exists():
        raise InputError(f"{path} already exists. Choose another name, or delete it first.")
    store = Store(home)
    try:
        # Beside the backup, so that a home on a full disk can still be saved.
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
            draft = Path(folder) / "backup.zip"
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                with zipfile.ZipFile(
                    file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
                ) as archive:
                    found = _write(store, archive, Path(folder) / DATABASE)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        disk.sync(path.parent)
    except (OSError, sqlite3.DatabaseError) as error:
        raise InputError(f"{path} could not be written: {error}.") from error
    return found


def _write(store: Store, archive: zipfile.ZipFile, snapshot: Path) -> tuple[int, list[Path]]:
    """If a file is deleted meanwhile, move on to a later moment, which no longer names it."""
    written: set[Path] = set()
    lost: set[Path] = set()
    while True:
        projects = _snapshot(store, snapshot)
        needed = {path for project in projects for path in store.needed(*project)}
        for path in sorted(needed - written):
            try:
                archive.write(path, path.relative_to(store.home))
                written.add(path)
            except FileNotFoundError:
                continue
        missing = needed - written
        if missing <= lost:  # none, or only those that were missing at two moments
            break
        lost = missing
    archive.write(snapshot, DATABASE)
    archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "database": schema.FORMAT}))
    return len(projects), sorted(missing)


def _snapshot(store: Store, path: Path) -> list[tuple[str, str]]:
    """Copy the database without the demos, which every release installs for itself."""
    with store.connect() as db, closing(sqlite3.connect(path, isolation_level=None)) as copy:
        db.backup(copy)
        copy.execute("PRAGMA foreign_keys = ON")
        copy.execute("DELETE FROM projects WHERE owner IS NULL")
        return copy.execute("SELECT id, contents FROM projects").fetchall()


def restore(path: Path, home: Path | str | None) -> int:
    """Fill a home that has no projects or accounts. Returns how many projects it then has."""
    if not path.is_file():
        raise InputError(f"There is no backup at {path}. Check the path.")
    problem = f"{path} is not a CROM3TOP backup, or is damaged. Nothing was restored."
    with refused_as(problem), zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read(MANIFEST))
        require_known_format(manifest["format"], FORMAT, f"The backup {path}")
        require_known_format(manifest["database"], schema.FORMAT, f"The backup {path}")
        store = Store(home)
        with store.claim():
            _require_empty(store)
            try:
                return _fill(store, archive)
            finally:
                store.sweep()


def _fill(store: Store, archive: zipfile.ZipFile) -> int:
    with store.scratch() as scratch:
        for member in archive.namelist():
            if member not in (MANIFEST, DATABASE):
                _restore_file(archive, member, store, scratch)
        extract(archive, DATABASE, scratch / DATABASE)
        with closing(sqlite3.connect(scratch / DATABASE)) as copy, store.connect() as db:
            [[projects]] = copy.execute("SELECT count(*) FROM projects")
            copy.backup(db)  # last, and all at once: until now the home is still empty
    return int(projects)


def _require_empty(store: Store) -> None:
    if store.run(
        "SELECT 1 FROM projects WHERE owner IS NOT NULL "
        "UNION SELECT 1 FROM users WHERE password IS NOT NULL"
    ):
        raise InputError(
            f"{store.home} already has projects or accounts, which restoring would lose. Restore "
            "to a new folder with --home, and serve from there."
        )


def _restore_file(archive: zipfile.ZipFile, member: str, store: Store, scratch: Path) -> None:
    if not (parts := MEMBER.fullmatch(member)):
        raise ValueError(f"{member} has no place in a backup")
    file = StoredFile(key=parts[2], name=parts[3])
    extract(archive, member, scratch / file.name)
    store.keep(parts[1], scratch / file.name)
