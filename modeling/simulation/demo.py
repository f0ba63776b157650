"""The simulated demo: three hosts, five layers, two pathogens, time, load and health."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from modeling.knowledge.hosts import HUMAN
from modeling.knowledge.orthologs import own_symbols
from modeling.molecules import Molecules
from modeling.simulation import demo_biology as biology
from modeling.simulation.courses import follow, onset_states
from modeling.simulation.truth import Truth
from modeling.study import join_studies
from modeling.study.study import RESISTANT, SENSITIVE, TOLERANT, Study

OUTCOMES = (0, 1, 0, 1, 2)  # in turn: tolerant, sensitive, resistant
LOAD_COURSE = (-1.5, -0.3, 0.6, 0.8, 0.4)  # in decades
ONCE_BEGUN = 1.6  # effects after onset, over their average through the infection
EDGE_WEIGHT = 0.55


def demo_study() -> Study:
    """The demo's studies, joined."""
    return replace(join_studies(demo_studies()), name="Simulated infection")


def demo_studies() -> list[Study]:
    """A simulated study of each host, under its own gene symbols; the same every time."""
    return [_study_of(host, seed) for seed, host in enumerate(biology.HOSTS)]


def _study_of(host: biology.Host, seed: int) -> Study:
    truth, rng = demo_truth(), np.random.default_rng(seed)
    truth.by_outcome[:] *= ONCE_BEGUN
    truth.by_outcome[1, list(host.reversed)] *= -1
    states = onset_states(np.resize(OUTCOMES, host.subjects), len(host.times), 1, 3, seed)
    course = np.outer(LOAD_COURSE, np.eye(len(truth.by_load) + 1)[-1])
    lagged = _weights(truth.molecules, biology.LAGGED)
    followed = follow(truth, states, host.times, course=course, lagged=lagged, seed=seed)
    study = in_real_units(followed.study, seed)
    # Weight, as a percentage of the first: it falls with the load, and faster in a sensitive host.
    burden = (followed.causes[..., truth.parameters.load] + 2.5).clip(0)
    loss = burden * np.where(states == 1, 3.5, 1) + rng.normal(0, 1, states.shape)
    samples = study.samples.assign(
        subject=study.samples["subject"].str.replace("S", host.name),
        time=study.samples["time"].map(host.clock.format),
        host=host.species,
        health=(100 - loss * (np.array(host.times) > 0)).ravel().round(1),
    )
    ids = samples.index.str.replace("S", host.name)
    layers = {name: study.layers[name].set_axis(ids) for name in host.layers}
    for name in layers.keys() & {biology.GENES, biology.PROTEINS} if host.species != HUMAN else ():
        symbols = own_symbols(list(layers[name]), host.species)
        layers[name] = layers[name][list(symbols)].rename(columns=symbols)
    network = None
    if host.species == HUMAN:
        feedback = replace(truth, weights=lagged).network().assign(lag=1)
        network = pd.concat([truth.network(), feedback], ignore_index=True)
    return Study(f"Simulated {host.name} study", samples.set_axis(ids), layers, network)


def in_real_units(study: Study, seed: int = 0) -> Study:
    """Standardised levels as a laboratory would report them."""
    rng, layers = np.random.default_rng(seed), {}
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
