"""A project's network: its files or the bundled interactions, with the user's edits on top."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import pandas as pd

from dashboard.workspace import sources
from dashboard.workspace.contents import Contents, Edit
from modeling import InputError
from modeling.knowledge.interactions import bundled_network
from modeling.molecules import Molecules
from modeling.network.acyclic import closes_cycle, make_dag
from modeling.network.edges import COLUMNS, edge_table
from modeling.study import Study

REMOVED = "removed by you"


class LoopError(InputError):
    """An edge would close a loop within one visit. Acting at the next visit, it would not."""


@dataclass(frozen=True, eq=False)
class Network:
    molecules: Molecules
    edges: pd.DataFrame  # acyclic, between molecule ids
    set_aside: pd.DataFrame  # with `reason`
    mismatch: str | None
    bundled: bool

    @cached_property
    def labels(self) -> dict[str, str]:
        return dict(zip(self.molecules.ids, self.molecules.labels, strict=True))

    def between(self, one: str, other: str, lag: int = 0) -> pd.Series | None:
        """The edge that joins two molecules: whichever way it runs, unless it is lagged."""
        found = self.edges[_joins(self.edges, [_place(one, other, lag)])]
        return found.iloc[0] if len(found) else None


def network_of(folder: Path, contents: Contents) -> Network:
    return _edited(_unedited(sources.study_of(folder, contents)), contents.edits)


def check(network: Network, edit: Edit) -> None:
    """Refuse an edit that cannot be made. A reversal names the edge as it is to become."""
    if not {edit.source, edit.target} <= network.labels.keys():
        raise InputError("Choose a measured molecule for each end of the edge.")
    if edit.source == edit.target:
        raise InputError("An edge must join two different molecules.")
    source, target = network.labels[edit.source], network.labels[edit.target]
    edge = network.between(edit.source, edit.target, edit.lag)
    if edit.lag and edit.action == "reverse":
        raise InputError(
            "To turn round an edge that acts at the next visit, remove it and add one."
        )
    if edge is None and edit.action != "add":
        raise InputError(f"There is no longer an edge between {source} and {target}.")
    if edit.action == "remove":
        return
    # Undirected edges close no loop: they are turned round to make way.
    fixed = network.edges[network.edges["directed"]]
    if edit.action == "reverse":
        fixed = fixed[~_joins(fixed, [_place(edit.source, edit.target)])]
    if not edit.lag and (loop := closes_cycle(fixed, edit.source, edit.target)):
        raise LoopError(
            f"{source} → {target} would close a loop, which one visit cannot hold: "
            f"{' → '.join(network.labels[step] for step in loop)}. "
            "Remove or reverse one of the loop's other edges first."
        )
    same = edge is not None and edge["directed"] and edge["source"] == edit.source
    if same and edge is not None and edge["sign"] == edit.sign:
        raise InputError(f"The network already has {source} → {target}.")


@lru_cache(maxsize=4)
def _unedited(study: Study) -> Network:
    bundled = study.network is None
    hosts = study.column("host").dropna().unique().tolist()
    edges = bundled_network(study.molecules, hosts) if bundled else study.network
    dag = make_dag(edges, study.molecules)
    return Network(study.molecules, dag.edges, dag.set_aside, dag.mismatch, bundled)


@lru_cache(maxsize=8)
def _edited(base: Network, edits: tuple[Edit, ...]) -> Network:
    if not edits:
        return base
    last = {_place(edit.source, edit.target, edit.lag): edit for edit in edits}
    drawn = edge_table([edit.model_dump() for edit in last.values() if edit.action != "remove"])
    touched = _joins(base.edges, last)
    cut = _joins(base.edges, [place for place, edit in last.items() if edit.action == "remove"])
    edges = [base.edges.loc[~touched, COLUMNS], drawn.assign(origin="user", confidence=1.0)]
    dag = make_dag(pd.concat(edges, ignore_index=True), base.molecules)
    aside = [base.edges.loc[cut, COLUMNS].assign(reason=REMOVED), dag.set_aside, base.set_aside]
    return replace(base, edges=dag.edges, set_aside=pd.concat(aside, ignore_index=True))


def _place(source: str, target: str, lag: int = 0) -> tuple[str, str, int]:
    """What only one edge can occupy. Two molecules may act on each other only with a lag."""
    return (source, target, lag) if lag or source < target else (target, source, 0)


def _joins(edges: pd.DataFrame, places: Iterable[tuple[str, str, int]]) -> pd.Series:
    """A mask of the edges in any of these places."""
    wanted = set(places)
    own = map(_place, *(edges[name].tolist() for name in ("source", "target", "lag")))
    return pd.Series([place in wanted for place in own], edges.index, bool)
