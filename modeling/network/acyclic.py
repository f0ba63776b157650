"""Any network made into the directed acyclic graph (DAG) that the model needs."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from modeling.molecules import Molecules
from modeling.network.edges import COLUMNS, edge_table
from modeling.network.matching import match_edges, mismatch_message
from modeling.network.paths import GrowingGraph

NOT_MEASURED = "not measured"
SELF_LOOP = "self-loop"
DUPLICATE = "duplicate"
CYCLE = "would close a cycle"
TOO_MANY_PARENTS = "too many parents"

ENDS = ["source_index", "target_index"]


@dataclass(frozen=True, eq=False)
class Dag:
    """The edges that the model uses, and the others with the reason for each."""

    edges: pd.DataFrame  # an edge table of `Molecules.ids`, with source_index and target_index
    set_aside: pd.DataFrame  # an edge table with `reason`
    mismatch: str | None = None  # what to tell the user if no edge at all matched the data


def make_dag(edges: pd.DataFrame | None, molecules: Molecules, max_parents: int = 5) -> Dag:
    """Keep the best-supported edges that form no cycle. The order of the rows does not matter.

    Edges are taken in turn: the user's own, then directed before undirected, higher confidence,
    signed before unsigned, better-connected source, and lastly by name. Each is kept unless it
    repeats a kept edge, closes a cycle with kept edges, or its target already has `max_parents`.
    The user's own edges are outside that cap. Lagged edges close no cycle and have their own cap.
    Equally supported copies of an edge that disagree in sign leave the sign unknown.

    A directed edge is never reversed. An undirected one runs from the better-connected molecule
    to the less, unless kept edges order the two otherwise. If both its ends are written as
    `LAYER:NAME`, as they are in the result, it stays as written where it can: so a DAG comes
    back unchanged, and editing one edge does not turn others round.
    """
    given = edge_table(edges)
    matched = match_edges(given, molecules)
    measured = matched[ENDS].min(axis=1) >= 0
    unmeasured = matched[~measured].assign(reason=NOT_MEASURED).sort_values(COLUMNS)
    ids = pd.Index(molecules.ids, dtype=str)
    judged = _judge(matched[measured], ids, max_parents)
    judged["source"], judged["target"] = (ids.take(judged[end]) for end in ENDS)
    kept = judged["reason"] == ""
    return Dag(
        edges=judged.loc[kept, COLUMNS + ENDS].reset_index(drop=True),
        set_aside=pd.concat([judged[~kept], unmeasured], ignore_index=True)[[*COLUMNS, "reason"]],
        mismatch=mismatch_message(given, molecules) if len(given) and judged.empty else None,
    )


def _judge(edges: pd.DataFrame, ids: pd.Index, max_parents: int) -> pd.DataFrame:
    """The edges oriented, each with a `reason`, which is empty for those kept."""
    by_hand = edges["origin"] == "user"
    as_ids = edges["source"].isin(ids) & edges["target"].isin(ids)
    edges = edges.drop(columns=["source", "target"]).assign(
        by_hand=by_hand, oriented=edges["directed"] | by_hand | as_ids | (edges["lag"] > 0)
    )
    hubs = _best_connected_first(edges, ids)
    place = np.argsort(hubs)
    if edges["oriented"].all() and _all_stand(
        ordered := _best_first(edges, place), max_parents, len(ids)
    ):
        return ordered
    oriented, graph = _judge_oriented(edges[edges["oriented"]], place, max_parents)
    kept = oriented[(oriented["reason"] == "") & (oriented["lag"] == 0)]
    order = np.argsort(graph.parents_first(hubs.tolist()))
    free = _judge_free(_along(edges[~edges["oriented"]], order), kept, place, max_parents)
    return pd.concat([oriented, free], ignore_index=True)


def _all_stand(edges: pd.DataFrame, max_parents: int, count: int) -> bool:
    """Whether nothing would be set aside, as is usual after an edit to a DAG."""
    capped = edges[~edges["by_hand"]].groupby(["target_index", "lag"]).size()
    clean = (edges["reason"] == "").all() and not edges.duplicated([*ENDS, "lag"]).any()
    return bool(clean and (capped <= max_parents).all() and not _on_a_cycle(edges, count).any())


def _judge_oriented(
    edges: pd.DataFrame, place: np.ndarray, max_parents: int
) -> tuple[pd.DataFrame, GrowingGraph]:
    """Take edges that come with a direction one at a time."""
    edges = _best_first(edges, place)
    edges["may_loop"] = _on_a_cycle(edges, len(place))
    graph, kept, outcomes = GrowingGraph(), set(), []
    parents: Counter[tuple[int, int]] = Counter()
    columns = [*ENDS, "lag", "directed", "by_hand", "may_loop", "reason"]
    rows = zip(*(edges[column].tolist() for column in columns), strict=True)
    for source, target, lag, directed, by_hand, may_loop, reason in rows:
        full = not by_hand and parents[target, lag] >= max_parents
        loops = may_loop and not (reason or (full and directed)) and graph.reaches(target, source)
        if loops and not directed:
            source, target, loops = target, source, False
            full = not by_hand and parents[target, lag] >= max_parents
        if reason or (source, target, lag) in kept:
            reason = reason or DUPLICATE
        elif full or loops:
            reason = TOO_MANY_PARENTS if full else CYCLE
        else:
            kept.add((source, target, lag))
            parents[target, lag] += not by_hand
            if not lag:
                graph.add(source, target)
        outcomes.append((source, target, reason))
    judged = pd.DataFrame(outcomes, columns=[*ENDS, "reason"])
    edges[[*ENDS, "reason"]] = judged.astype(dict.fromkeys(ENDS, int) | {"reason": str})
    return edges, graph


def _judge_free(
    edges: pd.DataFrame, kept: pd.DataFrame, place: np.ndarray, max_parents: int
) -> pd.DataFrame:
    """Edges that all run along one order close no cycle, so they can be judged at once."""
    edges = _best_first(edges, place)
    edges.loc[np.isin(_pairs(edges, len(place)), _pairs(kept, len(place))), "reason"] = DUPLICATE
    taken = np.bincount(kept.loc[~kept["by_hand"], "target_index"], minlength=len(place))
    targets = edges.loc[edges["reason"] == "", "target_index"]
    over = targets.groupby(targets).cumcount() + taken[targets] >= max_parents
    edges.loc[over.index[over], "reason"] = TOO_MANY_PARENTS
    return edges


def _best_first(edges: pd.DataFrame, place: np.ndarray) -> pd.DataFrame:
    """The edges in the order of the rule, with self-loops and repeats marked in `reason`."""
    support = ["by_hand", "directed", "confidence"]
    source, target = (place[edges[end]] for end in ENDS)
    keys = [-edges[column].to_numpy(float) for column in support]
    keys += [edges["sign"] == 0, source, target, edges["lag"]]
    keys += [pd.factorize(edges["origin"], sort=True)[0]]
    edges = edges.iloc[np.lexsort(keys[::-1])].reset_index(drop=True)
    repeated = edges.duplicated([*ENDS, "lag"])
    if repeated.any():
        signs = edges.groupby([*ENDS, "lag", *support])["sign"]
        edges.loc[signs.transform("min") * signs.transform("max") < 0, "sign"] = 0
    edges["reason"] = ""
    edges.loc[repeated, "reason"] = DUPLICATE
    edges.loc[(edges[ENDS[0]] == edges[ENDS[1]]) & (edges["lag"] == 0), "reason"] = SELF_LOOP
    return edges


def _best_connected_first(edges: pd.DataFrame, ids: pd.Index) -> np.ndarray:
    """The molecules' positions, by their number of distinct partners and then by name."""
    links = _adjacency(edges, len(ids))
    partners = np.diff((links + links.T).tocsr().indptr)
    by_name = ids.argsort()
    return by_name[np.argsort(-partners[by_name], kind="stable")]


def _on_a_cycle(edges: pd.DataFrame, size: int) -> np.ndarray:
    """Only edges within a strongly connected component need the search for a loop."""
    same_visit = edges["lag"] == 0
    links = _adjacency(edges[same_visit], size)
    _, component = connected_components(links, connection="strong")
    on_cycle = component[edges[ENDS[0]]] == component[edges[ENDS[1]]]
    if (on_cycle & same_visit & ~edges["directed"]).any():  # turning one round makes new paths
        return same_visit.to_numpy()
    return on_cycle & same_visit.to_numpy()


def _along(edges: pd.DataFrame, order: np.ndarray) -> pd.DataFrame:
    """The edges turned to run from the molecule earlier in `order` to the later."""
    source, target = (edges[end].to_numpy() for end in ENDS)
    forward = order[source] < order[target]
    return edges.assign(
        source_index=np.where(forward, source, target),
        target_index=np.where(forward, target, source),
    )


def _adjacency(edges: pd.DataFrame, size: int) -> coo_array:
    return coo_array((np.ones(len(edges)), (edges[ENDS[0]], edges[ENDS[1]])), shape=(size, size))


def _pairs(edges: pd.DataFrame, size: int) -> np.ndarray:
    return (edges[ENDS[0]] * size + edges[ENDS[1]]).to_numpy()
