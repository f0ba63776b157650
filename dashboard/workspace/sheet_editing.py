"""Correcting one study's sample sheet. A change that would break the study is refused."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pandas as pd

from dashboard.workspace import sources
from dashboard.workspace.contents import CellEdit, Contents
from modeling import InputError
from modeling.header import column_key
from modeling.study import Study
from modeling.study.times import read_times
from modeling.study.usual_names import ROLES

TEMPLATE = ["sample", "outcome", "subject", "time", "host", "pathogen", "load", "health", "batch"]


def roles_of(folder: Path, contents: Contents) -> dict[str, str]:
    """The heading of the column that plays each role, where one does."""
    sheet = sources.sheet_of(folder, contents)
    return {} if sheet is None else sheet.attrs["roles"]


def with_role(folder: Path, contents: Contents, role: str, heading: str | None) -> Contents:
    """`heading` plays this role; with None, no column does."""
    settings = contents.settings
    if role not in ROLES or (role == "sample" and not heading):
        raise InputError("Choose the column that holds the sample ids.")
    if roles_of(folder, contents).get(role) == heading:
        return contents
    if role == "sample" and settings.left_out:
        raise InputError("Some samples are left out by their ids. Put them back first.")
    if role == "outcome":
        settings = settings.but(tolerant=None)
    others = [pair for pair in settings.roles if pair[0] != role]
    guessed = contents.but(settings=settings.but(roles=others))
    with suppress(InputError):
        if roles_of(folder, guessed).get(role) == heading:  # then an earlier fit is current again
            return sources.check(folder, guessed)
    chosen = settings.but(roles=sorted([*others, (role, heading or "")]))
    return sources.check(folder, contents.but(settings=chosen))


def with_outcome(
    folder: Path, contents: Contents, heading: str | None, tolerant: str | None
) -> Contents:
    contents = with_role(folder, contents, "outcome", heading)
    return sources.check(folder, contents.but(settings=contents.settings.but(tolerant=tolerant)))


def with_cells(folder: Path, contents: Contents, cells: Iterable[tuple[str, str, str]]) -> Contents:
    """Each is a row, a column and the new text."""
    now = sources.typed_sheet(folder, contents)
    source, edits = sources.sheet_key(contents), list(contents.settings.cells)
    original, touched = sources.typed_sheet(folder, contents, edited=False), []
    for row, column, text in cells:
        if row not in now.index or column not in now:
            raise InputError("The sample sheet has changed meanwhile. Reload the page.")
        if not source and column == "sample":
            raise InputError("These sample ids come from a table, so they cannot be changed here.")
        edits = [e for e in edits if (e.sheet, e.row, e.column) != (source, row, column)]
        if column not in original or text.strip() != original.loc[row, column]:
            edits.append(CellEdit(sheet=source, row=row, column=column, text=text.strip()))
        touched.append((now.index.get_loc(row), column))
    changed = _with_edits(folder, contents, edits)
    sheet, before = sources.sheet_of(folder, changed), sources.sheet_of(folder, contents)
    assert sheet is not None and before is not None  # it has cells
    for position, column in touched:
        if column == sheet.attrs["roles"].get("time"):
            _check_time(sheet.iloc[[position]])
    renamed = dict(zip(before.index, sheet.index, strict=True))
    left_out = [renamed.get(sample, sample) for sample in changed.settings.left_out]
    return sources.check(folder, changed.but(settings=changed.settings.but(left_out=left_out)))


def with_column(folder: Path, contents: Contents, name: str) -> Contents:
    name = " ".join(name.split())[:60]
    key = column_key(name)
    if not key:
        raise InputError("Give the column a name, such as “sex” or “batch”.")
    if key in map(column_key, sources.typed_sheet(folder, contents).columns):
        raise InputError(f"The sheet already has a column “{name}”. Choose another name.")
    roles = [(role, heading) for role, heading in contents.settings.roles if role != key or heading]
    contents = contents.but(settings=contents.settings.but(roles=roles))
    added = CellEdit(sheet=sources.sheet_key(contents), row="", column=name, text="")
    return sources.check(folder, _with_edits(folder, contents, [*contents.settings.cells, added]))


def without_edits(folder: Path, contents: Contents) -> Contents:
    others = [e for e in contents.settings.cells if e.sheet != sources.sheet_key(contents)]
    reverted = contents.but(settings=contents.settings.but(cells=others))
    return sources.check(folder, with_fitting_choices(folder, reverted))


def with_left_out(folder: Path, contents: Contents, samples: Iterable[str]) -> Contents:
    settings = contents.settings.but(left_out=sorted(set(samples)))
    return sources.check(folder, contents.but(settings=settings))


def with_fitting_choices(folder: Path, contents: Contents) -> Contents:
    """Without the choices that name what the sheet does not have."""
    kept = {"", *(file.content for file in contents.files)}
    settings = contents.settings.but(cells=[e for e in contents.settings.cells if e.sheet in kept])
    headings = {"", *sources.typed_sheet(folder, contents.but(settings=settings)).columns}
    settings = settings.but(roles=[pair for pair in settings.roles if pair[1] in headings])
    sheet = sources.sheet_of(folder, contents.but(settings=settings))
    columns = {} if sheet is None else dict(sheet.items())
    labels = set(columns.get("outcome", ()))
    settings = settings.but(
        tolerant=settings.tolerant if settings.tolerant in labels else None,
        clinical=tuple(name for name in settings.clinical if name in columns),
        derived=settings.derived if {"health", "load"} <= columns.keys() else None,
    )
    return contents.but(settings=settings)


def template(folder: Path, contents: Contents) -> pd.DataFrame:
    """An empty sample sheet, with a row for each sample of the tables."""
    tables = [sources.read(folder, contents, file) for file in contents.of_kind("layer")]
    samples = dict.fromkeys(sample for table in tables for sample in table.index)
    return pd.DataFrame({"sample": list(samples)}, dtype=str).reindex(columns=TEMPLATE)


def _with_edits(folder: Path, contents: Contents, edits: list[CellEdit]) -> Contents:
    """Guesses go by names and contents, so one that an edit would upset is made a choice."""
    changed = contents.but(settings=contents.settings.but(cells=edits))
    before, after = (sources.sheet_of(folder, version) for version in (contents, changed))
    assert before is not None and after is not None  # it has cells
    upset = dict(before.attrs["roles"].items() - after.attrs["roles"].items())
    roles = dict(changed.settings.roles) | upset
    return changed.but(settings=changed.settings.but(roles=sorted(roles.items())))


def _check_time(row: pd.DataFrame) -> None:
    """Alone, so that a column can pass through a mix of units while she retypes it."""
    try:
        read_times(Study("", row, {}))
    except InputError as error:
        raise InputError(str(error).replace(", or fit without time (--static)", "")) from error
