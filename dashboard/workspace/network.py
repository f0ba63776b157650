"""A project's network: its files or the bundled interactions, with the user's edits on top."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from dashboard.workspace import sources
from dashboard.workspace.contents import Contents, Edit
from dashboard.workspace.hosts import hosts_of
from modeling.cache import bounded
from modeling.knowledge.interactions import bundled_network
from modeling.molecules import Molecules
from modeling.network.acyclic import make_dag
from modeling.network.edges import COLUMNS, edge_table
from modeling.network.formats import read_network
from modeling.study import Study

REMOVED = "removed by you"
EDGE_ACTIONS, IMPORTS = ("add", "remove", "reverse"), ("merge", "replace")

Place = tuple[str, str, int]

read_imported = bounded(read_network)


@dataclass(frozen=True, eq=False)
class Network:
    molecules: Molecules
    given: pd.DataFrame  # the edges as their sources have them
    edges: pd.DataFrame  # acyclic, between molecule ids
    set_aside: pd.DataFrame  # with `reason`
    mismatch: str | None
    bundled: bool  # whether it starts from the bundled interactions

    @property
    def refusal(self) -> str | None:
        """Why no model can be fitted on it: no edge of the user's file matches the data."""
        return None if self.bundled else self.mismatch

    @cached_property
    def labels(self) -> dict[str, str]:
        return dict(zip(self.molecules.ids, self.molecules.labels, strict=True))

    @cached_property
    def rows(self) -> dict[Place, int]:
        ends = (self.edges[name].tolist() for name in ("source", "target", "lag"))
        return {place: row for row, place in enumerate(map(place_of, *ends))}

    def between(self, one: str, other: str, lag: int = 0) -> Any:
        """The edge that joins two molecules, or None: whichever way it runs, unless lagged."""
        row = self.rows.get(place_of(one, other, lag))
        return None if row is None else self.edges.iloc[row]

    def joining(self, pairs: Iterable[Any]) -> pd.DataFrame:
        """The same for many: each is a source, a target and perhaps a lag."""
        places = {place_of(*pair) for pair in pairs}
        return self.edges.iloc[sorted(self.rows[place] for place in places if place in self.rows)]


def network_of(folder: Path, contents: Contents) -> Network:
    return _edited(unedited_network(folder, contents), contents.edits_of(*EDGE_ACTIONS))


def unedited_network(folder: Path, contents: Contents) -> Network:
    plan = sources.plan_of(folder, contents)
    return _unedited(plan.whole, tuple(hosts_of(plan.intended)), folder, imports_of(contents))


def imports_of(contents: Contents) -> tuple[Edit, ...]:
    """The imports that count: none from before the last replacement."""
    imports = contents.edits_of(*IMPORTS)
    replacing = [at for at, edit in enumerate(imports) if edit.action == "replace"]
    return imports[max(replacing, default=0) :]


def edited_study(folder: Path, contents: Contents) -> Study:
    """The study to fit: with the network as the user has left it."""
    study = sources.study_of(folder, contents)
    if not contents.edits_of(*EDGE_ACTIONS, *IMPORTS):
        return study
    return with_network(study, network_of(folder, contents))


@bounded
def with_network(study: Study, network: Network) -> Study:
    return replace(study, network=network.edges)


def place_of(source: str, target: str, lag: int = 0) -> Place:
    """What only one edge can occupy. Two molecules may act on each other only with a lag."""
    return (source, target, lag) if lag or source < target else (target, source, 0)


@bounded
def _unedited(
    study: Study, hosts: tuple[str, ...], folder: Path, imports: tuple[Edit, ...]
) -> Network:
    parts = [read_imported(edit.file.within(folder)) for edit in imports if edit.file]
    replaced = bool(imports) and imports[0].action == "replace"
    bundled = study.network is None and not replaced
    if bundled:
        parts.append(bundled_network(study.molecules, list(hosts)))
    elif not replaced:
        parts.append(edge_table(study.network))
    given = pd.concat(parts, ignore_index=True)
    dag = make_dag(given, study.molecules)
    return Network(study.molecules, given, dag.edges, dag.set_aside, dag.mismatch, bundled)


@bounded
def _edited(base: Network, edits: tuple[Edit, ...]) -> Network:
    if not edits:
        return base
    last = {place_of(edit.source, edit.target, edit.lag): edit for edit in edits}
    drawn = edge_table([dict(edit) for edit in last.values() if edit.action != "remove"])
    cut = base.joining(place for place, edit in last.items() if edit.action == "remove")
    edges = [base.edges.drop(base.joining(last).index)[COLUMNS], drawn.assign(origin="user")]
    dag = make_dag(pd.concat(edges, ignore_index=True), base.molecules)
    aside = [cut[COLUMNS].assign(reason=REMOVED), dag.set_aside, base.set_aside]
    return replace(base, edges=dag.edges, set_aside=pd.concat(aside, ignore_index=True))
