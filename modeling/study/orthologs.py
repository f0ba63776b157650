"""A user's own orthologs, which add to the bundled ones and override them."""

from collections.abc import Sequence

import pandas as pd

from modeling.delimited import File, as_file, read_cells
from modeling.errors import InputError
from modeling.header import column_key
from modeling.knowledge.hosts import HUMAN, genus, host_name, is_species, species
from modeling.knowledge.orthologs import Orthologs
from modeling.numerals import BLANKS
from modeling.wording import count, examples

FILE_NAMES = {"orthologs", "ortholog", "orthologues", "orthologue", "homologs", "homologues"}
HOST_COLUMNS = {"host", "species", "organism"}
NAME_WORDS = {"gene", "genes", "symbol", "name", "molecule", "protein", "source", "from", "id"}
HUMAN_WORDS = {"ortholog", "orthologue", "homolog", "homologue", "hgnc", "target", "to"}
IDLE_WORDS = {"stable", "associated", "external", "official"}


def read_orthologs(path: str | File) -> pd.DataFrame:
    """Columns `host`, `name` and `human`. A blank host is any animal; a blank `human` is none.

    The file has those columns, or one column for each species: `mouse,human`.
    """
    cells = read_cells(as_file(path), lambda row: HUMAN in map(_heads, row) and all(row[:2]))
    table = cells.frame()
    table = table.mask(table.map(str.lower).isin(BLANKS), "")
    columns: dict[str, pd.Series] = {}
    # Where a species has a column of ids and one of symbols, the symbols count.
    for at, name in sorted(enumerate(cells.header), key=lambda c: "id" not in _words(c[1])):
        columns[_heads(name)] = table.iloc[:, at]
    columns.pop("", None)
    human, hosts = columns.pop(HUMAN, None), columns.pop("host", None)
    if human is None or not columns:
        raise InputError(
            f"{cells.file} needs a column 'human' and one named for the other species, such as "
            f"'mouse'; or the columns 'host', 'name' and 'human'. Its columns are "
            f"{examples(cells.header, 6)}."
        )
    stated = "" if hosts is None else hosts.map(species)
    pairs = pd.concat(
        pd.DataFrame({"host": stated if host == "name" else host, "name": names, "human": human})
        for host, names in columns.items()
    )
    pairs = pairs[pairs["name"] != ""]
    if pairs.empty:
        raise InputError(f"{cells.file} has a header but no genes. Add a row for each pair.")
    if (
        several := pairs["name"].str.contains("[,;|]") | pairs["human"].str.contains("[,;|]")
    ).any():
        raise InputError(
            f"{cells.file}, row {several.idxmax()}, has several genes in one cell. "
            "Give each pair its own row."
        )
    return pairs.drop_duplicates().reset_index(drop=True)


def describe_orthologs(pairs: pd.DataFrame, hosts: Sequence[str]) -> list[str]:
    """A known species that the study lacks may be that of a study to be joined to it."""
    own = {spell(host).casefold() for host in hosts for spell in (species, genus)}
    stated = pairs["host"][pairs["host"] != ""]
    unknown = stated[[not is_species(h) and h.casefold() not in own for h in stated.tolist()]]
    notes = [f"Orthologs of your own: {count(len(pairs), 'pair')}."]
    if len(unknown):
        notes.append(
            f"Orthologs: not used for this study are {count(len(unknown), 'pair')} whose host is "
            f"neither in the sample sheet nor a known species: {examples(unknown.unique())}. "
            "Check the spelling."
        )
    return notes


def orthologs_of(pairs: pd.DataFrame | None, host: str) -> Orthologs:
    """The pairs that hold for one host."""
    if pairs is None or species(host) == HUMAN:
        return {}
    meant = {"", species(host).casefold(), genus(host).casefold()}
    own = pairs[pairs["host"].str.casefold().isin(meant)]
    found: dict[str, list[str]] = {}
    for name, human in zip(own["name"].tolist(), own["human"].tolist(), strict=True):
        found.setdefault(name.casefold(), []).extend([human] if human else [])
    return found


def _words(header: str) -> list[str]:
    return [word for word in column_key(header).split("_") if word and word not in IDLE_WORDS]


def _heads(header: str) -> str:
    """What a column holds: a species' symbols, "host", "name", or "" for anything else."""
    words = _words(header)
    if " ".join(words) in HOST_COLUMNS:
        return "host"
    rest = [word for word in words if word not in NAME_WORDS | HUMAN_WORDS | HOST_COLUMNS]
    if not rest:
        return HUMAN if HUMAN_WORDS.intersection(words) else "name" if words else ""
    text = " ".join(rest)
    return species(text) if is_species(text) and host_name(text) == species(text) else ""
