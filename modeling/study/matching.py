"""Which molecule of one host is which of another."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from modeling.identifiers import name_genes, symbols_meant
from modeling.knowledge.hosts import HUMAN, is_species, species
from modeling.knowledge.orthologs import choose, human_candidates, human_symbols, spelt_like
from modeling.study.layers import merge_repeats
from modeling.study.orthologs import orthologs_of
from modeling.study.same_layers import same_layer
from modeling.study.study import Study
from modeling.wording import count, examples

MATCHED, MERGED, OWN = "matched", "merged", "own"

Candidates = Mapping[str, Sequence[str]]  # a name -> the symbols that it could go under


@dataclass(frozen=True, eq=False)
class Part:
    """One host's share of a layer: its samples, and the molecules measured in any of them."""

    host: str
    layer: str
    table: pd.DataFrame

    @property
    def names(self) -> list[str]:
        return self.table.columns.tolist()

    def renamed(self, layer: str, names: Mapping[str, str]) -> "Part":
        """Molecules given one name are merged; those given none are left out."""
        table = self.table.loc[:, self.table.columns.isin(names)]
        table = table.set_axis([names[name] for name in table.columns.tolist()], axis=1)
        return Part(self.host, layer, merge_repeats(table)[0])


def host_parts(study: Study) -> list[Part]:
    """Samples with no host make a part of their own, under the host ""."""
    hosts, parts = study.column("host").fillna(""), []
    for layer, table in study.layers.items():
        for host, own in table.groupby(hosts[table.index].to_numpy(), sort=False):
            if (measured := own.notna().to_numpy().any(axis=0)).any():
                parts.append(Part(str(host), layer, own.loc[:, measured]))
    return parts


def stack(parts: Sequence[Part]) -> dict[str, pd.DataFrame]:
    """Parts put together as layers, with NaN where a host lacks a molecule."""
    layers = dict.fromkeys(part.layer for part in parts)
    tables = {layer: [part.table for part in parts if part.layer == layer] for layer in layers}
    return {layer: pd.concat(own).rename_axis(index="sample") for layer, own in tables.items()}


def species_of(parts: Sequence[Part], others: Sequence[str] = ()) -> dict[str, str]:
    """Each host's species. One such as `knockout` is of the species whose symbols it uses."""
    hosts = list(dict.fromkeys(part.host for part in parts))
    known = list(dict.fromkeys(species(host) for host in [*hosts, *others] if is_species(host)))
    found = {host: species(host) for host in hosts}
    for host in hosts:
        if not is_species(host):
            guesses = (spelt_like(part.names, known) for part in parts if part.host == host)
            found[host] = next(filter(None, guesses), found[host])
    return found


def match(
    parts: Sequence[Part], kinds: Mapping[str, str], orthologs: pd.DataFrame | None
) -> list[tuple[str, dict[str, str]]]:
    """Each part's joined layer and its molecules' joined names. `kinds` gives hosts' species."""
    translate = len(set(kinds.values())) > 1
    candidates: list[Candidates] = [
        human_candidates(part.names, kinds[part.host], _added(orthologs, part.host, kinds))
        if translate
        else {name: [name] for name in part.names}
        for part in parts
    ]
    candidates = _up_to_date(candidates)
    symbols = [{s.casefold() for own in found.values() for s in own} for found in candidates]
    layers = _joined_layers(parts, symbols)
    spellings: dict[str, dict[str, str]] = defaultdict(dict)
    names: list[dict[str, str]] = [{} for _ in parts]
    # Humans come first, so that their spelling is the one kept.
    for i in sorted(range(len(parts)), key=lambda i: kinds[parts[i].host] != HUMAN):
        others = [own for j, own in enumerate(symbols) if j != i and layers[j] == layers[i]]
        names[i] = _respelt(choose(candidates[i], set().union(*others)), spellings[layers[i]])
    _name_the_rest(parts, kinds, layers, names)
    return list(zip(layers, names, strict=True))


def matching_table(
    parts: Sequence[Part], matches: Sequence[tuple[str, dict[str, str]]], kinds: Mapping[str, str]
) -> pd.DataFrame:
    """See `Study.matching`."""
    rows = [
        (part.host, layer, name, f"{layer}:{names[name]}")
        for part, (layer, names) in zip(parts, matches, strict=True)
        for name in part.names
    ]
    table = pd.DataFrame(rows, columns=["host", "layer", "name", "id"])
    holders = table["host"].map(kinds) if len(set(kinds.values())) > 1 else table["host"]
    shared = holders.groupby(table["id"]).transform("nunique") > 1
    merged = table.duplicated(["host", "id"], keep=False)
    return table.assign(how=shared.map({True: MATCHED, False: OWN}).mask(merged, MERGED))


def describe_matching(matching: pd.DataFrame) -> list[str]:
    notes = []
    for (host, layer), own in matching.groupby(["host", "layer"], sort=False):
        numbers, merged = own["how"].value_counts(), own[own["how"] == MERGED]
        note = f"{host}, {layer}: of {count(len(own), 'molecule')}, "
        note += f"{numbers.get(MATCHED, 0):,} matched, {len(merged):,} merged"
        if len(merged):
            note += f" into {merged['id'].nunique():,} ({examples(merged['name'])})"
        notes.append(f"{note} and {numbers.get(OWN, 0):,} left to this host.")
    return notes


def _added(orthologs: pd.DataFrame | None, host: str, kinds: Mapping[str, str]) -> dict:
    return {**orthologs_of(orthologs, kinds[host]), **orthologs_of(orthologs, host)}


def _up_to_date(candidates: Sequence[Candidates]) -> list[Candidates]:
    """A small panel keeps IL8 when it is read, but has to meet another table's CXCL8."""
    held = [{symbol for own in found.values() for symbol in own} for found in candidates]
    anywhere = set().union(*held)
    updated: list[Candidates] = []
    for found, own in zip(candidates, held, strict=True):
        meant = symbols_meant(own, numbers=False) if own != anywhere and name_genes(own) else {}
        uses = Counter(meant.values())
        new = {
            old: s for old, s in meant.items() if s in anywhere and s not in own and uses[s] == 1
        }
        updated.append({name: [new.get(s, s) for s in own] for name, own in found.items()})
    return updated


def _joined_layers(parts: Sequence[Part], symbols: Sequence[set[str]]) -> list[str]:
    """A host's two layers never become one."""
    held: dict[str, set[str]] = {}
    layers: list[str] = []
    for part, own in zip(parts, symbols, strict=True):
        taken = {p.layer for p in parts if p.host == part.host and p is not part}
        taken |= {layer for p, layer in zip(parts, layers, strict=False) if p.host == part.host}
        # Nor do two that any one host keeps apart.
        alike = {p.host for p in parts if p.layer == part.layer}
        taken |= {p.layer for p in parts if p.host in alike and p.layer != part.layer}
        free = {layer: theirs for layer, theirs in held.items() if layer not in taken}
        layers.append(same_layer(part.layer, own, free) or part.layer)
        held.setdefault(layers[-1], set()).update(own)
    return layers


def _respelt(chosen: Mapping[str, str], spellings: dict[str, str]) -> dict[str, str]:
    """Letter case makes no difference, unless one table tells two names apart by it: CO and Co."""
    uses = Counter(symbol.casefold() for symbol in set(chosen.values()))
    return {
        name: symbol
        if uses[symbol.casefold()] > 1
        else spellings.setdefault(symbol.casefold(), symbol)
        for name, symbol in chosen.items()
    }


def _name_the_rest(
    parts: Sequence[Part], kinds: Mapping[str, str], layers: list[str], names: list[dict[str, str]]
) -> None:
    """A gene with no ortholog keeps its name, with its species if the name is another's too."""
    rest = [[n for n in part.names if n not in own] for part, own in zip(parts, names, strict=True)]
    users: dict[tuple[str, str], set[str]] = defaultdict(set)
    for part, layer, own, left in zip(parts, layers, names, rest, strict=True):
        for name in left:
            users[layer, name.casefold()].add(kinds[part.host])
        for symbol in own.values() if any(rest) else ():
            users[layer, symbol.casefold()].add(HUMAN)
    for part, layer, own, left in zip(parts, layers, names, rest, strict=True):
        for name in left:
            clash = len(users[layer, name.casefold()]) > 1 or name.upper() in human_symbols()
            own[name] = f"{name} ({kinds[part.host]})" if clash else name
