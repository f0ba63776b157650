"""What the address asks the Network page to show, worked out once for each request."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import pandas as pd
from dash import dcc
from dash.development.base_component import Component

from dashboard.components.navigation import href
from dashboard.figures import neighbourhoods as near
from dashboard.figures.network_views import View
from dashboard.pages.page import Query
from dashboard.workspace import Project
from dashboard.workspace.network import Network
from dashboard.workspace.suggestions import open_suggestions
from modeling import Model
from modeling.network.edges import edge_table

TABS = {"": "Details", "learn": "Learn", "independence": "Independence", "files": "Files"}
PLACE = ("molecule", "module", "view", "a", "b", "given")  # the parts of the query that say where
MOST_SUGGESTED = 16  # molecules, in the view of the best suggestions


@dataclass(frozen=True, eq=False)
class Scene:
    project: Project
    query: Query
    loop: Sequence[str] = ()  # to light up

    @property
    def tab(self) -> str:
        return tab if (tab := self.query.get("tab", "")) in TABS else ""

    @cached_property
    def network(self) -> Network:
        return self.project.network()

    @cached_property
    def model(self) -> Model | None:
        return self.project.model() if self.project.state("fit") == "done" else None

    @cached_property
    def suggestions(self) -> pd.DataFrame:
        """Those still open; none outside the Learn tab."""
        if self.tab == "learn" and self.project.state("learn") == "done":
            return open_suggestions(self.project.folder, self.project.contents)
        return edge_table().assign(status="")

    def suggested(self, status: str) -> pd.DataFrame:
        return self.suggestions[self.suggestions["status"] == status]

    @cached_property
    def view(self) -> View:
        molecule, module = (self.query.get(name, "") for name in PLACE[:2])
        modules = self.project.modules()
        view = View.of(self.network.molecules, self._marked(), modules, molecule, module)
        if molecule or module or self.suggestions.empty:
            return view
        best = near.ends(self.suggestions.head(MOST_SUGGESTED))
        return replace(view, few=tuple(near.readable(view.edges, best, MOST_SUGGESTED, least=2)))

    @property
    def whole(self) -> bool:
        return self.query.get("view") == "model" and self.model is not None

    @property
    def asking(self) -> bool:
        """Whether the canvas shows the answer to a question of independence."""
        return self.tab == "independence" and "a" in self.query and self.model is not None

    @property
    def of_molecules(self) -> bool:
        return not (self.whole or self.asking or self.view.of_modules)

    @property
    def title(self) -> str:
        if self.whole or self.asking:
            return "Whole model" if self.whole else "Independence"
        return "Suggestions" if self.view.few else self.view.title

    @property
    def key(self) -> str | None:
        """Names the saved positions. A view that is only passed through has none."""
        if self.whole or self.asking or self.view.few:
            return None
        return self.view.key + ":learn" * (not self.suggestions.empty)

    def address(self, **changes: Any) -> str:
        """The same page with these parts of the query changed."""
        return href(self.project.id, "network", **(self.query | changes))

    def elsewhere(self, **place: Any) -> str:
        return self.address(**(dict.fromkeys(PLACE) | place))

    def link(self, molecule: str) -> Component:
        return dcc.Link(self.network.labels[molecule], href=self.elsewhere(molecule=molecule))

    def module_link(self, module: str) -> Component:
        return dcc.Link(self.view.module_title(module), href=self.elsewhere(module=module))

    def _marked(self) -> pd.DataFrame:
        edges = self.network.edges
        if self.suggestions.empty and not self.loop:
            return edges
        edges = edges.assign(mark="")
        weak = self.suggested("unsupported")[["source", "target"]].to_numpy().tolist()
        for mark, pairs in (("weak", weak), ("lit", list(pairwise(self.loop)))):
            edges.loc[self.network.joining(pairs).index, "mark"] = mark
        return pd.concat([edges, self.suggested("new").assign(mark="suggested")], ignore_index=True)
