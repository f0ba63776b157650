"""New samples and typed names under the names that a fitted model uses."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from modeling.knowledge.hosts import HUMAN, hosts_meant, is_species, species
from modeling.knowledge.orthologs import Orthologs, choose, human_candidates, spelt_like
from modeling.molecules import Molecules
from modeling.study.matching import MERGED, Part, host_parts, species_of, stack
from modeling.study.orthologs import orthologs_of
from modeling.study.same_layers import same_layer
from modeling.study.study import Study


def renamed_for(
    study: Study, molecules: Molecules, matching: pd.DataFrame | None, model_hosts: Sequence[str]
) -> Study:
    """The study under a model's names: as its hosts were matched, or else through orthologs.

    A renamed study keeps only the molecules that the model has.
    """
    kinds = {species(host) for host in [*study.column("host").dropna().unique(), *model_hosts]}
    if matching is None and (len(kinds) < 2 or not any(map(is_species, kinds))):
        return study
    if study.matching is not None and set(molecules.ids) <= set(study.molecules.ids):
        return study  # the joined study that the model was fitted on
    parts = host_parts(study)
    found = species_of(parts, model_hosts)
    # A model of one species is in that species' symbols, and a model of several in human ones.
    fitted = {species(host) for host in model_hosts}
    spelling = fitted.pop() if len(fitted) == 1 else HUMAN
    if not is_species(spelling):
        spelling = spelt_like(molecules.names, found.values()) or spelling
    layers = {
        layer: _Layer([molecules.names[i] for i in at], spelling, study.orthologs)
        for layer, at in molecules.by_layer.items()
    }
    renamed: list[Part] = []
    for part in parts:
        taken = {p.layer for p in parts if p is not part and p.host == part.host}
        taken |= {p.layer for p in renamed if p.host == part.host}
        free = {name: layer for name, layer in layers.items() if name not in taken}
        fitted_as = _fitted_rows(part.host or found[part.host], part.names, matching)
        added = orthologs_of(study.orthologs, found[part.host])
        renamed += _renamed(part, found[part.host], added, fitted_as, free)
    if not renamed:
        return study  # so that the message about it can quote its own names
    return replace(study, layers=stack(renamed))


def model_name(
    name: str, host: str | None, molecules: Molecules, matching: pd.DataFrame | None
) -> str:
    """What the model calls a typed `NAME` or `LAYER:NAME`: TP53 for Trp53. Else the name itself."""
    if matching is not None:
        hosts = hosts_meant(host, matching["host"].unique().tolist()) if host else []
        own = matching[matching["host"].isin(hosts)]
        if found := _called(name, own, molecules):
            return found
    if molecules.matches(name):
        return name
    if matching is not None and (found := _called(name, matching, molecules)):
        return found
    layer, _, bare = name.strip().rpartition(":")
    symbols = human_candidates([bare], host, {})[bare] if host else []
    typed = (f"{layer}:{symbol}" if layer else symbol for symbol in symbols)
    return next(filter(molecules.matches, typed), name)


def _called(name: str, rows: pd.DataFrame, molecules: Molecules) -> str | None:
    text, names = name.strip().lower(), rows["name"].str.lower()
    rows = rows[(names == text) | (rows["layer"].str.lower() + ":" + names == text)]
    if (exact := rows["name"] == name.strip()).any():
        rows = rows[exact]
    at = sorted({i for full in rows["id"] for i in molecules.matches(full)})
    if len(at) == 1:
        return molecules.labels[at[0]]
    joined = {molecules.names[i] for i in at}  # in two layers: the model will ask which
    return joined.pop() if len(joined) == 1 else None


class _Layer:
    """A model's layer: its names, and the one of them that each human symbol stands for."""

    def __init__(self, names: list[str], host: str, orthologs: pd.DataFrame | None) -> None:
        self.names, self.host = set(names), host
        candidates = human_candidates(names, host, orthologs_of(orthologs, host))
        self.by_symbol: dict[str, str] = {}
        for name in sorted(names):
            for symbol in candidates[name]:
                if symbol.casefold() not in self.by_symbol or symbol.casefold() == name.casefold():
                    self.by_symbol[symbol.casefold()] = name


def _fitted_rows(host: str, names: list[str], matching: pd.DataFrame | None) -> pd.DataFrame | None:
    """How this host was matched in the fit. Of several it could be, the one with most names."""
    if matching is None:
        return None
    hosts = matching["host"].unique().tolist()
    rows = matching[matching["host"].isin(hosts_meant(host, hosts) if host else hosts)]
    if rows.empty:
        return None
    return rows[rows["host"] == rows["name"].isin(names).groupby(rows["host"]).sum().idxmax()]


def _renamed(
    part: Part, host: str, added: Orthologs, fitted: pd.DataFrame | None, layers: dict[str, _Layer]
) -> list[Part]:
    candidates = human_candidates(part.names, host, added)
    symbols = {symbol.casefold() for own in candidates.values() for symbol in own}
    known = {name: set(layer.by_symbol) for name, layer in layers.items()}
    if fitted is not None:
        symbols = {name.casefold() for name in part.names}
        known = {
            name: set(fitted.loc[fitted["layer"] == name, "name"].str.lower().tolist())
            for name in layers
        }
    if (name := same_layer(part.layer, symbols, known)) is None:
        return []
    layer = layers[name]
    names = {} if fitted is None else _as_fitted(part.names, fitted[fitted["layer"] == name])
    spoken_for = set(names.values())
    if species(host) == layer.host:
        spellings = {own.casefold(): own for own in layer.names}
        rest = {n: n if n in layer.names else spellings.get(n.casefold()) for n in part.names}
    else:
        chosen = choose(candidates, layer.by_symbol)
        rest = {n: layer.by_symbol.get(symbol.casefold()) for n, symbol in chosen.items()}
    names = {n: new for n, new in rest.items() if new and new not in spoken_for} | names
    names = {old: new for old, new in names.items() if new in layer.names}
    return [part.renamed(name, names)] if names else []


def _as_fitted(names: list[str], rows: pd.DataFrame) -> dict[str, str]:
    """Part of a merged molecule would pass for a low value of it, so it is given no name."""
    joined = [full[len(layer) + 1 :] for full, layer in rows[["id", "layer"]].to_numpy().tolist()]
    exact = dict(zip(rows["name"].tolist(), joined, strict=True))
    loose = {name.casefold(): new for name, new in exact.items()}
    given = {name.casefold() for name in names}
    merged = rows.loc[rows["how"] == MERGED, "name"].tolist()
    partial = {exact[name] for name in merged if name.casefold() not in given}
    found = {name: exact.get(name, loose.get(name.casefold())) for name in names}
    return {name: "" if new in partial else new for name, new in found.items() if new}
