"""From a study to a model."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.analysis.cautions import cautions
from modeling.analysis.species import Transfer
from modeling.analysis.support import support_for
from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME
from modeling.inputs import fit_inputs
from modeling.learning.engine import STRUCTURES, Engine, Settings
from modeling.learning.modules import Modules
from modeling.learning.pipeline import FEWEST_SUBJECTS, can_follow, fit_uncalibrated, learn
from modeling.learning.training import Training
from modeling.model import Model
from modeling.network.acyclic import Dag
from modeling.notes import describe_fit
from modeling.progress import Progress, silent
from modeling.provenance import Provenance
from modeling.study import Study
from modeling.study.preparation import AS_READ, Preparation


def fit(
    study: Study | Sequence[Study],
    *,
    structure: str = "b3",
    modules: int | None = None,
    clinical: Sequence[str] = (),
    static: bool = False,
    target_host: str | None = None,
    moves: Mapping[str, str] | None = None,
    preparation: Preparation = AS_READ,
    seed: int = 0,
    progress: Progress = silent,
    executor: Executor | None = None,
) -> Model:
    """Fit and calibrate a model, on the study's network or else on the bundled interactions.

    Several studies are joined; the model is then for `target_host` (by default humans, or else the
    first study's host) and borrows from the others. `modules` is how many to find (by default, as
    many as the data supports), and `clinical` names sample sheet columns to use as evidence. The
    sheet's times are used unless `static`. `moves` maps a molecule to one whose module it is to
    join, or to "" for the background. `preparation` chooses transforms, a subset, controls and
    columns to adjust for. Folds run on `executor`, or on a few threads.
    """
    settings = Settings(
        known_structure(structure),
        modules,
        seed,
        tuple(clinical),
        static,
        target_host,
        dict(moves or {}),
        preparation,
    )
    progress("Preparing the data and the network", 0.02)
    study, training, dag = fit_inputs(study, settings)
    learned = learn(training, dag.edges, settings, progress, executor)
    engine, transfer = learned.engine, None
    found = Modules(study.molecules, training.samples, engine.clusters)
    subjects = study.subjects
    held_out = learned.held_out.assign(subject=learned.held_out["sample"].map(subjects).astype(str))
    if len(training.hosts) > 1:
        progress("Fitting the target host alone, to compare", 0.96)
        alone = _target_alone(training, dag, settings, executor) if len(held_out) else held_out
        table = _subject_table(training, engine, subjects, found.names)
        target = training.sheet.states[HOST][training.sheet.target]
        states = training.sheet.states[OUTCOME]
        transfer = Transfer(target, engine.borrowing.sharing, table, held_out, alone, states)
    return Model(
        study.name,
        settings,
        engine.predictor,
        engine.dynamics,
        learned.calibrations,
        found,
        dag.edges.assign(weight=_weights(engine, dag)),
        dag.set_aside,
        held_out,
        transfer,
        study.matching,
        study.aliases,
        study.labels,
        describe_fit(
            study, settings, training, dag, engine, transfer, bool(learned.calibrations[0].curves)
        ),
        Provenance.of(study, training, [c.text for c in cautions(study, preparation)], seed),
        engine.start,
        support_for(training, engine, seed),
    )


def known_structure(name: str) -> str:
    if name.lower() not in STRUCTURES:
        raise InputError(f"There is no structure '{name}'. Choose {', '.join(STRUCTURES)}.")
    return name.lower()


def refit(
    model: Model, study: Study | Sequence[Study], moves: Mapping[str, str] | None = None
) -> Model:
    """The model after a change to the network or to `moves`, on the data that it was fitted to.

    Only the modules that the change touches are refined again, and the parameters are those of a
    full fit. The calibration is not repeated, so the result has `calibration_due`.
    """
    settings = replace(model.settings, moves=dict(moves or {}))
    study, training, dag = fit_inputs(study, settings)
    if (training.molecules, training.samples) != (model.molecules, model.modules.samples):
        raise InputError("The data has changed since the model was fitted. Fit it again.")
    engine = fit_uncalibrated(training, dag.edges, settings, start=model.start)
    return replace(
        model,
        settings=settings,
        predictor=engine.predictor,
        dynamics=engine.dynamics,
        modules=replace(model.modules, clusters=engine.clusters),
        edges=dag.edges.assign(weight=_weights(engine, dag)),
        set_aside=dag.set_aside,
        notes=describe_fit(
            study,
            settings,
            training,
            dag,
            engine,
            model.transfer,
            bool(model.calibrations[0].curves),
        ),
        start=engine.start,
        support=support_for(training, engine, settings.seed),
        calibration_due=True,
    )


def _target_alone(
    training: Training, dag: Dag, settings: Settings, executor: Executor | None
) -> pd.DataFrame:
    """Held-out calls from fits that never see the other hosts, if it can be fitted alone."""
    own, sheet = training.select(training.hosts[training.sheet.target]), training.sheet
    states = sheet.states | {HOST: (sheet.states[HOST][sheet.target],)}
    codes = own.sheet.codes | {HOST: np.zeros(len(own.sheet), int)}
    alone = replace(own.sheet, states=states, codes=codes, target=0)
    if alone.count(alone.subjects).min() < FEWEST_SUBJECTS or (
        sheet.has_time and not can_follow(alone, settings.seed)
    ):
        return pd.DataFrame()
    only = slice(sheet.target, sheet.target + 1)
    own = replace(
        own, sheet=alone, kinds=own.kinds[only], controls=own.controls[only], only_complete=True
    )
    return learn(own, dag.edges, settings, silent, executor).held_out


def _subject_table(
    training: Training, engine: Engine, subjects: pd.Series, modules: list[str]
) -> pd.DataFrame:
    sheet = training.sheet
    who = {name: np.array(sheet.states[name])[sheet.codes[name]] for name in (HOST, OUTCOME)}
    names = subjects[list(training.samples)].to_numpy()
    table = pd.DataFrame({"subject": names, **who, "weight": engine.borrowing.weights})
    table = table.join(pd.DataFrame(engine.activities.T, columns=modules))[sheet.labelled]
    return table.groupby(["subject", *who], sort=False, as_index=False).mean()


def _weights(engine: Engine, dag: Dag) -> np.ndarray:
    """Each edge's, in the target host."""
    if dag.edges.empty:
        return np.zeros(0)
    ends = tuple(dag.edges[["target_index", "source_index"]].to_numpy(int).T)
    weights = engine.predictor.parameters.responses[engine.predictor.target].wiring.weights[ends]
    if engine.dynamics:
        weights = np.where(dag.edges["lag"] > 0, engine.dynamics.memory.lagged[ends], weights)
    return weights
