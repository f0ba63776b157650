"""A molecule is a layer and a name: IL6 the transcript is not IL6 the protein."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from modeling.errors import InputError
from modeling.identifiers import name_genes, symbols_meant


@dataclass(frozen=True)
class Molecules:
    """The molecules of a study or a model, in the order of its arrays."""

    layers: tuple[str, ...]
    names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def ids(self) -> list[str]:
        """`LAYER:NAME`, which stays the same when another layer is added."""
        return [f"{layer}:{name}" for layer, name in zip(self.layers, self.names, strict=True)]

    @cached_property
    def labels(self) -> list[str]:
        """What users see and type: the name alone, unless two layers have it."""
        uses = Counter(name.casefold() for name in self.names)
        pairs = zip(self.names, self.ids, strict=True)
        return [name if uses[name.casefold()] == 1 else full for name, full in pairs]

    @cached_property
    def by_layer(self) -> dict[str, np.ndarray]:
        """Each layer's positions."""
        layers = np.array(self.layers)
        return {layer: np.flatnonzero(layers == layer) for layer in dict.fromkeys(self.layers)}

    @cached_property
    def _spellings(self) -> dict[str, list[int]]:
        spellings = defaultdict(list)
        for position, (name, full) in enumerate(zip(self.names, self.ids, strict=True)):
            spellings[name.casefold()].append(position)
            spellings[full.casefold()].append(position)
        return dict(spellings)

    def matches(self, text: str) -> list[int]:
        """Positions that `NAME` or `LAYER:NAME` could mean. Case matters only within a layer."""
        text = text.strip()
        found = self._spellings.get(text.casefold(), [])
        if len(found) < 2:
            return found
        exact = {self.layers[i]: i for i in found if text in (self.names[i], self.ids[i])}
        return [i for i in found if exact.get(self.layers[i], i) == i]

    def same_genes(self, names: Collection[str]) -> dict[str, list[int]]:
        """The positions of these genes under any id or symbol, for those that have any."""
        if not names or not self._of_genes:
            return {}
        # Beside OTUs that are plain numbers, a number is more likely one of those.
        numbered = {self.layers[i] for i, name in enumerate(self.names) if name.isdigit()}
        symbols = symbols_meant(names, numbers=numbered <= self._of_genes.keys())
        found = {}
        for name in names:
            symbol = symbols.get(name, name)
            direct = self._spellings.get(symbol.casefold(), []) if name in symbols else []
            direct = [i for i in direct if self.layers[i] in self._of_genes]
            held = {self.layers[i] for i in direct}
            others = self._other_names.get(symbol.casefold(), [])
            if positions := direct + [i for i in others if self.layers[i] not in held]:
                found[name] = positions
        return found

    @cached_property
    def _of_genes(self) -> dict[str, dict[str, int]]:
        """The names in the layers that hold genes: among metabolites, TG is not a gene."""
        layers = {
            layer: {self.names[i]: i for i in at.tolist()} for layer, at in self.by_layer.items()
        }
        return {layer: names for layer, names in layers.items() if name_genes(names)}

    @cached_property
    def _other_names(self) -> dict[str, list[int]]:
        """The genes that are here under an id or a former symbol, by their current symbol."""
        positions = defaultdict(list)
        for names in self._of_genes.values():
            for name, symbol in symbols_meant(names, numbers=False).items():
                positions[symbol.casefold()].append(names[name])
        return dict(positions)

    def _same_gene(self, text: str) -> list[int]:
        layer, _, name = text.strip().rpartition(":")
        name = name if "|" in name or "orf" in name else name.upper()
        found = self.same_genes([name]).get(name, [])
        return [i for i in found if layer.casefold() in ("", self.layers[i].casefold())]

    def find(self, text: str) -> int:
        """The one molecule that `text` means, or an error that suggests what to type."""
        found = self.matches(text) or self._same_gene(text)
        if len(found) == 1:
            return found[0]
        if found:
            choices = " or ".join(self.ids[i] for i in found)
            raise InputError(f"'{text}' names more than one molecule. Write {choices}.")
        close = get_close_matches(text.casefold(), self._spellings, n=3)
        names = ", ".join(dict.fromkeys(self.labels[self._spellings[c][0]] for c in close))
        hint = f"Did you mean {names}?" if close else f"Names look like {self.labels[0]}."
        raise InputError(f"There is no molecule called '{text}'. {hint}")
