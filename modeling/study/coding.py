"""The sample sheet as numbers: states, who is independent of whom, and weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from modeling.errors import InputError
from modeling.study.clock import Clock
from modeling.study.study import RESISTANT, SENSITIVE, TOLERANT, Study

UNSTATED = "unstated"  # the one pathogen or host of a sheet that names none
MOST_STATES = 12
ENOUGH_GROUPS = 10


@dataclass(frozen=True, eq=False)
class Sheet:
    states: dict[str, tuple[str, ...]]  # outcome, pathogen, host, then any clinical columns
    codes: dict[str, np.ndarray]  # each sample's state; -1 is blank
    load: np.ndarray
    subjects: np.ndarray  # a number for each sample's subject
    groups: np.ndarray  # the same for what must be held out together
    times: np.ndarray  # NaN is unknown, as all are in a fit without time
    clock: Clock | None = None
    target: int = 0  # the host that the model is for

    @classmethod
    def of(cls, study: Study, clinical: Sequence[str] = ()) -> "Sheet":
        names = ("outcome", "pathogen", "host", *clinical)
        states = {name: states_of(study.column(name)) for name in names}
        codes = {name: state_codes(study.column(name), states[name]) for name in names}
        for name in ("pathogen", "host"):
            if len(states[name]) == 1:
                codes[name] = np.zeros(len(study.samples), int)
        if (codes["host"] < 0).any():
            sample = study.samples.index[codes["host"] < 0][0]
            raise InputError(f"Sample '{sample}' of {study.name} has no host. Fill it in.")
        subjects = numbered(study.column("subject"))
        groups = _joined(subjects, numbered(study.column("holdout_group")))
        load = study.column("load").to_numpy(float)
        return cls(states, codes, load, subjects, groups, load * np.nan)

    def timed(self, times: np.ndarray, clock: Clock) -> "Sheet":
        """The sheet with times. An outcome written once for a subject holds for all its visits."""
        codes = self.codes
        if not self.labels_change:
            outcomes = pd.Series(codes["outcome"]).groupby(self.subjects).transform("max")
            codes = codes | {"outcome": outcomes.to_numpy()}
        return replace(self, codes=codes, times=times, clock=clock)

    @property
    def has_time(self) -> bool:
        return not np.isnan(self.times).all()

    @property
    def labels_change(self) -> bool:
        """Whether any subject has different outcomes at different samples."""
        return self.count(self.subjects).sum() > len(np.unique(self.subjects[self.labelled]))

    def __len__(self) -> int:
        return len(self.load)

    def select(self, rows: np.ndarray) -> "Sheet":
        codes = {name: column[rows] for name, column in self.codes.items()}
        kept = {name: getattr(self, name)[rows] for name in ("load", "subjects", "groups", "times")}
        return replace(self, codes=codes, **kept)

    def of_host(self, host: int) -> "Sheet":
        return self.select(self.codes["host"] == host)

    @property
    def labelled(self) -> np.ndarray:
        return self.codes["outcome"] >= 0

    @cached_property
    def subject_weights(self) -> np.ndarray:
        """Weights that count each subject once, for anything about the outcome."""
        key = self.subjects * 2 + self.labelled
        return 1 / np.bincount(key)[key]

    @cached_property
    def sample_weights(self) -> np.ndarray:
        """For how molecules move together, of which a second visit does say something new."""
        return 1 / np.sqrt(np.bincount(self.subjects)[self.subjects])

    @cached_property
    def units(self) -> np.ndarray:
        """Independent observations: a group, or with few groups a subject, in one condition."""
        for owner in (self.groups, self.subjects):
            key = np.column_stack([owner, self.codes["outcome"], self.codes["pathogen"]])
            units = np.unique(key, axis=0, return_inverse=True)[1]
            if len(np.unique(units[self.labelled])) >= ENOUGH_GROUPS:
                break
        return units

    def shares(self, name: str) -> np.ndarray:
        """Samples × states: one in the sample's state, or the overall shares where it is blank."""
        codes = self.codes[name]
        table = (codes[:, None] == np.arange(len(self.states[name]))).astype(float)
        counts = self.subject_weights @ table + 1e-9
        table[codes < 0] = counts / counts.sum()
        return table

    def count(self, owners: np.ndarray) -> np.ndarray:
        """How many distinct `owners` (subjects, groups or units) each outcome has."""
        outcomes = range(len(self.states["outcome"]))
        return np.array([len(np.unique(owners[self.codes["outcome"] == o])) for o in outcomes])


def state_codes(column: pd.Series, states: Sequence[str]) -> np.ndarray:
    """Each value's position among `states`, whatever its case; -1 if blank or not among them."""
    lookup = {state.casefold(): code for code, state in enumerate(states)}
    return np.array([lookup.get(_text(value).casefold(), -1) for value in column], dtype=int)


def _text(value: object) -> str:
    if pd.isna(value):
        return ""
    return f"{value:g}" if isinstance(value, float) else str(value).strip()


def states_of(column: pd.Series, most: int = MOST_STATES) -> tuple[str, ...]:
    spellings = {text.casefold(): text for text in sorted(map(_text, column)) if text}
    if len(spellings) > most:
        raise InputError(
            f"The sample sheet's column '{column.name}' has {len(spellings)} different values, and "
            f"at most {most} can be modelled. Group them, or choose another column."
        )
    first = [state for state in (TOLERANT, SENSITIVE, RESISTANT) if state in spellings.values()]
    return tuple(dict.fromkeys([*first, *sorted(spellings.values())])) or (UNSTATED,)


def numbered(column: pd.Series) -> np.ndarray:
    """A number for each name, whatever its case; every blank is its own."""
    numbers = pd.factorize(column.map(lambda value: _text(value).casefold() or None), sort=True)[0]
    return np.where(numbers < 0, numbers.max() + np.cumsum(numbers < 0), numbers)


def _joined(subjects: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Groups, merged wherever a subject is in two, so that it cannot straddle a fold."""
    count = len(subjects)
    links = sparse.coo_array((np.ones(count), (subjects, count + groups)), (2 * count, 2 * count))
    return connected_components(links, directed=False)[1][subjects]
