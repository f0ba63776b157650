"""Health and load as points: one a sample, or one a subject."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.errors import InputError
from modeling.study.coding import Sheet
from modeling.study.study import Study
from modeling.study.times import read_times

MEASURES = ("health", "load")
DECADES = 2  # a load that spans this many is put on a log scale


@dataclass(frozen=True)
class LoadAxis:
    log: bool
    signed: bool  # a negative load is a logarithm already, so zero is a value like any other

    @classmethod
    def of(cls, study: Study) -> "LoadAxis":
        load = study.column("load").astype(float)
        found, signed = load[load > 0], bool((load < 0).any())
        return cls(not signed and bool(found.max() >= found.min() * 10**DECADES), signed)

    def position(self, load: pd.Series) -> pd.Series:
        """NaN below detection: such a load has no place on a line."""
        detected = load if self.signed else load.where(load > 0)
        return detected.map(np.log10) if self.log else detected


def has_measures(study: Study) -> bool:
    return all(study.column(name).notna().any() for name in MEASURES)


def by_sample(study: Study, by: str | None = None) -> pd.DataFrame:
    """subject, unit, group, time, load and health, by sample, each subject's in time order.

    Samples share a `unit` if they share a subject or a holdout group. `group` is the column `by`.
    """
    if not has_measures(study):
        raise InputError("The sample sheet needs numbers in columns called 'health' and 'load'.")
    if by and by not in study.samples:
        raise InputError(f"The sample sheet has no column called '{by}'.")
    owners = study.samples.filter(["subject", "holdout_group"])
    sheet, times = Sheet.of(Study(study.name, owners, {})), np.full(len(owners), np.nan)
    with suppress(InputError):  # without times there are no paths, but all else holds
        times = read_times(study).values
    names = study.subjects
    columns = {
        "subject": names.groupby(sheet.subjects).transform("first"),
        "unit": sheet.groups,
        "group": study.samples[by] if by else "all",
        "time": times,
    }
    points = study.samples[list(MEASURES)].astype(float).assign(**columns)
    return points.sort_values(["subject", "time"], kind="stable")


def by_subject(samples: pd.DataFrame, load: str, health: str) -> pd.DataFrame:
    """`by_sample` summarised by "max", "min" or "mean", leaving out visits before infection.

    Otherwise a mouse whose load was counted only on day 0 would pass for resistant.
    """
    before = (samples["time"] <= 0) & ~(samples["load"].abs() > 0) & (samples["time"] > 0).any()
    infected = samples.assign(**{name: samples[name].mask(before) for name in MEASURES})
    subjects = infected.groupby("subject", sort=False)
    points = subjects.agg({"unit": "first", "group": "first", "load": load, "health": health})
    group = points["group"].where(subjects["group"].nunique() == 1)
    return points.assign(subject=points.index, group=group, time=np.nan).rename_axis(None)
