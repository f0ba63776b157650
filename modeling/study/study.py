"""A study: its sample sheet, a table for each layer, and perhaps a network."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.molecules import Molecules

TOLERANT, SENSITIVE, RESISTANT = "tolerant", "sensitive", "resistant"


@dataclass(frozen=True, eq=False)
class Study:
    """Measurements as the user gave them, untransformed.

    `samples` is indexed by sample id (text). Of its standard columns, `outcome`, `subject`,
    `host`, `pathogen`, `batch` and `holdout_group` hold text and `load` and `health` hold floats;
    a blank is NaN, and any column may be absent. Each of `layers` is samples × molecules, floats
    with NaN for missing, over any subset of the sheet's samples.

    `matching` has a row for each molecule of each host: `host`, `layer` (as joined), `name` (the
    host's own), `id` (the joined molecule's `LAYER:NAME`) and `how`. That is "merged" where several
    of the host's molecules became one, else "matched" or, if no other species has it, "own".
    """

    name: str
    samples: pd.DataFrame
    layers: dict[str, pd.DataFrame]
    network: pd.DataFrame | None = None  # see modeling.network.edges
    labels: dict[str, str] = field(default_factory=dict)  # outcome -> the user's own word for it
    notes: tuple[str, ...] = ()  # how the files were understood, as sentences
    defining: tuple[str, ...] = ()  # columns that give derived outcomes away: never evidence
    orthologs: pd.DataFrame | None = None  # the user's own: host, name, human
    matching: pd.DataFrame | None = None  # only in a joined study
    aliases: pd.DataFrame | None = None  # layer, given, name: the user's annotation, as applied
    baseline: "Study | None" = None  # uninfected controls, set aside to compare with
    prepared: bool = False  # cut to its subset, and its controls dealt with

    @cached_property
    def molecules(self) -> Molecules:
        pairs = [(layer, name) for layer, table in self.layers.items() for name in table.columns]
        return Molecules(tuple(layer for layer, _ in pairs), tuple(name for _, name in pairs))

    @cached_property
    def values(self) -> np.ndarray:
        """Samples × molecules, in the order of the sheet and of `molecules`."""
        index = self.samples.index
        return np.hstack([table.reindex(index).to_numpy(float) for table in self.layers.values()])

    @property
    def subjects(self) -> pd.Series:
        """Each sample's subject by name. A sample with no subject is its own."""
        return self.column("subject").fillna(self.samples.index.to_series())

    def column(self, name: str) -> pd.Series:
        """A column of the sheet; all blank if the sheet does not have it."""
        if name in self.samples:
            return self.samples[name]
        return pd.Series(np.nan, index=self.samples.index, dtype=object)

    def select(self, rows: np.ndarray) -> "Study":
        """The study with only these samples, given as positions or a mask."""
        samples = self.samples.iloc[rows]
        layers = {name: t[t.index.isin(samples.index)] for name, t in self.layers.items()}
        return replace(self, samples=samples, layers=layers)
