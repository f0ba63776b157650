"""Edges that the data suggests, with their confidence from a bootstrap over subjects."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import count
from math import ceil

import numpy as np
import pandas as pd

from modeling.errors import InputError
from modeling.learning.structure import ROUNDS, Edge, Prior, search
from modeling.learning.training import Training
from modeling.network.acyclic import make_dag
from modeling.progress import Progress, silent
from modeling.study import Study, join_studies
from modeling.study.coding import ENOUGH_GROUPS, Sheet
from modeling.study.preparation import AS_READ, Preparation
from modeling.workers import run_all

FEWEST_SAMPLES = 8
SUPPORTED = 0.5  # the share of resamples that must have an edge
ONE_WAY = 0.9  # the share of those that must agree on its direction


def learn_network(
    study: Study,
    *,
    prior: bool = True,
    removed: Sequence[tuple[str, str]] = (),
    bootstrap: int = 20,
    preparation: Preparation = AS_READ,
    seed: int = 0,
    progress: Progress = silent,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """source, target, confidence, sign, directed, status, source_id, target_id; surest first.

    The search starts from the study's network, or without `prior` from only its edges of origin
    "user", which are never dropped or turned. `removed` pairs are never proposed. `status` is
    "new", or for an edge of the network "kept" or "unsupported". With no `bootstrap`, confidence
    is 0 or 1 and no new edge is `directed`. Edges chosen one by one may form cycles.
    """
    study = join_studies([study])
    training, molecules = Training.unlabelled(study, preparation), study.molecules
    if len(training.sheet) < FEWEST_SAMPLES or len(molecules) < 2:
        raise InputError(
            f"Learning edges takes two molecules and {FEWEST_SAMPLES} samples or more."
        )
    known = make_dag(study.network, molecules).edges
    known = known[known["lag"] == 0]
    ends = list(zip(known["source_index"].tolist(), known["target_index"].tolist(), strict=True))
    fixed = frozenset(
        edge for edge, origin in zip(ends, known["origin"], strict=True) if origin == "user"
    )
    forbidden = {
        (i, j) for a, b in removed for i in molecules.matches(a) for j in molecules.matches(b)
    }
    start = Prior(frozenset(ends) if prior else fixed, fixed, frozenset(forbidden - set(ends)))
    seeds, ticks = [(seed, number) for number in range(max(bootstrap, 1))], count(1)

    def report(done: float) -> None:
        progress(f"Searching for edges ({ceil(done)} of {len(seeds)})", done / len(seeds))

    one = partial(_resampled_search, training.scaled, training.sheet, start, bootstrap > 0)
    progress("Searching for edges", 0.0)
    if executor:
        found = run_all([partial(one, own) for own in seeds], lambda n: report(n + 0.5), executor)
    else:
        found = [one(own, lambda: report(next(ticks) / ROUNDS)) for own in seeds]
    table = _tally(found, dict(zip(ends, known["directed"], strict=True)))
    table["directed"] &= (table["status"] != "new") | (bootstrap > 0)
    for end in ("source", "target"):
        table[f"{end}_id"] = np.array(molecules.ids)[table[end]]
        table[end] = np.array(molecules.labels)[table[end]]
    return table.sort_values("confidence", ascending=False, kind="stable", ignore_index=True)


def _resampled_search(
    values: np.ndarray,
    sheet: Sheet,
    prior: Prior,
    resample: bool,
    seed: tuple[int, int],
    tick: Callable[[], None] | None = None,
) -> dict[Edge, float]:
    rng, weights = np.random.default_rng(seed), sheet.sample_weights
    if resample:
        owners = sheet.groups if len(np.unique(sheet.groups)) >= ENOUGH_GROUPS else sheet.subjects
        owners = np.unique(owners, return_inverse=True)[1]
        count = owners.max() + 1
        weights = weights * np.bincount(rng.integers(count, size=count), minlength=count)[owners]
    return search(values, weights, prior, rng, tick)


def _tally(found: list[dict[Edge, float]], known: dict[Edge, bool]) -> pd.DataFrame:
    """An edge counts whichever way it ran. One of the network keeps its direction."""
    weights: dict[Edge, list[float]] = {edge: [] for edge in known}
    for edges in found:
        for edge, weight in edges.items():
            weights.setdefault(edge, []).append(weight)
    rows = []
    for edge, own in sorted(weights.items()):
        against = weights.get(edge[::-1], [])
        confidence, sign = len(own + against) / len(found), int(np.sign(sum(own + against)))
        if edge in known:
            rows.append(
                (
                    *edge,
                    confidence,
                    sign,
                    known[edge],
                    "kept" if confidence >= SUPPORTED else "unsupported",
                )
            )
        elif (
            edge[::-1] not in known
            and confidence >= SUPPORTED
            and (len(own), edge) > (len(against), edge[::-1])
        ):
            rows.append((*edge, confidence, sign, len(own) >= ONE_WAY * len(own + against), "new"))
    types = {
        "source": int,
        "target": int,
        "confidence": float,
        "sign": int,
        "directed": bool,
        "status": str,
    }
    return pd.DataFrame(rows, columns=list(types)).astype(types)
