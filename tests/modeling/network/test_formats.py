import pytest

from modeling.errors import InputError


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


def test_sif_relations_of_several_words_and_rows_without_tabs(read):
    edges = read("source\tinteraction\ttarget\nA\tphosphorylates\tB\nB interacts with C\n", "n.sif")
    assert edges[["source", "target", "directed"]].to_numpy().tolist() == [
        ["A", "B", True],
        ["B", "C", False],
    ]
    assert "give no sign: phosphorylates" in edges.attrs["notes"][0]


def test_a_score_in_sif_is_not_a_second_target(read):
    with pytest.raises(InputError, match=r"n\.sif, row 2: 'B pp C 0\.9' is not an edge"):
        read("A pp B\nB pp C 0.9\n", "n.sif")


def test_an_interaction_gives_the_sign_but_may_not_contradict_it(read):
    assert read("source,interaction,target\nA,inhibits,B\n")["sign"].tolist() == [-1]
    with pytest.raises(InputError, match="row 2: the sign and the interaction say opposite"):
        read("source,interaction,target,sign\nA,inhibits,B,1\n")
