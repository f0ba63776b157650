"""How large a file may be. Each limit is checked before the memory is spent."""

from modeling.errors import InputError

MAX_MEGABYTES = 500  # for one file, unpacked
MAX_ROWS = 5_000_000  # a long table has a row for each value
MAX_COLUMNS = 200_000
MAX_CELLS = 100_000_000
REMEDY = "Leave out molecules that were barely detected"


def check_bytes(file: str, size: int) -> None:
    if size > MAX_MEGABYTES * 10**6:
        raise InputError(
            f"{file} is over the limit of {MAX_MEGABYTES} MB a file, unpacked. "
            f"{REMEDY}, or round the values."
        )


def check_shape(file: str, rows: int, columns: int) -> None:
    for size, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise InputError(
                f"{file} has {size:,} {what}, over the limit of {limit:,}. "
                f"{REMEDY}, or add up single cells by sample."
            )
