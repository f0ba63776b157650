"""Splitting samples so that no subject or group is on both sides."""

import numpy as np

from modeling.study.coding import Sheet

FOLDS = 5
FEWEST_GROUPS = 3  # in each of two outcomes, to calibrate


def can_calibrate(sheet: Sheet) -> bool:
    return (sheet.count(sheet.groups) >= FEWEST_GROUPS).sum() >= 2


def held_out_rows(sheet: Sheet, seed: int) -> list[np.ndarray]:
    """A mask for each fold. Labelled groups are dealt out in turn, by host and outcome.

    A small target gets fewer folds, so that each holds both outcomes: leaving out only one tilts
    the fit against it. A host's only group is never held out.
    """
    outcomes, labelled = len(sheet.states["outcome"]), sheet.labelled
    kinds = sheet.codes["host"] * outcomes + sheet.codes["outcome"]
    tally = np.zeros((sheet.groups.max() + 1, len(sheet.states["host"]) * outcomes))
    np.add.at(tally, (sheet.groups[labelled], kinds[labelled]), 1)
    groups = np.random.default_rng(seed).permutation(np.flatnonzero(tally.any(axis=1)))
    kind = tally[groups].argmax(axis=1)
    spare = np.bincount(kind // outcomes)[kind // outcomes] > 1
    dealt = groups[spare][np.argsort(kind[spare], kind="stable")]
    target = sheet.of_host(sheet.target)
    second = np.sort(target.count(target.groups))[-2:].min()
    folds = min(FOLDS if second < FEWEST_GROUPS else second, FOLDS, len(dealt))
    return [np.isin(sheet.groups, dealt[fold::folds]) for fold in range(folds)]
