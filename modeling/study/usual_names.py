"""The usual names of a sample sheet's columns."""

from collections.abc import Collection, Iterable

import pandas as pd

from modeling.header import column_key

ID_COLUMNS = ["sample", "sample_id", "sampleid", "sample_name", "samplename", "samples"]
LABEL_COLUMNS = ["outcome", "subject", "host", "pathogen", "batch", "holdout_group"]
NUMBER_COLUMNS = ["load", "health"]
STANDARD_COLUMNS = [*LABEL_COLUMNS, *NUMBER_COLUMNS, "time"]
ROLES = ["sample", *STANDARD_COLUMNS]

TIME_UNITS = {
    **dict.fromkeys(["timepoint", "time_point"], ""),
    **dict.fromkeys(["day", "days", "dpi", "day_post_infection", "days_post_infection"], " d"),
    **dict.fromkeys(["hour", "hours", "hpi", "hours_post_infection"], " h"),
    **dict.fromkeys(["week", "weeks"], " wk"),
}
USUAL_NAMES = {  # the earlier wins
    "outcome": ["condition", "group", "class", "label"],
    "subject": ["subject_id", "patient", "patient_id", "participant", "participant_id"],
    "host": ["species", "organism"],
    "time": list(TIME_UNITS),
}
STANDS_IN = "the column '{}' stands for it."
AS_TYPED = "{} (as typed)"  # a column whose standard name went to another
CHOSEN = "Chosen for the column"
PLAIN_NUMBER = r"[-+]?\d+(?:[.,]\d+)?"


def stands_in(column: str, notes: Iterable[str]) -> bool:
    """Whether a study's notes say that a standard column is a copy of this one."""
    return any(note.endswith(STANDS_IN.format(column)) for note in notes)


def guess_roles(sheet: pd.DataFrame, settled: Collection[str]) -> tuple[dict[str, str], list[str]]:
    """The column with a usual name for each empty standard one, and a note for each."""
    names = {column_key(name): name for name in sheet if sheet[name].notna().any()}
    if "month" in names:  # then these are parts of a date
        names = {key: name for key, name in names.items() if key not in ("day", "hour")}
    guesses, notes = {}, []
    for standard, usual in USUAL_NAMES.items():
        found = [names[key] for key in usual if key in names]
        if standard in names or standard in settled or not found:
            continue
        if standard == "time" and (
            len(found) > 1 or not sheet[found[0]].dropna().str.contains(r"\d").all()
        ):
            notes.append(
                f"The column '{found[0]}' was not taken as the time, as it holds words "
                "or has a rival. To use one column as the time, head it 'time'."
            )
            continue
        guesses[standard] = found[0]
        notes.append(f"With no column '{standard}', {STANDS_IN.format(found[0])}")
    return guesses, notes


def with_time_unit(column: pd.Series) -> pd.Series:
    """Plain numbers under a heading such as 'day' get its unit."""
    unit = TIME_UNITS.get(column_key(str(column.name)), "")
    return column.mask(column.str.fullmatch(PLAIN_NUMBER), column + unit)
