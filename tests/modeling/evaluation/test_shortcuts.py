"""What an evaluation keeps from one fit for the next changes no call."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from modeling.evaluation.design import design_of
from modeling.evaluation.methods import methods_for
from modeling.learning.engine import Settings
from modeling.learning.markers import has_lone_markers
from modeling.simulation.courses import follow, onset_states
from modeling.simulation.planted import plant


@pytest.mark.parametrize("marker", [False, True])
def test_the_variant_without_time_is_a_fit_without_time(marker):
    states = onset_states(np.arange(16) % 2, 3, 1, 2)
    study = follow(plant(40, modules=3, edges=20), states, range(3)).study
    if marker:
        noise = np.random.default_rng(0).normal(0, 0.2, states.size)
        study.layers["transcriptome"].iloc[:, 0] = noise + states[:, -1].repeat(3)
    design = design_of(study, Settings(), None)
    fold = design.fold(design.training.sheet.subjects < 2)
    variant = methods_for(design.training, design.edges, design.settings, True)["no_time"]
    assert has_lone_markers(fold.product.starts[0].clusters) == marker
    assert_allclose(variant.calls(fold), fold.but(static=True).calls(), atol=1e-9)
