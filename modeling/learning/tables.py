"""Fitting the discrete variables' tables, with Dirichlet priors and each subject counted once."""

import numpy as np

from modeling.inference.discrete import (
    CONDITIONS,
    HOST,
    OUTCOME,
    PATHOGEN,
    DiscreteNetwork,
    Variable,
)
from modeling.study.coding import Sheet

PARENTS = {HOST: (), PATHOGEN: (HOST,), OUTCOME: (HOST, PATHOGEN)}
POOLING = 4.0  # subjects' worth of belief that a table does not depend on its parents


def fit_tables(sheet: Sheet) -> DiscreteNetwork:
    """Clinical columns depend on the outcome."""
    parents = PARENTS | {name: (OUTCOME,) for name in sheet.states if name not in CONDITIONS}
    return DiscreteNetwork({name: _variable(sheet, name, own) for name, own in parents.items()})


def _variable(sheet: Sheet, name: str, parents: tuple[str, ...]) -> Variable:
    family = (*parents, name)
    codes = np.array([sheet.codes[member] for member in family])
    complete = (codes >= 0).all(axis=0)
    counts = np.zeros([len(sheet.states[member]) for member in family])
    np.add.at(counts, tuple(codes[:, complete]), sheet.subject_weights[complete])
    overall = sheet.subject_weights @ (codes[-1, :, None] == np.arange(counts.shape[-1])) + 0.5
    counts += POOLING * overall / overall.sum()
    return Variable(sheet.states[name], parents, counts / counts.sum(axis=-1, keepdims=True))
