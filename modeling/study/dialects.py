"""What is particular to each tool's table. Each function leaves other tables as they are."""

import re
from dataclasses import replace
from itertools import takewhile

from modeling.delimited import Cells, File, bare_name, read_text, text_cells
from modeling.errors import InputError
from modeling.header import HEADS_NAMES, HeaderTest, column_key, looks_numeric
from modeling.identifiers import name_genes
from modeling.numerals import MISSING_NUMBERS
from modeling.study import geo
from modeling.study.layout import UNASSIGNED_READS, Layout
from modeling.wording import count

# Where the header is not the first full row: a sign of the tool, and a name in its header.
HEADERS = {
    r"#1\.[23]\b": {"id", "name"},
    r"olinkid[\s\",;]+oid\d": {"assay"},
    r".*\bbiochemical\b": {"biochemical"},
}
MAXQUANT_BLOCKS = ("lfq intensity ", "reporter intensity corrected ", "intensity ")
MAXQUANT_FLAGS = ("reverse", "potential_contaminant", "contaminant", "only_identified_by_site")
OLINK_ROWS = ("uniprot_id", "olinkid", "lod", "missing_data_freq", "normalization", "unit")
OLINK_LIMITS = ("max_lod", "plate_lod", "lloq", "uloq", "assay_warning", "panel")
OLINK_COLUMNS = r"plate_id|qc_|.*_ctrl"
FAILED = r"#[A-Z]|<|-?[Ii]nf$"  # in place of a number, and no sample's name: #DIV/0!, <LOD, Inf


def read_layout(file: File, sheet: list[str]) -> Layout:
    text = read_text(file)
    if geo.is_series_matrix(text):
        cells, described = geo.read_series_matrix(file.name, text)
        if not len(cells.rows):
            raise InputError(geo.NO_VALUES.format(file.name))
        return Layout(cells, in_rows=False, described=described)
    layout = Layout(text_cells(file.name, _padded(text), _header_test(text[: 2**18])))
    for dialect in (_gct, _maxquant, _olink_wide, _metabolon, _feature_counts):
        layout = dialect(layout)
    return _htseq(_salmon(layout, file), file, sheet)


def _header_test(top: str) -> HeaderTest | None:
    for sign, names in HEADERS.items():
        if re.search(f'^[ "]*{sign}', top, re.IGNORECASE | re.MULTILINE):
            return lambda row: bool(names.intersection(map(column_key, row)))
    return None


def _padded(text: str) -> str:
    """MaxQuant's rows can lose their last, empty cells. Those after 'id' are never read."""
    if not text.startswith("Protein IDs\t"):
        return text
    lines = re.split(r"\r\n?|\n", text)
    header = lines[0].split("\t")
    least = header.index("id") if "id" in header else len(header)
    short = [
        len(header) - 1 - tabs if tabs >= least else 0 for tabs in (x.count("\t") for x in lines)
    ]
    return "\n".join(line + "\t" * lost for line, lost in zip(lines, short, strict=True))


def _gct(layout: Layout) -> Layout:
    cells = layout.cells
    above = [filled for row in cells.above if (filled := " ".join(row).split())]
    if len(above) < 2 or above[-2][0] not in ("#1.2", "#1.3"):
        return layout
    sizes = [int(size) for size in above[-1] if size.isdecimal()]
    rows, samples, annotations, labels = [*sizes, 1, 0, 0, 0][:4]
    if (len(cells.rows), len(cells.header)) != (rows + labels, 1 + annotations + samples):
        raise InputError(
            f"{cells.file}, row 2, promises {count(rows, 'molecule')} and "
            f"{count(samples, 'sample')}, but the table under it has another size. "
            "Download it again, or correct that row."
        )
    layout = replace(layout, in_rows=False).without_columns(
        range(1, 1 + annotations), "columns about the molecules were left out"
    )
    return layout.with_label_rows([row < labels for row in range(len(cells.rows))])


def is_maxquant_header(row: list[str]) -> bool:
    has_values = any(name.lower().startswith(MAXQUANT_BLOCKS) for name in row)
    return has_values and "majority_protein_ids" in map(column_key, row)


def _maxquant(layout: Layout) -> Layout:
    cells = layout.cells
    header = [name.lower() for name in cells.header]
    blocks = [block for block in MAXQUANT_BLOCKS if any(n.startswith(block) for n in header)]
    if "majority_protein_ids" not in cells.keys and MAXQUANT_BLOCKS[0] not in blocks:
        return layout
    if not blocks or "ratio_h_l" in cells.keys:
        raise InputError(
            f"{cells.file} is from MaxQuant, but has SILAC ratios or no intensities by sample. "
            "Save the proteins' names and one column for each sample as a file of its own."
        )
    flags = [cells.column(cells.keys.index(key)) for key in MAXQUANT_FLAGS if key in cells.keys]
    flagged = ["+" in marks for marks in zip(*flags, strict=True)]
    columns = [i for i, name in enumerate(header) if name.startswith(blocks[0])]
    names = cells.keys.index("protein_ids") if "protein_ids" in cells.keys else 0
    samples = [cells.header[i][len(blocks[0]) :] for i in columns]
    kept = replace(cells.with_columns([names, *columns]), header=["protein", *samples])
    block = cells.header[columns[0]][: len(blocks[0]) - 1]
    layout = Layout(kept, in_rows=False, zero_is_missing=True)
    layout = layout.noting(f"the values are MaxQuant's '{block}' columns, with 0 as missing.")
    why = "reverse hits, contaminants and groups only identified by site were left out"
    return layout.without_rows(flagged, why)


def _olink_wide(layout: Layout) -> Layout:
    cells = layout.cells
    keys = [column_key(name) for name in cells.column(0)] if cells.keys[0] == "assay" else []
    if "olinkid" not in keys:
        return layout
    checks = [i for i, key in enumerate(cells.keys) if re.match(OLINK_COLUMNS, key)]
    layout = replace(layout, in_rows=True).without_columns(checks, "quality checks were left out")
    others = [key.startswith((*OLINK_ROWS, *OLINK_LIMITS)) for key in keys]
    return layout.without_rows(others, "rows about the assays were left out")


def is_metabolon_header(row: list[str]) -> bool:
    return "BIOCHEMICAL" in row


def _metabolon(layout: Layout) -> Layout:
    """Rows above the header describe the samples, with their keys over the last annotation."""
    cells = layout.cells
    above = [row for row in cells.above if not row[:1] or not row[0]]
    lines = {column_key(next(filter(None, row))): row for row in above if any(row)}
    ids = lines.get("client_identifier") or lines.get("sample_name")
    if "biochemical" not in cells.keys or not ids:
        return layout
    start, *_, last = (position for position, cell in enumerate(ids) if cell)
    samples, width = ids[start + 1 : last + 1], len(cells.header)
    if last + 1 != width:
        raise InputError(
            f"{cells.file} has columns with no sample id above them, or empty columns. Delete them."
        )
    columns = [cells.keys.index("biochemical"), *range(start + 1, width)]
    kept = replace(cells.with_columns(columns), header=["metabolite", *samples])
    others = [(row + [""] * width)[start:width] for row in lines.values() if row is not ids]
    if cells.keys[start].startswith("group") and "group" not in lines:
        others.append(["group", *cells.header[start + 1 :]])
    described = [list(row) for row in zip(["sample", *samples], *others, strict=True)]
    note = f"metabolites are named by BIOCHEMICAL, and samples by {ids[start]}."
    return Layout(kept, in_rows=False, described=described).noting(note)


def _feature_counts(layout: Layout) -> Layout:
    keys = layout.cells.keys
    if keys[:6] != ["geneid", "chr", "start", "end", "strand", "length"]:
        return layout
    return replace(layout, in_rows=False, one_sample=len(keys) == 7)


def _salmon(layout: Layout, file: File) -> Layout:
    """One sample's quantification, by salmon, kallisto or RSEM."""
    cells = layout.cells
    counts = [key for key in ("numreads", "est_counts", "expected_count") if key in cells.keys]
    if not counts or "tpm" not in cells.keys:
        return layout
    column = cells.keys.index(counts[0])
    layout = _one_sample(cells.with_columns([0, column]), file)
    return layout.noting(f"the values are the column '{cells.header[column]}'.")


def _htseq(layout: Layout, file: File, sheet: list[str]) -> Layout:
    """Genes and one sample's counts, with no header."""
    cells = layout.cells
    if cells.keys[0] == "n_unmapped":
        raise InputError(
            f"{cells.file} has STAR's counts for three kinds of strandedness. Keep the genes' "
            "rows and your library's column, under a header that names the sample."
        )
    if len(cells.header) != 2 or layout.in_rows is not None:
        return layout
    name, value = cells.header
    is_count = looks_numeric(value) or value.lower() in MISSING_NUMBERS or re.match(FAILED, value)
    if not name or cells.keys[0] in HEADS_NAMES:
        return layout
    if not is_count and (value in sheet or not name_genes([name])):  # a gene heads no column
        return layout
    if value in sheet and UNASSIGNED_READS[0] not in cells.column(0):
        return layout
    # A first gene with no count looks like a title, but a title has spaces.
    uncounted = takewhile(lambda row: re.fullmatch(r"[^\s#]+\t", "\t".join(row)), cells.above[::-1])
    cells = cells.with_header_as_row(len(list(uncounted)))
    return _one_sample(cells, file).noting("its first row is not a header.")


def _one_sample(cells: Cells, file: File) -> Layout:
    named = replace(cells, header=["molecule", bare_name(file).stem.strip()])
    return Layout(named, in_rows=False, one_sample=True).noting("the sample has the file's name.")
