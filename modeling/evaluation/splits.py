"""Which samples are held out together."""

from dataclasses import replace

import numpy as np

from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME
from modeling.learning.folds import held_out_rows
from modeling.learning.pipeline import FEWEST_SUBJECTS
from modeling.study import Study
from modeling.study.coding import Sheet
from modeling.wording import count, examples


def group_columns(study: Study) -> list[str]:
    """Columns that could name groups: values repeat, and not by way of the outcome or host."""
    barred = (OUTCOME, HOST, "load", "health", *study.defining)
    return [
        name
        for name, column in study.samples.items()
        if name not in barred
        and column.dropna().duplicated().any()
        and len(np.unique(groups_of(study, name))) > 1
    ]


def groups_of(study: Study, column: str | None) -> np.ndarray:
    """A number for each sample's group. Groups that share a subject are one."""
    if column is not None and column not in (*study.samples, "subject"):
        choices = examples(group_columns(study), 12) or "none; add one to the sample sheet"
        raise InputError(f"The sample sheet has no column '{column}'. Choose: {choices}.")
    samples = study.samples.filter(["subject"])
    samples["holdout_group"] = study.column(column or "holdout_group")
    return Sheet.of(replace(study, samples=samples)).groups


def splits(sheet: Sheet, unit: str, repeats: int, seed: int) -> list[list[np.ndarray]]:
    """For each different way of dealing out the target's groups, a mask for each fold."""
    scored = sheet.labelled & (sheet.codes[HOST] == sheet.target)
    own = sheet.select(scored)
    if (own.count(own.subjects) > 0).sum() < 2:
        raise InputError(
            f"{sheet.states[HOST][sheet.target]} has fewer than two outcomes in the sample sheet, "
            "so calls on it cannot be checked. Fill them in, or choose another host."
        )
    if len(np.unique(own.groups)) < 2:
        raise InputError(
            f"Holding out by {unit} leaves nothing to learn from: the column has one value, or "
            "the same subjects come under all of them. Choose another column."
        )
    found: dict[frozenset[bytes], list[np.ndarray]] = {}
    for repeat in range(repeats):
        dealt = held_out_rows(own, seed + repeat)
        folds = [np.isin(sheet.groups, own.groups[held]) for held in dealt]
        found.setdefault(frozenset(map(bytes, folds)), folds)
    for held in (held for folds in found.values() for held in folds):
        _check_rest(sheet.select(~held), unit)
    return list(found.values())


def _check_rest(rest: Sheet, unit: str) -> None:
    left = rest.count(rest.subjects)
    if left.min() < FEWEST_SUBJECTS:
        raise InputError(
            f"Holding out by {unit} leaves {count(int(left.min()), 'subject')} with the outcome "
            f"'{rest.states[OUTCOME][left.argmin()]}' to learn from, and a fit needs "
            f"{FEWEST_SUBJECTS}. Hold out by a column that does not follow the outcome, add "
            "subjects, or leave that outcome out."
        )
