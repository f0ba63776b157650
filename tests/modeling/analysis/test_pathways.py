from functools import reduce

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from modeling import InputError, Modules
from modeling.analysis.module_titles import LONGEST, module_titles, short_name
from modeling.analysis.overlaps import overlap_chance
from modeling.analysis.pathways import distinct, enrich, mismatch, module_pathways, top_pathways
from modeling.knowledge.orthologs import own_symbols
from modeling.knowledge.pathways import GeneSet, GeneSets, reactome
from modeling.learning.clustering import Clusters
from modeling.molecules import Molecules

PATHWAYS = {own.name: own.members for own in reactome().sets}
GENES = sorted({gene for members in PATHWAYS.values() for gene in members})
INTERFERON = "Interferon alpha/beta signaling"
INDUCED = ["MX1", "MX2", "IFIT1", "IFIT2", "IFIT3", "ISG15", "RSAD2", "IRF7", "STAT2", "USP18"]
SOME = sorted({*GENES[::5], *INDUCED})
SEEDED = settings(max_examples=40, deadline=None, derandomize=True, database=None)


def measured(**layers):
    pairs = [(layer, name) for layer, names in layers.items() for name in names]
    return Molecules(*zip(*pairs, strict=True))


def own_sets(**sets):
    return GeneSets("mine.gmt", tuple(GeneSet(name, "", tuple(m)) for name, m in sets.items()))


def modules_of(molecules, assignment):
    activities = np.zeros((max(assignment) + 1, 1))
    clusters = Clusters(np.array(assignment), np.ones(len(molecules)), activities)
    return Modules(molecules, ("S1",), clusters)


def with_module(molecules, members):
    return modules_of(molecules, [0 if name in members else -1 for name in molecules.names])


@SEEDED
@given(st.integers(0, 10**6))
def test_every_module_agrees_with_scipy(seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(30, 1500))
    names, homes = np.array([f"x{i}" for i in range(size)]), random.integers(-1, 3, size)
    homes[:3] = range(3)
    sets = {
        f"s{i}": {*names[:3], *names[random.random(size) < random.random() / 2 + pull]}
        for i in range(12)
        for pull in [(homes == i % 3) * random.random() / 2]
    }
    found = module_pathways(modules_of(measured(a=names), homes), (), own_sets(**sets))
    for number in range(3):
        listed = set(names[homes == number])
        shared = np.array([len(listed & own) for own in sets.values()])
        p = stats.hypergeom.sf(shared - 1, size, [len(own) for own in sets.values()], len(listed))
        fdr = stats.false_discovery_control(np.where(shared > 1, p, 1))
        own = found[found["group"] == f"M{number + 1}"].set_index("pathway")
        assert set(own.index) == set(np.array(list(sets))[fdr <= 0.05])
        at = [list(sets).index(name) for name in own.index]
        assert own["overlap"].tolist() == shared[at].tolist()
        np.testing.assert_allclose(own[["p", "fdr"]], np.c_[p, fdr][at], rtol=1e-8)


@SEEDED
@given(st.integers(0, 10**6))
def test_strata_add_up_as_independent_draws(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 200, 3)
    drawn, marked = random.integers(0, sizes + 1, (2, 3))
    each = stats.hypergeom.pmf(np.arange(200)[:, None], sizes, marked, drawn).T
    overlap = int((drawn * marked / sizes).sum()) + random.integers(1, 10)
    chance = overlap_chance(np.array([overlap]), drawn[None], marked[None], sizes)
    expected = reduce(np.convolve, each)[overlap:].sum()
    np.testing.assert_allclose(chance, expected, rtol=1e-8, atol=1e-299)


def test_what_no_pathway_could_hold_and_a_second_measurement_change_nothing():
    alone = enrich(INDUCED, measured(rna=SOME))
    unknown = [f"LOC{number}" for number in range(500)]
    acids = ["Met", "Tat", "TG", *(f"acid {number}" for number in range(20))]
    more = measured(rna=SOME + unknown, protein=SOME, metabolites=acids)
    assert alone["pathway"][0] == INTERFERON
    assert enrich([*INDUCED, *unknown[:50], "metabolites:Met"], more).equals(alone)
    assert enrich([f"protein:{gene}" for gene in INDUCED], more).equals(alone)


def test_a_list_is_compared_with_its_own_layer():
    cytokines = PATHWAYS["Signaling by Interleukins"][::5]
    drawn = np.random.default_rng(0).choice(cytokines, 25, replace=False).tolist()
    assert not enrich(drawn, measured(rna=GENES)).empty
    assert enrich(drawn, measured(rna=GENES, protein=cytokines)).empty


@pytest.mark.parametrize("hosts", [["Mus musculus"], []])
def test_mice_are_named_through_orthologs(hosts):
    mouse = own_symbols([*SOME, "TP53"], "Mus musculus")
    molecules = measured(rna=list(dict.fromkeys(mouse.values())))
    modules = with_module(molecules, [mouse.get(gene) for gene in INDUCED])
    assert "Interferon" in module_titles(modules, hosts)["M1"]
    human = own_sets(guardians=["TP53", "IRF7", "stat2"])
    assert enrich(["Trp53", "Irf7", "Stat2"], molecules, hosts, human)["overlap"].tolist() == [3]


def test_one_set_of_metabolites_is_tested_against_its_whole_layer():
    acids = [f"Acid {number}" for number in range(40)]
    molecules, sets = (
        measured(rna=SOME, metabolites=acids),
        own_sets(short=map(str.upper, acids[:6])),
    )
    [row] = enrich(acids[1:8], molecules, (), sets).itertuples()
    assert (row.overlap, row.listed, row.size, row.background) == (5, 7, 6, 40)
    assert row.p == pytest.approx(stats.hypergeom.sf(4, 40, 6, 7))
    homes = [0 if n in INDUCED else 1 if n in acids[:6] else -1 for n in molecules.names]
    titles = module_titles(modules_of(molecules, homes), (), sets)
    assert titles["M2"] == "short" and "Interferon" in titles["M1"]


def test_nested_pathways_are_listed_once():
    names = [f"x{number}" for number in range(300)]
    sets = own_sets(child=names[:12], parent=names[:14] + names[100:130], other=names[14:22])
    found = enrich(names[:22], measured(a=names), (), sets)
    assert len(found) == 3
    assert distinct(found)[["pathway", "similar"]].to_numpy().tolist() == [
        ["child", "parent"],
        ["other", ""],
    ]


def test_the_top_of_a_ranking_is_split_by_direction():
    names = [f"x{number}" for number in range(100)]
    ways = ["higher in tolerant", "higher in sensitive"]
    ranking = pd.DataFrame({"molecule": names, "layer": "a", "direction": ways * 50})
    sets = own_sets(even=names[:12:2], odd=names[1:12:2], late=names[50:56])
    found = top_pathways(ranking, (), sets)[["group", "pathway", "listed"]]
    assert found.to_numpy().tolist() == [[ways[0], "even", 5], [ways[1], "odd", 5]]


def test_random_modules_get_no_names():
    random, molecules = np.random.default_rng(0), measured(rna=GENES[::2])
    splits = (modules_of(molecules, random.integers(-1, 60, len(molecules))) for _ in range(20))
    assert sum(bool(module_titles(modules)) for modules in splits) <= 1


def test_a_ribosome_is_not_named_for_a_virus():
    modules = with_module(measured(rna=GENES), PATHWAYS["Viral mRNA Translation"])
    assert module_pathways(modules)["pathway"][0] == "Viral mRNA Translation"
    assert module_titles(modules) == {"M1": "Peptide chain elongation"}


def test_names_are_short():
    assert short_name("HALLMARK_INTERFERON_ALPHA_RESPONSE") == "INTERFERON ALPHA RESPONSE"
    assert all(2 < len(short_name(name)) <= LONGEST for name in [*PATHWAYS, "x" * 99])


def test_what_cannot_be_tested_is_said():
    taxa = measured(taxa=["Blautia", "Dorea", "Roseburia"])
    assert enrich(["Dorea"], taxa).empty and module_titles(with_module(taxa, ["Dorea"])) == {}
    assert "named like" in mismatch(taxa) and mismatch(measured(rna=SOME)) is None
    with pytest.raises(InputError, match="Did you mean Dorea"):
        enrich(["Doria"], taxa)
