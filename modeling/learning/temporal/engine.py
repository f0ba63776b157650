"""One uncalibrated fit of the dynamic model, on the static engine's equations."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from modeling.inference.discrete import OUTCOME, PATHOGEN
from modeling.inference.parameters import Parameters
from modeling.inference.predictor import Predictor
from modeling.inference.temporal.dynamics import Memory, between_knots, fading
from modeling.inference.temporal.verdicts import snapshot
from modeling.inference.temporal.visits import previous_visits
from modeling.learning.clustering import Clusters
from modeling.learning.engine import ROUNDS, Engine, Settings
from modeling.learning.modules import find_clusters
from modeling.learning.regression import Terms, regress
from modeling.learning.responses import FALSE_DISCOVERY, Equations, refine
from modeling.learning.significance import discoveries, f_test
from modeling.learning.tables import fit_tables
from modeling.learning.temporal.courses import fit_dynamics
from modeling.learning.temporal.phases import choose_knots
from modeling.learning.training import Training

MOST_LONE_MARKERS = 20
MEMORY_WEIGHT = 10.0  # samples' worth of belief that a molecule's noise does not persist


def fit_dynamic_engine(
    training: Training, edges: pd.DataFrame, settings: Settings, rounds: int = ROUNDS
) -> Engine:
    sheet, count = training.sheet, len(training.molecules)
    before, gaps = previous_visits(sheet.subjects, sheet.times)
    steps = np.diff(np.unique(sheet.times[~np.isnan(sheet.times)]))
    usual_gap = float(np.median(gaps[np.isfinite(gaps)] if np.isfinite(gaps).any() else steps))
    kept = fading(gaps, usual_gap)
    clusters = _with_lone_markers(
        training, find_clusters(training, settings.modules, settings.seed)
    )
    # Load and indicators reach the molecules only through modules; their rows keep the layout.
    unused = np.zeros((1 + len(sheet.states[OUTCOME]) + len(sheet.states[PATHOGEN]), len(sheet)))
    equations = Equations(training.scaled, unused, sheet.sample_weights, clusters, edges)
    lagged = edges[edges["lag"] > 0]
    # Without its own last level beside them, a target's persistence would pass for its regulators'.
    own_past = lagged.assign(source_index=lagged["target_index"], sign=0, confidence=0.5)
    lagged = pd.concat([lagged, own_past]).drop_duplicates(["source_index", "target_index"])
    equations.add_lagged(lagged, before, kept)
    fitted = refine(equations, rounds)
    noise, every = equations.unexplained(fitted), np.arange(count)
    own = regress(
        np.where(equations.seen, noise, np.nan),
        noise[:, before] * kept,
        sheet.sample_weights,
        Terms.of(every, every, MEMORY_WEIGHT * fitted.noise),
    )
    memory = Memory(
        usual_gap, own.coefficients.clip(0, 0.95), sparse.csr_array(equations.lagged(fitted))
    )
    dynamics = fit_dynamics(fitted.activities, training.scaled_load, sheet, memory)
    responses = equations.responses(fitted, training.hosts)
    bare = Parameters(
        fit_tables(sheet), len(clusters.activities), np.zeros(0), np.zeros(0), responses
    )
    return Engine(
        Predictor(training.scales, training.load_scale, snapshot(bare, dynamics)),
        clusters,
        dynamics,
    )


def _with_lone_markers(training: Training, clusters: Clusters) -> Clusters:
    """Give a module of its own, and so a course, to a molecule that alone tells outcomes apart."""
    sheet, values = training.sheet, np.nan_to_num(training.scaled.T)
    expected = np.vstack([clusters.activities, np.zeros(len(sheet))])[clusters.assignment]
    residuals = (values - clusters.strength[:, None] * expected) * ~np.isnan(training.scaled.T)
    times = np.where(np.isnan(sheet.times), np.nanmedian(sheet.times), sheet.times)
    course = between_knots(times, choose_knots(times))
    outcomes = sheet.shares(OUTCOME).T
    at_equal_time = (
        rows - rows @ course @ np.linalg.pinv(course) for rows in (residuals, outcomes)
    )
    chance = f_test(next(at_equal_time), next(at_equal_time), sheet).chance
    found = discoveries(chance, FALSE_DISCOVERY)
    found = found[np.argsort(chance[found], kind="stable")[:MOST_LONE_MARKERS]]
    assignment, strength = clusters.assignment.copy(), clusters.strength.copy()
    assignment[found], strength[found] = len(clusters.activities) + np.arange(len(found)), 1
    activities = np.vstack([clusters.activities, values[found]])
    alive = np.isin(np.arange(len(activities)), assignment)
    renumbered = np.append(np.cumsum(alive) - 1, -1)[assignment]
    return replace(clusters, assignment=renumbered, strength=strength, activities=activities[alive])
