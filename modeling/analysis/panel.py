"""From a study to a panel, with the choice of molecules repeated inside every fold."""

from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from modeling.analysis.accuracy import Accuracy, accuracy
from modeling.analysis.answer import verdict_on
from modeling.analysis.information import most_informative
from modeling.analysis.panel_design import MOST_MOLECULES, PanelDesign
from modeling.analysis.prediction import predict
from modeling.errors import InputError
from modeling.fitting import known_structure
from modeling.inference.discrete import HOST, OUTCOME
from modeling.inputs import fit_inputs
from modeling.learning.engine import Settings
from modeling.learning.folds import FEWEST_GROUPS, can_calibrate, held_out_rows
from modeling.learning.pipeline import FEWEST_SUBJECTS, Learned, can_follow, learn
from modeling.learning.training import Training
from modeling.progress import Progress, silent
from modeling.study import Study
from modeling.study.cases import Cases
from modeling.study.transforms import COUNTS
from modeling.wording import examples
from modeling.workers import Task, run_all

SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 15, MOST_MOLECULES)
EVERYTHING = (0, False)

Calls = dict[tuple[int, bool], pd.DataFrame]  # by size, and whether counts are at the usual depth


def design_panel(
    study: Study | Sequence[Study],
    *,
    layer: str | None = None,
    structure: str = Settings.structure,
    progress: Progress = silent,
    executor: Executor | None = None,
    **options: Any,
) -> PanelDesign:
    """The molecules to measure, from one `layer` or from all. `options` are those of `fit`.

    Each fold fits and calibrates a model of its own, chooses a panel with it, and calls its
    held-out subjects as `Model.predict` would from those molecules alone.
    """
    settings = Settings(known_structure(structure), **options)
    progress("Preparing the data and the network", 0.02)
    _, training, dag = fit_inputs(study, settings)
    layer, folds = _layer(training, layer), _folds(training, settings.seed)
    task = training, dag.edges, settings, layer

    def waiting_for(number: int) -> None:
        if number < len(folds):
            stage = f"Trying panels on held-out subjects ({number + 1} of {len(folds)})"
            progress(stage, 0.05 + 0.9 * number / len(folds))

    tasks: list[Task] = [partial(_try_fold, *task, held) for held in folds]
    *calls, picks = run_all([*tasks, partial(_choose_on_all, *task)], waiting_for, executor)

    def judged(key: tuple[int, bool]) -> Accuracy:
        return accuracy(pd.concat([own[key] for own in calls]))

    sizes = tuple(size for size in _sizes(training, layer) if size <= len(picks))
    counted = [size for size in sizes if (size, True) in calls[0]]
    molecules = training.molecules
    names = {"molecule": molecules.labels, "layer": molecules.layers, "id": molecules.ids}
    table = pd.DataFrame({k: [own[at] for at in picks] for k, own in names.items()}, dtype=str)
    return PanelDesign(
        layer,
        table.assign(bits=np.array([*picks.values()])),
        sizes,
        tuple(judged((size, False)) for size in sizes),
        tuple(judged((size, True)) for size in counted),
        judged(EVERYTHING),
    )


def _layer(training: Training, name: str | None) -> str | None:
    layers = list(_candidates(training, None))
    fitting = [own for own in layers if own.casefold() == (name or "").strip().casefold()]
    if name and not fitting:
        raise InputError(f"There is no layer '{name}'. Choose among {examples(layers, 12)}.")
    return fitting[0] if name else None


def _candidates(training: Training, layer: str | None) -> dict[str, int]:
    """How many molecules the target host has, in each layer that the panel may draw on."""
    measured = training.measured(training.sheet.target)
    counts = {n: int(np.isin(at, measured).sum()) for n, at in training.molecules.by_layer.items()}
    return {name: count for name, count in counts.items() if count and layer in (None, name)}


def _sizes(training: Training, layer: str | None) -> list[int]:
    return sorted({min(size, sum(_candidates(training, layer).values())) for size in SIZES})


def _folds(training: Training, seed: int) -> list[np.ndarray]:
    sheet = training.sheet
    folds = held_out_rows(sheet, seed) if can_calibrate(sheet.of_host(sheet.target)) else []
    rests = [sheet.select(~held) for held in folds]
    if not folds or not all(
        can_calibrate(rest.of_host(sheet.target))
        and rest.count(rest.subjects).min() >= FEWEST_SUBJECTS
        for rest in rests
    ):
        raise InputError(
            "There are too few independent subjects to check a panel on: it takes at least "
            f"{FEWEST_GROUPS + 1} in each outcome. Add subjects, or leave out a rare outcome."
        )
    return [held for held in folds if held[training.hosts[sheet.target]].any()]


def _fit(training: Training, edges: pd.DataFrame, settings: Settings) -> Learned:
    sheet = training.sheet
    if sheet.has_time and not can_follow(sheet, settings.seed):
        training = replace(training, sheet=replace(sheet, times=sheet.times * np.nan, clock=None))
    with ThreadPoolExecutor(1) as in_turn:
        return learn(training, edges, settings, silent, in_turn)


def _choose(learned: Learned, layer: str | None) -> dict[int, float]:
    """What `Answer.measure_next` gives before any evidence."""
    engine, host = learned.engine, learned.engine.predictor.target
    nothing = Cases.of_values(np.zeros((1, 0)), np.zeros(0, int))
    nothing = replace(nothing, codes={HOST: np.array([host])})
    verdict = verdict_on(nothing, engine.predictor, engine.dynamics, learned.calibrations[host])
    return dict(islice(most_informative(verdict, layer), MOST_MOLECULES))


def _choose_on_all(
    training: Training, edges: pd.DataFrame, settings: Settings, layer: str | None
) -> dict[int, float]:
    return _choose(_fit(training, edges, settings), layer)


def _try_fold(
    training: Training, edges: pd.DataFrame, settings: Settings, layer: str | None, held: np.ndarray
) -> Calls:
    learned, host = _fit(training.select(~held), edges, settings), training.sheet.target
    own = training.select(held & (training.sheet.codes[HOST] == host))
    cases = replace(own.cases(), codes={HOST: own.sheet.codes[HOST]}, load=own.sheet.load * np.nan)
    versions = {False: cases}
    if any(training.kinds[host][name] == COUNTS for name in _candidates(training, layer)):
        values = cases.values.copy()
        for name, at in training.molecules.by_layer.items():
            transform = learned.engine.predictor.scales[host].transforms[name]
            if transform.kind == COUNTS:
                columns = np.arange(len(at))
                logged = transform.forward(values[:, at], columns)
                values[:, at] = transform.backward(logged, columns)
        versions[True] = replace(cases, values=values)
    picks = np.array([*_choose(learned, layer)], int)
    return {EVERYTHING: _call(learned, own, cases)} | {
        (size, corrected): _call(learned, own, version.only(np.sort(picks[:size])))
        for size in _sizes(training, layer)
        for corrected, version in versions.items()
    }


def _call(learned: Learned, held: Training, cases: Cases) -> pd.DataFrame:
    """The labelled samples' calls, as `accuracy` takes them."""
    engine, sheet, states = learned.engine, held.sheet, held.sheet.states[OUTCOME]
    table = predict(engine.predictor, engine.dynamics, learned.calibrations, cases, {})
    # Labels that change within a subject are its states, not its eventual outcome.
    asked = "now" if engine.dynamics and not engine.dynamics.phases.hidden_onset else "p"
    calls = pd.DataFrame({f"p_{state}": table[f"{asked}_{state}"] for state in states})
    outcomes = np.array(states)[sheet.codes[OUTCOME]]
    return calls.assign(subject=sheet.subjects, group=sheet.groups, outcome=outcomes)[
        sheet.labelled
    ]
