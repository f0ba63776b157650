"""Calls for all the samples of a study."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from modeling.analysis.answer import unchecked
from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME
from modeling.inference.hosts import as_host, host_weights
from modeling.inference.predictor import Predictor
from modeling.inference.temperature import Calibration
from modeling.inference.temporal.dynamics import Dynamics
from modeling.inference.temporal.verdicts import Call
from modeling.inference.temporal.visits import Series
from modeling.inference.verdict import Verdict
from modeling.study.cases import Cases
from modeling.study.scaling import Scale
from modeling.study.transforms import AS_GIVEN, recognise

FEWEST_TO_ALIGN = 6
NOTHING_MEASURED = "None of the model's molecules was measured in this sample."


@dataclass(frozen=True, eq=False)
class Calls:
    """For some rows of the cases."""

    rows: Sequence[int] | np.ndarray
    numbers: dict[str, np.ndarray]  # a column's prefix -> rows × states
    molecules_used: int
    warnings: list[list[str]]


def predict(
    predictor: Predictor,
    dynamics: Dynamics | None,
    calibrations: Sequence[Calibration],
    cases: Cases,
    concerns: dict[str, np.ndarray],
) -> pd.DataFrame:
    """`concerns` are warnings, each with a mask of the samples that it applies to."""
    variables = predictor.parameters.discrete.variables
    states, chances = variables[OUTCOME].states, host_weights(predictor, cases)
    numbers: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((len(cases), len(states))))
    used = np.zeros(len(cases), int)
    warnings = [[text for text, mask in concerns.items() if mask[row]] for row in range(len(cases))]
    for host in np.flatnonzero(chances.any(axis=0)).tolist():
        rows = np.flatnonzero(np.isin(cases.subjects, cases.subjects[chances[:, host] > 0]))
        own, calibration = as_host(cases.select(rows), host), calibrations[host]
        groups = _alone(predictor, calibration, own)
        if dynamics:
            groups = _followed(Series(predictor, dynamics, own, calibration), calibration)
        for calls in groups:
            at = rows[calls.rows]
            for prefix, block in calls.numbers.items():
                numbers[prefix][at] += chances[at, host, None] * block
            for row, said in zip(at, calls.warnings, strict=True):
                if chances[row].argmax() == host:
                    used[row] = calls.molecules_used
                    warnings[row] += unchecked(calibration, variables[HOST].states[host])
                    warnings[row] += said or [NOTHING_MEASURED] * (not calls.molecules_used)
    columns = {
        f"{p}_{s}": block[:, i] for p, block in numbers.items() for i, s in enumerate(states)
    }
    table = pd.DataFrame(columns | ({"time": cases.times} if dynamics else {}))
    return table.assign(molecules_used=used, warning=[" ".join(own) for own in warnings])


def _alone(predictor: Predictor, calibration: Calibration, cases: Cases) -> Iterator[Calls]:
    for batch in predictor.batches(cases):
        verdict = Verdict(predictor, calibration, batch)
        numbers = {
            "p": verdict.probabilities,
            "low": verdict.intervals[0],
            "high": verdict.intervals[1],
        }
        yield Calls(batch.rows, numbers, len(batch.measured), verdict.familiarity.warnings)


def _followed(series: Series, calibration: Calibration) -> Iterator[Calls]:
    predictor = series.predictor
    doubts = {
        row: doubt
        for batch in series.batches
        for row, doubt in zip(batch.rows.tolist(), predictor.doubts(batch), strict=True)
    }
    for moment in series.moments():
        call = Call.of(predictor, calibration, moment)
        low, high = call.intervals(doubts[moment.rows[-1]][None])
        numbers = {"p": call.eventual, "low": low, "high": high, "now": call.now}
        yield Calls(
            moment.rows, numbers, len(moment.measured), [moment.warnings] * len(moment.rows)
        )


def aligned(predictor: Predictor, cases: Cases, chosen: Mapping[str, str]) -> Predictor:
    """The predictor with the cases' own scales; a layer keeps a transform that was `chosen`."""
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
        name: chosen.get(name) or recognise(values[:, at]) if len(at) else AS_GIVEN
        for name, at in present.items()
    }
    whole = replace(cases, positions=np.arange(len(molecules)), values=values)
    own = Scale.learn(molecules, whole, np.ones(len(cases)), kinds, predictor.covariates)
    scales = []
    for scale in predictor.scales:
        spread = own.range.spread + 0 * scale.range.spread  # missing if either never varied
        scales.append(
            replace(own, range=replace(own.range, spread=spread, marks=scale.range.marks))
        )
    return replace(predictor, scales=tuple(scales))
