"""From one host's sample to the profile expected in another."""

import numpy as np
import pandas as pd

from modeling.analysis.answer import BAND, Answer


def translate(answer: Answer, host: int) -> pd.DataFrame:
    """The sample's outcome, pathogen and deviation in each module carry over; not its noise."""
    verdict, predictor = answer.verdict, answer.reader.predictor
    source = verdict.batch.host
    posterior = verdict.batch.posterior
    usual = verdict.predictor.parameters.means
    causes = posterior.means[0, :, :, source] - usual[:, :, source] + usual[:, :, host]
    weights, response = verdict.weights[..., source], predictor.parameters.responses[host]
    shares = weights / weights.sum()
    mean = np.tensordot(shares, causes, 2)
    between = np.einsum("yp,ypa,ypb->ab", shares, causes - mean, causes - mean)
    covariance = between + np.tensordot(shares.sum(axis=1), posterior.covariances[:, source], 1)
    scale = predictor.scales[host]
    at = np.flatnonzero(scale.varied)
    effects = response.total_effects[at]
    levels = response.baseline[at] + effects @ mean
    spread = np.sqrt(response.total_noise[at] + (effects @ covariance * effects).sum(axis=1))
    expected, low, high = scale.restore(levels + BAND * spread, at)
    table = answer.reader.table(at).assign(expected=expected, low=low, high=high, level=levels)
    table["molecule"] = answer.reader.own_names(table, host)
    return table.sort_values("level", key=abs, ascending=False, ignore_index=True)
