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
    """The sheet's name, after the file's if it says nothing of what was measured."""
    bare = column_key(sheet).rstrip("0123456789_") in ("sheet", "tabelle", "feuil", "data", "")
    return f"{layer_name(path)} {sheet}".strip() if bare else sheet.strip()


def tried(folder: Path, others: Contents, sheet: DataFile) -> DataFile:
    """The sheet as guessed if it goes with the other files; else unused, with the reason.

    Workbooks hold notes and results too, and often the same measurements raw and normalised.
    """
    problem = _problem(folder, others, sheet) or _repetition(folder, others, sheet)
    return sheet.but(kind="unused", problem=problem) if problem else sheet


def sifted(folder: Path, contents: Contents) -> list[DataFile]:
    """Once a first sample sheet has come, sheets taken for layers may prove to be none."""
    layers = contents.of_kind("layer")
    alone = contents.but(files=contents.of_kind("samples"))
    problems = {f: found for f in layers if f.worksheet and (found := _problem(folder, alone, f))}
    if len(problems) == len(layers):  # then the sample sheet is at fault
        return list(contents.files)
    return [
        f.but(kind="unused", problem=problems[f]) if f in problems else f for f in contents.files
    ]


def named_by_file(files: list[DataFile], sheet: DataFile) -> DataFile:
    """A workbook's only used sheet is named like any other table, if that name is free."""
    name = layer_name(sheet.name)
    others = [file for file in files if file != sheet and file.kind != "unused"]
    taken = any(f.name == sheet.name or f.layer.casefold() == name.casefold() for f in others)
    return sheet if taken or sheet.kind != "layer" else sheet.but(layer=name)


def _problem(folder: Path, others: Contents, sheet: DataFile) -> str:
    # Beside a sample sheet, the fault may lie with another sheet that `sifted` will put aside.
    files = [f for f in others.files if not (sheet.kind == "samples" and f.worksheet)]
    try:
        contents = others.but(files=(*files, sheet))
        sources.check(folder, sheet_editing.with_fitting_choices(folder, contents))
    except InputError as error:
        return str(error)
    return ""


def _repetition(folder: Path, others: Contents, sheet: DataFile) -> str:
    for other in others.of_kind("layer") if sheet.kind == "layer" else ():
        if other.key == sheet.key:
            one, two = (set(sources.read(folder, others, f).columns) for f in (other, sheet))
            if len(one & two) >= SAME_MOLECULES * min(len(one), len(two)):
                return (
                    f"It has the molecules of the sheet “{other.worksheet}”, so it may be the "
                    "same measurements again."
                )
    return ""


def _kind(path: Path, sheet: str) -> FileKind:
    try:
        return NAMED.get(column_key(sheet)) or file_kind(Worksheet(path, sheet))
    except InputError:
        return "layer"  # reading it as one will give the reason
