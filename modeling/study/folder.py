"""A study folder, or a zip of one: samples.csv, a table for each layer, and perhaps a network."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from modeling.containers import WORKBOOKS
from modeling.delimited import Entry, File, Worksheet, as_file, suffix
from modeling.errors import InputError
from modeling.header import column_key
from modeling.network.formats import read_network
from modeling.study.aliases import with_written_aliases
from modeling.study.annotation import read_annotation
from modeling.study.assembly import assemble
from modeling.study.gathering import carried_sheet
from modeling.study.kinds import READABLE, SHEET_NAMES, file_kind, layer_name
from modeling.study.orthologs import FILE_NAMES, read_orthologs
from modeling.study.sheet import read_sheet
from modeling.study.study import Study
from modeling.study.table import read_table
from modeling.study.workbook import check_distinct, own_name, study_sheets
from modeling.wording import examples

ALIASES = "renamed_molecules.csv"
REMARKS = {"readme", "source", "sources", "license", "licence", "notes"}
PASSED_OVER = {*REMARKS, *FILE_NAMES, Path(ALIASES).stem}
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
    if study.aliases is not None:
        study.aliases.to_csv(folder / ALIASES, index=False)


def _read_folder(name: str, folder: Entry, tolerant: str | None, outcome: str) -> Study:
    files = _with_sheets(data_files(folder))
    pairs = [*ortholog_files(folder), *(f for f in files if column_key(own_name(f)) in FILE_NAMES)]
    files = [file for file in files if column_key(own_name(file)) not in PASSED_OVER]
    kinds = [(file, file_kind(file)) for file in files]
    sheets, networks, annotations = (
        [file for file, its in kinds if its == kind]
        for kind in ("samples", "network", "annotation")
    )
    files = [file for file in files if file not in networks + annotations]
    sheets = [file for file in sheets if own_name(file).lower() == "samples"] or sheets
    if len(sheets) == len(files) == 1 and column_key(own_name(sheets[0])) not in SHEET_NAMES:
        sheets = []  # it is a table that carries its own sheet
    sheet = read_sheet(_only_one(name, sheets, "sample sheet")) if sheets else None
    network = read_network(_only_one(name, networks, "network")) if networks else None
    tables = _read_tables(name, [file for file in files if file not in sheets], sheet)
    sheet = carried_sheet(tables) if sheet is None else sheet
    if sheet is None:
        raise InputError(
            f"{name} has no sample sheet. Add samples.csv, with a column 'sample' that lists the "
            "sample ids and, to fit a model, a column 'outcome'."
        )
    study = assemble(
        name,
        sheet,
        tables,
        network,
        tolerant=tolerant,
        outcome=outcome,
        orthologs=read_orthologs(_only_one(name, pairs, "table of orthologs")) if pairs else None,
        annotations=[read_annotation(file) for file in annotations],
    )
    return with_written_aliases(study, folder / ALIASES) if (folder / ALIASES).exists() else study


def _with_sheets(files: list[Entry]) -> list[File]:
    """Unless a file is the sample sheet, a workbook that has one stands for all of its sheets."""
    if any(column_key(layer_name(file)) in SHEET_NAMES for file in files):
        return [*files]
    parts: list[Sequence[File]] = [study_sheets(file) or [file] for file in files]
    return [file for part in parts for file in part]


def _read_tables(
    name: str, files: list[File], sheet: pd.DataFrame | None
) -> dict[str, pd.DataFrame]:
    layers: dict[str, list[File]] = {}
    for file in files:
        layers.setdefault(own_name(file), []).append(file)
    ids = None if sheet is None else sheet.index
    tables = {
        layer: read_table(_only_one(name, found, f"table '{layer}'"), ids)
        for layer, found in layers.items()
    }
    if sheets := [file for file in files if isinstance(file, Worksheet)]:
        check_distinct(sheets[0].name, {own_name(file): tables[own_name(file)] for file in sheets})
    return tables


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


def _only_one(name: str, files: Sequence[File], what: str) -> File:
    if len(files) > 1:
        names = examples(file.name for file in files)
        raise InputError(f"{name} has more than one {what}: {names}. Keep one of them.")
    return files[0]
