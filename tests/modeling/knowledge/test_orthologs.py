import pytest

from modeling.knowledge.orthologs import choose, human_candidates, own_symbols, spelt_like


@pytest.mark.parametrize(
    ("host", "name", "human"),
    [
        ("mouse", "Trp53", ["TP53"]),
        ("mouse", "TRP53", ["TP53"]),
        ("mouse", "TP53", ["TP53"]),
        ("mouse", "Ifit1bl1", ["IFIT1", "IFIT1B"]),
        ("rat", "Tp53", ["TP53"]),
        ("pig", "CXCL8", ["CXCL8"]),
        ("Macaca fascicularis", "STAT1", ["STAT1"]),
        ("Xenopus laevis", "stat1.L", ["STAT1"]),
        ("zebrafish", "cxcl8b.1", ["CXCL8"]),
        ("ferret", "IL6", ["IL6"]),
    ],
)
def test_bundled_orthologs(host, name, human):
    assert human_candidates([name], host, {}) == {name: human}


def test_a_gene_with_no_ortholog_has_none_and_the_users_pairs_come_first():
    found = human_candidates(["Stat1", "Trp53", "Gm0"], "mouse", {"trp53": ["TP63"]})
    assert found == {"Stat1": ["STAT1"], "Trp53": ["TP63"], "Gm0": []}


def test_a_metabolite_is_not_taken_for_a_gene():
    names = ["Met", "Ala", "Gly", "lactate", "citrate", "succinate"]
    assert human_candidates(names, "mouse", {}) == {name: [name] for name in names}


def test_each_gene_takes_one_ortholog_whatever_the_order():
    pairs = {"a": ["X"], "b": ["X", "Y"]}
    for candidates in (pairs, dict(reversed(pairs.items()))):
        assert choose(candidates, {"x", "y"}) == {"a": "X", "b": "Y"}
        assert choose(candidates, {"x"}) == {"a": "X", "b": "X"}


def test_symbols_tell_their_species():
    assert own_symbols(["TP53", "lactate"], "Mus musculus") == {"TP53": "Trp53"}
    hosts = ["Homo sapiens", "Mus musculus"]
    assert spelt_like(["Trp53", "Stat1", "G1"], hosts) == "Mus musculus"
    assert spelt_like(["G1", "G2"], hosts) is None
