"""Named sets of molecules: the bundled Reactome pathways (see reactome/SOURCE.md), or GMT files."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from modeling.delimited import File, as_file, read_text, suffix
from modeling.errors import InputError
from modeling.knowledge.orthologs import human_symbols

REACTOME = Path(__file__).parent / "reactome" / "human.gmt.gz"
LAYOUT = (
    "Each line of a GMT file is a set's name, a description (which may be empty) and then its "
    "members, with tabs between them."
)


class GeneSet(NamedTuple):
    name: str
    description: str  # in Reactome, the pathway's id
    members: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class GeneSets:
    source: str
    sets: tuple[GeneSet, ...]
    bundled: bool = False  # human genes alone, and most of those with a known function

    def table(self) -> pd.DataFrame:
        """name, description, members"""
        return pd.DataFrame(self.sets)


@cache
def reactome() -> GeneSets:
    rows = (line.split("\t") for line in read_text(REACTOME).splitlines())
    sets = tuple(GeneSet(name, id, tuple(members)) for name, id, *members in rows)
    return GeneSets("Reactome", sets, bundled=True)


def is_gene_set_file(file: File) -> bool:
    return suffix(as_file(file)) == ".gmt"


def read_gene_sets(*paths: str | File) -> GeneSets:
    """The sets of one or more GMT files. Their members may be any molecules, not only genes."""
    files = [as_file(path) for path in paths]
    found: dict[str, tuple[str, GeneSet]] = {}
    for file in files:
        for place, own in _read(file):
            first, other = found.setdefault(own.name, (place, own))
            if set(own.members) != set(other.members):
                raise InputError(
                    f"Two different sets are called “{own.name}” ({first} and {place}). "
                    "Rename or delete one."
                )
    return GeneSets(", ".join(file.name for file in files), tuple(s for _, s in found.values()))


def _read(file: File) -> list[tuple[str, GeneSet]]:
    sets = []
    for number, line in enumerate(read_text(file).splitlines(), 1):
        place = f"{file.name}, line {number}"
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            cells = next(csv.reader([line], delimiter="\t", skipinitialspace=True))
        except csv.Error:
            cells = []
        if len(cells) < 2 or any("\t" in cell for cell in cells):
            raise InputError(f"{place}, has no tabs, or an unclosed quotation mark. {LAYOUT}")
        name, description, *members = (" ".join(cell.split()) for cell in cells)
        members = list(dict.fromkeys(filter(None, members)))
        if members and not name:
            raise InputError(f"{place}, has members but no name. {LAYOUT}")
        if members:  # published collections have some empty sets
            sets.append((place, GeneSet(name, description, tuple(members))))
    if not sets:
        raise InputError(f"{file.name} has no set with any members. {LAYOUT}")
    _check_descriptions(file, [own for _, own in sets])
    return sets


def _check_descriptions(file: File, sets: list[GeneSet]) -> None:
    """Without that column, each set would lose its first member unseen."""
    molecules = {member.upper() for own in sets for member in own.members} | human_symbols()
    lost = [
        own.description
        for own in sets
        if own.description.upper() in molecules
        and own.description not in own.name
        and own.description not in own.members
    ]
    if 2 * len(lost) > len(sets):
        raise InputError(
            f"{file.name} has molecules, such as {lost[0]}, where descriptions belong. Insert an "
            f"empty second column. {LAYOUT}"
        )
