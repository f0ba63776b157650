"""A workbook of several sheets. Each sheet is a file of the project, used or not."""

from pathlib import Path

from dashboard.workspace import sheet_editing, sources
from dashboard.workspace.contents import Contents, DataFile, FileKind
from modeling import InputError
from modeling.containers import worksheets
from modeling.delimited import Worksheet
from modeling.header import column_key
from modeling.study import file_kind, layer_name
from modeling.study.kinds import SHEET_NAMES
from modeling.study.orthologs import FILE_NAMES

NAMED: dict[str, FileKind] = {
    **dict.fromkeys(SHEET_NAMES, "samples"),
    **dict.fromkeys(FILE_NAMES, "orthologs"),
    "network": "network",
}
SAME_MOLECULES = 0.9  # the share of the smaller table's


def sheet_kinds(path: Path) -> dict[str, FileKind]:
    """What each sheet seems to be; nothing for a file of one sheet or none."""
    names = worksheets(path)
    return {name: _kind(path, name) for name in names} if len(names) > 1 else {}


def sheet_layer(path: Path, sheet: str) -> str:
    """The sheet's name, unless it says nothing of what was measured."""
    bare = column_key(sheet).rstrip("0123456789_") in ("sheet", "tabelle", "feuil", "data", "")
    return layer_name(path) if bare else sheet.strip()


def tried(folder: Path, others: Contents, sheet: DataFile) -> DataFile:
    """The sheet as guessed if it goes with the other files; else unused, with the reason.

    Workbooks hold notes and results too, and often the same measurements raw and normalised.
    """
    contents = others.but(files=(*others.files, sheet))
    try:
        contents = sheet_editing.with_fitting_choices(folder, contents)
        sources.check(folder, contents)
    except InputError as error:
        return sheet.but(kind="unused", problem=str(error))
    for other in contents.of_kind("layer") if sheet.kind == "layer" else ():
        if other.key == sheet.key and other != sheet:
            one, two = (set(sources.read(folder, contents, f).columns) for f in (other, sheet))
            if len(one & two) >= SAME_MOLECULES * min(len(one), len(two)):
                problem = (
                    f"It has the molecules of the sheet “{other.worksheet}”, so it may be the "
                    "same measurements again."
                )
                return sheet.but(kind="unused", problem=problem)
    return sheet


def _kind(path: Path, sheet: str) -> FileKind:
    try:
        return NAMED.get(column_key(sheet)) or file_kind(Worksheet(path, sheet))
    except InputError:
        return "layer"  # reading it as one will give the reason
