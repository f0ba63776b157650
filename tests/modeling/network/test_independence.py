from itertools import pairwise

import networkx as nx
import numpy as np
from hypothesis import given

from modeling.network.independence import active_path, markov_blanket
from tests.brute_force import SEEDED, seeds


def random_dag(rng):
    return nx.DiGraph(np.triu(rng.random((8, 8)) < 0.3, 1))


@SEEDED
@given(seed=seeds)
def test_a_path_is_found_exactly_when_networkx_sees_no_separation(seed):
    rng = np.random.default_rng(seed)
    graph = random_dag(rng)
    for _ in range(10):
        start, end, *known = rng.permutation(8)[: rng.integers(2, 6)].tolist()
        path = active_path(graph, start, end, known)
        assert (path is None) == nx.is_d_separator(graph, start, end, set(known))
        if path:
            assert (path[0], path[-1]) == (start, end)
            assert all(graph.has_edge(a, b) or graph.has_edge(b, a) for a, b in pairwise(path))


@SEEDED
@given(seed=seeds)
def test_the_blanket_is_the_least_that_shields_a_node(seed):
    graph = random_dag(np.random.default_rng(seed))
    blanket = set(markov_blanket(graph, 3))
    for other in set(graph) - {3}:
        assert nx.is_d_separator(graph, 3, other, blanket - {other}) == (other not in blanket)
