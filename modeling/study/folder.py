"""A study folder, or a zip of one: samples.csv, a table for each layer, and perhaps a network."""

import zipfile
from pathlib import Path

from modeling.containers import WORKBOOKS
from modeling.delimited import Entry, as_file, suffix
from modeling.errors import InputError
from modeling.header import column_key
from modeling.network.formats import read_network
from modeling.study.assembly import assemble
from modeling.study.gathering import carried_sheet
from modeling.study.kinds import READABLE, SHEET_NAMES, file_kind, layer_name
from modeling.study.orthologs import FILE_NAMES, read_orthologs
from modeling.study.sheet import read_sheet
from modeling.study.study import Study
from modeling.study.table import read_table
from modeling.wording import examples

PASSED_OVER = {"readme", "source", "sources", "license", "licence", "notes", *FILE_NAMES}
# These hold data, so passing over them would lose a layer without a word.
UNREADABLE_DATA = (".biom", ".qza", ".loom", ".mtx", ".gctx")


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


def _read_folder(name: str, folder: Entry, tolerant: str | None, outcome: str) -> Study:
    files = data_files(folder)
    kinds = {file.name: file_kind(file) for file in files}
    sheets = [file for file in files if kinds[file.name] == "samples"]
    sheets = [file for file in sheets if layer_name(file).lower() == "samples"] or sheets
    networks = [file for file in files if kinds[file.name] == "network"]
    alone = len(sheets) == len(files) - len(networks) == 1
    if alone and column_key(layer_name(sheets[0])) not in SHEET_NAMES:
        sheets = []  # it is a table that carries its own sheet
    sheet = read_sheet(_only_one(name, sheets, "sample sheet")) if sheets else None
    ids = None if sheet is None else sheet.index
    network = read_network(_only_one(name, networks, "network")) if networks else None
    layers: dict[str, list[Entry]] = {}
    for file in files:
        if file not in sheets + networks:
            layers.setdefault(layer_name(file), []).append(file)
    tables = {
        layer: read_table(_only_one(name, found, f"table '{layer}'"), ids)
        for layer, found in layers.items()
    }
    sheet = carried_sheet(tables) if sheet is None else sheet
    if sheet is None:
        raise InputError(
            f"{name} has no sample sheet. Add samples.csv, with a column 'sample' that lists the "
            "sample ids and, to fit a model, a column 'outcome'."
        )
    pairs = ortholog_files(folder)
    orthologs = read_orthologs(_only_one(name, pairs, "table of orthologs")) if pairs else None
    return assemble(
        name, sheet, tables, network, tolerant=tolerant, outcome=outcome, orthologs=orthologs
    )


def ortholog_files(folder: Entry) -> list[Entry]:
    found = [file for file in _visible(folder) if is_ortholog_file(file)]
    return [file for file in found if suffix(file) not in WORKBOOKS] or found


def is_ortholog_file(file: Entry) -> bool:
    return column_key(layer_name(file)) in FILE_NAMES and suffix(file) in READABLE


def data_files(folder: Entry) -> list[Entry]:
    files = [file for file in _visible(folder) if file.is_file()]
    files = [file for file in files if column_key(layer_name(file)) not in PASSED_OVER]
    kinds = [(file, suffix(as_file(file))) for file in files]
    # A workbook beside a text file of the same name is what that file was saved from.
    originals = (*WORKBOOKS, *UNREADABLE_DATA)
    copies = {layer_name(file) for file, end in kinds if end in READABLE and end not in originals}
    return [
        file
        for file, end in kinds
        if (layer_name(file) not in copies if end in originals else end in READABLE)
    ]


def _inside(folder: Entry) -> Entry:
    """Zipping a folder usually puts the folder itself in the zip."""
    inner = [entry for entry in _visible(folder) if entry.is_dir()]
    return _inside(inner[0]) if len(inner) == 1 and not data_files(folder) else folder


def _visible(folder: Entry) -> list[Entry]:
    """Without what macOS and Excel leave behind."""
    entries: list[Entry] = [*folder.iterdir()]
    shown = [entry for entry in entries if not entry.name.startswith((".", "~$", "__MACOSX"))]
    return sorted(shown, key=lambda entry: entry.name)


def _only_one(name: str, files: list[Entry], what: str) -> Entry:
    if len(files) > 1:
        names = examples(file.name for file in files)
        raise InputError(f"{name} has more than one {what}: {names}. Keep one of them.")
    return files[0]
