"""A study folder, or a zip of one: samples.csv, a table for each layer, and perhaps a network."""

import zipfile
from pathlib import Path

from modeling.delimited import File
from modeling.errors import InputError
from modeling.header import column_key
from modeling.network.formats import read_network
from modeling.study.assembly import assemble
from modeling.study.kinds import READABLE, file_kind, layer_name, suffix
from modeling.study.orthologs import FILE_NAMES, read_orthologs
from modeling.study.sheet import read_sheet
from modeling.study.study import Study
from modeling.study.table import read_table
from modeling.wording import examples

PASSED_OVER = {"readme", "source", "sources", "license", "licence", "notes", *FILE_NAMES}
# These hold data, so passing over them would lose a layer without a word.
UNREADABLE_DATA = (
    ".xlsx",
    ".xls",
    ".ods",
    ".parquet",
    ".h5ad",
    ".gct",
    ".biom",
)


def read_study(path: str | Path, *, tolerant: str | None = None, outcome: str = "outcome") -> Study:
    """The study in a folder or a zip. `tolerant` and `outcome` are as in `assemble`."""
    path = Path(path)
    if path.is_dir():
        return _read_folder(path.resolve().name, path, tolerant, outcome)
    if not path.exists():
        raise InputError(f"There is no study folder or zip file at {path}. Check the path.")
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, OSError):
        raise InputError(
            f"{path.name} is not a folder or a complete zip file. Give the folder that holds "
            "samples.csv and the tables of measurements, or a zip of it."
        ) from None
    with archive:
        return _read_folder(path.stem, _inside(zipfile.Path(archive)), tolerant, outcome)


def write_study(study: Study, folder: str | Path) -> None:
    """Write a folder that `read_study` reads back with the same samples, values and edges."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    study.samples.to_csv(folder / "samples.csv", index_label="sample")
    packing = {"method": "gzip", "mtime": 0}  # the same study gives the same bytes
    for name, table in study.layers.items():
        table.T.to_csv(folder / f"{name}.csv.gz", index_label="molecule", compression=packing)
    if study.network is not None:
        study.network.to_csv(folder / "network.csv", index=False)
    if study.orthologs is not None:
        study.orthologs.to_csv(folder / "orthologs.csv", index=False)


def _read_folder(name: str, folder: File, tolerant: str | None, outcome: str) -> Study:
    files = data_files(folder)
    kinds = {file.name: file_kind(file) for file in files}
    sheets = [file for file in files if kinds[file.name] == "samples"]
    sheets = [file for file in sheets if layer_name(file).lower() == "samples"] or sheets
    if not sheets:
        raise InputError(
            f"{name} has no sample sheet. Add samples.csv, with a column 'sample' that lists the "
            "sample ids and, to fit a model, a column 'outcome'."
        )
    networks = [file for file in files if kinds[file.name] == "network"]
    sheet = read_sheet(_only_one(name, sheets, "sample sheet"))
    network = read_network(_only_one(name, networks, "network")) if networks else None
    layers: dict[str, list[File]] = {}
    for file in files:
        if file not in sheets + networks:
            layers.setdefault(layer_name(file), []).append(file)
    tables = {
        layer: read_table(_only_one(name, found, f"table '{layer}'"), sheet.index)
        for layer, found in layers.items()
    }
    pairs = ortholog_files(folder)
    orthologs = read_orthologs(_only_one(name, pairs, "table of orthologs")) if pairs else None
    return assemble(
        name, sheet, tables, network, tolerant=tolerant, outcome=outcome, orthologs=orthologs
    )


def ortholog_files(folder: File) -> list[File]:
    return [file for file in _visible(folder) if is_ortholog_file(file)]


def is_ortholog_file(file: File) -> bool:
    return column_key(layer_name(file)) in FILE_NAMES and suffix(file) in READABLE


def data_files(folder: File) -> list[File]:
    files = [file for file in _visible(folder) if file.is_file()]
    files = [file for file in files if column_key(layer_name(file)) not in PASSED_OVER]
    readable = {layer_name(file) for file in files if suffix(file) in READABLE}
    return [
        file
        for file in files
        if suffix(file) in READABLE
        or (suffix(file) in UNREADABLE_DATA and layer_name(file) not in readable)
    ]


def _inside(folder: File) -> File:
    """Zipping a folder usually puts the folder itself in the zip."""
    inner = [entry for entry in _visible(folder) if entry.is_dir()]
    return _inside(inner[0]) if len(inner) == 1 and not data_files(folder) else folder


def _visible(folder: File) -> list[File]:
    """Without what macOS and Excel leave behind."""
    entries: list[File] = [*folder.iterdir()]
    shown = [entry for entry in entries if not entry.name.startswith((".", "~$", "__MACOSX"))]
    return sorted(shown, key=lambda entry: entry.name)


def _only_one(name: str, files: list[File], what: str) -> File:
    if len(files) > 1:
        names = examples(file.name for file in files)
        raise InputError(f"{name} has more than one {what}: {names}. Keep one of them.")
    return files[0]
