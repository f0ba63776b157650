"""Setting a table's measurements apart from what describes its molecules and its samples."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from modeling.delimited import Cells
from modeling.header import Rows, column_key
from modeling.study.sample_ids import match_ids
from modeling.study.usual_names import ID_COLUMNS, STANDARD_COLUMNS, USUAL_NAMES
from modeling.wording import examples

# About a molecule, though they may hold numbers. Columns of text need no list.
ANNOTATIONS = {
    *("chr", "chrom", "chromosome", "start", "end", "strand", "length", "width", "gene_length"),
    *("entrez", "entrezid", "entrez_id", "entrez_gene_id", "ncbi_tax_id", "taxid", "tax_id"),
    *("first_protein_description", "n_sequences", "n_proteotypic_sequences"),
    *("precursor_charge", "proteotypic", "mz", "m_z", "rt", "retention_time", "mass"),
}
ABOUT_SAMPLES = {
    *STANDARD_COLUMNS,
    *(name for names in USUAL_NAMES.values() for name in names),
    *("sex", "gender", "treatment", "tissue", "genotype", "diet", "status", "diagnosis"),
    *("disease", "phenotype", "replicate"),
}
SAMPLE_HEADINGS = [*ID_COLUMNS, "subject", *USUAL_NAMES["subject"]]
UNASSIGNED_READS = (
    *("__no_feature", "__ambiguous", "__too_low_aqual", "__not_aligned"),
    "__alignment_not_unique",
)


@dataclass(frozen=True)
class Layout:
    """A table's cells, and what is known of them so far."""

    cells: Cells
    in_rows: bool | None = None  # where the samples are; once known, the first column is the names
    described: Rows = field(default_factory=list)  # a sample sheet, header first
    notes: tuple[str, ...] = ()
    zero_is_missing: bool = False
    one_sample: bool = False  # from a tool that writes a file for each sample

    def noting(self, note: str) -> "Layout":
        return replace(self, notes=(*self.notes, note))

    def without_columns(self, positions: Sequence[int], why: str) -> "Layout":
        if not positions:
            return self
        kept = np.delete(np.arange(len(self.cells.header)), positions)
        names = examples([self.cells.header[position] for position in positions], 6)
        return replace(self, cells=self.cells.with_columns(kept)).noting(f"{why}: {names}.")

    def without_rows(self, dropped: Sequence[bool], why: str) -> "Layout":
        if not any(dropped):
            return self
        names = examples(np.array(self.cells.column(0), dtype=object)[np.array(dropped)])
        return replace(self, cells=self.cells.without_rows(dropped)).noting(f"{why}: {names}.")

    def with_label_rows(self, labels: Sequence[bool]) -> "Layout":
        """With these rows taken as a description of the samples in the columns."""
        if not any(labels):
            return self
        rows = self.cells.without_rows([not label for label in labels])
        columns = [[name, *rows.column(i)] for i, name in enumerate(rows.header)]
        described = [["sample", *columns[0][1:]], *(row for row in columns[1:] if any(row[1:]))]
        layout = replace(self, in_rows=False, described=self.described or described)
        return layout.without_rows(labels, "rows that describe the samples")


def about_samples(names: Sequence[str]) -> list[bool]:
    """Age alone may be a measurement; beside an outcome or the like, it is not."""
    keys = [column_key(name) for name in names]
    known = ABOUT_SAMPLES | {"age"} if ABOUT_SAMPLES.intersection(keys) else ABOUT_SAMPLES
    return [key in known for key in keys]


def tidy(layout: Layout, sheet: list[str]) -> Layout:
    """What holds for the tables of any tool, unless their samples are in rows."""
    cells = layout.cells
    names = cells.column(0)
    if layout.in_rows or _rows_are_samples(layout, names, sheet):
        return layout
    own = match_ids(cells.header, sheet)
    annotations = [
        position
        for position, key in enumerate(cells.keys)
        if position and key in ANNOTATIONS and cells.header[position] not in own
        # Behind R's row numbers, Entrez ids are the names.
        if not (position == 1 and key.startswith("entrez") and not cells.header[0])
    ]
    layout = layout.without_columns(annotations, "columns about the molecules were left out")
    unassigned = [name.lower() in UNASSIGNED_READS for name in names]
    layout = layout.without_rows(unassigned, "reads assigned to no gene were left out")
    if "clade_name" in cells.keys and len({name.count("|") for name in names}) > 1:
        layout = layout.noting("all ranks are kept, so each clade is also counted in its parents.")
    return layout.with_label_rows(about_samples(layout.cells.column(0)))


def headed_as_samples(cells: Cells, named_by: int) -> bool:
    """With no sheet to say so. 'Class' and 'group' do not tell: lipids have them too."""
    told = {"outcome", "condition"}.intersection(cells.keys)
    return cells.keys[named_by] in SAMPLE_HEADINGS or bool(told)


def _rows_are_samples(layout: Layout, names: list[str], sheet: list[str]) -> bool:
    if layout.in_rows is not None:
        return layout.in_rows
    if sheet:
        header = layout.cells.header
        share = len(match_ids(header, sheet)) / len(header)
        if share > len(sheet) / max(len(names), 1):  # too many to be the samples, and slow to try
            return False
        return not share or len(match_ids(names, sheet)) / len(names) > share
    # MetaboAnalyst heads the corner 'Sample' either way round, and puts the labels first.
    return headed_as_samples(layout.cells, 0) and not about_samples(names[:1])[0]
