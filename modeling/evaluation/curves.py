"""ROC, calibration and confusion, with 90% intervals, for any table of held-out calls."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from modeling.analysis.accuracy import Scored
from modeling.inference.heat import INTERVAL

BINS = 5


def roc_table(calls: pd.DataFrame) -> pd.DataFrame:
    """state, false_alarms, found, low, high: the corners of each state's curve against the rest."""
    scored, tables = Scored.of(calls), []
    for state in _shown(scored):
        false, true = scored.roc(state)
        drawn = [np.interp(false[0], *own) for own in zip(false[1:], true[1:], strict=True)]
        low, high = np.quantile(drawn, INTERVAL, axis=0)
        curve = {"false_alarms": false[0], "found": true[0], "low": low, "high": high}
        tables.append(pd.DataFrame({"state": scored.states[state], **curve}))
    return pd.concat(tables, ignore_index=True)


def calibration_table(calls: pd.DataFrame) -> pd.DataFrame:
    """state, given, subjects, share, low, high: how often each fifth of the scale came true."""
    scored, rows = Scored.of(calls), []
    for state in _shown(scored):
        given = scored.probabilities[:, state]
        bins = (given * BINS).astype(int).clip(max=BINS - 1)
        for among in (bins == number for number in np.unique(bins)):
            mean = np.average(given[among], weights=scored.weights[among])
            subjects = len(np.unique(scored.subjects[among]))
            share = _share(scored, scored.truth[:, state], among)
            rows.append((scored.states[state], mean, subjects, *share))
    return pd.DataFrame(rows, columns=["state", "given", "subjects", "share", "low", "high"])


def confusion_table(calls: pd.DataFrame) -> pd.DataFrame:
    """outcome, called, share, low, high: how each true outcome was called."""
    scored = Scored.of(calls)
    called = scored.probabilities.argmax(axis=1)
    rows = [
        (scored.states[truth], state, *_share(scored, called == call, scored.truth[:, truth]))
        for truth in scored.contested
        for call, state in enumerate(scored.states)
    ]
    return pd.DataFrame(rows, columns=["outcome", "called", "share", "low", "high"])


def _shown(scored: Scored) -> np.ndarray:
    """Of two states, the second says it all."""
    return scored.contested[1:] if len(scored.states) == 2 else scored.contested


def _share(scored: Scored, hits: np.ndarray, among: np.ndarray) -> tuple[float, float, float]:
    """With Jeffreys' interval over units: a bootstrap would take three of three as certain."""
    weights = scored.weights[among] / scored.weights[among].sum()
    share = min(float(weights @ hits[among]), 1.0)
    units = 1 / np.square(np.bincount(scored.units[among], weights)).sum()
    low, high = betaincinv(units * share + 0.5, units * (1 - share) + 0.5, INTERVAL)
    return share, min(low, share), max(high, share)
