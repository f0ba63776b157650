from dataclasses import replace

import numpy as np
import pytest

from modeling import InputError
from modeling.network.edges import edge_table
from modeling.study import join_studies, read_orthologs

PAIR = [1.5, 2.5]


def matches(study, host):
    own = study.matching[study.matching["host"] == host]
    return {name: (id, how) for name, id, how in own[["name", "id", "how"]].to_numpy()}


def values(study, host, name):
    return study.layers["rna"].loc[study.samples["host"] == host, name].tolist()


def test_genes_go_under_human_symbols_and_none_is_lost(study_of):
    people = study_of("people", "human", {"TP53": PAIR, "OAS1": PAIR, "CXCL8": PAIR})
    genes = {"Trp53": [3.5, 4], "Oas1a": [1.5, 2], "Oas1g": [2.5, 5], "Gm0": PAIR}
    joined = join_studies([study_of("mice", "mouse", genes), people])
    assert matches(joined, "Mus musculus") == {
        "Trp53": ("rna:TP53", "matched"),
        "Oas1a": ("rna:OAS1", "merged"),
        "Oas1g": ("rna:OAS1", "merged"),
        "Gm0": ("rna:Gm0", "own"),
    }
    assert values(joined, "Mus musculus", "TP53") == [3.5, 4]
    assert values(joined, "Mus musculus", "OAS1") == [2, 3.5]
    assert np.isnan(values(joined, "Mus musculus", "CXCL8")).all()
    note = "of 4 molecules, 1 matched, 2 merged into 1 (Oas1a, Oas1g) and 1 left to this host."
    assert f"Mus musculus, rna: {note}" in joined.notes
    assert join_studies([joined]) is joined


@pytest.mark.parametrize(
    ("human", "expected"), [("XY", {"X": [1, 2], "Y": [10, 20]}), ("X", {"X": [11, 22]})]
)
def test_a_gene_with_two_orthologs_is_counted_once(study_of, save, human, expected):
    pairs = read_orthologs(save("orthologs.csv", "ferret,human\na,X\nb,X\nb,Y\n"))
    ferrets = study_of("ferrets", "ferret", {"a": [1, 2], "b": [10, 20]}, orthologs=pairs)
    joined = join_studies([ferrets, study_of("people", "human", dict.fromkeys(human, PAIR))])
    assert joined.layers["rna"].iloc[:2].to_dict("list") == expected


def test_the_two_copies_of_a_laevis_gene_are_added_up(study_of):
    counts = {"stat1.L": [100, 200], "stat1.S": [30, 40], "tp53.L": [5, 6]}
    people = study_of("people", "human", {"STAT1": PAIR, "TP53": PAIR})
    joined = join_studies([study_of("frogs", "X. laevis", counts), people])
    assert values(joined, "Xenopus laevis", "STAT1") == [130, 240]
    assert matches(joined, "Xenopus laevis")["tp53.L"] == ("rna:TP53", "matched")


def test_the_users_pairs_override_and_can_forbid_a_match(study_of, save):
    pairs = read_orthologs(save("orthologs.csv", "mouse,human\nTrp53,TP63\nStat1,\n"))
    mice = study_of("mice", "mouse", {"Trp53": PAIR, "Stat1": PAIR}, orthologs=pairs)
    people = study_of("people", "human", {"TP53": PAIR, "TP63": PAIR, "STAT1": PAIR})
    assert matches(join_studies([mice, people]), "Mus musculus") == {
        "Trp53": ("rna:TP63", "matched"),
        "Stat1": ("rna:Stat1 (Mus musculus)", "own"),
    }


def test_clashing_ids_stay_apart(study_of):
    mice = study_of("mice", "mouse", {"Stat1": [7.5, 8]}, subject=["A", "B"])
    joined = join_studies([mice, study_of("people", "human", {"STAT1": PAIR}, subject=["A", "C"])])
    assert joined.samples["subject"].to_dict() == {
        "S1 (mice)": "A (mice)",
        "S2 (mice)": "B",
        "S1 (people)": "A (people)",
        "S2 (people)": "C",
    }
    assert joined.values[:, 0].tolist() == [7.5, 8, *PAIR]


def test_one_species_twice_is_two_hosts_under_its_own_symbols(study_of):
    first = study_of("lab", "mouse", {"Trp53": PAIR})
    joined = join_studies([first, study_of("lab", "Mus musculus", {"TRP53": PAIR, "Il6": PAIR})])
    assert joined.samples["host"].unique().tolist() == [
        "Mus musculus (lab)",
        "Mus musculus (lab 2)",
    ]
    assert joined.molecules.names == ("Trp53", "Il6")


def test_a_study_with_no_host_is_known_by_its_symbols(study_of):
    mice = study_of("lab", None, {"Trp53": PAIR, "Stat1": PAIR})
    joined = join_studies([study_of("people", "human", {"TP53": PAIR, "STAT1": PAIR}), mice])
    assert matches(joined, "lab")["Trp53"] == ("rna:TP53", "matched")
    unnamed = study_of("clinic", None, {"TP53": PAIR, "STAT1": PAIR})
    assert matches(join_studies([unnamed, mice]), "lab")["Trp53"] == ("rna:TP53", "matched")


def test_two_species_in_one_table_are_joined(study_of):
    genes = {"TP53": [*PAIR, np.nan, np.nan], "Trp53": [np.nan, np.nan, 3.5, 4.5]}
    joined = join_studies([study_of("both", ["human", "human", "mouse", "mouse"], genes)])
    assert joined.layers["rna"].to_dict("list") == {"TP53": [*PAIR, 3.5, 4.5]}


def test_layers_join_by_content_but_proteins_are_not_transcripts(study_of):
    people = study_of("people", "human", {"STAT1": PAIR})
    mice = study_of("mice", "mouse", {"Stat1": PAIR}, "counts")
    assert join_studies([people, mice]).molecules.ids == ["rna:STAT1"]
    with pytest.raises(InputError, match="no molecule in common"):
        join_studies([people, study_of("mice", "mouse", {"Stat1": PAIR}, "proteome")])


def test_a_network_follows_its_studys_genes(study_of):
    mice = study_of("mice", "mouse", {"Trp53": PAIR, "Stat1": PAIR})
    mice = replace(mice, network=edge_table([{"source": "rna:Trp53", "target": "stat1"}]))
    network = join_studies([mice, study_of("people", "human", {"TP53": PAIR})]).network
    assert network[["source", "target"]].to_numpy().tolist() == [["rna:TP53", "STAT1"]]


def test_outcomes_must_be_comparable(study_of):
    mice = study_of("mice", "mouse", {"Stat1": PAIR}, outcome=["lived", "died"])
    with pytest.raises(InputError, match="Say for each study which label means tolerant"):
        join_studies([mice, study_of("people", "human", {"STAT1": PAIR})])


@pytest.mark.parametrize(
    "text",
    [
        "mouse,human\nTrp53,TP53\n",
        "Human gene;Mouse gene\nTP53;Trp53\n",
        "host,name,human\nMice,Trp53,TP53\n",
        "Mouse gene stable ID\tMouse gene name\tHuman gene name\nENSMUSG1\tTrp53\tTP53\n",
    ],
)
def test_ortholog_files_in_their_usual_shapes(save, text):
    pairs = read_orthologs(save("orthologs.csv", text))
    assert pairs.to_numpy().tolist() == [["Mus musculus", "Trp53", "TP53"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mouse,rat\nTrp53,Tp53\n", "needs a column 'human'"),
        ("mouse,human\nTrp53,TP53\nIfit1,IFIT1|IFIT1B\n", "row 3, has several genes"),
    ],
)
def test_bad_ortholog_files_are_refused(save, text, message):
    with pytest.raises(InputError, match=message):
        read_orthologs(save("orthologs.csv", text))
