"""Long tables, with one row for each sample and molecule: Olink's, DIA-NN's report and others."""

import pandas as pd

from modeling.delimited import Cells
from modeling.errors import InputError
from modeling.header import column_key
from modeling.limits import check_shape
from modeling.numerals import number_column
from modeling.study.layout import about_samples
from modeling.study.usual_names import ID_COLUMNS
from modeling.wording import examples

SAMPLES = [*ID_COLUMNS, "run"]
MOLECULES = [
    *("olinkid", "protein_group", "molecule", "gene_id", "gene", "gene_name", "symbol"),
    *("protein", "metabolite", "lipid", "analyte", "cytokine", "feature", "feature_id"),
    *("otu", "taxon", "variable", "assay"),
]
TOOL_VALUES = ["npx", "pg_maxlfq"]  # these tools write other numbers beside the one to use
VALUES = ["value", "count", "counts", "expression", "abundance", "intensity", "concentration"]


def is_long(header: list[str]) -> bool:
    keys = set(map(column_key, header))
    return all(keys.intersection(names) for names in (SAMPLES, MOLECULES, TOOL_VALUES + VALUES))


def pivot(cells: Cells) -> pd.DataFrame:
    """Samples × molecules, with the `attrs` of `read_table`."""
    sample, molecule, value = (
        _first(cells, names) for names in (SAMPLES, MOLECULES, _values(cells))
    )
    values = number_column(value, cells.file, cells.delimiter)
    long = pd.DataFrame({"sample": sample, "molecule": molecule, "value": values})
    if (blank := sample == "").any():
        raise InputError(f"{cells.file}, row {blank.idxmax()}, has no sample id. Fill it in.")
    is_olink = "olinkid" in cells.keys
    named = _first(cells, ["assay", "olinkid"]) if is_olink else molecule
    notes = [f"read as one row for each '{sample.name}' and '{molecule.name}': its '{value.name}'."]
    if "pg_maxlfq" in cells.keys:  # repeated for each of a protein's precursors
        long = long[long["value"] != 0].dropna().drop_duplicates()
    again = long[long.duplicated(["sample", "molecule"])]
    if is_olink and len(again) and again["sample"].str.contains("control", case=False).all():
        long = long[~long["sample"].isin(again["sample"])]
        notes.append(f"controls run twice were left out: {examples(again['sample'].unique())}.")
    elif len(again):
        raise InputError(
            f"{cells.file}, row {again.index[0]}, gives a second value for "
            f"{again['molecule'].iloc[0]} in the sample '{again['sample'].iloc[0]}'. "
            "Delete one, or give each visit or replicate its own sample id."
        )
    samples, molecules = long["sample"].unique(), long["molecule"].unique()
    check_shape(cells.file, len(molecules), len(samples))
    table = long.pivot(index="sample", columns="molecule", values="value").loc[samples, molecules]
    table = table.rename(columns=named.groupby(molecule).first().to_dict())
    table = table.rename_axis(index=None, columns=None)
    table.attrs = {
        "notes": [f"{cells.file}: {note}" for note in notes],
        "described": _describe(cells, sample),
    }
    return table


def _values(cells: Cells) -> list[str]:
    rivals = [key for key in VALUES if key in cells.keys]
    if len(rivals) > 1 and not set(TOOL_VALUES).intersection(cells.keys):
        raise InputError(
            f"{cells.file} has several columns that could hold the values: {examples(rivals)}. "
            "Delete all but one."
        )
    return TOOL_VALUES + rivals


def _first(cells: Cells, keys: list[str]) -> pd.Series:
    return cells.series(next(cells.keys.index(key) for key in keys if key in cells.keys))


def _describe(cells: Cells, sample: pd.Series) -> list[list[str]]:
    """The columns, such as an outcome, that are the same in all of a sample's rows."""
    columns = [cells.series(i) for i, about in enumerate(about_samples(cells.header)) if about]
    steady = [column for column in columns if (column.groupby(sample).nunique() == 1).all()]
    if not steady:
        return []
    rows = pd.concat([sample, *steady], axis=1).drop_duplicates().to_numpy().tolist()
    return [["sample", *(str(column.name) for column in steady)], *rows]
