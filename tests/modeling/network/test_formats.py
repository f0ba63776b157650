import pytest

from modeling.errors import InputError
from modeling.network.formats import read_network


@pytest.fixture
def read(tmp_path):
    def read(text, name="network.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return read_network(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "source,target,sign,confidence\nA,B,1,0.9\nB,NA,-1,\n",
        "\ufeffMy network;;;\r\n\r\nSource; TARGET ;Sign;Confidence\r\nA;B;+;0,9\r\nB;NA;-;NA\r\n",
        "confidence\tto\tfrom\tsign\n0.9\tB\tA\tActivation\n\n\tNA\tB\t-1.0",
    ],
)
def test_edge_lists_as_people_save_them(read, text):
    assert read(text).to_numpy().tolist() == [
        ["A", "B", 1, 0.9, True, 0, "file"],
        ["B", "NA", -1, 0.5, True, 0, "file"],
    ]


def test_node_columns_imply_no_direction_and_unused_columns_are_named(read):
    edges = read("#node1\tnode2\tscore\nA\tB\t900\n", "string.tsv")
    assert edges["directed"].tolist() == [False]
    assert edges.attrs["notes"] == ["string.tsv: columns not used: score."]


def test_sif(read):
    edges = read("A activates B C\nlonely\n\nB -1 C\nC pp D\n", "network.sif")
    assert edges[["source", "target", "sign", "directed"]].to_numpy().tolist() == [
        ["A", "B", 1, True],
        ["A", "C", 1, True],
        ["B", "C", -1, True],
        ["C", "D", 0, False],
    ]
    assert read("IL6\tinhibits\tlactic acid\n", "tabs.sif")["target"].tolist() == ["lactic acid"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,B\nB,C\n", "needs a header row with the columns 'source' and 'target'"),
        ("source,target\nA,B\nC,\n", "row 3, has no target"),
        ("source,target,sign\nA,B,maybe\n", "row 2, column 'sign': 'maybe'"),
        ("source,target,confidence\nA,B,900\n", "row 2, column 'confidence': 900 is not between"),
        ("source,target,Target\nA,B,C\n", "two columns called 'target'"),
    ],
)
def test_refusals_name_the_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
