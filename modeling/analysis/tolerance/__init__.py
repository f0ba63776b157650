"""Tolerance as the field measures it: health against pathogen load."""

from modeling.analysis.tolerance.points import LoadAxis, by_sample, by_subject, has_measures
from modeling.analysis.tolerance.rule import Rule, Sorting, derive_outcomes, sort_subjects
from modeling.analysis.tolerance.slopes import slopes

__all__ = [
    "LoadAxis",
    "Rule",
    "Sorting",
    "by_sample",
    "by_subject",
    "derive_outcomes",
    "has_measures",
    "slopes",
    "sort_subjects",
]
