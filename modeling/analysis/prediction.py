"""Calls for all the samples of a study."""

from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.errors import InputError
from modeling.inference.discrete import OUTCOME
from modeling.inference.predictor import Predictor
from modeling.inference.temperature import Calibration
from modeling.inference.verdict import Verdict
from modeling.study.cases import Cases
from modeling.study.scaling import Scale
from modeling.study.transforms import AS_GIVEN, recognise

FEWEST_TO_ALIGN = 6
NOTHING_MEASURED = "None of the model's molecules was measured in this sample."


def predict(
    predictor: Predictor,
    calibration: Calibration,
    cases: Cases,
    samples: pd.Index,
    concerns: dict[str, np.ndarray],
) -> pd.DataFrame:
    """`concerns` are warnings, each with a mask of the samples that it applies to."""
    states = predictor.parameters.discrete.variables[OUTCOME].states
    numbers, used = np.zeros((3, len(cases), len(states))), np.zeros(len(cases), int)
    warnings = [[text for text, mask in concerns.items() if mask[row]] for row in range(len(cases))]
    for batch in predictor.batches(cases):
        verdict = Verdict(predictor, calibration, batch)
        numbers[:, batch.rows] = [verdict.probabilities, *verdict.intervals]
        used[batch.rows] = len(batch.measured)
        for row, own in zip(batch.rows, verdict.familiarity.warnings, strict=True):
            warnings[row] += own + [NOTHING_MEASURED] * (not len(batch.measured))
    table = pd.DataFrame({"sample": samples})
    for prefix, block in zip(("p", "low", "high"), numbers, strict=True):
        table[[f"{prefix}_{state}" for state in states]] = block
    return table.assign(molecules_used=used, warning=[" ".join(own) for own in warnings])


def aligned(predictor: Predictor, cases: Cases) -> Predictor:
    """The predictor with the cases' own transforms, means and spreads."""
    if len(cases) < FEWEST_TO_ALIGN:
        raise InputError(
            f"Aligning takes a cohort of at least {FEWEST_TO_ALIGN} samples, and this one has "
            f"{len(cases)}. Predict without aligning."
        )
    molecules = predictor.molecules
    values = np.full((len(cases), len(molecules)), np.nan)
    values[:, cases.positions] = cases.values
    present = {name: np.intersect1d(at, cases.positions) for name, at in molecules.by_layer.items()}
    kinds = {
        name: recognise(values[:, at]) if len(at) else AS_GIVEN for name, at in present.items()
    }
    own = Scale.learn(molecules, values, np.ones(len(cases)), kinds)
    scales = []
    for scale in predictor.scales:
        spread = own.range.spread + 0 * scale.range.spread  # missing if either never varied
        scales.append(
            replace(own, range=replace(own.range, spread=spread, marks=scale.range.marks))
        )
    return replace(predictor, scales=tuple(scales))
