"""Finding the delimiter and the header among a file's first rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

Rows = list[list[str]]
HeaderTest = Callable[[list[str]], bool]

DELIMITERS = "\t;,"  # a tie goes to the earlier: commas are also decimal marks
TOP_ROWS = 60  # the header is looked for among these
HEADS_NAMES = {
    *("gene", "gene_id", "molecule", "id", "name", "source", "from"),
    *("sample", "sample_id", "sampleid", "sample_name"),
}


def column_key(name: str) -> str:
    """A column's name apart from case and punctuation: 'Sample ID' is `sample_id`."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def looks_numeric(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+−]?[.,]?\d[-+.,\deE\u00a0\u202f’]*|NA|NaN|", cell))


def split_top(text: str) -> tuple[str, Rows]:
    """The delimiter that gives most rows the same number of cells, and the first rows."""
    lines = list(islice(io.StringIO(text[: 2**21], newline=None), TOP_ROWS))
    tries: dict[str, Rows] = {delimiter: [] for delimiter in DELIMITERS}
    for delimiter in DELIMITERS:
        with suppress(csv.Error):  # a wide table's whole row is too long to be one cell
            rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            tries[delimiter] = [[cell.strip() for cell in row] for row in rows]
    delimiter = max(tries, key=lambda d: _usual_width(tries[d])[1])
    return delimiter, tries[delimiter]


def find_header(top: Rows, is_header: HeaderTest | None) -> tuple[int, list[str]]:
    """The header's position, and a name for every column under it.

    It is the first row that `is_header` accepts, or else the first that is not a title.
    """
    filled = [1 + sum(map(bool, row[1:])) if any(row) else 0 for row in top]
    full = [i for i, cells in enumerate(filled) if 2 * cells > max(filled)]
    named = [i for i in full if is_header and is_header(top[i])]
    width = _usual_width(top)[0]
    start = [*named, *(i for i in full if len(top[i]) >= width), *full][0]
    above = [
        i for i in range(start) if filled[i] > 1 and (i == start - 1 or filled[i] == width - 1)
    ]
    if not named and above and _holds_values(top[start]) and len(top[above[-1]]) < width:
        start = above[-1]  # a short row of names, with only numbers below, is no title
    return start, fit_header(top[start], [row for row in top[start + 1 :] if any(row)])


def heads_names(cell: str) -> bool:
    return column_key(cell) in HEADS_NAMES


def _holds_values(row: list[str]) -> bool:
    return bool(row[0]) and not heads_names(row[0]) and looks_numeric(row[-1])


def fit_header(header: list[str], body: Rows) -> list[str]:
    """A name for every column of the rows under it."""
    width = _usual_width(body)[0] or len(header)
    if len(header) != width - 1:
        return header if any(header[width:]) else header[:width]
    if not any(row[-1] for row in body if len(row) == width):  # every row ends in a delimiter
        if not header[-1]:  # so does the header
            return [*fit_header(header[:-1], [row[:-1] for row in body]), ""]
        return [*header, ""]
    if body[0][0] == "1" or not heads_names(header[0]):
        return ["", *header]  # R's write.table gives the column of row names no header
    return header


def _usual_width(rows: Rows) -> tuple[int, int]:
    """The commonest number of cells above one, and how many rows have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1 and any(row))
    return max(widths.items(), key=lambda pair: pair[::-1], default=(0, 0))
