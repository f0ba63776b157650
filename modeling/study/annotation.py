"""A user's annotation table: what each probe, feature or OTU id is to be called."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from modeling.delimited import File, as_file, read_text, text_cells
from modeling.errors import InputError
from modeling.header import Rows, column_key, looks_numeric
from modeling.numerals import BLANKS
from modeling.wording import count, examples

FILE_NAME = re.compile(r"(?:^|_)(?:annot(?:ations?)?|probes|platform|taxonomy|gpl\d+)(?:_|$)")
IDS = re.compile(
    r"(?:probe|probe_?set|feature|otu|asv|array_address|compound|metabolite|peak|spot)_?(?:id|name)"
    r"|probe|probe_?set|feature|otu|asv|peak|given|id_ref|id|gene_?id|ensembl(?:_gene)?(?:_id)?"
    r"|gene_stable_id|transcript_id|protein_id|accession|entry|uniprot(?:_id)?"
)
TAXA = "taxon|taxonomy|lineage|consensus_?lineage"
# The best kind of name comes first. In a GEO platform table, NAME is the probe's own.
NAMES = (
    "(?:gene|hgnc|mgi)?_?symbols?|ilmn_gene",
    "gene_assignment",
    TAXA,
    "(?:external_)?gene_?names?|(?:metabolite|compound|biochemical|chemical)(?:_name)?",
    "gene|entrez(?:_gene)?(?:_?id)?",
    "name",
)
RANKS = ("domain", "kingdom", "phylum", "class", "order", "family", "genus", "species")
NO_TAXON = re.compile(r"|na|(?:uncultured|unclassified|unassigned|unidentified|unknown).*", re.I)
GEO_REMARK = re.compile(r"^(?:[!^].*|#[^\t\n]* =[^\t\n]*)$", re.M)


def read_annotation(path: str | File) -> pd.DataFrame:
    """Columns `given` and `name`. An id with no name, or with several, is left out."""
    file = as_file(path)
    cells = text_cells(file.name, _without_remarks(read_text(file)), _is_header)
    if len(cells.header) < 2:
        raise InputError(f"{file.name} needs a column of ids and a column of names. Add them.")
    if not any(_name_columns(cells.keys)) and len(cells.header) > 2:
        raise InputError(
            f"It is not clear which column of {file.name} holds the names: it has "
            f"{examples(cells.header, 8)}. Call that column 'name' or 'symbol'."
        )
    columns = next(filter(None, _name_columns(cells.keys)), [1])
    others = [at for at in range(len(cells.keys)) if at not in columns]
    at = next((at for at in others if IDS.fullmatch(cells.keys[at])), others[0] if others else 0)
    given, names, key = cells.series(at), cells.series(columns[0]), cells.keys[columns[0]]
    if key in RANKS or re.fullmatch(TAXA, key):
        lineages = zip(*map(cells.column, columns), strict=True)
        names = _taxa(given, [";".join(ranks) for ranks in lineages])
    else:
        names = names.map(lambda cell: _only_name(cell, key == "gene_assignment"))
    pairs = pd.DataFrame({"given": given, "name": names}, dtype=str)
    pairs = pairs[(pairs != "").all(axis=1) & ~given.str.startswith("#")].drop_duplicates()
    pairs = pairs.drop_duplicates("given", keep=False).reset_index(drop=True)
    if pairs.empty:
        raise InputError(
            f"{file.name} gives no id a name of its own in the column "
            f"'{cells.header[columns[0]]}'. Give each id one row, with one name."
        )
    pairs.attrs = {"file": file.name, "column": cells.header[columns[0]]}
    return pairs


def is_annotation(name: str, rows: Rows) -> bool:
    """By a file's name and first rows. A table of measurements may have names beside its ids."""
    if any(row[0].lower().startswith(("^platform", "^annotation", "!platform")) for row in rows):
        return True
    rows = [row for row in rows if len(row) > 1]
    named = bool(FILE_NAME.search(name))
    start = next((i for i, row in enumerate(rows) if _is_header(row)), None)
    if start is None:
        words = [not looks_numeric(row[1]) for row in rows[1:] if len(row) == 2]
        return named and 2 * sum(words) > len(rows)
    keys, below = [column_key(cell) for cell in rows[start]], rows[start + 1 :]
    measured = [
        key
        for key, *cells in zip(keys, *(row for row in below if len(row) == len(keys)), strict=True)
        if _holds_numbers(cells) and not _describes(key)
    ]
    if not named and len(keys) > 2 and not any(_name_columns(keys)[:-1]):
        return False  # subjects have an id and a name too
    return not measured or (named and 3 * len(measured) < len(keys))


def annotated_names(
    layers: Mapping[str, Sequence[str]], annotations: Sequence[pd.DataFrame]
) -> tuple[dict[str, dict[str, str]], list[str]]:
    """For each layer, the new name of each id that an annotation has; and notes."""
    renamed: dict[str, dict[str, str]] = {layer: {} for layer in layers}
    notes = []
    for annotation in annotations:
        file = annotation.attrs.get("file", "the annotation table")
        names = dict(annotation[["given", "name"]].astype(str).to_numpy().tolist())
        found = _layers_meant(file, names, layers)
        if not found:
            own = examples(f"{ids[0]} ({layer})" for layer, ids in layers.items())
            notes.append(
                f"Nothing was renamed by {file}: it has ids like {examples(names, 2)}, and the "
                f"tables have {own}. Use the annotation of the platform that was measured."
            )
        for layer, ids in found.items():
            if clash := [i for i in ids if renamed[layer].setdefault(i, names[i]) != names[i]]:
                raise InputError(
                    f"Two annotation tables disagree on '{clash[0]}': {file} calls it "
                    f"{names[clash[0]]}, and another {renamed[layer][clash[0]]}. Keep one of them."
                )
            notes.append(
                f"{layer}: {file} named {len(ids):,} of {count(len(layers[layer]), 'molecule')}: "
                f"{examples(f'{i} as {names[i]}' for i in ids)}."
            )
    return renamed, notes


def _layers_meant(
    file: str, names: Mapping[str, str], layers: Mapping[str, Sequence[str]]
) -> dict[str, list[str]]:
    """Plain numbers are ids in many a table, so they must fit one layer well, and only one."""
    found = {layer: [i for i in ids if i in names] for layer, ids in layers.items()}
    numbered = [layer for layer, ids in found.items() if ids and all(map(str.isdigit, ids))]
    fitting = [n for n in numbered if 2 * len(found[n]) >= min(len(names), len(layers[n]))]
    fitting = [layer for layer in layers if column_key(layer) in column_key(file)] or fitting
    if len(set(fitting) & set(numbered)) > 1:
        raise InputError(
            f"The ids in {file} are plain numbers, which fit the tables {examples(fitting)} alike. "
            f"Name the file after its table, such as {fitting[0]}_annotation.csv."
        )
    return {n: ids for n, ids in found.items() if ids and (n in fitting or n not in numbered)}


def _without_remarks(text: str) -> str:
    """GEO describes the platform and each column above the table."""
    return GEO_REMARK.sub("", text.replace("\r\n", "\n")).lstrip("\n")


def _is_header(row: list[str]) -> bool:
    keys = [column_key(cell) for cell in row]
    has_ids = not keys[0] or any(map(IDS.fullmatch, keys))
    return len(keys) > 1 and has_ids and any(_name_columns(keys))


def _name_columns(keys: list[str]) -> list[list[int]]:
    """For each kind of name, best first, the columns that hold it."""
    found = [[at for at, key in enumerate(keys) if re.fullmatch(kind, key)][:1] for kind in NAMES]
    ranks = [at for at, key in enumerate(keys) if key in RANKS]
    return [*found[:3], ranks if len(ranks) > 2 else [], *found[3:]]


def _holds_numbers(cells: list[str]) -> bool:
    numeric = [looks_numeric(cell) for cell in cells if cell.lower() not in BLANKS]
    return 3 * sum(numeric) > len(numeric)


def _describes(key: str) -> bool:
    """Whether a column of numbers says something about a molecule, and is no sample."""
    words = "confidence|consensus|size|start|end|stop|length|chr|chromosome|mz|m_z|rt|mass|col|row"
    return bool(IDS.fullmatch(key) or re.fullmatch(f"{words}|{NAMES[4]}|pubchem.*|gi", key))


def _only_name(cell: str, assignment: bool) -> str:
    """Affymetrix writes 'A /// B' for a probe of two genes, and 'NM_1 // A // title' for one."""
    parts = [part.strip() for part in cell.split("///")]
    if assignment:
        parts = [part.split("//")[1].strip() for part in parts if "//" in part]
    names = {part for part in parts if part.lower() not in {*BLANKS, "---", ""}}
    return names.pop() if len(names) == 1 else ""


def _taxa(ids: pd.Series, lineages: list[str]) -> pd.Series:
    """The lowest named rank. OTUs of one taxon are different organisms, so they stay apart."""
    taxa = pd.Series([_lowest_rank(lineage) for lineage in lineages], ids.index, str)
    short = ids.str.replace(r"^([0-9a-f]{8})[0-9a-f]{24}$", r"\1", regex=True)
    short = short.mask(short.duplicated(keep=False), ids)
    return taxa.mask(taxa.duplicated(keep=False) & (taxa != ""), taxa + " (" + short + ")")


def _lowest_rank(lineage: str) -> str:
    parts = re.split("[;|]", lineage)
    ranks = [re.sub(r"^(?:[a-z]|D_\d+)__|\(\d+\)$", "", part.strip()) for part in parts]
    named = [rank for rank in ranks if not NO_TAXON.fullmatch(rank)]
    epithet = bool(named) and named[-1][0].islower()  # `fragilis` needs its genus
    return " ".join(named[-2 if epithet else -1 :])
