"""Genes' ids and former symbols, and the symbols they stand for (see knowledge/ncbi/SOURCE.md)."""

import gzip
import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent / "knowledge" / "ncbi"

ENSEMBL = re.compile(r"(ENS[A-Z]{0,3}G\d{11})(?:\.\d+)?")
ACCESSION = r"[OPQ]\d[A-Z0-9]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z0-9]{2}\d){1,2}"
UNIPROT = re.compile(rf"(?:(?:sp|tr)\|)?({ACCESSION})(?:-\d+)?(?:\|\w+)?")
NUMBER = re.compile(r"[1-9][0-9]{0,9}")
EXCEL_DATE = re.compile(r"0?(\d\d?)-(mar|sep)|(mar|sep)-0?(\d\d?)", re.IGNORECASE)

FEWEST_SYMBOLS = 100  # a smaller table may be a panel of cytokines or cell markers
FEWEST_NUMBERS = 20
NEIGHBOURS = np.r_[-25:0, 1:26]


def ensembl_symbols(names: Iterable[str]) -> dict[str, str]:
    ids = {name: found[1] for name in names if (found := ENSEMBL.fullmatch(name))}
    return {name: symbol for name, i in ids.items() if (symbol := _table("ensembl").get(i))}


def uniprot_symbols(names: Iterable[str]) -> dict[str, str]:
    """A group `A;B` has a symbol if its first member has, and no other member has another.

    Peaks numbered P01001, P01002, ... look like accessions, but few of them are known ones.
    """
    groups = {name: ids for name in names if (ids := _accessions(name))}
    genes = {name: [_table("uniprot").get(i) for i in ids] for name, ids in groups.items()}
    found = {n: own[0] for n, own in genes.items() if own[0] and len(set(own) - {None}) == 1}
    return found if 3 * sum(map(any, genes.values())) >= len(genes) else {}


def entrez_symbols(names: Collection[str]) -> dict[str, str]:
    """Only if the names are genes' numbers far more often than the numbers next to them are.

    Most small numbers are some gene's, so being one says nothing about an OTU or a probe.
    """
    numbers = [name for name in names if NUMBER.fullmatch(name)]
    if len(numbers) < max(FEWEST_NUMBERS, len(names) / 2):
        return {}
    found = _looked_up(numbers, "entrez")
    nearby = np.array(numbers, dtype=np.int64)[:, None] + NEIGHBOURS
    chance = np.isin(nearby, np.array(list(_table("entrez")), dtype=np.int64)).mean(axis=1)
    excess, misses = len(found) - chance.sum(), len(numbers) - chance.sum()
    beyond_chance = excess > 4 * np.sqrt(1 + chance @ (1 - chance))
    return found if beyond_chance and 2 * excess > misses else {}


def former_symbols(names: Collection[str]) -> dict[str, str]:
    """Only in a large table of human symbols. Two that mean one gene both stay as they are."""
    if sum(map(str.isupper, names)) < FEWEST_SYMBOLS:
        return {}
    if len(_human_symbols().intersection(names)) < max(FEWEST_SYMBOLS, len(names) / 2):
        return {}
    dates = {name: old for name in names if (old := _before_excel(name))}
    found = _looked_up(names, "former")
    found |= {name: new for name, old in dates.items() if (new := _table("former").get(old))}
    uses = Counter(found[name] for name in names if name in found)
    return {name: symbol for name, symbol in found.items() if uses[symbol] == 1}


def symbols_meant(names: Collection[str], *, numbers: bool = True) -> dict[str, str]:
    """For names that are known to be meant as genes, however few they are."""
    former = _looked_up(names, "former")
    found = {old: new for old, new in former.items() if _is_distinctive(old, new)}
    digits = [name for name in names if numbers and NUMBER.fullmatch(name)]
    genes = _looked_up(digits, "entrez")
    counted_off = len(digits) > 1 and max(map(int, digits)) <= 2 * len(digits)  # 1, 2, 3, ...
    if 10 * len(genes) >= 9 * len(digits) and not counted_off:
        found |= genes
    return found | ensembl_symbols(names) | uniprot_symbols(names)


def name_genes(names: Collection[str]) -> bool:
    """Whether half of a table's names, or very many, are genes' symbols or ids."""
    symbols = len(_human_symbols().intersection(names))
    if symbols < min(len(names) / 2, FEWEST_SYMBOLS):
        symbols = len(_all_symbols().intersection(names))
    enough = min(len(names) / 2, FEWEST_SYMBOLS)
    return symbols >= enough or symbols + len(symbols_meant(names, numbers=False)) >= enough


def unversioned(name: str) -> str:
    return found[1] if (found := ENSEMBL.fullmatch(name)) else name


def _is_distinctive(alias: str, symbol: str) -> bool:
    """ATP, NADPH, T3 and M1 are aliases of genes too, and IL1 is as much IL1B as IL1A."""
    if {f"{alias}A", f"{alias}B"} <= _human_symbols():
        return False
    return symbol == f"{alias}1" or bool(re.fullmatch(r"IL\d+|(?=.*\d).{4,}", alias))


def _accessions(name: str) -> list[str]:
    members = [UNIPROT.fullmatch(member.strip()) for member in name.split(";")]
    return [member[1] for member in members if member] if all(members) else []


def _before_excel(name: str) -> str | None:
    """1-Mar and 2-Mar could be MARC1 and MARC2 as well."""
    if not (date := EXCEL_DATE.fullmatch(name)):
        return None
    day, month = int(date[1] or date[4]), (date[2] or date[3]).lower()
    if month == "mar":
        return f"MARCH{day}" if day > 2 else None
    return "SEP15" if day == 15 else f"SEPT{day}"


def _looked_up(names: Iterable[str], kind: str) -> dict[str, str]:
    return {name: symbol for name in names if (symbol := _table(kind).get(name))}


@cache
def _all_symbols() -> frozenset[str]:
    return frozenset(_table("entrez").values())


@cache
def _human_symbols() -> frozenset[str]:
    return frozenset(_cells("symbols"))


@cache
def _table(kind: str) -> dict[str, str]:
    cells = _cells(kind)
    return dict(zip(cells[2::2], cells[3::2], strict=True))


def _cells(kind: str) -> list[str]:
    text = gzip.decompress((FOLDER / f"{kind}.csv.gz").read_bytes()).decode()
    return text.replace(",", "\n").splitlines()
