"""Structure learning on published networks beside PyBNesian's MMHC, and at large sizes."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.peers.contest import SAMPLES, print_contests, random_model
from benchmarks.peers.discovery import Skeleton, as_study, f1, find_edges, skeleton
from benchmarks.speed import timed
from modeling import learn_network
from modeling.simulation.planted import simulate


def published_network(path: Path) -> tuple[pd.DataFrame, Skeleton]:
    """200 samples drawn from one of bnlearn's networks."""
    network, rng, drawn = json.loads(path.read_text()), np.random.default_rng(0), {}
    while len(drawn) < len(network["nodes"]):
        for name, node in network["nodes"].items():
            if name not in drawn and set(node["parents"]) <= set(drawn):
                inputs = sum(weight * drawn[p] for p, weight in node["coefficients"].items())
                drawn[name] = rng.normal(node["intercept"] + inputs, node["sd"], 200)
    return pd.DataFrame(drawn), set(map(frozenset, network["arcs"]))


def main(data: Path) -> None:
    reference = data / "reference"
    sachs = pd.read_csv(reference / "sachs" / "sachs_continuous.csv.gz").drop(columns="condition")
    consensus = skeleton(pd.read_csv(reference / "sachs" / "consensus_20_edges.csv.gz"))
    known = {"Sachs (20-edge consensus)": (np.log(sachs), consensus)}
    for name in ("ecoli70", "arth150", "magic-niab"):
        known[name] = published_network(reference / "bnlearn" / f"{name}.json")
    print_contests(find_edges(name, *network) for name, network in known.items())
    spellman = pd.read_csv(reference / "spellman" / "expression_800x77.csv.gz", index_col=0).T
    timed(
        "Spellman: 100 resamples (s)", 60, lambda: learn_network(as_study(spellman), bootstrap=100)
    )
    large = simulate(random_model(20_000), SAMPLES).study
    blind = replace(large, network=None)
    found = timed("20000 molecules: one search (s)", 120, lambda: learn_network(blind, bootstrap=0))
    print(f"20000 molecules: F1,{f1(skeleton(found), skeleton(large.network)):.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
