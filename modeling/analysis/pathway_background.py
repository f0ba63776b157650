"""Which measured molecules are in which sets.

What is counted is a unit: a gene, whichever layers measure it, or any other molecule. Units that
the same layers measure form a stratum, and a list is only compared with its own strata. Otherwise
any few proteins of a cytokine panel would pass for cytokine signalling.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from modeling.cache import bounded
from modeling.identifiers import symbols_meant
from modeling.knowledge.hosts import HUMAN, is_species, species
from modeling.knowledge.orthologs import (
    are_genes,
    choose,
    human_candidates,
    human_symbols,
    spelt_like,
)
from modeling.knowledge.pathways import GeneSet, GeneSets
from modeling.molecules import Molecules

SMALLEST = 3  # measured members of a set that is tested
LARGEST = 500  # of a bundled one: "Metabolism" and "Disease" say nothing


@dataclass(frozen=True, eq=False)
class Background:
    source: GeneSets
    sets: list[GeneSet]  # those that are tested
    unit_of: np.ndarray  # for each molecule; -1 if no set could hold it
    strata: np.ndarray  # for each unit
    members: sparse.csr_array  # sets × units

    def __len__(self) -> int:
        return len(self.strata)


@bounded
def background_of(molecules: Molecules, hosts: tuple[str, ...], source: GeneSets) -> Background:
    symbols = _symbols(molecules, hosts)
    keys = [symbols.get(i, id) for i, id in enumerate(molecules.ids)]
    unit_of = np.unique(keys, return_inverse=True)[1]
    held = _members(source, _finder(molecules, symbols, unit_of, source), unit_of.max() + 1)
    layers = np.zeros((held.shape[1], len(molecules.by_layer)), bool)
    for column, at in enumerate(molecules.by_layer.values()):
        layers[unit_of[at], column] = True
    kept = held.sum(axis=0) > 0
    # Little-studied genes are in no pathway and in few modules, and would flatter every overlap.
    # A user's file may hold a single set, though, so there the rest of its layers count too.
    if not source.bundled:
        kept = layers[:, layers[kept].any(axis=0)].any(axis=1)
    sizes = held.sum(axis=1)
    tested = np.flatnonzero((sizes >= SMALLEST) & ((sizes <= LARGEST) | (not source.bundled)))
    return Background(
        source,
        [source.sets[i] for i in tested],
        np.where(kept, kept.cumsum() - 1, -1)[unit_of],
        np.unique(layers[kept], axis=0, return_inverse=True)[1].ravel(),
        held[tested][:, kept],
    )


def _symbols(molecules: Molecules, hosts: Sequence[str]) -> dict[int, str]:
    """By position, in the layers that hold genes: among metabolites, Met is not MET."""
    kinds = {species(host) for host in hosts if is_species(host)}
    found: dict[int, str] = {}
    for at in molecules.by_layer.values():
        names = [molecules.names[i] for i in at]
        # A study of several species is already under human symbols.
        host = HUMAN if len(kinds) > 1 else next(iter(kinds), None) or spelt_like(names, [])
        meant = symbols_meant(names, numbers=False)
        names = [meant.get(name, name) for name in names]
        human = choose(human_candidates(names, host or HUMAN, {}), ())
        symbols = [human.get(name, name) for name in names]
        if are_genes(sum(symbol.upper() in human_symbols() for symbol in symbols), len(names)):
            current = symbols_meant(set(human.values()) - set(names), numbers=False)
            found |= {i: current.get(s, s).casefold() for i, s in zip(at, symbols, strict=True)}
    return found


def _finder(
    molecules: Molecules, symbols: dict[int, str], unit_of: np.ndarray, source: GeneSets
) -> Callable[[str], set[int]]:
    """The units that a set's member means: by name as typed, in any case, or as the same gene."""
    units = unit_of.tolist()
    genes = {symbol: {units[i]} for i, symbol in symbols.items()}
    if source.bundled:
        return lambda member: genes.get(member.casefold(), set())
    exact, loose = defaultdict(set), defaultdict(set)
    for name, id, unit in zip(molecules.names, molecules.ids, units, strict=True):
        exact[name].add(unit)
        loose[name.casefold()].add(unit)
        loose[id.casefold()].add(unit)
    unknown = {m for own in source.sets for m in own.members if m.casefold() not in loose}
    # Beside OTUs that are plain numbers, a number is more likely one of those.
    numbered = any(name.isdigit() for name in molecules.names)
    meant = symbols_meant(unknown, numbers=not numbered)
    return lambda member: (
        exact.get(member)
        or loose.get(member.casefold())
        or genes.get(meant.get(member, member).casefold(), set())
    )


def _members(source: GeneSets, find: Callable[[str], set[int]], units: int) -> sparse.csr_array:
    found = {m: find(m) for m in set().union(*(own.members for own in source.sets))}
    rows = [sorted(set().union(*map(found.__getitem__, own.members))) for own in source.sets]
    columns = np.array([unit for row in rows for unit in row], int)
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(columns), int), columns, starts), (len(rows), units))
