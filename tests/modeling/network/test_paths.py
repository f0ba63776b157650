import networkx as nx
import numpy as np

from modeling.network.paths import EDGES_A_LANDMARK, GrowingGraph


def test_landmarks_never_change_an_answer():
    graph, reference = GrowingGraph(), nx.empty_graph(400, nx.DiGraph)
    for source, target in np.random.default_rng(0).integers(400, size=(2000, 2)).tolist():
        if source != target:
            loops = nx.has_path(reference, target, source)
            assert graph.reaches(target, source) == loops
            if not loops:
                graph.add(source, target)
                reference.add_edge(source, target)
    assert reference.number_of_edges() > 5 * EDGES_A_LANDMARK
