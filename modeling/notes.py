"""What a fit did, as sentences."""

import numpy as np

from modeling.analysis.answer import UNCALIBRATED
from modeling.analysis.species import Transfer
from modeling.learning.engine import Engine, Settings
from modeling.learning.training import Training
from modeling.network.acyclic import Dag
from modeling.study.preparation import describe_preparation
from modeling.study.study import Study
from modeling.study.transforms import AS_GIVEN
from modeling.wording import count


def describe_fit(
    study: Study,
    settings: Settings,
    training: Training,
    dag: Dag,
    engine: Engine,
    transfer: Transfer | None,
    calibrated: bool,
) -> tuple[str, ...]:
    kinds = {pair for host in training.kinds for pair in host.items() if pair[1] != AS_GIVEN}
    notes = [
        f"{layer}: read as raw {kind} and put on a log scale." for layer, kind in sorted(kinds)
    ]
    notes += describe_preparation(study, settings.preparation)
    source = "The network" if study.network is not None else "The bundled STRING interactions"
    if len(dag.edges) or len(dag.set_aside):
        reasons = [
            f"{n:,} ({reason})" for reason, n in dag.set_aside["reason"].value_counts().items()
        ]
        aside = f" Edges set aside: {', '.join(reasons)}." if reasons else ""
        notes.append(f"{source} gave {count(len(dag.edges), 'edge')}.{aside}")
    else:
        notes.append("The model has no edges between molecules.")
    if found := len(engine.clusters.activities):
        members = (engine.clusters.assignment >= 0).sum()
        notes.append(
            f"{count(found, 'module')} hold {members:,} of {len(study.molecules):,} molecules."
        )
    if dynamics := engine.dynamics:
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
    if dynamics and transfer and (dynamics.clock.paces != 1).any():
        notes.append(
            f"Other hosts' times are stretched to the length of the {transfer.target} study."
        )
    if transfer:
        notes.append(transfer.sentence)
    return (*notes, *([] if calibrated else [UNCALIBRATED]))
