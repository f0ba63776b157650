"""Tables as CSV that a spreadsheet cannot take for formulas."""

import pandas as pd


def to_csv(table: pd.DataFrame) -> str:
    """Text that starts like a formula, and is not just a number, gets a leading apostrophe."""
    guarded = table.copy()
    for name in table.select_dtypes(["object", "string", "category"]):
        guarded[name] = _as_text(table[name].astype("str"))
    guarded.columns = _as_text(table.columns.to_series().astype("str"))
    return guarded.to_csv(index=False, lineterminator="\n")


def _as_text(cells: pd.Series) -> pd.Series:
    # Unquoted, as it would be, a lone carriage return starts a new row in a spreadsheet.
    cells = cells.str.replace(r"\r\n?", "\n", regex=True)
    risky = cells.str.match(r"\s*[=+\-@]|[\t\n]", na=False)
    risky &= ~cells.str.fullmatch(r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", na=False)
    return cells.mask(risky, "'" + cells)
