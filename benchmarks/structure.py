"""Structure learning beside PyBNesian's MMHC (`pip install pybnesian`), on the same samples."""

import json
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pybnesian

from benchmarks.speed import timed
from modeling import Study, learn_network
from modeling.simulation.planted import plant, random_edges, simulate

Skeleton = set[frozenset[str]]


def as_study(table: pd.DataFrame) -> Study:
    table = table.rename(index=str)
    return Study("benchmark", table[[]], {"molecules": table})


def random_network(molecules: int) -> tuple[pd.DataFrame, Skeleton]:
    """Two parents a molecule, with weights from ±0.4 to ±0.9, and 200 samples."""
    weights = random_edges(molecules, 2 * molecules, np.random.default_rng(0), (0.4, 0.9))
    study = simulate(replace(plant(molecules, modules=0), weights=weights), 200).study
    return study.layers["transcriptome"], skeleton(study.network)


def published_network(path: Path) -> tuple[pd.DataFrame, Skeleton]:
    """200 samples drawn from one of bnlearn's networks."""
    network, rng, drawn = json.loads(path.read_text()), np.random.default_rng(0), {}
    while len(drawn) < len(network["nodes"]):
        for name, node in network["nodes"].items():
            if name not in drawn and set(node["parents"]) <= set(drawn):
                inputs = sum(weight * drawn[p] for p, weight in node["coefficients"].items())
                drawn[name] = rng.normal(node["intercept"] + inputs, node["sd"], 200)
    return pd.DataFrame(drawn), set(map(frozenset, network["arcs"]))


def skeleton(edges: pd.DataFrame) -> Skeleton:
    return set(map(frozenset, edges.iloc[:, :2].to_numpy()))


def f1(found: Skeleton, true: Skeleton) -> float:
    return round(2 * len(found & true) / (len(found) + len(true)), 3)


def compare(name: str, table: pd.DataFrame, true: Skeleton) -> None:
    start = time.perf_counter()
    ours = skeleton(learn_network(as_study(table), bootstrap=0))
    middle = time.perf_counter()
    moves = pybnesian.ArcOperatorSet()
    theirs = pybnesian.MMHC().estimate(
        pybnesian.LinearCorrelation(table), moves, pybnesian.BIC(table)
    )
    ratio = (time.perf_counter() - middle) / (middle - start)
    print(
        name,
        f1(ours, true),
        f1(set(map(frozenset, theirs.arcs())), true),
        f"{ratio:.1f}",
        sep=",",
        flush=True,
    )


def main(data: Path) -> None:
    reference = data / "reference"
    print("network,f1,peer_f1,peer_time_over_ours")
    compare("random 1000", *random_network(1000))
    sachs = np.log(
        pd.read_csv(reference / "sachs" / "sachs_continuous.csv.gz").drop(columns="condition")
    )
    compare(
        "Sachs (20-edge consensus)",
        sachs,
        skeleton(pd.read_csv(reference / "sachs" / "consensus_20_edges.csv.gz")),
    )
    for name in ("ecoli70", "arth150", "magic-niab"):
        compare(name, *published_network(reference / "bnlearn" / f"{name}.json"))
    spellman = as_study(
        pd.read_csv(reference / "spellman" / "expression_800x77.csv.gz", index_col=0).T
    )
    timed("Spellman: 100 bootstraps (s)", 60, lambda: learn_network(spellman, bootstrap=100))
    table, true = random_network(20_000)
    found = timed(
        "20000 molecules: one search (s)", 120, lambda: learn_network(as_study(table), bootstrap=0)
    )
    print("20000 molecules: F1", f1(skeleton(found), true), sep=",")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
