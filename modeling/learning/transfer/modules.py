"""Modules across hosts that each lack some of the molecules."""

import numpy as np
from scipy import special

from modeling.learning.clustering import BACKGROUND, Clusters, cluster
from modeling.learning.significance import discoveries
from modeling.learning.transfer.recovery import recover

COMMON = 0.5  # the share of samples that a molecule needs to help form modules
FALSE_DISCOVERY = 0.02


def shared_clusters(
    values: np.ndarray, weights: np.ndarray, layers: list[np.ndarray], count: int | None, seed: int
) -> Clusters:
    """The common molecules form the modules, with their gaps filled by mDRUR.

    Filled values go no further: the other molecules join on their own measurements, and so does
    every parameter after this.
    """
    seen = ~np.isnan(values)
    common = seen.mean(axis=0) >= COMMON
    if common.sum() < max(count or 0, 2):
        return cluster(values, weights, layers, count, seed)
    place = np.cumsum(common) - 1
    own_layers = [place[members[common[members]]] for members in layers]
    core = cluster(
        recover(values[:, common], seed),
        weights,
        own_layers,
        count,
        seed,
        seen[:, common].sum(axis=0),
    )
    assignment, strength = np.full(len(common), BACKGROUND), np.zeros(len(common))
    assignment[common], strength[common] = core.assignment, core.strength
    if len(core.activities) and not common.all():
        assignment[~common], strength[~common] = _joining(
            values[:, ~common], core.activities, weights
        )
    return Clusters(assignment, strength, core.activities)


def _joining(
    values: np.ndarray, activities: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each molecule's module and correlation with it, over the samples that measured it."""
    seen, known = ~np.isnan(values.T), np.nan_to_num(values.T)
    lengths = (known**2 @ weights)[:, None] * (seen * weights @ activities.T**2)
    correlations = known * weights @ activities.T / np.sqrt(lengths.clip(1e-12))
    best = np.abs(correlations).argmax(axis=1)
    strength = correlations[np.arange(len(best)), best]
    chance = special.betaincc(0.5, (seen.sum(axis=1) - 2).clip(1) / 2, (strength**2).clip(max=1))
    joins = np.isin(np.arange(len(best)), discoveries(chance * len(activities), FALSE_DISCOVERY))
    return np.where(joins, best, BACKGROUND), strength * joins
