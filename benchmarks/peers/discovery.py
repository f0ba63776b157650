"""Finding modules and edges. Neither has one right answer, so both are scored against the truth."""

import pandas as pd
import pybnesian
from sklearn.metrics import adjusted_rand_score

from benchmarks.peers.contest import SAMPLES, Contest, fastest, in_r, random_model
from modeling import Study, discover_modules, learn_network
from modeling.simulation.planted import plant, simulate

Skeleton = set[frozenset[str]]


def modules(genes: int = 5000) -> Contest:
    truth = plant(genes, modules=20)
    study = simulate(truth, SAMPLES).study
    theirs, colours = in_r("wgcna", "modules", data=study.layers["transcriptome"])
    ours, found = fastest(lambda: discover_modules(study).clusters.assignment)
    own, peer = (adjusted_rand_score(truth.assignment, f) for f in (found, colours["module"]))
    scores = f"ARI {own:.2f} against {peer:.2f}"
    return Contest(f"Modules of {genes} genes", "WGCNA", ours, theirs, 10, scores)


def structure(nodes: int = 1000) -> Contest:
    study = simulate(random_model(nodes), SAMPLES).study
    job = f"Structure of {nodes} nodes"
    return find_edges(job, study.layers["transcriptome"], skeleton(study.network))


def find_edges(job: str, table: pd.DataFrame, true: Skeleton) -> Contest:
    def mmhc() -> pybnesian.BayesianNetworkBase:
        test, moves = pybnesian.LinearCorrelation(table), pybnesian.ArcOperatorSet()
        return pybnesian.MMHC().estimate(test, moves, pybnesian.BIC(table))

    theirs, network = fastest(mmhc, 1)
    ours, edges = fastest(lambda: learn_network(as_study(table), bootstrap=0))
    own, peer = f1(skeleton(edges), true), f1(set(map(frozenset, network.arcs())), true)
    return Contest(job, "PyBNesian's MMHC", ours, theirs, 10, f"F1 {own:.2f} against {peer:.2f}")


def as_study(table: pd.DataFrame) -> Study:
    table = table.rename(index=str)
    return Study("benchmark", table[[]], {"molecules": table})


def skeleton(edges: pd.DataFrame) -> Skeleton:
    return set(map(frozenset, edges.iloc[:, :2].to_numpy()))


def f1(found: Skeleton, true: Skeleton) -> float:
    return 2 * len(found & true) / (len(found) + len(true))
