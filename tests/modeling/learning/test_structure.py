from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given

from modeling import InputError, learn_network
from modeling.learning.structure import MANY, Graph, Prior, largest, search
from modeling.network.edges import edge_table
from modeling.simulation.planted import plant, random_edges, simulate
from tests.brute_force import SEEDED, seeds


def random_study(molecules, samples, seed=0):
    weights = random_edges(molecules, 3 * molecules // 2, np.random.default_rng(seed), (0.4, 0.9))
    return simulate(replace(plant(molecules, modules=0), weights=weights), samples, seed).study


def skeleton(edges):
    return set(map(frozenset, edges[["source", "target"]].to_numpy()))


def score(values, edges):
    (samples, count), total = values.shape, 0.0
    for target in range(count):
        design = np.column_stack(
            [np.ones(samples), *(values[:, s] for s, t in edges if t == target)]
        )
        residuals = values[:, target] - design @ np.linalg.lstsq(design, values[:, target])[0]
        total -= samples / 2 * np.log(residuals @ residuals)
    return total - len(edges) * (np.log(samples) / 2 + np.log(count))


@SEEDED
@given(seed=seeds)
@example(seed=168)  # an edge worth turning, whose reverse was refused as an addition
def test_no_single_move_improves_what_the_search_finds(seed):
    values = random_study(6, 60, seed).values
    found = set(search(values, np.ones(60), Prior(), np.random.default_rng(seed)))
    best = score(values, found)
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(found)))
    for edge in (e for e in np.ndindex(6, 6) if e[0] != e[1]):
        for other in (found ^ {edge}, found - {edge[::-1]} | {edge}):
            if nx.is_directed_acyclic_graph(nx.DiGraph(list(other))):
                assert score(values, other) < best + 0.1


@pytest.fixture(scope="module")
def study():
    return random_study(400, 200)


@pytest.mark.parametrize("bootstrap", [0, 10])
def test_the_planted_network_is_found_with_its_signs(study, bootstrap):
    found = learn_network(replace(study, network=None), bootstrap=bootstrap)
    ours, true = skeleton(found), skeleton(study.network)
    assert 2 * len(ours & true) / (len(ours) + len(true)) > 0.88
    both = found.merge(study.network, on=["source", "target"])
    assert (both["sign_x"] == both["sign_y"]).mean() > 0.97
    assert found["directed"].any() == bool(bootstrap)
    assert both["directed_x"].sum() >= 0.85 * found["directed"].sum()


def test_noise_gives_next_to_no_edges():
    assert len(learn_network(simulate(plant(200, modules=0), 60).study)) < 20


def test_false_edges_are_unsupported_but_a_users_edits_stand(study):
    true, graph = study.network, nx.DiGraph(study.network[["source", "target"]].to_numpy().tolist())
    a, b, c, d = [node for node in graph if not graph.out_degree(node)][:4]
    cut, turned = true.iloc[0], true.iloc[50]
    extra = [
        {"source": a, "target": b},
        {"source": c, "target": d, "origin": "user"},
        {"source": turned["target"], "target": turned["source"], "origin": "user"},
    ]
    network = pd.concat([true.drop(index=[0, 50]), edge_table(extra)])
    removed = [(cut["source"], cut["target"])]
    for prior in (True, False):
        found = learn_network(
            replace(study, network=network), prior=prior, removed=removed, bootstrap=5
        )
        status = found.set_index(["source", "target"])["status"]
        assert status[a, b] == "unsupported"
        assert status[c, d] == status[turned["target"], turned["source"]] == "kept"
        assert frozenset(removed[0]) not in skeleton(found)
        assert (status == "kept").sum() > 0.9 * len(true)


def test_copies_constants_and_blanks_are_survived(study):
    table = study.layers["transcriptome"].iloc[:, :20]
    table = table.assign(copy=table["G1"], flat=1.0).mask(
        np.random.default_rng(0).random((200, 22)) < 0.05
    )
    found = learn_network(replace(study, layers={"genes": table}, network=None), bootstrap=0)
    assert frozenset(["G1", "copy"]) in skeleton(found)
    assert "flat" not in {*found["source"], *found["target"]}
    with pytest.raises(InputError, match="8 samples"):
        learn_network(study.select(np.arange(3)))


@SEEDED
@given(seed=seeds)
def test_indirect_paths_are_found_as_networkx_finds_them(seed):
    dag = nx.DiGraph(np.triu(np.random.default_rng(seed).random((12, 12)) < 0.2, 1))
    graph = Graph(12, Prior(frozenset(dag.edges)))
    for start, end in (pair for pair in np.ndindex(12, 12) if pair[0] != pair[1]):
        indirect = nx.restricted_view(dag, [], [(start, end)])
        assert graph.leads(start, end) == nx.has_path(indirect, start, end)


@pytest.mark.parametrize("width", [40, MANY + 1, 6000, 7013])
def test_the_largest_of_many_are_those_that_a_sort_finds(width):
    merit = np.random.default_rng(width).random((20, width))
    merit[0, -1] = 2
    assert (np.sort(largest(merit, 14)) == np.sort(np.argsort(merit)[:, -14:])).all()
