from itertools import combinations

import networkx as nx
import pandas as pd
import pytest

from dashboard.components.molecule_search import options
from dashboard.figures.layouts import LAYOUTS
from dashboard.figures.neighbourhoods import MOST_EDGES, MOST_NODES
from dashboard.figures.network_views import View
from dashboard.figures.node_colours import by_level, by_separation
from dashboard.figures.overview import sample_map
from dashboard.figures.placement import LABEL_WIDTH
from dashboard.figures.style import SENSITIVE, TOLERANT
from modeling.molecules import Molecules
from modeling.network.edges import edge_table

MOLECULES = Molecules(("rna",) * 200, tuple(f"G{number}" for number in range(200)))


def network(graph):
    return edge_table([{"source": f"rna:G{a}", "target": f"rna:G{b}"} for a, b in graph.edges])


def assert_labels_apart(positions):
    for (x, y), (other_x, other_y) in combinations(positions.values(), 2):
        assert abs(x - other_x) > LABEL_WIDTH or abs(y - other_y) > 55


@pytest.mark.parametrize("molecule", ["", "G0"])
@pytest.mark.parametrize("graph", [nx.complete_graph(40), nx.star_graph(199), nx.path_graph(2)])
def test_any_view_is_readable(graph, molecule):
    drawing = View.of(MOLECULES, network(graph), None, molecule).draw({})
    assert 2 <= len(drawing.positions) <= MOST_NODES
    assert 1 <= len(drawing.elements) - len(drawing.positions) <= MOST_EDGES
    assert_labels_apart(drawing.positions)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("graph", [nx.complete_graph(40), nx.star_graph(199), nx.cycle_graph(5)])
def test_any_layout_keeps_labels_apart(graph, layout):
    view = View.of(MOLECULES, network(graph), None, "G0")
    before = view.draw({}).positions
    after = view.draw(before, layout=layout).positions
    assert after.keys() == before.keys()
    assert_labels_apart(after)


def test_a_tangle_says_what_it_hides_and_opens_at_a_click():
    view = View.of(MOLECULES, network(nx.complete_graph(12)), None, "G0")
    assert "55 edges hidden" in view.draw({}).caption
    assert "45 edges hidden" in view.draw({}, opened=["rna:G5"]).caption


def test_each_colour_is_the_one_its_key_describes():
    def described(colouring):
        labels = {colour: label for label, colour in colouring.keys.items()}
        return [labels[colour] for colour in colouring.colours.values()]

    levels = described(by_level(pd.Series([1.5, -0.5, 0.1])))
    assert levels == ["1 SD or more above average", "0.25 to 1 SD below", "Near average"]
    scores = described(by_separation(pd.Series([0.5, 0.0])))
    assert scores == ["Separation 0.5 to 2", "Separation under 0.1"]


def test_a_new_node_moves_no_other():
    view = View.of(MOLECULES, network(nx.path_graph(8)), None, "G3")
    before = view.draw({}).positions
    after = view.draw(before, also=("rna:G100",)).positions
    assert after == before | {"rna:G100": after["rna:G100"]}
    assert_labels_apart(after)


def test_search_puts_the_exact_name_first():
    molecules = Molecules(("rna",) * 3, ("SIL6", "IL6R", "IL6"))
    assert [option["label"] for option in options(molecules, "il6")] == ["IL6", "IL6R", "SIL6"]


def test_outcomes_keep_their_colours_and_labels_stay_text():
    scores = pd.DataFrame({"PC1": [0, 1, 2], "PC2": [0, 1, 2]})
    labels = pd.Series(["sensitive", "tolerant", "<b>x</b>"])
    colours = {t.name: t.marker.color for t in sample_map(scores, [0.6, 0.3], labels, {}).data}
    assert (colours.pop("tolerant"), colours.pop("sensitive")) == (TOLERANT, SENSITIVE)
    assert list(colours) == ["&lt;b&gt;x&lt;/b&gt;"]
