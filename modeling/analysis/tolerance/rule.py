"""Outcomes derived from health and load."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from modeling.analysis.tolerance.copies import without_health
from modeling.analysis.tolerance.points import LoadAxis, by_sample, by_subject
from modeling.analysis.tolerance.slopes import FEWEST_UNITS
from modeling.errors import InputError
from modeling.study.study import RESISTANT, SENSITIVE, TOLERANT, Study

FORMER = "outcome_in_sheet"
RESISTANT_SHARE = 0.25


@dataclass(frozen=True)
class Rule:
    """Low load is resistant; healthier than expected at that load is tolerant."""

    higher_is_better: bool  # true of weight; false of a symptom score or fever
    load: Literal["peak", "mean"] = "peak"
    health: Literal["worst", "mean"] = "worst"
    resistant_up_to: float | None = None  # a load; None takes the subjects' lower quartile
    margin: float = 0  # by how much a tolerant subject beats the line, in health's units

    def __post_init__(self) -> None:
        if self.load not in ("peak", "mean") or self.health not in ("worst", "mean"):
            raise InputError("Summarise load by 'peak' or 'mean', and health by 'worst' or 'mean'.")
        if not np.isfinite([self.resistant_up_to or 0, self.margin]).all():
            raise InputError("The thresholds must be finite numbers.")


@dataclass(frozen=True, eq=False)
class Sorting:
    rule: Rule  # with its threshold filled in
    axis: LoadAxis
    subjects: pd.DataFrame  # `by_subject`, with `expected` health and `outcome`
    intercept: float  # of the expected health, along the axis
    slope: float

    @property
    def ill_resistant(self) -> list[str]:
        """Resistant, yet less healthy than the median sensitive subject."""
        health = self.subjects["health"] * (1 if self.rule.higher_is_better else -1)
        outcome = self.subjects["outcome"]
        ill = health < health[outcome == SENSITIVE].median()
        return self.subjects.index[ill & (outcome == RESISTANT)].tolist()

    @property
    def sentence(self) -> str:
        rule = self.rule
        bar = f"{'higher' if rule.higher_is_better else 'lower'} than expected at that load"
        if rule.margin:
            bar += f" by more than {rule.margin:g}"
        limit = f"{rule.resistant_up_to:,.12g}"
        return (
            f"A subject is resistant if its {rule.load} load is at most {limit}. "
            f"Otherwise it is tolerant if its {rule.health} health is {bar}, and sensitive if not."
        )


def sort_subjects(study: Study, rule: Rule) -> Sorting:
    """The expected health is a straight line through the subjects that are not resistant."""
    worst = "min" if rule.higher_is_better else "max"
    summaries = {"peak": "max", "worst": worst, "mean": "mean"}
    subjects = by_subject(by_sample(study), summaries[rule.load], summaries[rule.health])
    known, axis = subjects[["load", "health"]].notna().all(axis=1), LoadAxis.of(study)
    limit = rule.resistant_up_to
    if limit is None:
        limit = float(f"{subjects['load'][known].quantile(RESISTANT_SHARE):.3g}")
    if limit < 0 and not axis.signed:
        raise InputError("No load is below zero. With 0, only an undetected load is resistant.")
    rest = known & (subjects["load"] > limit)
    x, health = axis.position(subjects["load"]).where(rest), subjects["health"]
    if rest.sum() < FEWEST_UNITS:
        raise InputError(
            f"It takes {FEWEST_UNITS} subjects with a health value and a load above the resistant "
            f"threshold to say what health to expect, and there are {rest.sum()}. Lower it."
        )
    slope = x.cov(health) / x.var() if x.nunique() > 1 else 0.0
    intercept = health[rest].mean() - slope * x.mean()
    expected = intercept + slope * x
    # Rounded, so that a subject on the line does not fall to either side by rounding error.
    ahead = ((health - expected) * (1 if rule.higher_is_better else -1) - rule.margin).round(9)
    outcome = np.select([~rest, ahead > 0], [RESISTANT, TOLERANT], SENSITIVE)
    subjects = subjects.assign(expected=expected, outcome=outcome)
    subjects["outcome"] = subjects["outcome"].where(known)
    return Sorting(replace(rule, resistant_up_to=limit), axis, subjects, intercept, slope)


def derive_outcomes(study: Study, *, higher_is_better: bool, **choices: Any) -> Study:
    """The study with one derived outcome a subject. `choices` are the other fields of `Rule`.

    Health, and whatever repeats it, can then no longer be evidence.
    """
    sorting = sort_subjects(study, Rule(higher_is_better, **choices))
    subjects = by_sample(study)["subject"].reindex(study.samples.index)
    samples = study.samples.assign(outcome=subjects.map(sorting.subjects["outcome"]))
    if "outcome" in study.samples and not study.defining:
        samples[FORMER] = study.samples["outcome"]
    notes = [note for note in study.notes if not note.startswith("Outcomes ")]
    notes.append(f"Outcomes are derived from health and load. {sorting.sentence}")
    derived = replace(study, samples=samples, labels={}, notes=tuple(notes), defining=(FORMER,))
    return without_health(derived, subjects)
