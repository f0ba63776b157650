"""What the Network page can show: modules, hubs, a module, a neighbourhood, or suggestions."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from dashboard.figures import neighbourhoods as near
from dashboard.figures.layouts import arrange
from dashboard.figures.network import Element, module_elements, molecule_elements
from dashboard.figures.placement import Positions, place
from dashboard.workspace.module_edits import titles
from modeling import InputError, Modules
from modeling.cache import bounded
from modeling.molecules import Molecules
from modeling.wording import count

HUB = 10  # a molecule with this many neighbours is first drawn in a circle of them
MOST_AROUND, MOST_ADDED = 16, 8

Paint = Callable[[list[str]], Mapping[str, str]]


@dataclass(frozen=True, eq=False)
class Drawing:
    elements: list[Element]
    positions: Positions
    caption: str


@dataclass(frozen=True, eq=False)
class View:
    molecules: Molecules
    edges: pd.DataFrame
    members: pd.DataFrame  # `Modules.table()` without the background, most typical first
    names: Mapping[str, str] = field(default_factory=dict)  # of the modules that have one
    molecule: str = ""
    module: str = ""
    few: tuple[str, ...] = ()  # just these molecules, which the best suggestions join

    @classmethod
    def of(
        cls,
        molecules: Molecules,
        edges: pd.DataFrame,
        modules: Modules | None,
        molecule: str = "",
        module: str = "",
    ) -> "View":
        members, names = _members(modules), titles(modules) if modules is not None else {}
        if molecule:
            return cls(molecules, edges, members, names, molecules.ids[molecules.find(molecule)])
        if module and module not in set(members["module"]):
            raise InputError(f"There is no module {module}. Modules change with the data.")
        return cls(molecules, edges, members, names, module=module)

    @property
    def of_modules(self) -> bool:
        return not (self.molecule or self.module or self.few or self.members.empty)

    @property
    def title(self) -> str:
        if self.molecule:
            return f"Around {self.molecules.labels[self.molecules.find(self.molecule)]}"
        if self.module:
            return self.module_title(self.module)
        return "Modules" if self.of_modules else "Best-connected molecules"

    def module_title(self, module: str) -> str:
        return f"{self.names[module]} ({module})" if module in self.names else f"Module {module}"

    @property
    def key(self) -> str:
        """Names the view in saved positions. After a refit, M3 may be another module."""
        if self.molecule or self.members.empty:
            return f"molecule:{self.molecule}"
        members = self.in_module() if self.module else self.members
        assignment = members.sort_values("id")[["id", "module"]].to_csv(index=False)
        return f"module:{self.module}:{hashlib.sha256(assignment.encode()).hexdigest()[:8]}"

    def in_module(self) -> pd.DataFrame:
        return self.members[self.members["module"] == self.module]

    def module_of(self, molecules: Sequence[str]) -> pd.Series:
        """By id; blank for a molecule in no module."""
        return self.members.set_index("id")["module"].reindex(molecules).fillna("")

    def modules(self) -> pd.DataFrame:
        """Each module's `size`, `label` and `leaders`, in the order of their numbers."""
        groups = self.members.groupby("module")["molecule"]
        leaders = groups.agg(lambda names: ", ".join(names.iloc[:3]))
        table = pd.DataFrame({"size": groups.size(), "leaders": leaders})
        table["label"] = [
            f"{m} · {self.names.get(m, first)}" for m, first in groups.first().items()
        ]
        return table.sort_index(key=lambda names: names.str[1:].astype(int))

    def beyond(self, molecules: list[str], drawn: Positions) -> list[str]:
        """The next few neighbours of these molecules that are not yet drawn."""
        around = near.ends(near.touching(self.edges, molecules))
        return [molecule for molecule in around if molecule not in drawn][:MOST_ADDED]

    def draw(
        self,
        positions: Positions,
        also: Sequence[str] = (),
        opened: Sequence[str] = (),
        layout: str = "",
        paint: Paint = lambda nodes: {},
    ) -> Drawing:
        """Keep the nodes in `positions` where they are, unless a `layout` is asked for.

        The molecules in `also` are brought in, and those in `opened` have all their edges drawn.
        """
        if self.of_modules:
            return self._draw_modules(positions, layout, paint)
        known = set(self.molecules.ids)
        kept = [node for node in positions if node in known]
        own = near.touching(self.edges, [self.molecule])
        around = near.ends(own)[: MOST_AROUND + 1]
        nodes = list(dict.fromkeys([*(kept or self._choose()), *also, *around]))
        edges = near.legible(self.edges, nodes, [self.molecule, *opened])
        pairs = list(zip(edges["source"], edges["target"], strict=True))
        if layout or not kept:
            positions = arrange(layout or ("circle" if len(around) > HUB else ""), nodes, pairs)
        else:
            positions = place(nodes, pairs, positions)
        elements = molecule_elements(
            self.molecules, edges, positions, [self.molecule], paint(nodes)
        )
        caption = self._caption(nodes, own)
        if hidden := len(near.among(self.edges, nodes)) - len(edges):
            caption += f" {count(hidden, 'edge')} hidden until an end is clicked."
        return Drawing(elements, positions, caption)

    def _choose(self) -> list[str]:
        if self.few:
            return list(self.few)
        if self.molecule:
            return near.neighbourhood(self.edges, self.molecule)[: MOST_AROUND + 1]
        if self.module:
            return near.readable(self.edges, self.in_module()["id"].tolist())
        return near.readable(self.edges, near.best_connected(self.edges))

    def _caption(self, nodes: list[str], own: pd.DataFrame) -> str:
        if self.few:
            return "The surest come first. Decide these to see the next."
        if self.module:
            members = self.in_module()["id"]
            shown = members.isin(nodes).sum()
            which = f"All {shown}" if shown == len(members) else f"{shown} of the {len(members):,}"
            return f"{which} molecules in it" + (", and others." if len(nodes) > shown else ".")
        if not self.molecule:
            return f"{len(nodes)} of {len(self.molecules):,} molecules."
        neighbours = set(near.ends(own[own["origin"] != "learned"])) - {self.molecule}
        if not neighbours:
            return "It has no edges."
        shown = len(neighbours.intersection(nodes))
        caption = "Its " if shown == len(neighbours) else f"{shown} of its "
        caption += count(len(neighbours), "direct neighbour")
        return caption + (", and molecules nearby." if len(nodes) > shown + 1 else ".")

    def _draw_modules(self, positions: Positions, layout: str, paint: Paint) -> Drawing:
        every = self.modules()
        modules = every.nlargest(near.MOST_MODULES, "size")
        module_of = self.members.set_index("id")["module"]
        links = near.module_links(self.edges, module_of[module_of.isin(modules.index)])
        nodes, pairs = (
            modules.index.tolist(),
            list(zip(links["source"], links["target"], strict=True)),
        )
        positions = arrange(layout, nodes, pairs) if layout else place(nodes, pairs, positions)
        which = "" if len(modules) == len(every) else f"The {len(modules)} largest of "
        caption = f"{which}{len(every)} modules. Click to open one."
        return Drawing(module_elements(modules, links, positions, paint(nodes)), positions, caption)


@bounded
def _members(modules: Modules | None) -> pd.DataFrame:
    if modules is None:
        return pd.DataFrame(columns=["molecule", "module", "id", "strength"])
    table = modules.table()
    return table[table["module"] != ""].sort_values("strength", key=abs, ascending=False)
