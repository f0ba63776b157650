"""What a fit starts from: the prepared study, its samples as numbers, and its edges."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.analysis.new_samples import matching_hosts
from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME
from modeling.knowledge.interactions import bundled_network
from modeling.learning.engine import STRUCTURES, Settings
from modeling.learning.pipeline import can_follow
from modeling.learning.training import Training
from modeling.network.acyclic import Dag, make_dag
from modeling.study import Study, join_studies
from modeling.study.adjustment import refuse_confounded
from modeling.study.clinical import split_clinical
from modeling.study.clock import Clock
from modeling.study.coding import UNSTATED, state_codes
from modeling.study.preparation import prepare
from modeling.wording import examples


def fit_inputs(study: Study | Sequence[Study], settings: Settings) -> tuple[Study, Training, Dag]:
    joined, training = training_inputs(study, settings)
    return joined, training, _dag(joined, training, settings)


def training_inputs(study: Study | Sequence[Study], settings: Settings) -> tuple[Study, Training]:
    joined = join_studies([study] if isinstance(study, Study) else list(study))
    preparation = settings.preparation
    if both := [name for name in preparation.adjust if name in settings.clinical]:
        raise InputError(f"'{both[0]}' cannot be both evidence and adjusted for. Choose one.")
    joined, categorical = split_clinical(prepare(joined, preparation), settings.clinical)
    training = _with_target(Training.of(joined, categorical, preparation), settings.target_host)
    _check_adjustment(training)
    if not settings.static and STRUCTURES[settings.structure].modules:
        training = _with_time(training, joined, settings.seed)
    return joined, training


def _check_adjustment(training: Training) -> None:
    if training.covariates is None or training.terms is None:
        return
    sheet = training.sheet
    for rows in training.hosts:
        if len(rows := rows[sheet.labelled[rows]]):
            refuse_confounded(
                training.covariates, training.terms[rows], sheet.shares(OUTCOME)[rows]
            )


def _with_target(training: Training, name: str | None) -> Training:
    hosts, codes = training.sheet.states[HOST], training.sheet.codes[HOST]
    fitting = matching_hosts(name or "human", hosts)
    if name and not fitting and hosts != (UNSTATED,):
        raise InputError(f"No study has the host '{name}'. Choose among {examples(hosts, 12)}.")
    target = next(int(code) for code in codes if code in fitting or not fitting)
    return replace(training, sheet=replace(training.sheet, target=target))


def _with_time(training: Training, study: Study, seed: int) -> Training:
    names, target = training.sheet.states[HOST], training.sheet.target
    hosts = (
        state_codes(study.column(HOST), names)
        if len(names) > 1
        else np.zeros(len(study.samples), int)
    )
    if study.column("time")[hosts == target].nunique() < 2:
        return training
    clock = Clock.learn(study, hosts, names, target)
    times = clock.read(study, hosts)[study.samples.index.get_indexer(list(training.samples))]
    sheet = training.sheet.timed(times, clock)
    return replace(training, sheet=sheet) if can_follow(sheet, seed) else training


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
