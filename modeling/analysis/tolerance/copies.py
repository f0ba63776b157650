"""Keeping health out of the evidence, under whatever name it appears."""

from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.errors import InputError
from modeling.study.study import Study
from modeling.wording import examples

ALIKE = 0.99  # a correlation that allows for other units and for rounding
FEWEST = 10  # degrees of freedom, below which one of many molecules could be that alike by chance


def without_health(study: Study, subjects: pd.Series) -> Study:
    """Molecules that repeat `health` leave the study, and columns that do are barred."""
    health = study.samples["health"].astype(float)
    copies = {name: _copies(table, health, subjects) for name, table in study.layers.items()}
    kept = {name: table.drop(columns=copies[name]) for name, table in study.layers.items()}
    layers = {name: table for name, table in kept.items() if table.shape[1]}
    if study.layers and not layers:
        raise InputError("Every measurement repeats the health column. Add a table of molecules.")
    notes = [
        f"{name}: left out, as they repeat the health that defines the outcome: {examples(found)}."
        for name, found in copies.items()
        if found
    ]
    text = study.samples.astype(str).replace(",", ".", regex=True)
    columns = _copies(text.apply(pd.to_numeric, errors="coerce"), health, subjects)
    defining = tuple(dict.fromkeys([*study.defining, "health", *columns]))
    return replace(study, layers=layers, notes=(*study.notes, *notes), defining=defining)


def _copies(table: pd.DataFrame, health: pd.Series, subjects: pd.Series) -> list[str]:
    """Within subjects too: weight in grams repeats weight as a percentage of day 0."""
    values = table.to_numpy(float)
    target = health.reindex(table.index).to_numpy()[:, None]
    both = ~np.isnan(values + target)
    equal = ((values == target) | ~both).all(axis=0) & (both.sum(axis=0) > 2)
    pair = [pd.DataFrame(np.where(both, side, np.nan)) for side in (values, target)]
    groupings = np.zeros(len(table)), subjects.reindex(table.index).to_numpy()
    alike = [_alike(pair[0], pair[1], groups) for groups in groupings]
    return table.columns[equal | alike[0] | alike[1]].tolist()


def _alike(one: pd.DataFrame, other: pd.DataFrame, groups: np.ndarray) -> np.ndarray:
    x, y = ((side - side.groupby(groups).transform("mean")).round(9) for side in (one, other))
    freedom = (one.groupby(groups).count() - 1).clip(lower=0).sum()
    close = (x * y).sum() ** 2 > ALIKE**2 * (x**2).sum() * (y**2).sum()
    return (close & (freedom >= FEWEST)).to_numpy()
