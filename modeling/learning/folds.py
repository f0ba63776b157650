"""Splitting samples so that no subject or group is on both sides."""

import numpy as np

from modeling.study.coding import Sheet

FOLDS = 5


def held_out_rows(sheet: Sheet, seed: int, folds: int = FOLDS) -> list[np.ndarray]:
    """A mask for each fold. Labelled groups are dealt out in turn, outcome by outcome."""
    tally = np.zeros((sheet.groups.max() + 1, len(sheet.states["outcome"])))
    np.add.at(tally, (sheet.groups[sheet.labelled], sheet.codes["outcome"][sheet.labelled]), 1)
    groups = np.random.default_rng(seed).permutation(np.flatnonzero(tally.any(axis=1)))
    dealt = groups[np.argsort(tally[groups].argmax(axis=1), kind="stable")]
    return [np.isin(sheet.groups, dealt[fold::folds]) for fold in range(min(folds, len(dealt)))]
