"""A calibrated fit: the engine on all samples, and again without each fold."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME
from modeling.inference.temperature import Calibration
from modeling.learning.calibration import calibrate, held_out_calls, vouching
from modeling.learning.engine import (
    QUICK_ROUNDS,
    ROUNDS,
    STRUCTURES,
    Engine,
    Settings,
    Start,
    fit_engine,
)
from modeling.learning.folds import can_calibrate, held_out_rows
from modeling.learning.signatures import fit_signatures
from modeling.learning.temporal.engine import fit_dynamic_engine
from modeling.learning.temporal.trials import try_courses
from modeling.learning.training import Training
from modeling.learning.trials import Choice, Trial, Trials, try_samples
from modeling.progress import Progress
from modeling.study.coding import UNSTATED, Sheet
from modeling.workers import Task, run_all

FEWEST_SUBJECTS = 2  # an outcome, to fit


@dataclass(frozen=True, eq=False)
class Learned:
    engine: Engine
    calibrations: tuple[Calibration, ...]  # one a host
    training: Training
    folds: list[np.ndarray]
    trials: list[dict[tuple[str, Choice], Trial]]  # one a host
    starts: tuple[Start, ...]  # the whole fit's, then each fold's

    @property
    def held_out(self) -> pd.DataFrame:
        return held_out_calls(self.trials[self.training.sheet.target], self.training, self.folds)


def learn(
    training: Training,
    edges: pd.DataFrame,
    settings: Settings,
    progress: Progress,
    executor: Executor | None,
    starts: Sequence[Start | None] = (),
) -> Learned:
    """`starts` are those of an earlier fit of the same samples with the same seed."""
    sheet = training.sheet
    check_outcomes(sheet)
    folds = _folds(sheet, settings.seed)
    begin = starts or [None] * (1 + len(folds))
    tasks: list[Task] = [partial(fit_uncalibrated, training, edges, settings, ROUNDS, begin[0])]
    tasks += [
        partial(_try_fold, training, edges, settings, held, start)
        for held, start in zip(folds, begin[1:], strict=True)
    ]

    def waiting_for(number: int) -> None:
        if number:
            stage = f"Checking on held-out subjects ({number} of {len(folds)})"
            progress(stage, 0.3 + 0.65 * (number - 1) / len(folds))
        else:
            progress("Finding modules and fitting", 0.15)

    engine, *results = run_all(tasks, waiting_for, executor)
    progress("Calibrating", 0.95)
    trials = [
        join_trials([tried.get(host, {}) for tried, _ in results])
        for host in range(len(training.hosts))
    ]
    with threadpool_limits(1):
        calibrations = calibrate_hosts(trials, training, engine.borrowing.sharing)
    starts = engine.start, *(start for _, start in results)
    return Learned(engine, calibrations, training, folds, trials, starts)


def calibrate_hosts(
    trials: list[dict[tuple[str, Choice], Trial]], training: Training, sharing: float
) -> tuple[Calibration, ...]:
    target = training.sheet.target
    own = [calibrate(tried, training, host) for host, tried in enumerate(trials)]
    others = sum(vouching(c) for host, c in enumerate(own) if host != target)
    if backing := sharing * others:
        own[target] = calibrate(trials[target], training, target, backing)
    # A host that could not be checked takes the calibration of the best-checked one.
    best = max(own, key=lambda calibration: bool(calibration.curves) * calibration.subjects.sum())
    return tuple(c if c.curves or not best.curves else replace(best, borrowed=True) for c in own)


def fit_uncalibrated(
    training: Training,
    edges: pd.DataFrame,
    settings: Settings,
    rounds: int = ROUNDS,
    start: Start | None = None,
) -> Engine:
    fit = fit_dynamic_engine if training.sheet.has_time else fit_engine
    engine = fit(training, edges, settings, rounds, start)
    signatures = fit_signatures(training) if STRUCTURES[settings.structure].modules else None
    return replace(engine, predictor=replace(engine.predictor, signatures=signatures))


def _try_fold(
    training: Training,
    edges: pd.DataFrame,
    settings: Settings,
    held: np.ndarray,
    start: Start | None,
) -> tuple[dict[int, Trials], Start]:
    """Learn everything without the `held` samples, then score them, host by host."""
    sheet, rng = training.sheet, np.random.default_rng([settings.seed, int(held.argmax())])
    engine = fit_uncalibrated(training.select(~held), edges, settings, QUICK_ROUNDS, start)
    score = try_courses if sheet.has_time else try_samples
    tried = {
        host: score(engine, training, rows[held[rows]], rng)
        for host, rows in enumerate(training.hosts)
        if held[rows].any() and can_calibrate(sheet.of_host(host))
    }
    return tried, engine.start


def _folds(sheet: Sheet, seed: int) -> list[np.ndarray]:
    hosts = (sheet.of_host(host) for host in range(len(sheet.states[HOST])))
    return held_out_rows(sheet, seed) if any(map(can_calibrate, hosts)) else []


def can_follow(sheet: Sheet, seed: int) -> bool:
    """Whether the target has two times, and so would every fit's labelled samples."""
    timed = sheet.labelled & ~np.isnan(sheet.times)
    of_target = np.unique(sheet.of_host(sheet.target).times, equal_nan=True)
    kept = [timed, *(timed & ~held for held in _folds(sheet, seed))]
    return np.isfinite(of_target).sum() > 1 and all(
        len(np.unique(sheet.times[k])) > 1 for k in kept
    )


def join_trials(results: list[Trials]) -> dict[tuple[str, Choice], Trial]:
    keys = dict.fromkeys(key for result in results for key in result)
    return {key: Trial.join([t for result in results for t in result.get(key, [])]) for key in keys}


def check_outcomes(sheet: Sheet) -> None:
    states, counts = sheet.states[OUTCOME], sheet.count(sheet.subjects)
    need = f"Fitting needs two or more outcomes, with at least {FEWEST_SUBJECTS} subjects in each."
    if states == (UNSTATED,):
        raise InputError(f"No measured sample has an outcome in the sample sheet. {need}")
    if len(states) == 1:
        raise InputError(f"Every measured sample's outcome is '{states[0]}'. {need}")
    if counts.min() < FEWEST_SUBJECTS:
        raise InputError(
            f"Only one subject has the outcome '{states[np.argmin(counts)]}'. {need} "
            "Correct its label, leave it blank, or add subjects."
        )
