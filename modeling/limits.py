"""How large a file may be. Each limit is checked before the memory is spent."""

import zipfile

from modeling.errors import InputError

MAX_MEGABYTES = 500  # for one file, unpacked
MAX_ROWS = 5_000_000  # a long table has a row for each value
MAX_COLUMNS = 200_000
MAX_CELLS = 100_000_000
MAX_UNPACKED = 4 * 10**9  # bytes, for a whole zip
MAX_MEMBERS = 20_000
MAX_PACKING = 300  # times smaller; tables shrink by less, and only padding by more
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


def check_zip(file: str, archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    size = sum(member.file_size for member in members)
    if size > MAX_UNPACKED:
        raise InputError(f"{file} unpacks to over {MAX_UNPACKED // 10**9} GB, which is the limit.")
    if len(members) > MAX_MEMBERS:
        raise InputError(f"{file} holds over {MAX_MEMBERS:,} files, which is the limit.")
    if size > 50 * 10**6 + MAX_PACKING * sum(member.compress_size for member in members):
        raise InputError(f"{file} unpacks to over {MAX_PACKING} times its size, unlike real data.")
    # Other methods are unpacked whole, whatever size the zip claims for them.
    if {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise InputError(f"{file} is packed in an unusual way. Zip it again with usual settings.")
