"""Following held-out subjects, and asking about single visits without their time."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.inference.temperature import COURSE, question
from modeling.inference.temporal.table import PathTable
from modeling.inference.temporal.visits import Series
from modeling.learning.engine import Engine
from modeling.learning.training import Training
from modeling.learning.trials import Trial, Trials, choices

BLIND_DRAWS = {1: 2, 10: 2, 100: 1}  # fewer than without time, since each takes a whole course
UNTIMED = 3  # visits a subject that are also asked about without their time


def try_courses(
    engine: Engine, training: Training, rows: np.ndarray, rng: np.random.Generator
) -> Trials:
    """Score these samples, all of one host, whose subjects the engine has not seen."""
    predictor, sheet, host = engine.predictor, training.sheet, training.sheet.codes[HOST][rows[0]]
    assert engine.dynamics
    shuffled = rng.permutation(rows[sheet.labelled[rows]])
    alone = shuffled[pd.Series(shuffled).groupby(sheet.subjects[shuffled]).cumcount() < UNTIMED]
    rows = np.concatenate([rows[~np.isnan(sheet.times[rows])], alone])
    cases = training.cases().select(rows)
    cases.times[len(rows) - len(alone) :] = np.nan
    cases = replace(cases, codes={name: cases.codes[name] for name in (HOST, PATHOGEN)})
    contexts = [replace(cases, load=cases.load * np.nan), cases][: 1 + predictor.load_scale.known]
    trials: Trials = defaultdict(list)
    asks = choices(predictor.separation[:1, host], training, host, BLIND_DRAWS, rng)
    for choice, columns, _ in asks:
        for with_load, context in enumerate(contexts):
            series = Series(
                predictor, engine.dynamics, context.only(columns), fill_gaps=choice != asks[0][0]
            )
            for moment in series.moments():
                paths, pathogens = moment.follower.paths, moment.follower.start.shape[1]
                scores = PathTable.labelled(paths, engine.dynamics.phases, pathogens).scores(paths)
                votes = moment.votes[None] + np.zeros(scores.prior.shape[1])
                for row in moment.rows:
                    if sheet.labelled[rows[row]]:
                        target = OUTCOME if np.isnan(cases.times[row]) else COURSE
                        key = question(target, load=bool(with_load), other=False)
                        trial = Trial(rows[[row]], scores, series.misfit[[row]], votes)
                        trials[key, choice].append(trial)
    return {key: [Trial.join(own)] for key, own in trials.items()}
