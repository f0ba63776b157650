import pytest

from modeling.knowledge.interactions import bundled_network
from modeling.molecules import Molecules

GENES = Molecules(("rna",) * 4, ("ISG15", "MX1", "RSAD2", "not a gene"))


def pairs(edges):
    return edges[["source", "target"]].to_numpy().tolist()


@pytest.mark.parametrize("hosts", [[], ["Homo sapiens"], ["Macaca mulatta"], ["musk ox"]])
def test_human_edges_between_measured_genes(hosts):
    edges = bundled_network(GENES, hosts)
    assert pairs(edges) == [["ISG15", "MX1"], ["ISG15", "RSAD2"], ["MX1", "RSAD2"]]
    assert set(edges["origin"]) == {"bundled"}
    assert not edges["directed"].any()


@pytest.mark.parametrize("host", ["Mouse", "mice", "Mus_musculus", "M. musculus", "C57BL/6J"])
def test_mice_get_the_mouse_table(host):
    assert ["Isg15", "Rsad2"] in pairs(bundled_network(GENES, [host]))


def test_a_metabolite_is_not_taken_for_a_gene():
    genes = ("HGF", "GAB1")
    with_met = Molecules(("rna",) * 3, (*genes, "MET"))
    assert ["HGF", "MET"] in pairs(bundled_network(with_met, []))
    amino_acids = ("Met", "Gly", "Ala", "Leu", "Ile", "Val")
    molecules = Molecules(("rna",) * 2 + ("metabolome",) * 6, genes + amino_acids)
    assert ["HGF", "MET"] not in pairs(bundled_network(molecules, []))
