"""From a study to a model."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.errors import InputError
from modeling.inference.discrete import HOST
from modeling.knowledge.interactions import bundled_network
from modeling.learning.engine import STRUCTURES, Engine, Settings
from modeling.learning.modules import Modules
from modeling.learning.pipeline import Learned, can_follow, learn
from modeling.learning.training import Training
from modeling.model import UNCALIBRATED, Model
from modeling.network.acyclic import Dag, make_dag
from modeling.progress import Progress, silent
from modeling.study.clinical import split_clinical
from modeling.study.study import Study
from modeling.study.times import read_times
from modeling.study.transforms import AS_GIVEN
from modeling.wording import count


def fit(
    study: Study,
    *,
    structure: str = "b3",
    modules: int | None = None,
    clinical: Sequence[str] = (),
    static: bool = False,
    seed: int = 0,
    progress: Progress = silent,
    executor: Executor | None = None,
) -> Model:
    """Fit and calibrate a model, on the study's network or else on the bundled interactions.

    `modules` is how many to find (by default, as many as the data supports), and `clinical` names
    sample sheet columns to use as evidence. The sheet's times are used unless `static`. Folds run
    on `executor`, or on a few threads.
    """
    if structure.lower() not in STRUCTURES:
        raise InputError(f"There is no structure '{structure}'. Choose {', '.join(STRUCTURES)}.")
    settings = Settings(structure.lower(), modules, seed)
    progress("Preparing the data and the network", 0.02)
    study, categorical = split_clinical(study, clinical)
    training = Training.of(study, categorical)
    if not static and STRUCTURES[settings.structure].modules:
        training = _with_time(training, study, seed)
    dag = _dag(study, training, settings)
    learned = learn(training, dag.edges, settings, progress, executor)
    engine, samples = learned.engine, learned.held_out["sample"]
    subjects = study.column("subject").fillna(study.samples.index.to_series())
    return Model(
        study.name,
        settings,
        engine.predictor,
        engine.dynamics,
        learned.calibration,
        Modules(study.molecules, training.samples, engine.clusters),
        dag.edges.assign(weight=_weights(engine, dag)),
        dag.set_aside,
        learned.held_out.assign(subject=samples.map(subjects).astype(str)),
        study.labels,
        _notes(study, training, dag, learned),
    )


def _with_time(training: Training, study: Study, seed: int) -> Training:
    times = read_times(study)
    own = times.values[study.samples.index.get_indexer(list(training.samples))]
    sheet = training.sheet.timed(own, times.unit)
    return replace(training, sheet=sheet) if can_follow(sheet, seed) else training


def _weights(engine: Engine, dag: Dag) -> np.ndarray:
    """Each edge's, in the main host."""
    if dag.edges.empty:
        return np.zeros(0)
    parameters, ends = (
        engine.predictor.parameters,
        tuple(dag.edges[["target_index", "source_index"]].to_numpy(int).T),
    )
    weights = parameters.responses[parameters.discrete.joint([HOST], {}).argmax()].wiring.weights[
        ends
    ]
    if engine.dynamics:
        weights = np.where(dag.edges["lag"] > 0, engine.dynamics.memory.lagged[ends], weights)
    return weights


def _dag(study: Study, training: Training, settings: Settings) -> Dag:
    network = study.network
    if not STRUCTURES[settings.structure].edges:
        network = None
    elif network is None:
        network = bundled_network(study.molecules, list(training.sheet.states[HOST]))
    dag = make_dag(network, study.molecules)
    if dag.mismatch:
        raise InputError(dag.mismatch)
    idle = (dag.edges["lag"] > 0) & (not training.sheet.has_time)
    aside = dag.edges[idle].assign(reason="lagged, in a fit without time")[dag.set_aside.columns]
    return Dag(
        dag.edges[~idle].reset_index(drop=True),
        pd.concat([dag.set_aside, aside], ignore_index=True),
    )


def _notes(study: Study, training: Training, dag: Dag, learned: Learned) -> tuple[str, ...]:
    kinds = {pair for host in training.kinds for pair in host.items() if pair[1] != AS_GIVEN}
    notes = [
        f"{layer}: read as raw {kind} and put on a log scale." for layer, kind in sorted(kinds)
    ]
    source = "The network" if study.network is not None else "The bundled STRING interactions"
    if len(dag.edges) or len(dag.set_aside):
        reasons = [
            f"{n:,} {reason}" for reason, n in dag.set_aside["reason"].value_counts().items()
        ]
        aside = f" Set aside: {', '.join(reasons)}." if reasons else ""
        notes.append(f"{source} gave {count(len(dag.edges), 'edge')}.{aside}")
    else:
        notes.append("The model has no edges between molecules.")
    if found := len(learned.engine.clusters.activities):
        members = (learned.engine.clusters.assignment >= 0).sum()
        notes.append(
            f"{count(found, 'module')} hold {members:,} of {len(study.molecules):,} molecules."
        )
    if dynamics := learned.engine.dynamics:
        span = f"{dynamics.knots[0]:g} to {dynamics.knots[-1]:g} {dynamics.unit}".strip()
        labels = (
            "each subject's final outcome"
            if dynamics.phases.hidden_onset
            else "each sample's state"
        )
        notes.append(f"Subjects are followed through time ({span}), with labels read as {labels}.")
        if untimed := np.isnan(training.sheet.times).sum():
            notes.append(
                f"With no time, and so no part in the time course: {count(untimed, 'sample')}."
            )
    elif study.column("time").nunique() > 1:
        notes.append("Time is not used: each sample is judged alone.")
    return (*notes, *([] if learned.calibration.curves else [UNCALIBRATED]))
