"""What a study's tables give together: a sample sheet, and a layer from a file for each sample."""

from collections.abc import Mapping

import pandas as pd

from modeling.delimited import Cells
from modeling.errors import InputError
from modeling.study.sheet import as_sheet
from modeling.wording import count, examples


def carried_sheet(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame | None:
    """The sample sheet that tables carry themselves, if any does."""
    sheets = {
        name: as_sheet(Cells.of(f"The table '{name}'", table.attrs["described"]))
        for name, table in tables.items()
        if table.attrs.get("described")
    }
    if not sheets:
        return None
    notes = [note for sheet in sheets.values() for note in sheet.attrs["notes"]]
    stacked = pd.concat(sheets.values())
    samples = stacked.groupby(level=0, sort=False)
    for column, versions in samples.nunique().items():
        if (versions > 1).any():
            raise InputError(
                f"The tables {examples(sheets)} disagree on '{column}' for the sample "
                f"'{versions.idxmax()}'. Correct one, or add a sample sheet."
            )
    sheet = samples.first() if len(sheets) > 1 else stacked
    origin = f"The samples are described by {examples(sheets)}, as there is no sample sheet."
    sheet.attrs = {"notes": [origin, *dict.fromkeys(notes)]}
    return sheet


def join_sample_files(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Counts that came as a file for each sample become one layer."""
    parts = {name: table for name, table in tables.items() if table.attrs.get("one_sample")}
    if len(parts) < 2:
        return dict(tables)
    first, *_ = parts
    genes = parts[first].columns
    for name, part in parts.items():
        if not part.columns.sort_values().equals(genes.sort_values()) or not genes.is_unique:
            raise InputError(
                f"The files '{first}' and '{name}' each hold one sample, but do not list the same "
                "genes once each. Count all samples against one annotation."
            )
    others = {name: table for name, table in tables.items() if name not in parts}
    layer = "counts" if "transcriptome" in others else "transcriptome"
    if layer in others:
        raise InputError(f"The files of one sample each form the layer '{layer}'. Rename yours.")
    joined = pd.concat(parts.values())
    joined.attrs = {"notes": [f"{layer}: joined from {count(len(parts), 'file')}, one a sample."]}
    return others | {layer: joined}
