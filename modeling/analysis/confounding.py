"""Whether the outcome goes with a column of the sample sheet, counting each subject once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from modeling.wording import examples

CHANCE = 0.005  # a sheet has several columns, and a study several hosts
STRONG = 0.4  # Cramér's V, or the correlation ratio for a column of numbers


@dataclass(frozen=True)
class Confounding:
    complete: bool  # the column tells every subject's outcome
    detail: str


def among_categories(table: pd.DataFrame) -> Confounding | None:
    """`table` has `subject`, `outcome` and `value`, with no blanks."""
    table = table.drop_duplicates()
    table = table.assign(weight=1 / table.groupby("subject")["subject"].transform("size"))
    counts = table.groupby(["value", "outcome"])["weight"].sum().unstack(fill_value=0)
    subjects = table["subject"].nunique()
    if min(counts.shape) < 2:
        return None
    pure = (counts > 0).sum(axis=1) == 1
    # A value that only one subject has is bound to have one outcome.
    shared = table.groupby("value")["subject"].transform("nunique") > 1
    complete = bool(pure.all() and shared.mean() > 0.75)
    # Pearson's test, written out because scipy.stats would add half a second to every fit.
    expected = np.outer(counts.sum(axis=1), counts.sum()) / counts.to_numpy().sum()
    statistic = (np.square(counts.to_numpy() - expected) / expected).sum()
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    excess = (statistic - freedom) / subjects / (min(counts.shape) - 1)
    if not complete and (special.chdtrc(freedom, statistic) > CHANCE or excess < STRONG**2):
        return None
    sizes = pd.crosstab(table["value"], table["outcome"])
    tallies = (
        f"{value} has {' and '.join(f'{n} {outcome}' for outcome, n in row.items() if n)}"
        for value, row in sizes.iterrows()
    )
    return Confounding(complete, f"by subject, {examples(tallies, 4)}")


def among_numbers(table: pd.DataFrame) -> Confounding | None:
    """As `among_categories`, for a `value` such as age."""
    means = table.groupby(["subject", "outcome"], as_index=False)["value"].mean()
    groups = means.groupby("outcome")["value"]
    between, within = groups.ngroups - 1, len(means) - groups.ngroups
    if min(between, within) < 1 or means["value"].nunique() < 2:
        return None
    explained = groups.transform("mean").var() / means["value"].var()
    chance = special.betaincc(between / 2, within / 2, explained)  # the analysis of variance
    if chance > CHANCE or explained < STRONG**2:
        return None
    ranges = groups.agg(["min", "max", "mean"]).sort_values("min")
    apart = np.all(ranges["max"].to_numpy()[:-1] < ranges["min"].to_numpy()[1:])
    averages = (f"{mean:.3g} in {outcome}" for outcome, mean in ranges["mean"].items())
    return Confounding(bool(apart), f"it averages {examples(averages, 4)}")
