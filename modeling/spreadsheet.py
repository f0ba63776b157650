"""Tables as CSV that a spreadsheet cannot take for formulas."""

import pandas as pd


def to_csv(table: pd.DataFrame) -> str:
    """Text that starts like a formula, and is not just a number, gets a leading apostrophe."""
    guarded = table.copy()
    for name in table.select_dtypes(["object", "string"]):
        guarded[name] = _as_text(table[name].astype("str"))
    guarded.columns = _as_text(table.columns.to_series().astype("str"))
    return guarded.to_csv(index=False, lineterminator="\n")


def _as_text(cells: pd.Series) -> pd.Series:
    risky = cells.str.startswith(tuple("=+-@\t\r"), na=False)
    risky &= pd.to_numeric(cells.where(risky), errors="coerce").isna()
    return cells.mask(risky, "'" + cells)
