"""Lone markers as modules of their own, for fits in which only modules differ by outcome."""

from dataclasses import replace

import numpy as np

from modeling.inference.discrete import OUTCOME
from modeling.inference.temporal.dynamics import between_knots
from modeling.learning.clustering import Clusters
from modeling.learning.responses import FALSE_DISCOVERY
from modeling.learning.significance import discoveries, f_test
from modeling.learning.temporal.phases import choose_knots
from modeling.learning.training import Training

MOST = 20


def with_lone_markers(training: Training, clusters: Clusters) -> Clusters:
    """A molecule that alone tells outcomes apart, at equal time and host, leaves its module."""
    sheet, values = training.sheet, np.nan_to_num(training.scaled.T)
    expected = np.vstack([clusters.activities, np.zeros(len(sheet))])[clusters.assignment]
    residuals = (values - clusters.strength[:, None] * expected) * ~np.isnan(training.scaled.T)
    alike = sheet.shares("host")
    if sheet.has_time:
        times = np.where(np.isnan(sheet.times), np.nanmedian(sheet.times), sheet.times)
        alike = np.hstack([alike, between_knots(times, choose_knots(times))])
    residuals, outcomes = (
        rows - rows @ alike @ np.linalg.pinv(alike) for rows in (residuals, sheet.shares(OUTCOME).T)
    )
    chance = f_test(residuals, outcomes, sheet).chance
    # The test counts every subject, so it would overstate a molecule that few of them have.
    chance[np.isnan(training.scaled).mean(axis=0) > 0.75] = 1
    found = discoveries(chance, FALSE_DISCOVERY)
    found = found[np.argsort(chance[found], kind="stable")[:MOST]]
    assignment, strength = clusters.assignment.copy(), clusters.strength.copy()
    assignment[found], strength[found] = len(clusters.activities) + np.arange(len(found)), 1
    activities = np.vstack([clusters.activities, values[found]])
    alive = np.isin(np.arange(len(activities)), assignment)
    renumbered = np.append(np.cumsum(alive) - 1, -1)[assignment]
    return replace(clusters, assignment=renumbered, strength=strength, activities=activities[alive])


def has_lone_markers(clusters: Clusters) -> bool:
    return bool((clusters.strength == 1).any())
