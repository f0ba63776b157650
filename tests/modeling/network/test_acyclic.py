import networkx as nx
import numpy as np
import pandas as pd
import pytest

from modeling.molecules import Molecules
from modeling.network.acyclic import make_dag
from modeling.network.edges import edge_table


def genes(names):
    return Molecules(("rna",) * len(names), tuple(names))


def edge(pair, **attributes):
    return {"source": pair[0], "target": pair[1], **attributes}


def dag_of(*edges, names="ABCDE", **options):
    return make_dag(edge_table(list(edges)), genes(names), **options)


def pairs(edges):
    return [s[-1] + t[-1] for s, t in zip(edges["source"], edges["target"], strict=True)]


def reasons(dag):
    return dict(zip(pairs(dag.set_aside), dag.set_aside["reason"], strict=True))


def test_what_is_set_aside_is_listed_with_its_reason():
    dag = dag_of(edge("AB", confidence=0.9), edge("BA"), edge("CC"), edge("AZ"), edge("ab"))
    assert dag.edges.iloc[0].tolist() == ["rna:A", "rna:B", 0, 0.9, True, 0, "file", 0, 1]
    assert len(dag.edges) == 1
    assert reasons(dag) == {
        "BA": "would close a cycle",
        "CC": "self-loop",
        "AZ": "not measured",
        "AB": "duplicate",
    }
    assert dag.mismatch is None


def test_a_hub_keeps_its_best_supported_parents():
    names = [f"g{i}" for i in range(501)]
    dag = dag_of(*(edge((f"g{i}", "g0"), confidence=i / 500) for i in range(1, 501)), names=names)
    assert dag.edges["source_index"].tolist() == [500, 499, 498, 497, 496]
    assert dag.set_aside["reason"].tolist() == ["too many parents"] * 495


def test_the_users_edges_win_and_are_outside_the_cap():
    mine = [edge(pair, origin="user", confidence=0.1) for pair in ("BA", "CA")]
    dag = dag_of(edge("AB", confidence=1), edge("DA"), *mine, max_parents=1)
    assert sorted(pairs(dag.edges)) == ["BA", "CA", "DA"]
    assert reasons(dag) == {"AB": "would close a cycle"}


def test_undirected_edges_run_from_the_hub_and_stay_undirected():
    dag = dag_of(*(edge(pair, directed=False) for pair in ("AE", "BE", "EC", "CE")))
    assert sorted(pairs(dag.edges)) == ["EA", "EB", "EC"]
    assert not dag.edges["directed"].any()
    assert reasons(dag) == {"EC": "duplicate"}


def test_undirected_edges_give_way_to_directed_ones():
    undirected = [edge(pair, directed=False, confidence=1) for pair in ("EA", "EB", "EC", "ED")]
    dag = dag_of(edge("AB"), edge("BE"), *undirected)
    assert sorted(pairs(dag.edges)) == ["AB", "AE", "BE", "EC", "ED"]
    assert reasons(dag) == {"BE": "duplicate"}


def test_a_new_edge_turns_round_only_the_undirected_edge_in_its_way():
    before = dag_of(*(edge(pair, directed=False) for pair in ("EA", "EB", "EC"))).edges
    mine = edge_table([edge("AD", origin="user"), edge("DE", origin="user")])
    after = make_dag(pd.concat([before, mine]), genes("ABCDE"))
    assert sorted(pairs(after.edges)) == ["AD", "AE", "DE", "EB", "EC"]


def test_lagged_edges_close_no_cycle():
    dag = dag_of(edge("AB"), edge("BA", lag=1), edge("AA", lag=1), edge("AB", lag=1))
    assert sorted(pairs(dag.edges)) == ["AA", "AB", "AB", "BA"]


def test_copies_that_disagree_in_sign_leave_it_unknown():
    tied = [edge("AB", sign=1), edge("AB", sign=-1)]
    dag = dag_of(*tied, edge("CD", sign=1), edge("CD", sign=-1, confidence=0.8))
    assert dict(zip(pairs(dag.edges), dag.edges["sign"], strict=True)) == {"AB": 0, "CD": -1}


def test_a_name_in_two_layers():
    layers = ("rna", "rna", "protein", "protein", "vitals")
    molecules = Molecules(layers, ("IL6", "CRP", "IL6", "CRP", "fever"))
    given = [("IL6", "CRP"), ("il6", "fever"), ("rna:IL6", "protein:IL6")]
    dag = make_dag(edge_table([edge(pair) for pair in given]), molecules)
    ends = dag.edges[["source_index", "target_index"]].to_numpy().tolist()
    assert sorted(ends) == [[0, 1], [0, 2], [0, 4], [2, 3]]


def test_a_network_in_other_names_is_explained():
    dag = dag_of(edge(("207433_at", "205753_at")), names=["IL6", "CRP"])
    assert dag.edges.empty
    assert "207433_at" in dag.mismatch
    assert "IL6, CRP" in dag.mismatch


def test_no_network_is_no_mismatch():
    dag = dag_of()
    assert (len(dag.edges), len(dag.set_aside), dag.mismatch) == (0, 0, None)


@pytest.mark.parametrize("seed", range(12))
def test_the_rule_holds_on_random_tangles(seed):
    rng, size = np.random.default_rng(seed), 90
    names = list("ABCDEFGHIJKLMN")
    prefix = rng.choice(["", "rna:"], size)
    given = pd.DataFrame(
        {
            "source": prefix + rng.choice(names, size),
            "target": prefix + rng.choice(names, size),
            "sign": rng.choice([-1, 0, 1], size),
            "confidence": rng.choice([0.3, 0.8], size),
            "directed": rng.random(size) < seed / 11,
            "lag": rng.choice([0, 1], size, p=[0.9, 0.1]),
            "origin": rng.choice(["file", "bundled", "user"], size, p=[0.5, 0.4, 0.1]),
        }
    )
    dag = make_dag(given, genes(names), max_parents=3)
    graph = nx.DiGraph(map(tuple, pairs(dag.edges[dag.edges["lag"] == 0])))
    assert nx.is_directed_acyclic_graph(graph)
    assert len(dag.edges) + len(dag.set_aside) == size
    assert dag.edges.query("origin != 'user'").value_counts(["target", "lag"]).max() <= 3
    assert set(pairs(dag.edges.query("directed"))) <= set(pairs(given.query("directed")))
    for source, target in pairs(dag.set_aside.query("reason == 'would close a cycle'")):
        assert nx.has_path(graph, target, source)

    shuffled = make_dag(given.sample(frac=1, random_state=seed), genes(names), max_parents=3)
    pd.testing.assert_frame_equal(shuffled.edges, dag.edges)
    again = make_dag(dag.edges, genes(names), max_parents=3)
    assert sorted(again.edges.to_numpy().tolist()) == sorted(dag.edges.to_numpy().tolist())
