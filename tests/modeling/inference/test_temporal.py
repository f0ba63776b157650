"""The Kalman step and the paths, against one dense Gaussian over all visits."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.linalg import block_diag

from modeling.inference.gaussian import Message
from modeling.inference.posterior import normalise
from modeling.inference.temporal.dynamics import Dynamics, Memory, Phases
from modeling.inference.temporal.kalman import Visit, smooth
from modeling.inference.temporal.paths import Follower
from modeling.learning.temporal.phases import onset_phases
from modeling.study.clock import Clock
from tests.brute_force import SEEDED, conditional, seeds

CAUSES, KNOTS = 3, np.array([0.0, 1, 3, 6])


def random_dynamics(rng, one_way):
    if one_way:
        phases = onset_phases(KNOTS, np.array([0.4, 0.6]), rng.dirichlet(np.ones(5), 1))
    else:
        rates = rng.uniform(0.1, 0.6, (3, 2, 1)) * np.array([[-1, 1], [1, -1]])
        phases = Phases(KNOTS, np.arange(2), np.arange(2), np.array([0.7, 0.3]), rates)
    means = [rng.normal(size=(*rows, CAUSES)) for rows in [(1, 4), (1, len(phases.initial)), (2,)]]
    memory = Memory(1.0, np.zeros(1), sparse.csr_array((1, 1)))
    spreads = rng.uniform(0.2, 2, (3, CAUSES))
    return Dynamics(
        Clock("d", ("d",), np.ones(1)),
        phases,
        np.ones((2, 4)),
        *means,
        rng.normal(size=CAUSES - 1),
        *spreads,
        memory,
    )


def random_visits(rng, count, repeats=True):
    """Each with what it measured: readouts of the causes, their values, and their noise."""
    visits, measurements = [], []
    for time in np.sort(rng.choice(np.arange(0, 6, 0.5), count, repeats)):
        readouts = rng.normal(size=(rng.integers(3), CAUSES)) * [1, 1, 0]
        values, load = rng.normal(size=len(readouts)), rng.normal(size=1)[: rng.integers(2)]
        constant = -len(values) * np.log(2 * np.pi) / 2
        message = Message(
            readouts.T @ readouts, (values @ readouts)[None], np.array([values @ values]), constant
        )
        visits.append(
            Visit(
                time,
                message if len(values) else None,
                *([load.repeat(2), np.zeros(2)] if len(load) else []),
            )
        )
        all_readouts = np.vstack([readouts, np.eye(CAUSES)[[-1] * len(load)]])
        measurements.append(
            (all_readouts, np.append(values, load), [1] * len(values) + [0] * len(load))
        )
    return visits, measurements


def unrolled(dynamics, visits, measurements, path, pathogen):
    """Log-likelihood, and the causes' means and covariance, for one path."""
    times, mixing = np.array([visit.time for visit in visits]), np.eye(CAUSES)
    mixing[:-1, -1] = dynamics.slopes
    blocks = [
        [
            mixing
            * (
                dynamics.drift * np.exp(-abs(s - t) / dynamics.timescales)
                + dynamics.noise * (i == j)
            )
            @ mixing.T
            for j, t in enumerate(times)
        ]
        for i, s in enumerate(times)
    ]
    course = np.transpose([np.interp(times, KNOTS, column) for column in dynamics.course[0].T])
    mean = (course + dynamics.by_phase[0, list(path)] + dynamics.by_pathogen[pathogen]).ravel()
    readouts, values, noise = zip(*measurements, strict=True)
    every = np.vstack([np.eye(len(mean)), block_diag(*readouts)])
    covariance = every @ np.block(blocks) @ every.T + np.diag(np.concatenate([0 * mean, *noise]))
    known = np.arange(len(mean), len(every))
    density, means, covariance = conditional(
        every @ mean, covariance, known, np.concatenate(values)
    )
    return density, means[: len(mean)].reshape(-1, CAUSES), covariance[: len(mean), : len(mean)]


def followed(dynamics, visits, particles=10_000):
    follower = Follower(dynamics, np.outer(dynamics.phases.initial, [0.3, 0.7]), 0, particles)
    for visit in visits:
        follower.see(visit)
    return follower


@SEEDED
@given(seed=seeds, one_way=st.booleans())
def test_filtering_and_smoothing_equal_a_dense_unrolled_gaussian(seed, one_way):
    rng = np.random.default_rng(seed)
    dynamics, (visits, measurements) = random_dynamics(rng, one_way), random_visits(rng, 4)
    follower = followed(dynamics, visits)
    paths = follower.paths
    means = [
        dynamics.means(np.array([v.time]), own, paths.pathogen, 0)
        for v, own in zip(visits, paths.phases.T, strict=True)
    ]
    causes, covariances = smooth(follower.steps, np.array(means), paths.pathogen)
    for number in rng.choice(len(paths), 4):
        density, mean, covariance = unrolled(
            dynamics, visits, measurements, paths.phases[number], paths.pathogen[number]
        )
        assert paths.load[number] + paths.molecules[number] == pytest.approx(density, abs=1e-8)
        assert_allclose(causes[:, number], mean, atol=1e-8)
        assert_allclose(
            covariances, np.einsum("iaib->iab", covariance.reshape(4, CAUSES, 4, CAUSES)), atol=1e-8
        )


@SEEDED
@given(seed=seeds, one_way=st.booleans())
def test_every_possible_path_is_enumerated_with_its_prior(seed, one_way):
    rng = np.random.default_rng(seed)
    dynamics, (visits, _) = random_dynamics(rng, one_way), random_visits(rng, 4)
    phases, times, paths = (
        dynamics.phases,
        [visit.time for visit in visits],
        followed(dynamics, visits).paths,
    )
    for path in product(range(len(phases.initial)), repeat=4):
        chance = (phases.initial @ phases.transition(0, times[0]))[path[0]]
        for i in range(3):
            chance *= phases.transition(times[i], times[i + 1])[path[i], path[i + 1]]
        assert np.exp(paths.log_prior[(paths.phases == path).all(axis=1)]).sum() == pytest.approx(
            chance
        )
    assert np.exp(paths.log_prior).sum() == pytest.approx(1)


def test_hazards_give_back_the_chances_of_onset():
    chances = np.array([[0.1, 0.2, 0.4, 0.25, 0.05]])
    phases = onset_phases(KNOTS, np.array([0.5, 0.5]), chances)
    begun = [(phases.initial @ phases.transition(0, time))[1] / 0.5 for time in KNOTS]
    assert_allclose(begun, np.cumsum(chances)[:-1])


@pytest.mark.parametrize("temperature", [0.1, 1])
def test_the_particle_filter_converges_to_enumeration(temperature):
    def marginals(follower):
        paths = follower.paths
        weights = normalise(paths.log_prior + temperature * (paths.load + paths.molecules))
        return weights @ np.column_stack([paths.phases[:, -5:], paths.pathogen])

    errors = []
    for seed in range(6):
        rng = np.random.default_rng(seed)
        dynamics, (visits, _) = random_dynamics(rng, False), random_visits(rng, 12, repeats=False)
        exact = followed(dynamics, visits)
        runs = [followed(dynamics, visits, particles) for particles in (16, 128, 512)]
        assert len(runs[-1].paths) < len(exact.paths) == 2**13
        errors.append([np.abs(marginals(run) - marginals(exact)).mean() for run in runs])
    few, usual, many = np.mean(errors, axis=0)
    assert few > usual > many
    assert many < 0.015


@SEEDED
@given(seed=seeds, differs=st.sampled_from(["time", "load", "message"]))
def test_covariances_are_borrowed_only_while_visits_are_alike(seed, differs):
    rng = np.random.default_rng(seed)
    dynamics, (visits, _) = random_dynamics(rng, True), random_visits(rng, 4, repeats=False)
    first = followed(dynamics, visits)
    own = [
        replace(visit, message=visit.message and replace(visit.message, shift=-visit.message.shift))
        for visit in visits
    ]
    changes = {
        "time": {"time": own[2].time + 0.1},
        "load": {
            "load": np.ones(2) if own[2].load is None else None,
            "log_load_scale": np.zeros(2),
        },
        "message": {"message": Message(np.eye(CAUSES), np.ones((1, CAUSES)), np.ones(1), 0.0)},
    }
    own[2] = replace(own[2], **changes[differs])
    second = Follower(dynamics, first.start, 0, first.particles, like=first.steps)
    for visit in own:
        second.see(visit)
    shared = [a.after is b.after for a, b in zip(first.steps, second.steps, strict=True)]
    assert shared == [True, True, False, False]
    assert_allclose(second.paths.trail, followed(dynamics, own).paths.trail)
