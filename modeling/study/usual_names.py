"""The usual names of a sample sheet's columns."""

from collections.abc import Iterable

import pandas as pd

from modeling.header import column_key

ID_COLUMNS = ["sample", "sample_id", "sampleid", "sample_name", "samplename", "samples"]
LABEL_COLUMNS = ["outcome", "subject", "host", "pathogen", "batch", "holdout_group"]
NUMBER_COLUMNS = ["load", "health"]
STANDARD_COLUMNS = [*LABEL_COLUMNS, *NUMBER_COLUMNS, "time"]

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
PLAIN_NUMBER = r"[-+]?\d+(?:[.,]\d+)?"


def stands_in(column: str, notes: Iterable[str]) -> bool:
    """Whether a study's notes say that a standard column is a copy of this one."""
    return any(note.endswith(STANDS_IN.format(column)) for note in notes)


def with_standard_columns(sheet: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Absent standard columns, copied from those with a usual name, and a note for each."""
    names = {column_key(name): name for name in sheet if sheet[name].notna().any()}
    if "month" in names:  # then these are parts of a date
        names = {key: name for key, name in names.items() if key not in ("day", "hour")}
    notes = []
    for standard, usual in USUAL_NAMES.items():
        found = [key for key in usual if key in names]
        if standard in sheet or not found:
            continue
        column = sheet[names[found[0]]]
        if standard == "time":
            if len(found) > 1 or not column.dropna().str.contains(r"\d").all():
                notes.append(
                    f"The column '{column.name}' was not taken as the time, as it holds words "
                    "or has a rival. To use one column as the time, head it 'time'."
                )
                continue
            column = column.mask(column.str.fullmatch(PLAIN_NUMBER), column + TIME_UNITS[found[0]])
        sheet = sheet.assign(**{standard: column})
        notes.append(f"With no column '{standard}', {STANDS_IN.format(names[found[0]])}")
    return sheet, notes
