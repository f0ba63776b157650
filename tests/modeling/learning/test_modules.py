from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from modeling import InputError, discover_modules, load_modules
from modeling.learning.folds import held_out_rows
from modeling.simulation.planted import plant, simulate
from modeling.study.coding import Sheet


@pytest.fixture(scope="module")
def planted():
    return simulate(plant(600, modules=8), 100)


@pytest.mark.parametrize("count", [None, 8])
def test_planted_modules_are_found_with_both_signs(planted, count):
    found = discover_modules(planted.study, count)
    assert len(found) == 8
    assert adjusted_rand_score(planted.truth.assignment, found.clusters.assignment) > 0.95
    members = planted.truth.assignment >= 0
    assert (
        np.mean(
            np.sign(found.clusters.strength[members]) == np.sign(planted.truth.loadings[members])
        )
        > 0.98
    )


@pytest.mark.parametrize("count", [1, 3, 25])
def test_the_number_asked_for_is_the_number_given(planted, count):
    assert (
        discover_modules(planted.study, count).table()["module"].replace("", None).nunique()
        == count
    )


def test_an_impossible_number_is_refused(planted):
    with pytest.raises(InputError, match="from 1 to 500, not 0"):
        discover_modules(planted.study, 0)


def test_noise_has_no_modules():
    assert len(discover_modules(simulate(plant(1000, modules=0), 30).study)) == 0


@pytest.mark.parametrize("modules", [0, 3])
def test_a_shift_on_every_gene_is_not_one_giant_module(modules):
    simulation = simulate(plant(150, modules=modules), 80)
    noise = (
        simulate(plant(600, modules=0), 80, seed=1).study.layers["transcriptome"].add_prefix("N")
    )
    table = (
        simulation.study.layers["transcriptome"].join(noise).add(3 * (np.arange(80) % 2), axis=0)
    )
    found = discover_modules(replace(simulation.study, layers={"genes": table})).clusters.assignment
    truth = np.append(simulation.truth.assignment, [-1] * 600)
    assert adjusted_rand_score(truth, found) > 0.9


def test_modules_need_no_outcomes_and_are_saved_whole(planted, tmp_path):
    found = discover_modules(replace(planted.study, samples=planted.study.samples[[]]))
    found.save(tmp_path / "modules")
    assert (
        load_modules(tmp_path / "modules").table().equals(discover_modules(planted.study).table())
    )


def test_no_subject_or_group_is_on_both_sides_of_a_fold(planted):
    subjects = np.arange(100) // 4
    cages = (subjects // 2).astype(str).astype(object)
    cages[0], cages[90:] = "7", None  # one mouse changed cages, and some have none
    samples = planted.study.samples.assign(subject=subjects.astype(str), holdout_group=cages)
    folds = np.array(held_out_rows(Sheet.of(replace(planted.study, samples=samples)), seed=3))
    assert (folds.sum(axis=0) == 1).all()
    fold = samples.assign(fold=folds.argmax(axis=0))
    assert fold.groupby("subject")["fold"].nunique().max() == 1
    assert fold.groupby("holdout_group")["fold"].nunique().max() == 1
