"""Sample sheet columns that the user chose as evidence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.errors import InputError
from modeling.numerals import number_column
from modeling.study.study import Study
from modeling.wording import examples

CLINICAL = "clinical"  # the layer of those that hold numbers
NEVER_EVIDENCE = ("outcome", "pathogen", "host", "load", "subject", "holdout_group")


def split_clinical(study: Study, chosen: Sequence[str]) -> tuple[Study, list[str]]:
    """The study with its numeric chosen columns as a layer, and the names of the others."""
    for name in chosen:
        if name in study.defining:
            raise InputError(
                f"'{name}' cannot be evidence: the outcomes were derived from health, and it "
                "would give them away."
            )
        if name not in study.samples or name in NEVER_EVIDENCE:
            choices = examples(study.samples.columns.difference(NEVER_EVIDENCE), 12)
            raise InputError(f"'{name}' is not a column that can be evidence. Choose: {choices}.")
    numeric = [name for name in chosen if mostly_numbers(study.samples[name])]
    return with_clinical(study, numeric), [name for name in chosen if name not in numeric]


def with_clinical(study: Study, names: Sequence[str]) -> Study:
    """The study with these of the sheet's columns, where it has them, in the clinical layer."""
    columns = {name: sheet_numbers(study.samples[name]) for name in names if name in study.samples}
    if not columns:
        return study
    layer = pd.DataFrame(columns, study.samples.index)
    layer = layer.combine_first(study.layers[CLINICAL]) if CLINICAL in study.layers else layer
    return replace(study, layers=study.layers | {CLINICAL: layer})


def sheet_numbers(column: pd.Series) -> np.ndarray:
    rows = column.reset_index(drop=True).rename(lambda row: row + 2)
    return number_column(rows.astype(str).fillna(""), "The sample sheet", ";").to_numpy()


def mostly_numbers(column: pd.Series) -> bool:
    """Two values, such as 0 and 1, are categories."""
    numbers = pd.to_numeric(column.astype(str).str.replace(",", "."), errors="coerce")
    return numbers.nunique() > 2 and numbers.count() > column.count() / 2
