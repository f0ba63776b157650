"""The user's outcome labels as the model's states."""

from unicodedata import normalize

import pandas as pd

from modeling.errors import InputError
from modeling.study.study import RESISTANT, SENSITIVE, TOLERANT
from modeling.wording import examples

KNOWN = (TOLERANT, SENSITIVE, RESISTANT)


def unify_spellings(column: pd.Series) -> pd.Series:
    """Labels that differ only by case or spaces are one, under their commonest spelling."""
    uses = column.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    commonest = {_key(label): label.strip() for label in reversed(uses.index)}
    return column.map({label: commonest[_key(label)] or None for label in uses.index}).astype(str)


def name_states(outcomes: pd.Series, tolerant: str | None) -> tuple[pd.Series, dict[str, str]]:
    """Each sample's state, and the user's word for every state that she calls something else."""
    labels = sorted(outcomes.dropna().unique())
    states = {label: _key(label) if _key(label) in KNOWN else label for label in labels}
    if tolerant is not None:
        states |= _chosen_states(labels, tolerant)
    words = {state: label for label, state in states.items() if _key(label) != _key(state)}
    return outcomes.map(states).astype(str), words


def _chosen_states(labels: list[str], tolerant: str) -> dict[str, str]:
    chosen = next((label for label in labels if _key(label) == _key(tolerant)), None)
    if chosen is None:
        found = f"Choose among {examples(labels, 8)}." if labels else "Fill in its outcome column."
        raise InputError(f"No sample in the sample sheet has the outcome '{tolerant}'. {found}")
    others = [label for label in labels if label != chosen]
    if len(others) == 1 and _key(others[0]) != RESISTANT:
        return {chosen: TOLERANT, others[0]: SENSITIVE}
    if TOLERANT in map(_key, others):
        raise InputError(
            f"'{chosen}' cannot mean tolerant, because other samples are already labelled "
            "'tolerant'. Rename one of the two in the sample sheet."
        )
    return {chosen: TOLERANT}


def _key(label: str) -> str:
    return "".join(normalize("NFKC", label).split()).casefold().removesuffix(".")
