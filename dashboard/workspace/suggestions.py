"""Edges learned from the data, offered until the user accepts or rejects them."""

from collections.abc import Iterable
from concurrent.futures import Executor
from pathlib import Path

import pandas as pd

from dashboard.workspace import sources
from dashboard.workspace.contents import Contents, Edit
from dashboard.workspace.network import Network, Place, network_of, place_of, with_network
from modeling import learn_network
from modeling.cache import bounded
from modeling.network.edges import COLUMNS
from modeling.progress import Progress

RESAMPLES = 20


def learn(
    folder: Path, contents: Contents, scratch: Path, progress: Progress, executor: Executor | None
) -> Path:
    network = network_of(folder, contents)
    refused = [
        (edit.source, edit.target)
        for edit in contents.edits_of("remove", "reject")
        if not edit.lag and network.between(edit.source, edit.target) is None
    ]
    learned = learn_network(
        with_network(sources.study_of(folder, contents), network),
        prior=contents.settings.learn_from_prior,
        removed=refused,
        bootstrap=RESAMPLES,
        preparation=contents.settings.preparation,
        progress=progress,
        executor=executor,
    )
    learned.to_csv(path := scratch / "learned.csv", index=False)
    return path


def open_suggestions(folder: Path, contents: Contents) -> pd.DataFrame:
    """An edge table of those not yet decided, with a `status` of "new" or "unsupported".

    `confidence` is the share of resamples that had the edge; the highest comes first.
    """
    decided = contents.edits_of("add", "remove", "reverse", "reject")
    return _open(contents.results["learn"].within(folder), network_of(folder, contents), decided)


def among_suggestions(suggestions: pd.DataFrame, edges: Iterable[Place]) -> pd.DataFrame:
    """The suggestions about these edges, whichever way they run."""
    wanted = {place_of(*edge) for edge in edges}
    places = map(place_of, suggestions["source"].tolist(), suggestions["target"].tolist())
    return suggestions.iloc[[row for row, place in enumerate(places) if place in wanted]]


@bounded
def _open(path: Path, network: Network, decided: tuple[Edit, ...]) -> pd.DataFrame:
    learned = pd.read_csv(path, dtype={"source_id": str, "target_id": str, "directed": bool})
    learned = learned.assign(
        source=learned["source_id"], target=learned["target_id"], lag=0, origin="learned"
    )
    done = {place_of(edit.source, edit.target, edit.lag) for edit in decided}
    places = map(place_of, learned["source"].tolist(), learned["target"].tolist())
    waiting = [
        place not in done and status == ("unsupported" if place in network.rows else "new")
        for place, status in zip(places, learned["status"].tolist(), strict=True)
    ]
    table = learned.loc[waiting, [*COLUMNS, "status"]]
    return table.sort_values("confidence", ascending=False, kind="stable", ignore_index=True)
