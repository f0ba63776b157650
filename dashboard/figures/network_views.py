"""The four things that the Network page can show: modules, hubs, a module, a neighbourhood."""

import hashlib
from dataclasses import dataclass

import pandas as pd

from dashboard.figures import neighbourhoods as near
from dashboard.figures.network import Element, module_elements, molecule_elements
from dashboard.figures.placement import Positions, place
from modeling import InputError
from modeling.molecules import Molecules
from modeling.wording import count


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
    molecule: str = ""
    module: str = ""

    @classmethod
    def of(
        cls,
        molecules: Molecules,
        edges: pd.DataFrame,
        modules: pd.DataFrame | None,
        molecule: str = "",
        module: str = "",
    ) -> "View":
        if modules is None:
            modules = pd.DataFrame(columns=["molecule", "module", "id", "strength"])
        members = modules[modules["module"] != ""].sort_values("strength", key=abs, ascending=False)
        if molecule:
            return cls(molecules, edges, members, molecule=molecules.ids[molecules.find(molecule)])
        if module and module not in set(members["module"]):
            raise InputError(f"There is no module {module}. Modules change with the data.")
        return cls(molecules, edges, members, module=module)

    @property
    def of_modules(self) -> bool:
        return not (self.molecule or self.module or self.members.empty)

    @property
    def title(self) -> str:
        if self.molecule:
            return f"Around {self.molecules.labels[self.molecules.find(self.molecule)]}"
        if self.module:
            return f"Module {self.module}"
        return "Modules" if self.of_modules else "Best-connected molecules"

    @property
    def key(self) -> str:
        """Names the view in saved positions. After a refit, M3 may be another module."""
        if self.molecule or self.members.empty:
            return f"molecule:{self.molecule}"
        assignment = self.members.sort_values("id")[["id", "module"]].to_csv(index=False)
        return f"module:{self.module}:{hashlib.sha256(assignment.encode()).hexdigest()[:8]}"

    def in_module(self) -> pd.DataFrame:
        return self.members[self.members["module"] == self.module]

    def modules(self) -> pd.DataFrame:
        """Each module's `size`, `label` and `leaders`, in the order of their numbers."""
        groups = self.members.groupby("module")["molecule"]
        leaders = groups.agg(lambda names: ", ".join(names.iloc[:3]))
        table = pd.DataFrame({"size": groups.size(), "leaders": leaders})
        table["label"] = table.index + " · " + groups.first()
        return table.sort_index(key=lambda names: names.str[1:].astype(int))

    def draw(self, positions: Positions, also: tuple[str, ...] = ()) -> Drawing:
        """Keep the nodes in `positions` where they are, and bring in the molecules in `also`."""
        if self.of_modules:
            return self._draw_modules(positions)
        known = set(self.molecules.ids)
        nodes = [node for node in positions if node in known] or self._choose()
        if self.molecule:
            also = (
                *also,
                *near.ends(near.touching(self.edges, [self.molecule]))[: near.MOST_NODES],
            )
        nodes = list(dict.fromkeys([*nodes, *also]))
        edges = inner = near.among(self.edges, nodes)
        if self.molecule and len(inner) > near.MOST_EDGES:
            own = inner["origin"] == "user"
            edges = inner[own | inner.index.isin(near.touching(inner, [self.molecule]).index)]
        positions = place(nodes, zip(edges["source"], edges["target"], strict=True), positions)
        elements = molecule_elements(self.molecules, edges, positions, focus=[self.molecule])
        return Drawing(elements, positions, self._caption(nodes, len(inner) - len(edges)))

    def _choose(self) -> list[str]:
        if self.molecule:
            return near.neighbourhood(self.edges, self.molecule)
        if self.module:
            return near.readable(self.edges, self.in_module()["id"].tolist())
        return near.readable(self.edges, near.best_connected(self.edges))

    def _caption(self, nodes: list[str], hidden: int) -> str:
        if self.module:
            members = self.in_module()["id"]
            shown = members.isin(nodes).sum()
            if shown == len(members):
                return f"All {shown} of its molecules, and the edges among them."
            return f"The {shown} most typical of its {len(members):,} molecules."
        if not self.molecule:
            return f"{len(nodes)} of {len(self.molecules):,} molecules. Click one to see its edges."
        neighbours = set(near.ends(near.touching(self.edges, [self.molecule]))) - {self.molecule}
        if not neighbours:
            return "It has no edges."
        shown = len(neighbours.intersection(nodes))
        caption = "Its " if shown == len(neighbours) else f"{shown} of its "
        caption += count(len(neighbours), "direct neighbour")
        if hidden:
            return f"{caption}; {hidden} edges among them are not drawn."
        return caption + (", and molecules nearby." if len(nodes) > shown + 1 else ".")

    def _draw_modules(self, positions: Positions) -> Drawing:
        every = self.modules()
        modules = every.nlargest(near.MOST_MODULES, "size")
        module_of = self.members.set_index("id")["module"]
        links = near.module_links(self.edges, module_of[module_of.isin(modules.index)])
        pairs = zip(links["source"], links["target"], strict=True)
        positions = place(modules.index.tolist(), pairs, positions)
        which = "" if len(modules) == len(every) else f"The {len(modules)} largest of "
        caption = f"{which}{len(every)} groups of molecules that vary together. Click to open one."
        return Drawing(module_elements(modules, links, positions), positions, caption)
