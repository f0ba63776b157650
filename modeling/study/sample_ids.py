"""Matching a table's sample ids to the sheet's, after R or Excel has respelt them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from modeling.errors import InputError
from modeling.wording import examples

Spelling = Callable[[str], str]

FILE_ENDINGS = (
    r"^lfq intensity |(\.(bam|sam|raw|d|mzml|wiff|dia|genes)"
    r"|[._](sorted|htseq|counts?|profile|quant)|[._]?aligned(\.sortedbycoord)?\.out)+$"
)


def match_ids(table_ids: Iterable[str], sheet_ids: Iterable[str]) -> dict[str, str]:
    """Each table id's id in the sheet. A respelt id matches only if no other could."""
    table, sheet = set(table_ids), set(sheet_ids)
    matched = {name: name for name in table & sheet}
    respellings: list[tuple[Spelling, Spelling]] = [
        (str.casefold, str.casefold),
        (str.casefold, _as_r_writes),
        (_as_r_writes, str.casefold),
        (_as_number, _as_number),
        (_without_path, _without_path),
    ]
    for in_table, in_sheet in respellings:
        if len(matched) == min(len(table), len(sheet)):
            break
        ours, theirs = _unambiguous(table, in_table), _unambiguous(sheet, in_sheet)
        taken = set(matched.values())
        pairs = [(ours[key], theirs[key]) for key in ours.keys() & theirs.keys()]
        matched |= {name: to for name, to in pairs if name not in matched and to not in taken}
    return matched


def samples_in_rows(name: str, rows: list[str], columns: list[str], sheet: list[str]) -> bool:
    """Whether the sheet's samples are a table's rows, rather than its columns."""
    for answer, ids, others in ((True, rows, columns), (False, columns, rows)):
        # The others could not do as well however they were respelt, which is slow for many.
        if len(set(sheet).intersection(ids)) * len(others) > len(sheet) * len(ids):
            return answer
    in_rows, in_columns = (len(match_ids(ids, sheet)) / len(ids) for ids in (rows, columns))
    if not in_rows and not in_columns:
        raise InputError(
            f"None of the samples in the sample sheet is in {name}. The sheet has "
            f"{examples(sheet)}; the table has columns {examples(columns)} and rows "
            f"{examples(rows)}. Use the same sample ids in both, or check that they belong to "
            "the same study."
        )
    if in_rows == in_columns:
        raise InputError(
            f"Both the rows and the columns of {name} are named like the samples "
            f"({examples(sheet)}). Give the samples or the molecules other names."
        )
    return in_rows > in_columns


def _unambiguous(ids: set[str], spelling: Spelling) -> dict[str, str]:
    keys = {name: spelling(name) for name in ids}
    uses = Counter(keys.values())
    return {key: name for name, key in keys.items() if uses[key] == 1}


def _as_r_writes(name: str) -> str:
    """R's make.names: 1-ctrl becomes X1.ctrl."""
    prefix = "" if re.match(r"[^\W\d_]|\.(?!\d)", name) else "x"
    return prefix + re.sub(r"[^\w.]", ".", name).casefold()


def _without_path(name: str) -> str:
    """Tools name a sample by its file: run/S1.sorted.bam is S1."""
    path = re.fullmatch(r".*[/\\](.*\.[A-Za-z]+)", name)
    return re.sub(FILE_ENDINGS, "", (path[1] if path else name).casefold())


def _as_number(name: str) -> str:
    """Excel saves 007 as 7, which R then heads X7."""
    number = re.fullmatch(r"X?0*(\d+)", name)
    return number[1] if number else name
