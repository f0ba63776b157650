"""The simulated demo: five layers, two pathogens, time, load, health and a signed network."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from modeling.molecules import Molecules
from modeling.simulation import demo_biology as biology
from modeling.simulation.courses import follow, onset_states
from modeling.simulation.truth import Truth
from modeling.study.study import RESISTANT, SENSITIVE, TOLERANT, Study

SUBJECTS = 60
OUTCOMES = (0, 1, 0, 1, 2)  # in turn: tolerant, sensitive, resistant
DAYS = (0, 1, 2, 4, 7)
LOAD_COURSE = (-1.5, -0.3, 0.6, 0.8, 0.4)  # in decades
EDGE_WEIGHT = 0.55


def demo_study() -> Study:
    """The same simulated study every time."""
    truth, rng = demo_truth(), np.random.default_rng(0)
    states = onset_states(np.resize(OUTCOMES, SUBJECTS), len(DAYS), 1, 3)
    course = np.outer(LOAD_COURSE, np.eye(len(truth.by_load) + 1)[-1])
    followed = follow(
        truth, states, DAYS, course=course, lagged=_weights(truth.molecules, biology.LAGGED)
    )
    study = in_real_units(followed.study)
    # Weight, as a percentage of day 0: it falls with the load, and faster once a host is sensitive.
    burden = (followed.causes[..., truth.parameters.load] + 2.5).clip(0)
    loss = burden * np.where(states == 1, 3.5, 1) + rng.normal(0, 1, states.shape)
    health = 100 - loss * (np.array(DAYS) > 0)
    samples = study.samples.assign(
        time="Day " + study.samples["time"], health=health.ravel().round(1)
    )
    lagged = (
        replace(truth, weights=_weights(truth.molecules, biology.LAGGED)).network().assign(lag=1)
    )
    network = pd.concat([truth.network(), lagged], ignore_index=True)
    return replace(study, name="Simulated infection", samples=samples, network=network)


def in_real_units(study: Study) -> Study:
    """Standardised levels as a laboratory would report them."""
    rng, layers = np.random.default_rng(0), {}
    for name, table in study.layers.items():
        usual, spread = rng.uniform(6, 12, table.shape[1]), np.full(table.shape[1], 0.5)
        if name == biology.VITALS:
            usual, spread = np.transpose([biology.VITAL_UNITS[vital] for vital in table])
        layers[name] = (table * spread + usual).round(2)
    return replace(
        study, samples=study.samples.assign(load=study.samples["load"].round()), layers=layers
    )


def demo_truth() -> Truth:
    programmes, rng = biology.PROGRAMMES, np.random.default_rng(0)
    groups = [*enumerate(programme.members for programme in programmes), (-1, biology.BACKGROUND)]
    rows = [
        (layer, *_signed(name), module)
        for layer in biology.BACKGROUND
        for module, members in groups
        for name in members.get(layer, "").split()
    ]
    layers, names, signs, modules = zip(*rows, strict=True)
    molecules, assignment = Molecules(layers, names), np.array(modules)
    weights = _weights(molecules, biology.EDGES)
    # A molecule with parents owes much to them, and less to its module.
    has_parents = np.diff(weights.indptr) > 0
    loadings = (assignment >= 0) * rng.uniform(0.65, 0.9, len(rows)) * np.where(has_parents, 0.5, 1)
    direct = np.zeros((len(rows), 3))
    direct[[molecules.find(name) for name in biology.MARKERS], 1] = list(biology.MARKERS.values())
    return Truth(
        molecules,
        (TOLERANT, SENSITIVE, RESISTANT),
        ("simulated virus", "simulated bacterium"),
        assignment,
        loadings * signs,
        np.where(assignment >= 0, 0.4, 0.8),
        weights,
        direct,
        np.array(
            [[0, programme.in_sensitive, programme.in_resistant] for programme in programmes]
        ).T,
        np.outer([0, 1], [programme.in_second_pathogen for programme in programmes]),
        np.array([programme.with_load for programme in programmes]),
        np.array([0, 0.4, -2.5]),
    )


def _signed(name: str) -> tuple[str, int]:
    return name.removeprefix("-"), -1 if name.startswith("-") else 1


def _weights(molecules: Molecules, edges: dict[str, str]) -> sparse.csr_array:
    weights = sparse.dok_array((len(molecules), len(molecules)))
    for source, targets in edges.items():
        for target, sign in map(_signed, targets.split()):
            weights[molecules.matches(target)[0], molecules.matches(source)[0]] = sign * EDGE_WEIGHT
    return weights.tocsr()
