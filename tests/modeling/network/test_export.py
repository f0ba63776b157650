import json

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.errors import InputError
from modeling.network.edges import edge_table
from modeling.network.export import FORMATS, export_network
from modeling.network.formats import read_network

AWKWARD = ["-1", "=A1", "'=A1", "-OH", "NA", "007", "target", "# x", "a pp b", "<!DOCTYPE", "1,5"]
NAMES = st.sampled_from(AWKWARD) | st.text("aB1 ,;\"'<>&=+-@#:\\β", min_size=1).map(str.strip)
EDGE = st.fixed_dictionaries(
    {
        "source": NAMES.filter(bool),
        "target": NAMES.filter(bool),
        "sign": st.sampled_from([-1, 0, 1]),
        "confidence": st.floats(0, 1),
        "directed": st.booleans(),
        "lag": st.sampled_from([0, 1]),
        "origin": st.sampled_from(["file", "user", "bundled"]),
    }
)
EDGES = pd.DataFrame(
    {"source": ["t:A", "t:B"], "target": ["t:B", "t:C"], "sign": [-1, 0], "weight": [-0.4, None]}
)
NODES = pd.DataFrame(
    {"name": ["A", "D"], "module": [2, 3], "x": [1.5, None], "y": [-2.0, None]}, ["t:A", "t:D"]
)


@pytest.mark.parametrize("format", FORMATS)
@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(st.lists(EDGE, min_size=1, max_size=6))
def test_exports_read_back_unchanged(tmp_path_factory, format, rows):
    edges, file = edge_table(rows), tmp_path_factory.getbasetemp() / f"network.{format}"
    file.write_bytes(export_network(edges.assign(weight=-0.5), format, NODES))
    expected = edges.assign(confidence=0.5, origin="file") if format == "sif" else edges
    pd.testing.assert_frame_equal(read_network(file), expected, check_exact=True)


@pytest.mark.parametrize("format", ["graphml", "cyjs", "csv"])
def test_a_network_without_edges(read, format):
    assert read(export_network(edge_table(), format, NODES), f"n.{format}").empty


def test_graphml_has_typed_attributes():
    graph = nx.parse_graphml(export_network(EDGES, "graphml", NODES))
    attributes = {"name": "t:A", "node_name": "A", "module": 2, "x": 1.5, "y": -2.0}
    assert graph.nodes["t:A"] == attributes
    assert isinstance(graph.nodes["t:A"]["module"], int)
    edge = graph.edges["t:A", "t:B"]
    assert (edge["name"], edge["interaction"]) == ("t:A (inhibits) t:B", "inhibits")
    assert (edge["weight"], edge["sign"], edge["directed"]) == (-0.4, -1, True)
    assert "weight" not in graph.edges["t:B", "t:C"]


def test_cyjs_has_positions_and_no_nan():
    elements = json.loads(export_network(EDGES, "cyjs", NODES))["elements"]
    assert elements["nodes"][0]["position"] == {"x": 1.5, "y": -2.0}
    assert elements["nodes"][2] == {"data": {"id": "3", "name": "t:B"}}
    assert [edge["data"].get("weight") for edge in elements["edges"]] == [-0.4, None]


def test_sif_lists_molecules_without_edges():
    assert export_network(EDGES, "sif", NODES) == b"t:A\tinhibits\tt:B\nt:B\tregulates\tt:C\nt:D\n"


def test_csv_holds_no_formula():
    assert b"\n'=A1,'-OH," in export_network(EDGES.assign(source="=A1", target="-OH"), "csv")


def test_a_name_that_would_break_a_row_is_refused():
    with pytest.raises(InputError, match="tab or a line break"):
        export_network(EDGES.assign(source="a\tb"), "sif")
