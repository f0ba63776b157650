import numpy as np
import pandas as pd
import pytest

from modeling import identifiers
from modeling.errors import InputError
from modeling.knowledge.interactions import bundled_network
from modeling.knowledge.orthologs import human_symbols
from modeling.molecules import Molecules
from modeling.network.acyclic import make_dag
from modeling.network.edges import edge_table
from modeling.study import join_studies

GENES = sorted(human_symbols())[:150]


@pytest.fixture
def named(study_of):
    def named(names, host=None):
        return list(study_of("A", host, {name: [1, 2] for name in names}).molecules.names)

    return named


@pytest.mark.parametrize(
    ("given", "symbol"),
    [
        ("ENSG00000134321", "RSAD2"),
        ("ENSG00000134321.12", "RSAD2"),
        ("ENSG00000198712", "MT-CO2"),
        ("ENSMUSG00000025746.3", "Il6"),
        ("P05231", "IL6"),
        ("P05231-2", "IL6"),
        ("sp|P05231|IL6_HUMAN", "IL6"),
        ("P05231;P05231-2", "IL6"),
        ("P05231;P02741", "P05231;P02741"),  # IL6 or CRP
        ("P69905", "P69905"),  # HBA1 or HBA2
        ("ENSG00000000001", "ENSG00000000001"),
    ],
)
def test_one_id_alone(named, given, symbol):
    assert named([given]) == [symbol]


def test_former_symbols_and_dates_in_a_table_of_genes(named):
    names = named(["IL8", "DDX58", "2-Sep", "5-Mar", "1-Mar", "NHERF1", "COX2", *GENES])
    assert names == ["CXCL8", "RIGI", "SEPTIN2", "MARCHF5", "1-Mar", "NHERF1", "COX2", *GENES]


def test_no_current_symbol_is_changed():
    assert identifiers.former_symbols(identifiers._human_symbols()) == {}


def test_a_former_symbol_is_not_merged_into_its_gene(named):
    assert named(["IL8", "CXCL8", *GENES])[:2] == ["IL8", "CXCL8"]


@pytest.mark.parametrize(
    "names",
    [
        ["IL6", "IL8", "TNF", "VEGF", "RANTES"],
        ["ATP", "NADPH", "GSH", *(f"Lipid {n}" for n in range(200))],
        [str(n) for n in range(1, 400)],
        [str(n) for n in range(5000, 7000, 7)],
        [str(n) for n in range(7892501, 7892901)],
        [f"P{n:05}" for n in range(1, 3000)],
    ],
)
def test_what_is_not_a_table_of_genes_is_left_alone(named, names):
    assert named(names) == names


def test_mice_keep_their_symbols_even_in_capitals(named):
    assert named(["DDX58", *GENES], "mouse")[0] == "DDX58"


def test_entrez_ids(named):
    symbols = set(sorted(human_symbols())[::100])
    ids = {i: s for i, s in identifiers._table("entrez").items() if s in symbols and int(i) < 4e5}
    assert named(ids) == list(dict.fromkeys(ids.values()))


def test_ids_of_one_gene_are_merged_and_noted(study_of):
    study = study_of("A", None, {"P05231": [1, 2], "P05231-2": [10, 20], "P02741": [3, 4]})
    assert study.layers["rna"].to_dict("list") == {"IL6": [11, 22], "CRP": [3, 4]}
    assert any("3 of the 3 names: P05231 (IL6)" in note for note in study.notes)


def kept(molecules, *pairs):
    edges = edge_table(pd.DataFrame(pairs, columns=["source", "target"]))
    return sorted(make_dag(edges, molecules).edges[["source", "target"]].to_numpy().tolist())


@pytest.mark.parametrize("data", [("IL6", "CXCL8"), ("IL6", "IL8"), ("P05231", "ENSG00000169429")])
@pytest.mark.parametrize(
    "edge",
    [("IL6", "CXCL8"), ("IL6", "IL8"), ("3569", "3576"), ("ENSG00000136244.9", "P10145")],
)
def test_a_network_meets_the_data_under_any_ids(data, edge):
    assert kept(Molecules(("rna",) * 2, data), edge) == [[f"rna:{name}" for name in data]]


def test_a_network_of_other_things_meets_no_gene():
    genes = Molecules(("rna",) * 4, ("A1BG", "A2M", "DECR1", "IL1A"))
    assert kept(genes, ("1", "2"), ("NADPH", "A2M"), ("IL1", "A2M")) == []


def test_bundled_interactions_reach_a_panel_with_former_symbols():
    panel = Molecules(("cytokines",) * 3, ("IL6", "IL8", "TNF"))
    edges = make_dag(bundled_network(panel, []), panel).edges
    assert "cytokines:IL8" in edges[["source", "target"]].to_numpy()


def test_typed_names_find_the_gene():
    molecules = Molecules(("rna", "rna", "protein"), ("RSAD2", "CXCL8", "CXCL8"))
    typed = ["ENSG00000134321.5", "91543", "protein:il8"]
    assert [molecules.find(name) for name in typed] == [0, 0, 2]
    with pytest.raises(InputError, match="more than one"):
        molecules.find("IL8")


def test_a_panel_with_former_symbols_joins_current_ones(study_of):
    old = study_of("A", "human", {"IL8": [1, 2], "IL6": [1, 2]})
    new = study_of("B", "human", {"CXCL8": [3, 4], "IL6": [1, 2]})
    np.testing.assert_array_equal(join_studies([old, new]).layers["rna"]["CXCL8"], [1, 2, 3, 4])


def test_a_misspelt_host_of_orthologs_is_noted(study_of):
    pairs = pd.DataFrame({"host": ["mosue", "Mus musculus"], "name": "Il6", "human": "IL6"})
    notes = study_of("A", "mouse", {"Il6": [1, 2]}, orthologs=pairs).notes
    assert "1 pair whose host" in notes[-1]
    assert "mosue" in notes[-1]
