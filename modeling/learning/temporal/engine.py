"""One uncalibrated fit of the dynamic model, on the static engine's equations."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from modeling.inference.discrete import OUTCOME, PATHOGEN
from modeling.inference.parameters import Parameters
from modeling.inference.predictor import Predictor
from modeling.inference.temporal.dynamics import Memory, fading
from modeling.inference.temporal.verdicts import snapshot
from modeling.inference.temporal.visits import previous_visits
from modeling.learning.engine import ROUNDS, Engine, Settings, Start, modules_for
from modeling.learning.regression import Terms, regress
from modeling.learning.responses import Equations
from modeling.learning.settling import settle
from modeling.learning.tables import fit_tables
from modeling.learning.temporal.courses import fit_dynamics
from modeling.learning.training import Training
from modeling.learning.transfer.borrowing import choose_borrowing, with_target

MEMORY_WEIGHT = 10.0  # samples' worth of belief that a molecule's noise does not persist


def fit_dynamic_engine(
    training: Training,
    edges: pd.DataFrame,
    settings: Settings,
    rounds: int = ROUNDS,
    start: Start | None = None,
) -> Engine:
    sheet, count = training.sheet, len(training.molecules)
    before, gaps = previous_visits(sheet.subjects, sheet.times)
    steps = np.diff(np.unique(sheet.times[~np.isnan(sheet.times)]))
    usual_gap = float(np.median(gaps[np.isfinite(gaps)] if np.isfinite(gaps).any() else steps))
    kept = fading(gaps, usual_gap)
    found, clusters = modules_for(training, settings, start)
    # Load and indicators reach the molecules only through modules; their rows keep the layout.
    unused = np.zeros((1 + len(sheet.states[OUTCOME]) + len(sheet.states[PATHOGEN]), len(sheet)))
    equations = Equations(training.scaled, unused, sheet.sample_weights, clusters, edges)
    lagged = edges[edges["lag"] > 0]
    # Without its own last level beside them, a target's persistence would pass for its regulators'.
    own_past = lagged.assign(source_index=lagged["target_index"], sign=0, confidence=0.5)
    lagged = pd.concat([lagged, own_past]).drop_duplicates(["source_index", "target_index"])
    equations.add_lagged(lagged, before, kept)
    fitted, settled = settle(equations, rounds, start.settled if start else None)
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
    borrowing = choose_borrowing(fitted.activities.estimates, sheet, settings.seed)
    dynamics = fit_dynamics(fitted.activities, training.scaled_load, sheet, memory, borrowing)
    if len(training.hosts) > 1:
        sources = fit_dynamics(
            fitted.activities, training.scaled_load, sheet, memory, borrowing.for_sources()
        )
        course = with_target(sources.course, dynamics.course, sheet, axis=0)
        by_phase = with_target(sources.by_phase, dynamics.by_phase, sheet, axis=0)
        dynamics = replace(dynamics, course=course, by_phase=by_phase)
    responses = equations.responses(fitted, training.hosts)
    bare = Parameters(
        fit_tables(sheet), len(clusters.activities), np.zeros(0), np.zeros(0), responses
    )
    predictor = Predictor(
        training.scales, training.load_scale, snapshot(bare, dynamics), sheet.target
    )
    return Engine(
        predictor, clusters, borrowing, fitted.activities.estimates, Start(found, settled), dynamics
    )
