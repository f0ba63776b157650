import pytest

from modeling.knowledge.hosts import host_name, hosts_meant, is_species, species


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("human", "Homo sapiens"),
        (" H. sapiens ", "Homo sapiens"),
        ("HOMO_SAPIENS", "Homo sapiens"),
        ("Mice", "Mus musculus"),
        ("mouse (Mus musculus)", "Mus musculus"),
        ("C57BL/6J", "Mus musculus (C57BL/6J)"),
        ("mouse (aged)", "Mus musculus (aged)"),
        ("humanized mouse", "Mus musculus (humanized mouse)"),
        ("cynomolgus macaque", "Macaca fascicularis"),
        ("X. laevis", "Xenopus laevis"),
        ("zebra fish", "Danio rerio"),
        ("guinea pig", "Cavia porcellus"),
        ("cotton rat", "Sigmodon hispidus"),
        ("pig-tailed macaque", "Macaca nemestrina"),
    ],
)
def test_hosts_are_read_as_people_type_them(typed, name):
    assert host_name(typed) == host_name(name) == name


@pytest.mark.parametrize("typed", ["non-human primate", "knockout", "human and mouse", "ratio"])
def test_no_species_is_guessed(typed):
    assert (species(typed), is_species(typed)) == (typed, False)


def test_a_typed_host_means_its_namesake_or_else_its_species():
    hosts = ["Homo sapiens", "Mus musculus (BALB/c)", "Mus musculus (C57BL/6)"]
    assert hosts_meant("balb/c", hosts) == hosts[1:2]
    assert hosts_meant("mouse", hosts) == hosts[1:]
    assert hosts_meant("rat", hosts) == []
