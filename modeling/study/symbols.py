"""A table's molecules under the names of its annotation, and its genes under current symbols."""

from collections.abc import Mapping, Sequence

from modeling import identifiers
from modeling.knowledge.hosts import genus
from modeling.wording import examples

OWN_NOMENCLATURE = {"Mus", "Rattus", "Xenopus", "Danio"}  # other hosts borrow human symbols


def current_names(
    names: Sequence[str], annotated: Mapping[str, str], hosts: Sequence[str]
) -> tuple[dict[str, str], list[str]]:
    """The new name of each molecule that has one, and notes.

    Nothing is given a symbol that the table also has under that very name, unless by `annotated`.
    """
    present = dict.fromkeys(annotated.get(name, name) for name in names)
    kinds = {
        "Ensembl ids": identifiers.ensembl_symbols(present),
        "Entrez ids": identifiers.entrez_symbols(present),
        "UniProt accessions": identifiers.uniprot_symbols(present),
    }
    if OWN_NOMENCLATURE.isdisjoint(map(genus, hosts)):
        kinds["former symbols"] = identifiers.former_symbols(present)
    symbols: dict[str, str] = {}
    notes = []
    for kind, found in kinds.items():
        taken = {*present, *symbols.values()}
        free = {name: symbol for name, symbol in found.items() if symbol not in taken}
        if free:
            notes.append(
                f"{kind} were changed to current symbols, for {len(free):,} of the "
                f"{len(present):,} names: {_pairs(free)}."
            )
        if kept := {name: symbol for name, symbol in found.items() if symbol in taken}:
            notes.append(f"kept apart, as the table also has the current symbol: {_pairs(kept)}.")
        symbols |= free
    renamed = {name: symbols.get(own := annotated.get(name, name), own) for name in names}
    return {name: new for name, new in renamed.items() if new != name}, notes


def _pairs(symbols: Mapping[str, str]) -> str:
    return examples(f"{name} ({symbol})" for name, symbol in symbols.items())
