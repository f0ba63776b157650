"""Several studies, or one of several species, as one study with one name for each molecule."""

from collections.abc import Sequence

import pandas as pd

from modeling.errors import InputError
from modeling.knowledge.hosts import species
from modeling.network.edges import edge_table
from modeling.study.joined_sheet import joined_labels, joined_sheet, kept_apart
from modeling.study.matching import (
    Part,
    describe_matching,
    host_parts,
    match,
    matching_table,
    species_of,
    stack,
)
from modeling.study.study import Study
from modeling.wording import examples

Matched = list[tuple[Part, tuple[str, dict[str, str]]]]  # a part, its joined layer and names


def join_studies(studies: Sequence[Study]) -> Study:
    """One study of one species, or one already joined, comes back as it is.

    Across species, genes and proteins go under human symbols. Each goes to one ortholog only, and
    those of a host that go to the same one are added up if they are counts, or else averaged.
    """
    if not studies:
        raise InputError("There is no study to join. Give at least one.")
    if len(studies) == 1 and _needs_no_joining(studies[0]):
        return studies[0]
    studies = kept_apart(studies)
    sheet = joined_sheet(studies)
    parts = [part for study in studies for part in host_parts(study)]
    kinds = species_of(parts)
    orthologs = _together([study.orthologs for study in studies])
    matches = match(parts, kinds, orthologs)
    matched = list(zip(parts, matches, strict=True))
    matching = matching_table(parts, matches, kinds)
    _check_overlap(studies, matching)
    network = _together([_renamed_network(study, matched) for study in studies])
    return Study(
        name=" + ".join(study.name for study in studies),
        samples=sheet,
        layers=stack([part.renamed(*names) for part, names in matched]),
        network=None if network is None else edge_table(network),
        labels=joined_labels(studies),
        notes=(*_own_notes(studies), *_layer_notes(matched), *describe_matching(matching)),
        defining=tuple(dict.fromkeys(name for study in studies for name in study.defining)),
        orthologs=orthologs,
        matching=matching,
        aliases=_joined_aliases(studies, matched),
    )


def _needs_no_joining(study: Study) -> bool:
    if study.matching is not None or study.column("host").dropna().map(species).nunique() < 2:
        return True
    return len(set(species_of(host_parts(study)).values())) < 2


def _together(tables: Sequence[pd.DataFrame | None]) -> pd.DataFrame | None:
    given = [table for table in tables if table is not None]
    return pd.concat(given).drop_duplicates().reset_index(drop=True) if given else None


def _renamed_network(study: Study, matched: Matched) -> pd.DataFrame | None:
    if study.network is None:
        return None
    hosts, spellings = set(study.samples["host"]), {}
    for part, (layer, names) in matched:
        for name, joined in names.items() if part.host in hosts else ():
            for old, new in ((name, joined), (f"{part.layer}:{name}", f"{layer}:{joined}")):
                spellings[old] = new
                spellings.setdefault(old.casefold(), new)
    ends = study.network[["source", "target"]]
    return study.network.assign(
        **ends.map(lambda end: spellings.get(end, spellings.get(end.casefold(), end)))
    )


def _joined_aliases(studies: Sequence[Study], matched: Matched) -> pd.DataFrame | None:
    """Under the joined layers and each host's own names. An id that studies disagree on is lost."""
    tables = []
    for study in studies:
        if study.aliases is not None:
            hosts = set(study.samples["host"])
            layers = {part.layer: layer for part, (layer, _) in matched if part.host in hosts}
            renamed = study.aliases.replace({"layer": layers})
            tables.append(renamed.assign(study=study.name + renamed["study"]))
    if (aliases := _together(tables)) is None:
        return None
    disputed = aliases.groupby(["layer", "given"])["name"].transform("nunique") > 1
    whole = ~disputed.groupby([aliases[c] for c in ("study", "layer", "name")]).transform("any")
    return aliases[whole].reset_index(drop=True)


def _check_overlap(studies: Sequence[Study], matching: pd.DataFrame) -> None:
    for study in studies if len(studies) > 1 else ():
        inside = matching["host"].isin(study.samples["host"])
        own, others = matching[inside], matching[~inside]
        if set(own["id"].tolist()).isdisjoint(others["id"].tolist()):
            raise InputError(
                f"{study.name} has no molecule in common with what it is joined to: it has "
                f"{examples(own['id'], 2)}, against {examples(others['id'], 2)}. Name genes by "
                "symbol, give tables of the same kind the same file name, and check the column "
                "'host'; or list the pairs in orthologs.csv."
            )


def _own_notes(studies: Sequence[Study]) -> list[str]:
    if len(studies) == 1:
        return list(studies[0].notes)
    return [f"{study.name}: {note}" for study in studies for note in study.notes]


def _layer_notes(matched: Matched) -> list[str]:
    return [
        f"{part.host}: the table '{part.layer}' was joined to '{layer}', which holds the same "
        "molecules."
        for part, (layer, _) in matched
        if layer.casefold() != part.layer.casefold()
    ]
