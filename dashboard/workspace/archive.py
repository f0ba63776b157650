"""Zip files: a whole project as one file, and a zipped study folder."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from dashboard.workspace.contents import Contents
from dashboard.workspace.store import Store, safe_name
from modeling.errors import InputError

MOST_UNPACKED = 4 * 10**9


def pack(file: IO[bytes], store: Store, project: str, name: str, contents: Contents) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("name.txt", name)
        archive.writestr("project.json", contents.model_dump_json(indent=1))
        for member, stored in {f"{s.key}/{s.name}": s for s in contents.stored()}.items():
            archive.write(store.path(project, stored), member)


def unpack(path: Path, store: Store, project: str) -> tuple[str, Contents]:
    """Keep an exported project's files under `project`, and return its name and contents."""
    problem = (
        f"{path.name} is not an exported project, or is damaged. To load tables or a zipped "
        "study, make a new project and drop them on its Data page."
    )
    with _opened(path, problem) as archive, store.scratch() as scratch:
        contents = Contents.parse(archive.read("project.json"))
        for file in contents.stored():
            _extract(archive, f"{file.key}/{file.name}", scratch / file.name)
            if store.keep(project, scratch / file.name).key != file.key:
                raise InputError(problem)
        return archive.read("name.txt").decode(), contents


def unzip_study(path: Path, folder: Path) -> None:
    """Unpack a zipped study into one folder, without the system's hidden files."""
    with _opened(path, f"{path.name} is damaged or has a password. Zip it again.") as archive:
        if "project.json" in archive.namelist():
            raise InputError(f"{path.name} is an exported project. Import it under Projects.")
        for member in archive.infolist():
            name = PurePosixPath(member.filename).name
            if member.is_dir() or name.startswith("."):
                continue
            destination = folder / safe_name(name)
            if destination.exists():
                raise InputError(f"{path.name} has two files called {name}. Zip one study only.")
            _extract(archive, member.filename, destination)


@contextmanager
def _opened(path: Path, problem: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
                raise InputError(f"{path.name} unpacks to over {MOST_UNPACKED // 10**9} GB.")
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(problem) from error


def _extract(archive: zipfile.ZipFile, member: str, destination: Path) -> None:
    with archive.open(member) as source, destination.open("wb") as file:
        shutil.copyfileobj(source, file)
