"""Adding, correcting and removing a project's files. A change that would break it is refused."""

from dataclasses import replace
from pathlib import Path

from dashboard.workspace import archive, sheet_editing, sources, workbooks
from dashboard.workspace.contents import Contents, DataFile, FileKind
from dashboard.workspace.store import Store
from modeling import InputError
from modeling.knowledge.pathways import is_gene_set_file
from modeling.study import file_kind
from modeling.study.folder import data_files, is_ortholog_file, ortholog_files

MANY = ("unused", "annotation", "gene_sets")  # kinds of which a study may have several


def keep(store: Store, project: str, path: Path) -> tuple[DataFile, ...]:
    """Move a file, or the data files of a folder or a zip, into the project's folder."""
    with store.scratch() as scratch:
        if path.suffix.lower() == ".zip":
            archive.unzip_study(path, scratch)
        elif not path.is_dir():
            return _keep(store, project, [path])
        folder = path if path.is_dir() else scratch
        found = [*data_files(folder), *ortholog_files(folder)]
        found += filter(is_gene_set_file, sorted(folder.glob("[!.]*")))
        if not found:
            raise InputError(f"{path.name} holds no tables. Add CSV, TSV or Excel files.")
        return _keep(store, project, [Path(str(file)) for file in found])


def with_files(folder: Path, contents: Contents, new: tuple[DataFile, ...]) -> Contents:
    """A file replaces one of the same name. Otherwise, if its place is taken, it waits unused."""
    names, labels = {file.name for file in new}, {file.label for file in new}
    before = {f.label: f for f in contents.files if f.name not in names or f.label in labels}
    files = {label: f for label, f in before.items() if not (f.worksheet and label in labels)}
    # Sample sheets first, as they say which of a workbook's sheets hold these samples.
    for file in sorted(new, key=lambda f: (f.kind != "samples", f.layer.lower() != "samples")):
        old = before.get(file.label)
        if old and (old.kind != "unused" or (old.worksheet and not old.problem)):
            file = file.but(kind=old.kind, layer=old.layer)
        elif rivals := [other for other in files.values() if _rivals(file, other)]:
            if file.worksheet:
                file = file.but(problem=f"{rivals[0].label} already has its place.")
            else:
                sources.check(folder, Contents(files=(file,)))
            file = file.but(kind="unused")
        elif file.worksheet:
            file = workbooks.tried(folder, contents.but(files=tuple(files.values())), file)
        files[file.label] = file
    order = dict.fromkeys([*before, *(file.label for file in new)])
    placed = [files[label] for label in order]
    placed = [
        workbooks.named_by_file(placed, f) if f.worksheet and f.label not in before else f
        for f in placed
    ]
    if not contents.of_kind("samples") and any(file.kind == "samples" for file in placed):
        placed = workbooks.sifted(folder, contents.but(files=placed))
    return _settled(folder, contents, placed)


def without_file(folder: Path, contents: Contents, name: str) -> Contents:
    files = [file for file in contents.files if file.name != name]
    return _with_fitting_settings(folder, contents, files)


def corrected(folder: Path, contents: Contents, label: str, kind: FileKind, layer: str) -> Contents:
    """The file taken as another kind or layer. A sheet or network that it displaces is kept."""
    old = contents.file(label)
    new = old.but(kind=kind, layer=layer.strip(), problem="")
    if not new.layer or ":" in new.layer:
        raise InputError("Give the layer a name with no colon in it, such as transcriptome.")
    rivals = [file for file in contents.files if _rivals(new, file)]
    if rivals and kind == "layer":
        raise InputError(f"{rivals[0].label} is already the layer “{new.layer}”. Rename one first.")
    changes = {old: new} | {file: file.but(kind="unused") for file in rivals}
    if old.kind == kind == "layer":
        contents = _layer_renamed(contents, old.layer, new.layer)
    return _settled(folder, contents, [changes.get(file, file) for file in contents.files])


def _keep(store: Store, project: str, paths: list[Path]) -> tuple[DataFile, ...]:
    kinds = {path: workbooks.sheet_kinds(path) or {"": _kind(path)} for path in paths}
    stored = {path: store.keep(project, path) for path in paths}  # once none is refused
    return tuple(
        DataFile(
            **dict(stored[path]),
            kind=kind,
            layer=workbooks.sheet_layer(path, sheet),
            worksheet=sheet,
        )
        for path in paths
        for sheet, kind in kinds[path].items()
    )


def _kind(path: Path) -> FileKind:
    if is_gene_set_file(path):
        return "gene_sets"
    return "orthologs" if is_ortholog_file(path) else file_kind(path)


def _rivals(one: DataFile, other: DataFile) -> bool:
    """A study has one sample sheet, one network, and one table for each layer."""
    if one.label == other.label or one.kind != other.kind or one.kind in MANY:
        return False
    return one.kind != "layer" or one.layer.casefold() == other.layer.casefold()


def _settled(folder: Path, contents: Contents, files: list[DataFile]) -> Contents:
    return sources.check(folder, _with_fitting_settings(folder, contents, files))


def _with_fitting_settings(folder: Path, contents: Contents, files: list[DataFile]) -> Contents:
    """With these files, and without choices that name what they do not have."""
    gone = {f.layer for f in contents.of_kind("layer")} - {
        f.layer for f in files if f.kind == "layer"
    }
    preparation = contents.settings.preparation
    transforms = {key: kind for key, kind in preparation.transforms.items() if key not in gone}
    settings = contents.settings.but(preparation=replace(preparation, transforms=transforms))
    changed = contents.but(files=tuple(files), settings=settings)
    if sources.sheet_files(changed) == sources.sheet_files(contents):
        return changed
    return sheet_editing.with_fitting_choices(folder, changed).but(about="")


def _layer_renamed(contents: Contents, old: str, new: str) -> Contents:
    """Edits name molecules as LAYER:NAME, so they follow the layer. So does its transform."""

    def renamed(molecule: str) -> str:
        return new + molecule.removeprefix(old) if molecule.startswith(f"{old}:") else molecule

    edits = (e.but(source=renamed(e.source), target=renamed(e.target)) for e in contents.edits)
    preparation = contents.settings.preparation
    transforms = {
        key.removesuffix(old) + new if key.rpartition(":")[2] == old else key: kind
        for key, kind in preparation.transforms.items()
    }
    settings = contents.settings.but(preparation=replace(preparation, transforms=transforms))
    return contents.but(edits=tuple(edits), settings=settings)
