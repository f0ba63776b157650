"""Times as people type them: `24h`, `Day 3`, `D3`, `-1` or dates."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.errors import InputError
from modeling.study.study import Study
from modeling.wording import examples

HOURS = {"min": 1 / 60, "h": 1.0, "d": 24.0, "wk": 168.0, "mo": 730.5, "y": 8766.0}
SPELLINGS = {
    "min": "min mins minute minutes",
    "h": "h hr hrs hour hours hpi",
    "d": "d day days dpi",
    "wk": "w wk wks week weeks wpi",
    "mo": "mo month months",
    "y": "y yr yrs year years",
    "": "t time",
}
UNITS = {word: unit for unit, words in SPELLINGS.items() for word in words.split()} | {"": ""}
AMOUNT = re.compile(r"([a-z]*)[ _.]*([-+]?\d+(?:[.,]\d+)?)[ _]*([a-z]*)\.?")
DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b.*")
REMEDY = "Write times like 24h, Day 3, -1 or 2024-03-01, or fit without time (--static)."


@dataclass(frozen=True, eq=False)
class Times:
    values: np.ndarray  # samples; NaN is blank
    unit: str  # a key of HOURS, or empty for plain numbers


def read_times(study: Study, unit: str | None = None) -> Times:
    """In `unit`, or else the smallest one used. Dates count from each subject's first visit."""
    typed = study.column("time").astype(str).str.strip().replace("", np.nan)
    if typed.dropna().str.fullmatch(DATE).any():
        subjects = study.subjects
        days = _dates(typed)
        days = (days - days.groupby(subjects).transform("min")) / pd.Timedelta(days=1)
        return Times(days.to_numpy() * _factor("d", unit, typed.dropna().iloc[0]), unit or "d")
    amounts = {text: _amount(text) for text in typed.dropna().unique()}
    named = sorted({own for _, own in amounts.values() if own}, key=HOURS.__getitem__)
    bare = [text for text, (number, own) in amounts.items() if number and not own]
    if len(named) > 1 and bare:
        raise InputError(
            f"The sample sheet has times in {' and '.join(named)}, and some with no unit: "
            f"{examples(bare)}. Give each a unit."
        )
    usual = named[0] if named else ""
    unit = usual if unit is None else unit
    numbers = {t: number * _factor(own or usual, unit, t) for t, (number, own) in amounts.items()}
    return Times(typed.map(numbers).to_numpy(float), unit)


def read_time(typed: float | str, unit: str) -> float:
    """One time, in a model's unit."""
    number, own = _amount(f"{typed:f}" if isinstance(typed, float) else str(typed))
    return number * _factor(own, unit, str(typed))


def _amount(text: str) -> tuple[float, str]:
    found = AMOUNT.fullmatch(text.strip().casefold().replace("−", "-"))
    if found and found[1] in UNITS and found[3] in UNITS:
        before, after = UNITS[found[1]], UNITS[found[3]]
        if not (before and after and before != after) and not re.search(
            r"[1-9]\d*,\d{3}$", found[2]
        ):
            return float(found[2].replace(",", ".")), before or after
    raise InputError(f"The time '{text}' cannot be read. {REMEDY}")


def _factor(own: str, unit: str | None, text: str) -> float:
    if not own or unit is None:
        return 1.0
    if not unit:
        raise InputError(
            f"The time '{text}' has a unit, but the model's times were plain numbers, so the two "
            "cannot be compared. Give a plain number in the training sheet's unit."
        )
    return HOURS[own] / HOURS[unit]


def _dates(typed: pd.Series) -> pd.Series:
    """Year first, or day and month in whichever order alone fits every date."""
    even = typed.str.replace(r"^(\d+)[/.-](\d+)[/.-]", r"\1-\2-", regex=True)
    orders = [f"{order}-{year}" for order in ("%d-%m", "%m-%d") for year in ("%Y", "%y")]
    formats = [
        "ISO8601",
        *(order + clock for order in orders for clock in ("", " %H:%M", " %H:%M:%S")),
    ]
    readings = [pd.to_datetime(even, format=form, errors="coerce", utc=True) for form in formats]
    whole = [dates for dates in readings if dates.count() == typed.count()]
    if not whole:
        odd = typed[typed.notna() & max(readings, key=pd.Series.count).isna()]
        raise InputError(f"The time '{odd.iloc[0]}' is not a date like the others. {REMEDY}")
    if any(not dates.equals(whole[0]) for dates in whole):
        raise InputError(
            f"The date '{typed.dropna().iloc[0]}' could be day first or month first. "
            "Write dates year first, like 2024-03-01."
        )
    return whole[0]
