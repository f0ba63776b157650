"""Adding, correcting and removing a project's files. A change that would break it is refused."""

from pathlib import Path

from dashboard.workspace import archive, sources
from dashboard.workspace.contents import Contents, DataFile, FileKind
from dashboard.workspace.store import Store
from modeling import InputError
from modeling.study import file_kind, layer_name
from modeling.study.folder import data_files, is_ortholog_file, ortholog_files


def keep(store: Store, project: str, path: Path) -> tuple[DataFile, ...]:
    """Move a file, or the data files of a folder or a zip, into the project's folder."""
    with store.scratch() as scratch:
        if path.suffix.lower() == ".zip":
            archive.unzip_study(path, scratch)
        elif not path.is_dir():
            return _keep(store, project, [path])
        folder = path if path.is_dir() else scratch
        found = [*data_files(folder), *ortholog_files(folder)]
        if not found:
            raise InputError(f"{path.name} holds no tables. Add CSV, TSV or Excel files.")
        return _keep(store, project, [Path(str(file)) for file in found])


def with_files(folder: Path, contents: Contents, new: tuple[DataFile, ...]) -> Contents:
    """A file replaces one of the same name. Otherwise, if its place is taken, it waits unused."""
    files = {file.name: file for file in contents.files}
    for file in sorted(new, key=lambda file: file.layer.lower() != "samples"):
        old = files.get(file.name)
        if old and old.kind != "unused":
            file = file.but(kind=old.kind, layer=old.layer)
        elif any(_rivals(file, other) for other in files.values()):
            sources.check(folder, Contents(files=(file,)))
            file = file.but(kind="unused")
        files[file.name] = file
    return _settled(folder, contents, list(files.values()))


def without_file(folder: Path, contents: Contents, name: str) -> Contents:
    files = [file for file in contents.files if file.name != name]
    return _with_fitting_settings(folder, contents, files)


def corrected(folder: Path, contents: Contents, name: str, kind: FileKind, layer: str) -> Contents:
    """The file taken as another kind or layer. A sheet or network that it displaces is kept."""
    old = contents.file(name)
    new = old.but(kind=kind, layer=layer.strip())
    if not new.layer or ":" in new.layer:
        raise InputError("Give the layer a name with no colon in it, such as transcriptome.")
    rivals = [file for file in contents.files if _rivals(new, file)]
    if rivals and kind == "layer":
        raise InputError(f"{rivals[0].name} is already the layer “{new.layer}”. Rename one first.")
    changes = {old: new} | {file: file.but(kind="unused") for file in rivals}
    if old.kind == kind == "layer":
        contents = _layer_renamed(contents, old.layer, new.layer)
    return _settled(folder, contents, [changes.get(file, file) for file in contents.files])


def _keep(store: Store, project: str, paths: list[Path]) -> tuple[DataFile, ...]:
    kinds: dict[Path, FileKind] = {  # refuses before anything is moved
        path: "orthologs" if is_ortholog_file(path) else file_kind(path) for path in paths
    }
    return tuple(
        DataFile(**dict(store.keep(project, path)), kind=kind, layer=layer_name(path))
        for path, kind in kinds.items()
    )


def _rivals(one: DataFile, other: DataFile) -> bool:
    """A study has one sample sheet, one network, and one table for each layer."""
    if one.name == other.name or one.kind != other.kind or one.kind == "unused":
        return False
    return one.kind != "layer" or one.layer.casefold() == other.layer.casefold()


def _settled(folder: Path, contents: Contents, files: list[DataFile]) -> Contents:
    return sources.check(folder, _with_fitting_settings(folder, contents, files))


def _with_fitting_settings(folder: Path, contents: Contents, files: list[DataFile]) -> Contents:
    """With these files, and without choices that name what their sheet does not have."""
    changed = contents.but(files=tuple(files))
    if sources.sheet_files(changed) == sources.sheet_files(contents):
        return changed
    sheet, settings = sources.sheet_of(folder, changed), contents.settings
    columns = {} if sheet is None else dict(sheet.items())
    outcome = settings.outcome_column if settings.outcome_column in columns else None
    labels = set(columns.get(outcome or "outcome", ()))
    settings = settings.but(
        outcome_column=outcome,
        tolerant=settings.tolerant if settings.tolerant in labels else None,
        clinical=tuple(name for name in settings.clinical if name in columns),
        derived=settings.derived if {"health", "load"} <= columns.keys() else None,
    )
    return changed.but(settings=settings, about="")


def _layer_renamed(contents: Contents, old: str, new: str) -> Contents:
    """Edits name molecules as LAYER:NAME, so they follow the layer."""

    def renamed(molecule: str) -> str:
        return new + molecule.removeprefix(old) if molecule.startswith(f"{old}:") else molecule

    edits = (e.but(source=renamed(e.source), target=renamed(e.target)) for e in contents.edits)
    return contents.but(edits=tuple(edits))
