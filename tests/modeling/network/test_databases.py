import gzip

import pytest

from modeling.errors import InputError
from modeling.study import file_kind

TRRUST = "TF1\tG1\tRepression\t11;12\nTF1\tG2\tUnknown\t13\nTF2\tG1\tActivation\t14\n"
OMNIPATH = """\
source,target,source_genesymbol,target_genesymbol,is_directed,is_stimulation,is_inhibition,\
consensus_stimulation,consensus_inhibition,ncbi_tax_id_source
P1,P2,A,B,1,0,1,0,1,9606
P2,P3,B,,1,1,1,1,0,9606
COMPLEX:P1_P2,P4,A_B,D,1,1,1,1,1,9606
Q1,Q2,Aa,Bb,0,0,0,0,0,10090
""".replace(",", "\t")


def test_trrust_keeps_its_first_row(read):
    edges = read(gzip.compress(TRRUST.encode()), "trrust.tsv.gz")
    assert edges[["source", "target", "sign"]].to_numpy().tolist() == [
        ["TF1", "G1", -1],
        ["TF1", "G2", 0],
        ["TF2", "G1", 1],
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("Repression", "Repr.", "row 1, column 'sign'"), ("G1", "", "row 1, has no target")],
)
def test_a_faulty_first_row_of_trrust_is_not_taken_for_a_title(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(TRRUST.replace(old, new, 1), "trrust.tsv")


def test_omnipath_gives_symbols_signs_and_species(read):
    edges = read(OMNIPATH, "omnipath.tsv")
    assert edges[["source", "target", "sign", "directed"]].to_numpy().tolist() == [
        ["A", "B", -1, True],
        ["B", "P3", 1, True],
        ["A_B", "D", 0, True],
        ["Aa", "Bb", 0, False],
    ]
    assert "several species (3 human, 1 mouse)" in edges.attrs["notes"][0]
    assert "complex is at one end of 1 edge" in edges.attrs["notes"][1]


@pytest.mark.parametrize(
    "text",
    [
        "#node1\tnode2\tcombined_score\nA\tB\t0.95\n",
        "protein1\tprotein2\tcombined_score\nA\tB\t950\n",
        "stringId_A\tpreferredName_A\tpreferredName_B\tscore\n9606.E1\tA\tB\t0.95\n",
    ],
)
def test_string_scores_are_confidences(read, text):
    assert read(text, "s.tsv").to_numpy().tolist() == [["A", "B", 0, 0.95, False, 0, "file"]]


@pytest.mark.parametrize(("weight", "signs"), [("-1", [1, -1]), ("0.3", [0, 0]), ("1", [0, 0])])
def test_weights_are_signs_only_when_they_are_one_and_minus_one(read, weight, signs):
    assert read(f"source,target,weight\nA,B,1\nA,C,{weight}\n")["sign"].tolist() == signs


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.tsv", TRRUST, "network"),
        ("a.tsv", OMNIPATH, "network"),
        ("a.csv", ",from,to\n1,A,B\n2,B,C\n", "network"),
        ("a.graphml", "<graphml/>", "network"),
        ("a.cyjs", "{}", "network"),
        ("a.csv", "sample,source,target\nS1,blood,lung\n", "samples"),
    ],
)
def test_networks_are_recognised_under_any_name(tmp_path, name, text, kind):
    (tmp_path / name).write_text(text)
    assert file_kind(tmp_path / name) == kind
