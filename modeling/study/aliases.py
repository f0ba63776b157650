"""The names that molecules had in the user's files, so that a model understands them too.

A table of aliases has a row for each renamed molecule: its `layer`, its name as `given` and its
`name` now. `merged` is "added" or "averaged" where several became one, and `study` tells joined
studies apart.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.delimited import File, read_cells
from modeling.errors import InputError
from modeling.identifiers import name_genes, unversioned
from modeling.molecules import Molecules
from modeling.study.study import Study
from modeling.wording import examples

COLUMNS = ["layer", "given", "name", "merged", "study"]
ADDED, AVERAGED = "added", "averaged"


@dataclass(eq=False)
class Source:
    """What one molecule was made of."""

    layer: str
    name: str
    merged: str = ""
    parts: dict[str, str] = field(default_factory=dict)  # each id's key -> the id as given


@dataclass(frozen=True, eq=False)
class Aliases:
    """A model's aliases, and the names that it knows without them."""

    table: pd.DataFrame | None
    molecules: Molecules
    matching: pd.DataFrame | None

    def meant(self, text: str) -> Source | None:
        """What a typed `ID` or `LAYER:ID` was in the fitted files, unless it is a name in use."""
        if self.table is None or self._knows(text):
            return None
        layer, _, bare = text.strip().partition(":")
        found = self._by_id.get(_key(text)) or [
            s for s in self._by_id.get(_key(bare), []) if s.layer.casefold() == layer.casefold()
        ]
        if len(choices := dict.fromkeys(f"{s.layer}:{s.name}" for s in found)) > 1:
            raise InputError(
                f"'{text}' names more than one molecule. Write {' or '.join(choices)}."
            )
        return min(found, key=lambda source: len(source.parts), default=None)

    def name_of(self, text: str) -> str:
        return f"{source.layer}:{source.name}" if (source := self.meant(text)) else text

    def typed(self, given: Mapping[str, float | str]) -> dict[str, float | str]:
        """Typed values, with the parts of a merged molecule merged as they were for the fit."""
        values: dict[str, float | str] = {}
        parts: dict[Source, dict[str, float | str]] = defaultdict(dict)
        for name, value in given.items():
            if (source := self.meant(name)) and source.merged:
                parts[source][name] = value
            else:
                values[name] = value
        for source, own in parts.items():
            keys = [
                _key(name.casefold().removeprefix(f"{source.layer}:".casefold())) for name in own
            ]
            numbers = pd.to_numeric(pd.Series(own), errors="coerce")
            if (full := f"{source.layer}:{source.name}") in values:
                raise InputError(f"{source.name} is given twice. Keep one value.")
            if sorted(keys) != sorted(source.parts) or numbers.hasnans:
                raise InputError(
                    f"{examples(source.parts.values(), 8)} were {source.merged} to make "
                    f"{source.name}. Give a number for each, or one value for {source.name}."
                )
            values[full] = float(numbers.sum() if source.merged == ADDED else numbers.mean())
        return values

    def applied(self, study: Study) -> tuple[Study, list[str]]:
        """New samples renamed and merged as the fitted ones were, and the molecules left out.

        Some of a gene's probes would pass for a low or a high value of it, so they are not used.
        """
        if study.matching is not None or self._was_fitted_on(study):
            return study, []
        own = {(source.layer, source.name): source for source in _sources(study.aliases)}
        layers, left_out = {}, []
        for layer, table in study.layers.items():
            names = table.columns.tolist()
            columns = [own.get((layer, n)) or Source(layer, n, "", {_key(n): n}) for n in names]
            layers[layer], partial = self._as_fitted(layer, table, columns)
            left_out += partial
        if left_out and not any(self._knows(n) for t in layers.values() for n in t.columns):
            raise InputError(
                f"{study.name} has only some of the probes or ids that were merged to make "
                f"{examples(left_out)}. Give all of them."
            )
        return replace(study, layers=layers), left_out

    def _was_fitted_on(self, study: Study) -> bool:
        """Or on one with the same molecules, made in the same way."""
        if study.aliases is None or self.table is None:
            return study.aliases is self.table and study.molecules == self.molecules
        return self.table.equals(study.aliases)

    def _as_fitted(
        self, layer: str, table: pd.DataFrame, columns: list[Source]
    ) -> tuple[pd.DataFrame, list[str]]:
        homes = self._homes(layer, columns)
        groups: dict[Source, list[int]] = defaultdict(list)
        names: dict[int, str] = {}
        keys = {key for column in columns for key in column.parts}
        for at, column in enumerate(columns):
            known = [s for k in column.parts for s in self._by_id.get(k, []) if s.layer in homes]
            if len({source.name for source in known}) == 1:
                # Joined studies may each have made the molecule of different parts.
                whole = max(known, key=lambda s: (s.parts.keys() <= keys, len(s.parts)))
                groups[whole].append(at)
            else:
                names[at] = column.name
        names |= self._respelt(layer, {at: columns[at] for at in names})
        values, merged, partial, in_use = table.to_numpy(), {}, [], set(names.values())
        for source, members in groups.items():
            parts = [columns[at] for at in members]
            if source.name in in_use:
                continue
            if sorted(key for part in parts for key in part.parts) == sorted(source.parts):
                merged[source.name] = _merged(values[:, members], parts, source)
            elif len(parts) == 1 and list(parts[0].parts.values()) == [source.name]:
                merged[source.name] = values[:, members[0]]  # merged by the user, as we advise
            else:
                partial.append(source.name)
        block = np.column_stack([values[:, list(names)], *merged.values()])
        return pd.DataFrame(block, table.index, [*names.values(), *merged]), partial

    def _homes(self, layer: str, columns: list[Source]) -> list[str]:
        """The model's layers that a table could be. Plain numbers alone cannot tell."""
        layers = list(self.molecules.by_layer)
        named = [name for name in layers if name.casefold() == layer.casefold()]
        numbered = all(column.name.isdigit() for column in columns)
        return named or ([] if numbered and len(layers) > 1 else layers)

    def _respelt(self, layer: str, columns: Mapping[int, Source]) -> dict[int, str]:
        """The model's own name for a gene that it calls by another id or symbol."""
        as_given = {
            at: self.molecules.matches(given)
            for at, column in columns.items()
            for given in column.parts.values()
            if given != column.name and not column.merged
        }
        unknown = {
            at: column
            for at, column in columns.items()
            if as_given.get(at) or not self._knows(column.name)
        }
        names = [column.name for column in columns.values()]
        if not unknown or not (layer in self.molecules.by_layer or name_genes(names)):
            return {}
        genes = self.molecules.same_genes([column.name for column in unknown.values()])
        found: dict[str, list[int]] = defaultdict(list)
        for at, column in unknown.items():
            meant = as_given.get(at) or genes.get(column.name, [])
            if layer in self.molecules.by_layer:
                meant = [i for i in meant if self.molecules.layers[i] == layer]
            if len(own := {self.molecules.names[i] for i in meant}) == 1:
                found[own.pop()].append(at)
        taken = set(names)
        return {at[0]: name for name, at in found.items() if len(at) == 1 and name not in taken}

    def _knows(self, name: str) -> bool:
        return name in self._own_names or bool(self.molecules.matches(name))

    @cached_property
    def _own_names(self) -> set[str]:
        return set() if self.matching is None else set(self.matching["name"].tolist())

    @cached_property
    def _by_id(self) -> dict[str, list[Source]]:
        found = defaultdict(list)
        for source in _sources(self.table):
            for key in source.parts:
                found[key].append(source)
        return dict(found)


def alias_table(
    layer: str, given: Iterable[str], renamed: Mapping[str, str], added: bool
) -> pd.DataFrame:
    """A molecule that others were merged into is listed among its own parts."""
    names = set(renamed.values())
    pairs = [(old, new) for old in dict.fromkeys(given) if (new := renamed.get(old, old)) in names]
    table = pd.DataFrame(pairs, columns=["given", "name"])
    merged = np.where(table["name"].duplicated(keep=False), ADDED if added else AVERAGED, "")
    return table.assign(layer=layer, merged=merged, study="")[COLUMNS].astype(str)


def with_written_aliases(study: Study, file: File) -> Study:
    """A study that `write_study` wrote has its tables renamed already."""
    table = read_cells(file, lambda row: row == COLUMNS).frame()
    if table.columns.tolist() != COLUMNS:
        raise InputError(f"{file.name} needs the columns {examples(COLUMNS, 5)}. Remove the file.")
    return replace(study, aliases=pd.concat([table, study.aliases], ignore_index=True))


def with_current_names(
    table: pd.DataFrame, columns: list[str], aliases: pd.DataFrame, in_use: Collection[str]
) -> pd.DataFrame:
    """A network or orthologs that name molecules as the study's tables did."""
    pairs = aliases.loc[~aliases["given"].isin(in_use), ["given", "name"]].drop_duplicates()
    pairs = pairs.drop_duplicates("given", keep=False)
    names = dict(pairs.to_numpy().tolist())
    for layer, given, name in aliases[["layer", "given", "name"]].to_numpy().tolist():
        names[f"{layer}:{given}"] = f"{layer}:{name}"
    return table.assign(**{c: table[c].map(names).fillna(table[c]).astype(str) for c in columns})


def _merged(values: np.ndarray, parts: list[Source], whole: Source) -> np.ndarray:
    """Reading a small table may have merged some parts already, and by the other rule."""
    sizes = np.array([len(part.parts) for part in parts])
    totals = values * np.where([part.merged == AVERAGED for part in parts], sizes, 1)
    if whole.merged != AVERAGED:
        return totals.sum(axis=1)
    measured = ~np.isnan(values) @ sizes
    return np.nansum(totals, axis=1) / np.where(measured, measured, np.nan)


def _sources(aliases: pd.DataFrame | None) -> list[Source]:
    sources: dict[tuple[str, str, str], Source] = {}
    rows = [] if aliases is None else aliases[COLUMNS].to_numpy().tolist()
    for layer, given, name, merged, study in rows:
        source = sources.setdefault((study, layer, name), Source(layer, name, merged))
        source.parts[_key(given)] = given
    return list(sources.values())


def _key(given: str) -> str:
    """An id apart from its letter case and its version."""
    return unversioned(given.strip().upper())
