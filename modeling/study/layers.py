"""A table made into a layer: the sheet's samples, and each molecule once."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from modeling.errors import InputError
from modeling.study.aliases import alias_table
from modeling.study.sample_ids import match_ids, samples_in_rows
from modeling.study.sheet import SUMMARIES
from modeling.study.symbols import current_names
from modeling.study.usual_names import STANDARD_COLUMNS
from modeling.wording import count, examples

# What Excel makes of MARCH1, SEPT2, DEC1 or OCT4: 1-Mar, Mar-01, 01-Mar-24, 2024-03-01, 3/1/2024.
MONTH = "(?:feb|mar|apr|sep|sept|oct|nov|dec)"
EXCEL_DATE = (
    rf"\d\d?[-. ]{MONTH}(?:-\d{{2,4}})?|{MONTH}-\d\d"
    r"|\d{4}-\d\d-\d\d(?: 00:00:00)?|\d\d?/\d\d?/\d{2,4}"
)
# As molecules, these would give the outcome away or count every other molecule twice.
NOT_MOLECULES = [*STANDARD_COLUMNS, *SUMMARIES]


def sheet_samples(
    name: str, table: pd.DataFrame, sheet: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    """Samples × molecules under the sheet's ids and in its order, and notes on what was done."""
    what = f"the table '{name}'"
    if table.empty:
        raise InputError(f"There are no measurements in {what}. Remove it or add them.")
    table = table.set_axis(table.index.astype(str)).set_axis(table.columns.astype(str), axis=1)
    table.attrs = {}
    if not samples_in_rows(what, table.index.tolist(), table.columns.tolist(), sheet):
        table = table.T
    table, sample_notes = _match_samples(what, table, sheet)
    table, name_notes = _drop_non_molecules(table)
    table = table.astype(float)
    if np.isnan(table.to_numpy()).all():
        raise InputError(
            f"No named molecule in {what} has a value for any sample of the sheet. "
            "Fill in the names and the values, or remove the table."
        )
    return table, [*sample_notes, *name_notes]


def make_layer(
    name: str, table: pd.DataFrame, annotated: Mapping[str, str], hosts: Sequence[str]
) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """The table with each molecule once, under its current name; its aliases; and notes."""
    given = table.columns.tolist()
    renamed, symbol_notes = current_names(given, annotated, hosts)
    aliases = alias_table(name, given, renamed, bool(renamed) and _are_counts(table))
    table = table.set_axis([renamed.get(old, old) for old in given], axis=1)
    table, date_notes = _keep_dates_apart(table)
    table, merge_notes = merge_repeats(table)
    table = table.rename_axis(index="sample", columns=None)
    return table, aliases, [*symbol_notes, *date_notes, *merge_notes]


def describe_size(layer: pd.DataFrame, samples: int) -> str:
    size = f"{count(layer.shape[1], 'molecule')} in {len(layer):,} of the sheet's "
    blanks = np.isnan(layer.to_numpy()).sum()
    return (
        size
        + count(samples, "sample")
        + (f", with {count(blanks, 'value')} missing." if blanks else ".")
    )


def _match_samples(
    what: str, table: pd.DataFrame, sheet: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    matched = match_ids(table.index, sheet)
    known = table.index.isin(matched)
    if (repeated := table.index[known & table.index.duplicated()]).size:
        raise InputError(
            f"The sample '{repeated[0]}' appears more than once in {what}. "
            "Delete one, or give each its own id here and in the sample sheet."
        )
    layer = table[known].rename(index=matched)
    found = set(layer.index)
    lists = {
        "ids matched despite their spelling": [
            f"{old} as {matched[old]}" for old in table.index[known] if matched[old] != old
        ],
        "left out, as they are not in the sample sheet": table.index[~known].tolist(),
        "samples of the sheet that it lacks": [name for name in sheet if name not in found],
    }
    notes = [f"{title}: {examples(names)}." for title, names in lists.items() if names]
    return layer.loc[[name for name in sheet if name in found]], notes


def _drop_non_molecules(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    names = table.columns
    # One NA is a gene (influenza's neuraminidase); several are R's mark for no name.
    unnamed = names.isin(["", "---", "#N/A"]) | ((names == "NA") & names.duplicated(keep=False))
    other = names.str.lower().isin(NOT_MOLECULES)
    notes = [f"left out {count(unnamed.sum(), 'molecule')} with no name."] if unnamed.any() else []
    if other.any():
        notes.append(f"left out, as they are not molecules: {examples(names[other])}.")
    return table.loc[:, ~(unnamed | other)], notes


def _keep_dates_apart(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Two rows called 1-Mar are two genes, MARC1 and MARCH1, so they are never merged."""
    names = table.columns.to_series(index=range(table.shape[1]))
    dates = names[names.str.fullmatch(EXCEL_DATE, case=False)]
    if dates.empty:
        return table, []
    copy = dates.groupby(dates).cumcount() + 1
    names[dates.index] = dates.where(copy == 1, dates + " (" + copy.astype(str) + ")")
    note = (
        f"some names look like genes that Excel turned into dates: {examples(dates.unique())}. "
        "They are kept as they are, and will match no network until you restore their names."
    )
    return table.set_axis(pd.Index(names), axis=1), [note]


def merge_repeats(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Counts are added up, so they stay counts; other values are averaged."""
    repeated = table.columns.duplicated(keep=False)
    if not repeated.any():
        return table, []
    are_counts = _are_counts(table)
    groups = table.loc[:, repeated].T.groupby(level=0, sort=False)
    merged = (groups.sum(skipna=False) if are_counts else groups.mean()).T
    first = ~table.columns.duplicated()
    values = table.to_numpy(float)[:, first]
    values[:, repeated[first]] = merged.to_numpy()
    layer = pd.DataFrame(values, table.index, table.columns[first], copy=False)
    rule = "added up, as the table holds counts" if are_counts else "averaged"
    return layer, [
        f"the values of names that appear more than once were {rule}: {examples(merged)}."
    ]


def _are_counts(table: pd.DataFrame) -> bool:
    """Block by block, so that a large table is never copied."""
    blocks = np.array_split(table.to_numpy(), 1 + table.size // 2**17, axis=1)
    return not any(((block < 0) | (block > np.floor(block))).any() for block in blocks)
