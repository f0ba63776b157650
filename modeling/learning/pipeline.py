"""A calibrated fit: the engine on all samples, and again without each fold."""

from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from os import cpu_count

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from modeling.errors import InputError
from modeling.inference.discrete import OUTCOME
from modeling.inference.temperature import Calibration
from modeling.learning.calibration import calibrate, held_out_calls
from modeling.learning.engine import Engine, Settings, fit_engine
from modeling.learning.folds import held_out_rows
from modeling.learning.temporal.engine import fit_dynamic_engine
from modeling.learning.temporal.trials import run_dynamic_fold
from modeling.learning.training import Training
from modeling.learning.trials import Trial, Trials, run_fold
from modeling.progress import Progress
from modeling.study.coding import UNSTATED, Sheet

FEWEST_SUBJECTS = 2  # an outcome, to fit
FEWEST_GROUPS = 3  # an outcome, to calibrate
MOST_THREADS = 3  # each holds a copy of the data


@dataclass(frozen=True, eq=False)
class Learned:
    engine: Engine
    calibration: Calibration
    held_out: pd.DataFrame


def learn(
    training: Training,
    edges: pd.DataFrame,
    settings: Settings,
    progress: Progress,
    executor: Executor | None,
) -> Learned:
    sheet = training.sheet
    _check_outcomes(sheet)
    folds = held_out_rows(sheet, settings.seed) if can_calibrate(sheet) else []
    fit_all = fit_dynamic_engine if sheet.has_time else fit_engine
    try_fold = run_dynamic_fold if sheet.has_time else run_fold
    threads = min(cpu_count() or 1, MOST_THREADS)
    pool = nullcontext(executor) if executor else ThreadPoolExecutor(threads)
    # The matrices are small: whole fits side by side beat threads inside each product.
    with threadpool_limits(1), pool as workers:
        whole = workers.submit(fit_all, training, edges, settings)
        jobs = [workers.submit(try_fold, training, edges, settings, held) for held in folds]
        try:
            progress("Finding modules and fitting", 0.15)
            engine = whole.result()
            results = []
            for number, job in enumerate(jobs):
                stage = f"Checking on held-out subjects ({number + 1} of {len(jobs)})"
                progress(stage, 0.3 + 0.65 * number / len(jobs))
                results.append(job.result())
        finally:
            for job in jobs:
                job.cancel()
        progress("Calibrating", 0.95)
        trials = _joined(results)
        calibration = calibrate(trials, sheet, len(training.molecules))
    return Learned(engine, calibration, held_out_calls(trials, training, folds))


def can_calibrate(sheet: Sheet) -> bool:
    return (sheet.count(sheet.groups) >= FEWEST_GROUPS).sum() >= 2


def can_follow(sheet: Sheet, seed: int) -> bool:
    """Whether every fit, with or without a fold, would have labelled samples at two times."""
    timed = sheet.labelled & ~np.isnan(sheet.times)
    folds = held_out_rows(sheet, seed) if can_calibrate(sheet) else []
    return all(
        len(np.unique(sheet.times[kept])) > 1 for kept in [timed, *(timed & ~f for f in folds)]
    )


def _joined(results: list[Trials]) -> dict:
    keys = dict.fromkeys(key for result in results for key in result)
    return {key: Trial.join([t for result in results for t in result.get(key, [])]) for key in keys}


def _check_outcomes(sheet: Sheet) -> None:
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
