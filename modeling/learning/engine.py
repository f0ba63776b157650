"""One uncalibrated fit. The paper's four models are settings of it."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from modeling.inference.discrete import OUTCOME, PATHOGEN
from modeling.inference.parameters import Parameters, indicators
from modeling.inference.predictor import Predictor
from modeling.inference.temporal.dynamics import Dynamics
from modeling.learning.causes import Design, fit_causes, fit_load
from modeling.learning.clustering import BACKGROUND, Clusters
from modeling.learning.markers import with_lone_markers
from modeling.learning.modules import find_clusters, with_moves
from modeling.learning.responses import Activities, Equations, beyond_modules
from modeling.learning.settling import Settled, settle
from modeling.learning.tables import fit_tables
from modeling.learning.training import Training
from modeling.learning.transfer.borrowing import Borrowing, choose_borrowing, with_target
from modeling.study.preparation import AS_READ, Preparation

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
    clinical: tuple[str, ...] = ()
    static: bool = False
    target_host: str | None = None
    moves: dict[str, str] = field(default_factory=dict)  # molecule -> one whose module it joins
    preparation: Preparation = AS_READ


@dataclass(frozen=True, eq=False)
class Start:
    """What a later fit of the same data can begin from."""

    clusters: Clusters  # before any moves
    settled: Settled


@dataclass(frozen=True, eq=False)
class Engine:
    predictor: Predictor
    clusters: Clusters
    borrowing: Borrowing
    activities: np.ndarray  # modules × samples; NaN where a module was not measured
    start: Start
    dynamics: Dynamics | None = None


def modules_for(
    training: Training, settings: Settings, start: Start | None
) -> tuple[Clusters, Clusters]:
    """The modules as found, and after the user's moves."""
    count, samples = len(training.molecules), len(training.sheet)
    found = Clusters(np.full(count, BACKGROUND), np.zeros(count), np.zeros((0, samples)))
    if start:
        found = start.clusters
    elif STRUCTURES[settings.structure].modules:
        found = find_clusters(training, settings.modules, settings.seed)
        found = with_lone_markers(training, found) if _only_modules(training) else found
    return found, with_moves(training, found, settings.moves)


def _only_modules(training: Training) -> bool:
    """Only modules have a course through time, or a sharing between hosts."""
    return training.sheet.has_time or len(training.hosts) > 1


def fit_engine(
    training: Training,
    edges: pd.DataFrame,
    settings: Settings,
    rounds: int = ROUNDS,
    start: Start | None = None,
) -> Engine:
    """Fit scales, modules and parameters. `edges` are those of a DAG on these molecules."""
    structure = STRUCTURES[settings.structure]
    sheet, count = training.sheet, len(training.molecules)
    found, clusters = modules_for(training, settings, start)
    load = fit_load(training.scaled_load, Design.of(sheet, 1.0), sheet)
    outcomes, pathogens = sheet.shares(OUTCOME).T, sheet.shares(PATHOGEN).T
    conditions = np.vstack([load.filled, outcomes, pathogens])
    acting = np.flatnonzero(
        [structure.edges and training.load_scale.known]
        + [True] * len(outcomes)
        + [structure.edges and len(pathogens) > 1] * len(pathogens)
    )
    equations = Equations(training.scaled, conditions, sheet.sample_weights, clusters, edges)
    if not structure.modules:
        equations.add_direct(np.arange(count), acting)
    fitted, settled = settle(
        equations, rounds if structure.modules else 1, start.settled if start else None
    )
    if structure.modules and not _only_modules(training):
        direct = beyond_modules(equations.unexplained(fitted), conditions[acting], sheet)
        if len(direct):
            equations.add_direct(direct, acting)
            fitted = equations.refine(fitted.activities)
    if structure.per_host:
        responses = equations.responses(fitted, training.hosts)
    else:
        responses = (equations.response(fitted),) * len(training.hosts)
    borrowing = choose_borrowing(fitted.activities.estimates, sheet, settings.seed)
    means, covariances = _causes(fitted.activities, training, borrowing)
    if len(training.hosts) > 1:
        sources = _causes(fitted.activities, training, borrowing.for_sources())[0]
        means = with_target(sources, means, sheet, axis=2)
    fixed = indicators(len(outcomes), len(pathogens))[:, :, None].repeat(len(responses), axis=2)
    parameters = Parameters(
        fit_tables(sheet),
        len(clusters.activities),
        np.concatenate([means, fixed], axis=-1),
        np.pad(covariances, [(0, 0), (0, fixed.shape[-1]), (0, fixed.shape[-1])]),
        responses,
    )
    predictor = Predictor(training.scales, training.load_scale, parameters, sheet.target)
    return Engine(
        predictor, clusters, borrowing, fitted.activities.estimates, Start(found, settled)
    )


def _causes(
    activities: Activities, training: Training, borrowing: Borrowing
) -> tuple[np.ndarray, np.ndarray]:
    design = Design.of(training.sheet, borrowing.sharing)
    load = fit_load(training.scaled_load, design, training.sheet)
    return fit_causes(activities, load, design, training.sheet, borrowing.weights)
