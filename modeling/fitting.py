"""From a study to a model."""

from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np

from modeling.errors import InputError
from modeling.inference.discrete import HOST
from modeling.knowledge.interactions import bundled_network
from modeling.learning.engine import STRUCTURES, Settings
from modeling.learning.modules import Modules
from modeling.learning.pipeline import Learned, learn
from modeling.learning.training import Training
from modeling.model import UNCALIBRATED, Model
from modeling.network.acyclic import Dag, make_dag
from modeling.progress import Progress, silent
from modeling.study.clinical import split_clinical
from modeling.study.study import Study
from modeling.study.transforms import AS_GIVEN
from modeling.wording import count


def fit(
    study: Study,
    *,
    structure: str = "b3",
    modules: int | None = None,
    clinical: Sequence[str] = (),
    seed: int = 0,
    progress: Progress = silent,
    executor: Executor | None = None,
) -> Model:
    """Fit and calibrate a model, on the study's network or else on the bundled interactions.

    `modules` is how many to find (by default, as many as the data supports), and `clinical` names
    sample sheet columns to use as evidence. Folds run on `executor`, or on a few threads.
    """
    if structure.lower() not in STRUCTURES:
        raise InputError(f"There is no structure '{structure}'. Choose {', '.join(STRUCTURES)}.")
    settings = Settings(structure.lower(), modules, seed)
    progress("Preparing the data and the network", 0.02)
    study, categorical = split_clinical(study, clinical)
    training = Training.of(study, categorical)
    dag = _dag(study, training, settings)
    learned = learn(training, dag.edges, settings, progress, executor)
    predictor = learned.predictor
    host = predictor.parameters.discrete.joint([HOST], {}).argmax()
    weights = predictor.parameters.responses[host].wiring.weights
    ends = dag.edges["target_index"].to_numpy(int), dag.edges["source_index"].to_numpy(int)
    return Model(
        study.name,
        settings,
        predictor,
        learned.calibration,
        Modules(study.molecules, training.samples, learned.clusters),
        dag.edges.assign(weight=weights[ends] if len(dag.edges) else np.zeros(0)),
        dag.set_aside,
        learned.held_out,
        study.labels,
        _notes(study, training, dag, learned),
    )


def _dag(study: Study, training: Training, settings: Settings) -> Dag:
    network = study.network
    if not STRUCTURES[settings.structure].edges:
        network = None
    elif network is None:
        network = bundled_network(study.molecules, list(training.sheet.states[HOST]))
    if network is not None:
        network = network[network["lag"] == 0] if "lag" in network else network
    dag = make_dag(network, study.molecules)
    if dag.mismatch:
        raise InputError(dag.mismatch)
    return dag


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
    if found := len(learned.clusters.activities):
        members = (learned.clusters.assignment >= 0).sum()
        notes.append(
            f"{count(found, 'module')} hold {members:,} of {len(study.molecules):,} molecules."
        )
    return (*notes, *([] if learned.calibration.curves else [UNCALIBRATED]))
