"""Cells of text as numbers, whichever way decimals and thousands are written."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from modeling.errors import InputError

BLANKS = ["", "na", "n/a", "#n/a", "<na>", "nan", "null"]
# In a column of words these could mean something. 'ND' and '<LOD' are not here: they mean low.
MISSING_NUMBERS = [*BLANKS, "n.a.", "none", "missing", "-", "--", "–", "—", ".", "?"]

NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
NUMBER_WITH_MARKS = r"^[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?$"
SPACED = "[\u00a0\u202f’](\\d{3})"  # French and Swiss thousands
THOUSANDS = {
    ",": r"^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$",
    ".": r"^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$",
}
PIECE = 10**6  # cells

Place = Callable[[int], str]  # a cell's position -> its file, row and column, in words


def parse_numbers(text: pa.Array, delimiter: str, place: Place) -> tuple[np.ndarray, np.ndarray]:
    """The cells as floats with NaN for missing, and a mask of those that are not finite numbers."""
    if delimiter != ";":  # with semicolons, 1.234 may be over a thousand
        with suppress(pa.ArrowInvalid):
            return _plain_numbers(text)
    text = _without_missing(text)
    plain = pc.replace_substring_regex(pc.replace_substring(text, "−", "-"), SPACED, r"\1")
    plain = _with_decimal_points(plain, delimiter, place)
    return _as_floats(_null_where(pc.invert(pc.match_substring_regex(plain, NUMBER)), plain), text)


def _plain_numbers(text: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """A piece at a time, as each step copies its cells."""
    numbers, unreadable = np.empty(len(text)), np.empty(len(text), dtype=bool)
    for start in range(0, len(text), PIECE):
        piece = slice(start, start + PIECE)
        given = _without_missing(text[piece])
        numbers[piece], unreadable[piece] = _as_floats(given, given)
    return numbers, unreadable


def _without_missing(text: pa.Array) -> pa.Array:
    return _null_where(pc.is_in(pc.ascii_lower(text), pa.array(MISSING_NUMBERS)), text)


def _as_floats(plain: pa.Array, given: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    numbers = plain.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return numbers, _mask(given.is_valid()) & ~np.isfinite(numbers)


def refuse_thousands_points(text: pa.Array, numbers: np.ndarray, place: Place) -> None:
    """Among counts that are all under 1,000, a 1.909 is likelier a German 1,909 than a fraction."""
    if (numbers >= 1000).any() or 2 * np.count_nonzero(numbers % 1 > 0) >= np.sum(numbers > 0):
        return
    points = _mask(pc.match_substring(text, ".")) & np.isfinite(numbers)
    grouped = pc.match_substring_regex(text.filter(points), THOUSANDS["."])
    if pc.all(grouped).as_py() and 2 * points.sum() < np.sum(numbers > 0):
        first = int(points.argmax())
        raise _ambiguous(place(first), text[first].as_py())


def _ambiguous(place: str, cell: str) -> InputError:
    return InputError(
        f"{place}: '{cell}' could have a decimal mark or a thousands separator. "
        "Save the file with commas between cells, decimal points and no thousands separators."
    )


def not_a_number(place: str, cell: str) -> InputError:
    if cell.casefold().lstrip("+-") in ("inf", "infinity"):
        return InputError(
            f"{place}: '{cell}' is infinite, which often comes from the logarithm of zero. "
            "Give the values before the logarithm, or leave the cell empty."
        )
    return InputError(
        f"{place}: '{cell[:40]}' is not a number. "
        "Replace it with a number, or leave the cell empty if the value is missing."
    )


def number_column(column: pd.Series, file: str, delimiter: str) -> pd.Series:
    """A column of text, indexed by row number, as floats."""

    def place(position: int) -> str:
        return f"{file}, row {column.index[position]}, column '{column.name}'"

    values, unreadable = parse_numbers(pa.array(column.tolist(), pa.string()), delimiter, place)
    if unreadable.any():
        first = int(unreadable.argmax())
        raise not_a_number(place(first), column.iloc[first])
    return pd.Series(values, index=column.index, name=column.name)


def _with_decimal_points(text: pa.Array, delimiter: str, place: Place) -> pa.Array:
    """A mark is the decimal one if any cell uses it in a way that cannot mean thousands."""
    numbers = _null_where(pc.invert(pc.match_substring_regex(text, NUMBER_WITH_MARKS)), text)
    has = {mark: _mask(pc.match_substring(numbers, mark)) for mark in THOUSANDS}
    if not has[","].any() and (delimiter != ";" or not has["."].any()):
        return numbers
    decimal = {
        mark: has[mark] & ~_mask(pc.match_substring_regex(numbers, grouped))
        for mark, grouped in THOUSANDS.items()
    }
    marks = [mark for mark in THOUSANDS if decimal[mark].any()]
    if len(marks) == 2:
        odd = int(min(decimal.values(), key=np.sum).argmax())
        raise InputError(
            f"{place(odd)}: '{text[odd]}' has a different decimal mark from other cells. "
            "Use points throughout, or commas throughout."
        )
    if not marks:
        marks = _likely_decimal_mark(numbers, has, delimiter)
    if not marks:
        first = int((has[","] | has["."]).argmax())
        raise _ambiguous(place(first), text[first].as_py())
    thousands = "," if marks == ["."] else "."
    return pc.replace_substring(pc.replace_substring(numbers, thousands, ""), ",", ".")


def _likely_decimal_mark(
    numbers: pa.Array, has: dict[str, np.ndarray], delimiter: str
) -> list[str]:
    """When every mark has three digits after it. Empty if the cells do not settle it."""
    for mark, other in (",.", ".,"):
        if pc.any(pc.greater(pc.count_substring(numbers, mark), 1)).as_py():
            return [other]  # 1,234,567
    # Thousands separators would leave the numbers under 1,000 bare; three decimals leave none.
    everywhere = [mark for mark in has if has[mark].sum() == len(numbers) - numbers.null_count]
    return everywhere if delimiter == ";" else []


def _null_where(condition: pa.Array, text: pa.Array) -> pa.Array:
    return pc.if_else(condition, None, text)


def _mask(condition: pa.Array) -> np.ndarray:
    return condition.fill_null(False).to_numpy(zero_copy_only=False)
