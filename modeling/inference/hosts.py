"""Which host a sample is from, when that is not given."""

from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.inference.discrete import HOST
from modeling.inference.posterior import log_sum, normalise
from modeling.inference.predictor import Predictor
from modeling.study.cases import Cases

IMPLAUSIBLE = 20.0  # nats for a molecule that a host lacks, or a value far outside its range
NEGLIGIBLE = 1e-3


def host_weights(predictor: Predictor, cases: Cases) -> np.ndarray:
    """Cases × hosts. With times, a subject's visits so far count together."""
    count = len(predictor.scales)
    given = cases.codes.get(HOST, np.full(len(cases), -1))
    weights = np.eye(count)[given]
    if count == 1 or (given >= 0).all():
        return weights
    unknown = cases.select(given < 0)
    prior, logs = np.zeros((2, len(unknown), count))
    for batch in predictor.batches(replace(unknown, activities={})):
        scores = batch.posterior.likelihoods.scores(2)
        prior[batch.rows] = log_sum(scores.prior, -1)
        logs[batch.rows] = (
            log_sum(scores.prior + scores.load + scores.molecules, -1) - prior[batch.rows]
        )
    for host, scale in enumerate(predictor.scales):
        outside = np.nan_to_num(scale.standardise(unknown)[1], nan=1)
        logs[:, host] -= IMPLAUSIBLE * (outside * ~np.isnan(unknown.values)).sum(axis=1)
    timed = np.flatnonzero(~np.isnan(unknown.times))
    by_visit = pd.DataFrame(logs[timed]).groupby([unknown.subjects[timed], unknown.times[timed]])
    if len(timed):
        logs[timed] = by_visit.sum().groupby(level=0).cumsum().to_numpy()[by_visit.ngroup()]
    weights[given < 0] = normalise(prior + logs)
    weights[weights < NEGLIGIBLE] = 0
    return weights / weights.sum(axis=1, keepdims=True)


def as_host(cases: Cases, host: int) -> Cases:
    return replace(cases, codes=cases.codes | {HOST: np.full(len(cases), host)})
