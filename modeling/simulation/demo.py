"""The simulated demo: five layers, two pathogens, load, and a signed, directed network."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from modeling.molecules import Molecules
from modeling.simulation import demo_biology as biology
from modeling.simulation.planted import simulate
from modeling.simulation.truth import Truth
from modeling.study.study import SENSITIVE, TOLERANT, Study

SUBJECTS = 160
EDGE_WEIGHT = 0.55


def demo_study() -> Study:
    """The same simulated study every time."""
    truth = demo_truth()
    study = simulate(truth, SUBJECTS).study
    rng, layers = np.random.default_rng(0), {}
    for name, table in study.layers.items():
        usual, spread = rng.uniform(6, 12, table.shape[1]), np.full(table.shape[1], 0.5)
        if name == biology.VITALS:
            usual, spread = np.transpose([biology.VITAL_UNITS[vital] for vital in table])
        layers[name] = (table * spread + usual).round(2)
    samples = study.samples.assign(load=study.samples["load"].round())
    return replace(study, name="Simulated infection", samples=samples, layers=layers)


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
    weights = _weights(molecules)
    # A molecule with parents owes much to them, and less to its module.
    has_parents = np.diff(weights.indptr) > 0
    loadings = (assignment >= 0) * rng.uniform(0.65, 0.9, len(rows)) * np.where(has_parents, 0.5, 1)
    direct = np.zeros((len(rows), 2))
    direct[[molecules.find(name) for name in biology.MARKERS], 1] = list(biology.MARKERS.values())
    return Truth(
        molecules,
        (TOLERANT, SENSITIVE),
        ("simulated virus", "simulated bacterium"),
        assignment,
        loadings * signs,
        np.where(assignment >= 0, 0.4, 0.8),
        weights,
        direct,
        np.outer([0, 1], [programme.in_sensitive for programme in programmes]),
        np.outer([0, 1], [programme.in_second_pathogen for programme in programmes]),
        np.array([programme.with_load for programme in programmes]),
        np.array([0, 0.6]),
    )


def _signed(name: str) -> tuple[str, int]:
    return name.removeprefix("-"), -1 if name.startswith("-") else 1


def _weights(molecules: Molecules) -> sparse.csr_array:
    weights = sparse.dok_array((len(molecules), len(molecules)))
    for source, targets in biology.EDGES.items():
        for target, sign in map(_signed, targets.split()):
            weights[molecules.matches(target)[0], molecules.matches(source)[0]] = sign * EDGE_WEIGHT
    return weights.tocsr()
