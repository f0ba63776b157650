import gzip
import json

import pytest

from modeling.errors import InputError
from modeling.network.documents import MAX_MEGABYTES

GRAPHML = """<graphml>
<key id="d0" for="edge" attr.name="confidence"><default>0.7</default></key>
<graph edgedefault="undirected">
  <node id="A"><data key="label">a kinase</data></node>
  <node id="n1"><data key="label">B</data></node>
  <node id="77"><data key="name">C</data></node>
  <edge source="77" target="A"><data key="source">a database</data></edge>
  <edge source="A" target="n1" directed="true">
    <data key="interaction">inhibits</data><data key="d0">0.9</data>
  </edge>
</graph></graphml>"""
NODES = [
    {"data": {"id": "1", "name": "9606.ENSP1", "display name": "A"}},
    {"data": {"id": "2", "name": "B"}},
]
EDGES = [
    {"data": {"source": "1", "target": "2", "interaction": "pp", "stringdb::score": 0.8}},
    {"data": {"source": 2, "target": 1, "interaction": "-"}},
]


def test_graphml_with_undeclared_keys_defaults_and_mixed_directions(read):
    assert read(GRAPHML, "n.graphml").to_numpy().tolist() == [
        ["C", "A", 0, 0.7, False, 0, "file"],
        ["A", "B", -1, 0.9, True, 0, "file"],
    ]


@pytest.mark.parametrize("elements", [{"nodes": NODES, "edges": EDGES}, NODES + EDGES])
def test_cyjs_names_its_nodes(read, elements):
    assert read(json.dumps({"elements": elements}), "n.cyjs").to_numpy().tolist() == [
        ["A", "B", 0, 0.8, False, 0, "file"],
        ["B", "A", 0, 0.5, True, 0, "file"],
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("n.graphml", '<!DOCTYPE g [<!ENTITY a "b">]>' + GRAPHML, "line 1, has a DOCTYPE"),
        ("n.graphml", GRAPHML[:-5], "not complete GraphML .*line 11"),
        ("n.graphml", "<html/>", "must hold one GraphML graph"),
        ("n.graphml", GRAPHML.replace('source="77"', 'source="9"'), "edge 1: its source '9'"),
        ("n.graphml", GRAPHML.replace('id="77"', 'id="A"'), "two nodes with the id 'A'"),
        ("n.graphml", GRAPHML.replace("0.9", "9"), "edge 2, column 'confidence': 9 is not"),
        ("n.cyjs", '{"elements":\n{', "line 2, column 2, is not complete JSON"),
        ("n.cyjs", '{"elements": {"edges": [1]}}', "not one Cytoscape network"),
        ("n.cyjs", '{"elements": [{"data": {"source": "A"}}]}', "edge 1, has no target"),
        pytest.param("n.cyjs", "[" * 10**5, "Export the network again", id="deep"),
        ("n.cys", "PK", "Export it as .graphml"),
    ],
)
def test_refusals_name_the_place(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


def test_a_document_that_unpacks_too_large_is_refused(read):
    with pytest.raises(InputError, match="over the limit of 100 MB"):
        read(gzip.compress(b"x" * 10**6) * (MAX_MEGABYTES + 1), "n.graphml.gz")
