"""Whether evidence is like anything the model has seen, and if not, why."""

from dataclasses import dataclass

import numpy as np

from modeling.inference.predictor import Batch, Predictor
from modeling.inference.temperature import Calibration
from modeling.study.scaling import Scale

STRAYS = 0.05  # the share of a layer that may lie outside the training range at no cost
TOO_MANY = 0.2  # this much more, and the layer is taken to be in other units
WORTH_SAYING = 0.9
WIDENED = "The answer is moved toward the base rate."


@dataclass(frozen=True, eq=False)
class Familiarity:
    trust: np.ndarray  # samples; from 0, which gives the base rate, to 1
    warnings: list[list[str]]  # each sample's


def familiarity(predictor: Predictor, calibration: Calibration, batch: Batch) -> Familiarity:
    molecules, trust = predictor.molecules, np.ones(len(batch.rows))
    warnings: list[list[str]] = [[] for _ in trust]
    for layer, members in molecules.by_layer.items():
        given = np.isin(batch.measured, members)
        outside, count = batch.outside[:, given], given.sum()
        excess = (outside.sum(axis=1) - STRAYS * count) / max(1 - STRAYS, TOO_MANY * count)
        trust = np.minimum(trust, 1 - excess.clip(0, 1))
        for row in np.flatnonzero(1 - excess < WORTH_SAYING):
            names = [molecules.labels[i] for i in batch.measured[given][outside[row] > 0]]
            warnings[row].append(_out_of_range(names, layer))
    trust = np.minimum(trust, 1 - batch.load_outside)
    for row in np.flatnonzero(1 - batch.load_outside < WORTH_SAYING):
        warnings[row].append(
            f"The load is far outside the training data: check its units. {WIDENED}"
        )
    size = np.log(max(len(batch.measured), 1))
    usual = np.interp(size, np.log(calibration.sizes), calibration.usual_misfit)
    likeness = (usual / np.maximum(batch.misfit, usual)) ** 2
    for row in np.flatnonzero(likeness < WORTH_SAYING):
        warnings[row] = warnings[row] or [
            "These values together are unlike the training samples, as when they come from "
            f"another platform or batch, or contradict each other. {WIDENED}"
        ]
    adjusted = _adjusted(predictor.scales[batch.host], batch, warnings)
    return Familiarity(np.minimum(trust, likeness) * adjusted, warnings)


def _adjusted(scale: Scale, batch: Batch, warnings: list[list[str]]) -> np.ndarray:
    """A batch or sex that is not known is extra noise, and log-odds fall as noise grows."""
    adjustment, terms, measured = scale.adjustment, batch.cases.covariates, batch.measured
    if adjustment is None or terms is None or not len(measured):
        return np.ones(len(batch.rows))
    unknown = adjustment.unknown(terms)
    extra = adjustment.variances[:, measured] / scale.range.spread[measured] ** 2
    trust = 1 / (1 + unknown @ extra.mean(axis=1))
    for row in np.flatnonzero(trust < WORTH_SAYING):
        names = " and ".join(np.array([*adjustment.covariates.levels])[unknown[row]])
        warnings[row].append(
            f"The model adjusts for {names}, which here is not given or is new to it. {WIDENED}"
        )
    return trust


def _out_of_range(names: list[str], layer: str) -> str:
    shown = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if len(names) > 3 else "")
    verb = "is" if len(names) == 1 else "are"
    return (
        f"{shown} ({layer}) {verb} far outside the training data: check the units and the "
        f"platform. {WIDENED}"
    )
