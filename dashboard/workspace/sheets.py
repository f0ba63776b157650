"""A sample sheet's cells, as typed and with the user's edits on top. The file never changes."""

from dataclasses import replace

import pandas as pd
import pyarrow as pa

from dashboard.workspace.contents import CellEdit
from modeling.delimited import Cells
from modeling.study.sheet import as_sheet, headings
from modeling.study.usual_names import STANDARD_COLUMNS, stands_in

CARRIED = "The sample sheet"


def carried_cells(sheet: pd.DataFrame) -> Cells:
    """The sheet that tables carry, without the columns that were guessed. Rows go by sample id."""
    text = sheet.astype(str).fillna("").reset_index().set_axis(sheet.index)
    cells = Cells.of(CARRIED, [text.columns.tolist(), *text.to_numpy().tolist()])
    for role in sheet.columns.intersection(STANDARD_COLUMNS):
        again = as_sheet(without := _with_frame(cells, text.drop(columns=role)))
        source = again.attrs["roles"].get(role, "")
        if stands_in(source, sheet.attrs["notes"]) and again[role].equals(sheet[role]):
            cells, text = without, text.drop(columns=role)
    return _with_frame(cells, text)


def typed(cells: Cells) -> pd.DataFrame:
    """The cells under the names that edits use for rows and columns."""
    return cells.frame().set_axis(headings(cells), axis=1).rename(index=str)


def edited(cells: Cells, edits: tuple[CellEdit, ...]) -> Cells:
    if not edits:
        return cells
    frame = typed(cells)
    added = [name for name in dict.fromkeys(edit.column for edit in edits) if name not in frame]
    frame[added] = ""
    for edit in edits:
        if edit.row in frame.index:
            frame.loc[edit.row, edit.column] = edit.text
    return replace(_with_frame(cells, frame), header=[*cells.header, *added], rows=cells.rows)


def _with_frame(cells: Cells, frame: pd.DataFrame) -> Cells:
    text = pa.array(frame.to_numpy().T.ravel().tolist(), pa.string())
    return replace(cells, header=frame.columns.tolist(), rows=frame.index.to_numpy(), text=text)
