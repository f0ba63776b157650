"""One uncalibrated fit. The paper's four models are settings of it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.inference.discrete import OUTCOME, PATHOGEN
from modeling.inference.parameters import Parameters, indicators
from modeling.inference.predictor import Predictor
from modeling.inference.temporal.dynamics import Dynamics
from modeling.learning.causes import Design, fit_causes, fit_load
from modeling.learning.clustering import BACKGROUND, Clusters
from modeling.learning.markers import with_lone_markers
from modeling.learning.modules import find_clusters
from modeling.learning.responses import Equations, beyond_modules, refine
from modeling.learning.tables import fit_tables
from modeling.learning.training import Training
from modeling.learning.transfer.borrowing import Borrowing, choose_borrowing

# Calls settle in two rounds of EM; telling a regulator's effect from its module's takes many more.
ROUNDS, QUICK_ROUNDS = 20, 2


@dataclass(frozen=True)
class Structure:
    edges: bool  # and pathogen and load act too, not only the outcome
    per_host: bool
    modules: bool


STRUCTURES = {
    "b0": Structure(edges=False, per_host=False, modules=False),
    "b1": Structure(edges=True, per_host=False, modules=False),
    "b2": Structure(edges=True, per_host=True, modules=False),
    "b3": Structure(edges=True, per_host=True, modules=True),
}


@dataclass(frozen=True)
class Settings:
    structure: str = "b3"
    modules: int | None = None
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Engine:
    predictor: Predictor
    clusters: Clusters
    borrowing: Borrowing
    activities: np.ndarray  # modules × samples; NaN where a module was not measured
    dynamics: Dynamics | None = None


def fit_engine(
    training: Training, edges: pd.DataFrame, settings: Settings, rounds: int = ROUNDS
) -> Engine:
    """Fit scales, modules and parameters. `edges` are those of a DAG on these molecules."""
    structure = STRUCTURES[settings.structure]
    sheet, count = training.sheet, len(training.molecules)
    clusters = Clusters(np.full(count, BACKGROUND), np.zeros(count), np.zeros((0, len(sheet))))
    if structure.modules:
        clusters = find_clusters(training, settings.modules, settings.seed)
    # With several hosts, whatever tells outcomes apart must be subject to the sharing.
    only_modules = structure.modules and len(training.hosts) > 1
    if only_modules:
        clusters = with_lone_markers(training, clusters)
    load = fit_load(training.scaled_load, Design.of(sheet, 1.0), sheet)
    outcomes, pathogens = sheet.shares(OUTCOME).T, sheet.shares(PATHOGEN).T
    conditions = np.vstack([load.filled, outcomes, pathogens])
    acting = np.flatnonzero(
        [structure.edges and training.load_scale.known]
        + [True] * len(outcomes)
        + [structure.edges and len(pathogens) > 1] * len(pathogens)
    )
    equations = Equations(training.scaled, conditions, sheet.sample_weights, clusters, edges)
    fitted, direct = None, np.arange(count)
    if structure.modules:
        fitted = refine(equations, rounds)
        direct = (
            direct[:0]
            if only_modules
            else beyond_modules(equations.unexplained(fitted), conditions[acting], sheet)
        )
    if len(direct) or fitted is None:
        equations.add_direct(direct, acting)
        fitted = equations.refine(fitted)
    responses = (equations.response(fitted),) * len(training.hosts)
    if structure.per_host:
        responses = equations.responses(fitted, training.hosts)
    borrowing = choose_borrowing(fitted.activities.estimates, sheet, settings.seed)
    design = Design.of(sheet, borrowing.sharing)
    load = fit_load(training.scaled_load, design, sheet)
    means, covariances = fit_causes(fitted.activities, load, design, sheet, borrowing.weights)
    fixed = indicators(len(outcomes), len(pathogens))[:, :, None].repeat(len(responses), axis=2)
    parameters = Parameters(
        fit_tables(sheet),
        len(clusters.activities),
        np.concatenate([means, fixed], axis=-1),
        np.pad(covariances, [(0, 0), (0, fixed.shape[-1]), (0, fixed.shape[-1])]),
        responses,
    )
    predictor = Predictor(training.scales, training.load_scale, parameters, sheet.target)
    return Engine(predictor, clusters, borrowing, fitted.activities.estimates)
