from modeling.molecules import Molecules
from modeling.network.edges import edge_table
from modeling.network.report import match_report

MOLECULES = Molecules(("rna", "rna", "rna", "protein", "protein"), ("A", "B", "C", "A", "P"))


def test_every_edge_is_counted_under_its_layer_and_reason():
    pairs = ["AB", "ab", "BA", "BB", "AP", "BP", "AX", "XY"]
    edges = edge_table([{"source": source, "target": target} for source, target in pairs])
    report = match_report(edges, MOLECULES).set_index("layer")
    assert {layer: row[row > 0].to_dict() for layer, row in report.iterrows()} == {
        "rna": {"measured": 3, "molecules": 2, "edges": 4, "kept": 1}
        | {"self-loop": 1, "duplicate": 1, "would close a cycle": 1},
        "protein": {"measured": 2, "molecules": 2, "edges": 1, "kept": 1},
        "between layers": {"edges": 1, "kept": 1},
        "not in the data": {"molecules": 2, "edges": 2, "not measured": 2},
    }


def test_no_edges():
    report = match_report(edge_table(), MOLECULES)
    assert report[["layer", "edges"]].to_numpy().tolist() == [["rna", 0], ["protein", 0]]
