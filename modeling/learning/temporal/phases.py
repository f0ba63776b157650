"""When subjects switch: from the chances of each onset, or from labels that change."""

from itertools import pairwise

import numpy as np

from modeling.inference.temporal.dynamics import Phases, between_knots
from modeling.learning.temporal.persistence import Visits

MOST_KNOTS = 16
SAMPLES_A_KNOT = 4
NEVER = 0.5  # subjects' worth of belief in an outcome that shows only after the study ends
ANYTIME = 1.0  # and in an onset at any of the knots
SMOOTHING = np.array([0.2, 0.6, 0.2])


def choose_knots(times: np.ndarray) -> np.ndarray:
    """The times themselves where there are few, else quantiles of them."""
    distinct, room = np.unique(times), int(np.clip(len(times) // SAMPLES_A_KNOT, 2, MOST_KNOTS))
    if len(distinct) <= room:
        return distinct
    return np.unique(np.quantile(times, np.linspace(0, 1, room), method="nearest"))


def switched(knots: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Subjects × onsets × visits: whether an onset just before each knot, or never, is past."""
    starts = np.concatenate([[-np.inf], (knots[1:] + knots[:-1]) / 2, [np.inf]])
    return (times[:, None] > starts[:, None]).astype(float)


def onset_chances(posteriors: np.ndarray) -> np.ndarray:
    """One outcome's chance of each onset, from its subjects' (subjects × onsets)."""
    counts = posteriors.sum(axis=0)
    counts[1:-1] = np.convolve(np.pad(counts[1:-1], 1, "edge"), SMOOTHING, "valid")
    counts += np.append(np.full(len(counts) - 1, ANYTIME / (len(counts) - 1)), NEVER)
    return counts / counts.sum()


def onset_phases(knots: np.ndarray, shares: np.ndarray, chances: np.ndarray) -> Phases:
    """Each outcome after its onset, then all but the first before it. `chances` is for those."""
    count = len(shares)
    after, before = np.arange(1, count), np.arange(count, 2 * count - 1)
    waiting = 1 - np.cumsum(chances, axis=1)[:, :-1]
    hazards = (-np.diff(np.log(waiting)) / np.diff(knots)).T
    rates = np.zeros((len(knots) - 1, 2 * count - 1, 2 * count - 1))
    rates[:, before, after], rates[:, before, before] = hazards, -hazards
    initial = np.concatenate([shares[:1], shares[1:] * chances[:, 0], shares[1:] * waiting[:, 0]])
    outcome = np.concatenate([np.arange(count), after])
    return Phases(knots, outcome, np.concatenate([np.arange(count), 0 * after]), initial, rates)


def labelled_phases(knots: np.ndarray, visits: Visits, labels: np.ndarray) -> Phases:
    """Rates are switches over time at risk, between each pair of knots and shrunk toward overall.

    `labels` is subjects × visits × states.
    """
    count = labels.shape[-1]
    pairs = visits.real[:, 1:] & (np.diff(visits.times) > 0)
    start, end = visits.times[:, :-1][pairs], visits.times[:, 1:][pairs]
    left, entered = labels[:, :-1][pairs], labels[:, 1:][pairs]
    spent = np.array([(end.clip(a, b) - start.clip(a, b)) for a, b in pairwise(knots)])
    switches = np.einsum("gn,ni,nj->gij", spent / (end - start), left, entered)
    at_risk = (spent @ (left + entered) / 2)[..., None]
    widths = np.diff(knots)[:, None, None]
    overall = (switches.sum(axis=0) + 0.5) / (at_risk.sum(axis=0) + np.ptp(knots))
    rates = (switches + 2 * widths * overall) / (at_risk + 2 * widths) * (1 - np.eye(count))
    rates -= rates.sum(axis=-1)[..., None] * np.eye(count)
    early = between_knots(visits.times[:, 0], knots)[:, 0] @ labels[:, 0] + 0.5
    return Phases(knots, np.arange(count), np.arange(count), early / early.sum(), rates)
