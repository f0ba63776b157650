"""Zip files: a whole project as one file, and a zipped study folder."""

import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO

from dashboard.workspace import disk, network, suggestions
from dashboard.workspace.contents import Contents, StoredFile
from dashboard.workspace.store import Store, safe_name
from modeling import InputError, load_model, load_modules
from modeling.analysis.panel_design import load_panel
from modeling.evaluation.result import load_evaluation
from modeling.limits import check_zip

LONGEST_DOCUMENT = 20 * 10**6  # bytes; it is read at every request
RESULTS: dict[str, Callable[[Path], object]] = {
    "fit": load_model,
    "modules": load_modules,
    "evaluate": load_evaluation,
    "panel": load_panel,
}


def pack(file: IO[bytes], store: Store, project: str, name: str, contents: Contents) -> None:
    with (
        disk.plain_errors(),
        zipfile.ZipFile(
            file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive,
    ):
        archive.writestr("name.txt", name)
        archive.writestr("project.json", contents.model_dump_json())
        for member, stored in _members(contents).items():
            try:
                archive.write(store.path(project, stored), member)
            except FileNotFoundError:
                raise InputError(
                    f"{stored.name} is missing from the project's folder. Add or make it again, "
                    "then export."
                ) from None


def unpack(path: Path, store: Store, project: str) -> tuple[str, Contents]:
    """Keep an exported project's files under `project`, and return its name and contents."""
    problem = (
        f"{path.name} is not an exported project, or is damaged. To load tables or a zipped "
        "study, make a new project and drop them on its Data page."
    )
    with store.scratch() as scratch, _opened(path, problem, scratch) as archive:
        contents = Contents.parse(_read(archive, "project.json", LONGEST_DOCUMENT))
        for member, file in _members(contents).items():
            extract(archive, member, scratch / file.name)
            if store.keep(project, scratch / file.name).key != file.key:
                raise InputError(problem)
        _check(path.name, store.folder(project), contents)
        return _read(archive, "name.txt", 1000).decode(), contents


def _members(contents: Contents) -> dict[str, StoredFile]:
    return {f"{file.key}/{file.name}": file for file in contents.stored()}


def _check(name: str, folder: Path, contents: Contents) -> None:
    """Read results and replay edits now, rather than let a page fail on them."""
    for kind, result in contents.results.items():
        try:
            if kind in RESULTS:
                RESULTS[kind](result.within(folder))
        except InputError as error:
            why = str(error).replace(str(result.within(folder)), result.name)
            raise InputError(f"{name} cannot be imported: its {why}") from error
    with suppress(InputError):  # data that is not yet complete has no network
        network.network_of(folder, contents)
        if "learn" in contents.results:
            suggestions.open_suggestions(folder, contents)


def unzip_study(path: Path, folder: Path) -> None:
    """Unpack a zipped study into one folder, without the system's hidden files."""
    problem = f"{path.name} is damaged or has a password. Zip it again."
    with _opened(path, problem, folder) as archive:
        if "project.json" in archive.namelist():
            raise InputError(f"{path.name} is an exported project. Import it under Projects.")
        for member in archive.infolist():
            name = PurePosixPath(member.filename).name
            if member.is_dir() or name.startswith("."):
                continue
            destination = folder / safe_name(name)
            if destination.exists():
                raise InputError(f"{path.name} has two files called {name}. Zip one study only.")
            extract(archive, member.filename, destination)


@contextmanager
def _opened(path: Path, problem: str, folder: Path) -> Iterator[zipfile.ZipFile]:
    """A zip that is within the limits, and fits in `folder`."""
    with refused_as(problem), zipfile.ZipFile(path) as archive:
        check_zip(path.name, archive)
        size = sum(member.file_size for member in archive.infolist())
        if size + disk.RESERVE > shutil.disk_usage(folder).free:
            raise disk.DiskError(disk.FULL)
        yield archive


@contextmanager
def refused_as(problem: str) -> Iterator[None]:
    """A damaged zip fails in many ways, of which only the disk's own are worth telling apart."""
    try:
        with disk.plain_errors():
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(problem) from error


def _read(archive: zipfile.ZipFile, member: str, longest: int) -> bytes:
    if archive.getinfo(member).file_size > longest:
        raise ValueError(f"{member} is too long")
    with archive.open(member) as source:
        return source.read(longest)  # with no limit, zipfile unpacks past the size claimed


def extract(archive: zipfile.ZipFile, member: str, destination: Path) -> None:
    """As a plain file, even if the zip calls it a link."""
    with archive.open(member) as source, destination.open("wb") as file:
        shutil.copyfileobj(source, file)
