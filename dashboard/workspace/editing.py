"""The history of edits: checking a step before it is taken, undoing it and redoing it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import networkx as nx

from dashboard.workspace.contents import Contents, Edit
from dashboard.workspace.network import Network, Place, network_of, place_of, read_imported
from modeling import InputError
from modeling.network.matching import match_edges, mismatch_message


class LoopError(InputError):
    """An edge would close a loop within one visit. Acting at the next visit, it would not."""

    def __init__(self, edit: Edit, loop: list[str], labels: dict[str, str]) -> None:
        self.edit, self.loop = edit, loop  # the loop starts and ends at the edit's source
        super().__init__(
            f"{labels[edit.source]} → {labels[edit.target]} would close a loop, which one visit "
            f"cannot hold: {' → '.join(labels[step] for step in loop)}."
        )


class Draft:
    """A network as it would be after some edits, without the cost of building it for each."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._changed: dict[Place, Edit | None] = {}
        self._gone: list[
            tuple[str, str]
        ] = []  # yet to leave `_directed`, which removals never need

    @cached_property
    def _directed(self) -> nx.DiGraph:
        """Undirected edges close no loop: they are turned round to make way."""
        edges = self.network.edges
        fixed = edges.loc[edges["directed"] & (edges["lag"] == 0), ["source", "target"]]
        return nx.DiGraph(fixed.to_numpy().tolist())

    def make(self, edit: Edit) -> None:
        """Make an edit to an edge, or refuse it. A reversal names the edge as it is to become."""
        labels, place = self.network.labels, place_of(edit.source, edit.target, edit.lag)
        if not (edit.source in labels and edit.target in labels):
            raise InputError("Choose a measured molecule for each end of the edge.")
        if edit.source == edit.target and not edit.lag:
            raise InputError("An edge must join two different molecules.")
        source, target = labels[edit.source], labels[edit.target]
        if edit.lag and edit.action == "reverse":
            raise InputError(
                "To turn round an edge that acts at the next visit, remove it and add one."
            )
        old = self._changed[place] if place in self._changed else self.network.between(*place)
        if old is None and edit.action != "add":
            raise InputError(f"There is no longer an edge between {source} and {target}.")
        if edit.action == "add" and old is not None and _alike(old, edit):
            raise InputError(f"The network already has {source} → {target}.")
        if not edit.lag:
            self._rewire(edit)
        self._changed[place] = None if edit.action == "remove" else edit

    def _rewire(self, edit: Edit) -> None:
        ends = (edit.source, edit.target)
        self._gone += [ends] if edit.action == "add" else [ends, (edit.target, edit.source)]
        if edit.action == "remove" or not edit.directed:
            return
        graph = self._directed
        graph.add_nodes_from(ends)
        graph.remove_edges_from(self._gone)
        self._gone.clear()
        if nx.has_path(graph, edit.target, edit.source):
            loop = [edit.source, *nx.shortest_path(graph, edit.target, edit.source)]
            raise LoopError(edit, loop, self.network.labels)
        graph.add_edge(*ends)


def with_edits(folder: Path, contents: Contents, edits: Sequence[Edit], by: str = "") -> Contents:
    """With these edits as one step. What had been undone can then no longer be redone."""
    if not edits:
        return contents
    draft = Draft(network_of(folder, contents))
    for edit in edits:
        if edit.file:
            _check_import(edit.file.within(folder), draft.network)
        elif edit.action not in ("reject", "move", "name"):
            draft.make(edit)
    step = (edit.but(joined=at > 0, by=by) for at, edit in enumerate(edits))
    return contents.but(edits=(*contents.edits, *step), undone=())


def possible(network: Network, edits: Iterable[Edit]) -> list[Edit]:
    """The edits that can be made in turn, passing over any that would close a loop."""
    draft, made = Draft(network), []
    for edit in edits:
        try:
            draft.make(edit)
        except LoopError:
            continue
        made.append(edit)
    return made


def undone(contents: Contents) -> Contents:
    edits = contents.edits
    start = max(_starts(edits), default=0)
    return contents.but(edits=edits[:start], undone=(*edits[start:], *contents.undone))


def redone(contents: Contents) -> Contents:
    waiting = contents.undone
    end = min(_starts(waiting)[1:], default=len(waiting))
    return contents.but(edits=(*contents.edits, *waiting[:end]), undone=waiting[end:])


def _starts(edits: Sequence[Edit]) -> list[int]:
    return [at for at, edit in enumerate(edits) if not edit.joined]


def _alike(edge: Any, edit: Edit) -> bool:
    fields = ("source", "sign", "confidence", "directed")
    return all(getattr(edge, field) == getattr(edit, field) for field in fields)


def _check_import(path: Path, network: Network) -> None:
    edges = read_imported(path)
    if edges.empty:
        raise InputError(f"{path.name} holds no edges.")
    ends = match_edges(edges, network.molecules)[["source_index", "target_index"]]
    if not (ends >= 0).all(axis=1).any():
        raise InputError(f"{path.name}: {mismatch_message(edges, network.molecules)}")
