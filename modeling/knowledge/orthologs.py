"""Other species' genes under human symbols (see hcop/SOURCE.md)."""

import csv
import gzip
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from modeling.knowledge.hosts import HUMAN, MOUSE, genus

FOLDER = Path(__file__).parent / "hcop"
GENERA = ("Mus", "Rattus", "Sus", "Macaca", "Xenopus", "Danio")
SPELLINGS = (HUMAN, MOUSE, "Rattus norvegicus", "Danio rerio", "Xenopus tropicalis")
COPY = re.compile(r"\.[ls]$")  # X. laevis has most genes twice: stat1.L and stat1.S

Orthologs = Mapping[str, Sequence[str]]  # a symbol in lower case -> its human symbols


def human_candidates(names: Sequence[str], host: str, added: Orthologs) -> dict[str, Sequence[str]]:
    """The human symbols that each name of one table could go under; none if it has no ortholog.

    `added` overrides the bundled pairs. Names that are not genes, or whose species has no
    table, stand for themselves.
    """
    if genus(host) == genus(HUMAN):
        return {name: added.get(name.casefold()) or [name] for name in names}
    bundled, human = _bundled(genus(host)), human_symbols()
    frog = genus(host) == "Xenopus"
    keys = {name: COPY.sub("", name.casefold()) if frog else name.casefold() for name in names}
    # Among metabolites, Met is not the gene MET.
    genes = are_genes(sum(key in bundled for key in keys.values()), len(names))

    def candidates(name: str, key: str) -> Sequence[str]:
        if (own := added.get(name.casefold(), added.get(key))) is not None:
            return own
        if not genes or name in human:
            return [name]
        return bundled.get(key, [name] if name.isupper() else [])

    return {name: candidates(name, key) for name, key in keys.items()}


def own_symbols(symbols: Sequence[str], host: str) -> dict[str, str]:
    """A host's name for each of these human symbols that has a one-way ortholog in it."""
    pairs = sorted(_bundled(host.split()[0]).items(), reverse=True)
    spelt = {name.casefold(): name for name in _symbols(host.split()[0])}
    own = {human[0]: spelt.get(name, name) for name, human in pairs if len(human) == 1}
    return {symbol: own[symbol] for symbol in symbols if symbol in own}


def choose(candidates: Mapping[str, Sequence[str]], wanted: Collection[str]) -> dict[str, str]:
    """One symbol for each name that has any, so that no measurement is counted twice.

    It is one that is `wanted` (in lower case), then the one that fewest other names have
    taken, then the first in the alphabet.
    """
    chosen = {name: symbols[0] for name, symbols in candidates.items() if len(symbols) == 1}
    taken = Counter(chosen.values())
    for name in sorted(name for name, symbols in candidates.items() if len(symbols) > 1):
        chosen[name] = min(
            candidates[name], key=lambda s: (s.casefold() not in wanted, taken[s], s)
        )
        taken[chosen[name]] += 1
    return chosen


def are_genes(recognised: int, molecules: int) -> bool:
    """Whether enough of a table's names are gene symbols for it to be a table of genes."""
    return recognised >= min(100, molecules / 4)


def spelt_like(names: Collection[str], hosts: Iterable[str]) -> str | None:
    """The species whose own symbols most of these names are, letter case included.

    It is one of `hosts` if any fits, since close relatives spell their genes alike.
    """
    for choices in (hosts, SPELLINGS):
        shares = {host: len(_symbols(genus(host)).intersection(names)) for host in choices}
        best = max(shares, key=shares.__getitem__, default=None)
        if best and 2 * shares[best] > len(names):
            return best
    return None


def human_symbols() -> frozenset[str]:
    return _symbols("Homo")


@cache
def _symbols(of_genus: str) -> frozenset[str]:
    return frozenset(row[0] for row in _rows(of_genus))


@cache
def _bundled(of_genus: str) -> Orthologs:
    pairs: dict[str, list[str]] = {}
    for symbol, human in _rows(of_genus):
        pairs.setdefault(symbol.casefold(), []).append(human)
    return pairs


def _rows(of_genus: str) -> list[list[str]]:
    if of_genus not in (*GENERA, "Homo"):
        return []
    with gzip.open(FOLDER / f"{of_genus.lower()}.csv.gz", "rt", encoding="utf-8") as file:
        return list(csv.reader(file))[1:]
