"""A molecule is a layer and a name: IL6 the transcript is not IL6 the protein."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from modeling.errors import InputError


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

    def find(self, text: str) -> int:
        """The one molecule that `text` means, or an error that suggests what to type."""
        found = self.matches(text)
        if len(found) == 1:
            return found[0]
        if found:
            choices = " or ".join(self.ids[i] for i in found)
            raise InputError(f"'{text}' names more than one molecule. Write {choices}.")
        close = get_close_matches(text.casefold(), self._spellings, n=3)
        names = ", ".join(dict.fromkeys(self.labels[self._spellings[c][0]] for c in close))
        hint = f"Did you mean {names}?" if close else f"Names look like {self.labels[0]}."
        raise InputError(f"There is no molecule called '{text}'. {hint}")
