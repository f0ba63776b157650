"""What values a molecule, a module or the load takes: for sliders and plots."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.analysis.questions import LOAD, Reader
from modeling.analysis.ranking import marginals
from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.study.scaling import HIGH, LOW
from modeling.study.study import Study
from modeling.study.transforms import AS_GIVEN, COMPOSITIONS, COUNTS, INTENSITIES

UNITS = {
    AS_GIVEN: "as in the table",
    COUNTS: "log2 of counts at the usual depth",
    INTENSITIES: "log2 of the table's values",
    COMPOSITIONS: "log2 of the share",
}


@dataclass(frozen=True, eq=False)
class Distribution:
    units: str
    curves: dict[str, tuple[float, float]]  # outcome -> the fitted mean and standard deviation
    values: pd.Series  # by sample


def ranges(reader: Reader, names: Sequence[str], pathogen: int | None, host: int) -> pd.DataFrame:
    predictor, rows = reader.predictor, []
    for name in names:
        if name.strip().casefold() == LOAD:
            scale, kind = predictor.load_scale, predictor.load_scale.transform.kind
            if pathogen is None:
                pathogen = int(
                    predictor.parameters.discrete.joint([PATHOGEN], {HOST: host}).argmax()
                )
            marks = np.insert(
                scale.marks(pathogen, host), 2, scale.restore(np.zeros(()), pathogen, host)
            )
        elif (module := reader.module(name)) is not None:
            activities = reader.modules.clusters.activities[module]
            marks, kind = np.quantile(activities, [0, LOW, 0.5, HIGH, 1]), AS_GIVEN
        else:
            at, own = np.array([predictor.molecules.find(name)]), predictor.scales[host]
            marks = own.restore(np.insert(own.range.marks[:, at], 2, 0, axis=0), at)[:, 0]
            kind = own.transforms[predictor.molecules.layers[at[0]]].kind
        rows.append([*marks, kind != AS_GIVEN])
    return pd.DataFrame(rows, list(names), ["least", "low", "typical", "high", "most", "log"])


def distribution(reader: Reader, name: str, study: Study, host: int) -> Distribution:
    predictor, module = reader.predictor, reader.module(name)
    fitted = marginals(predictor.parameters, host, of_modules=module is not None, adjusted=False)
    if module is not None:
        item, centre, spread, units = module, 0.0, 1.0, "standard deviations"
        values = reader.modules.activities().iloc[:, module]
    else:
        item, scale = predictor.molecules.find(name), predictor.scales[host]
        centre, spread = scale.range.centre[item], np.nan_to_num(scale.range.spread[item])
        units = UNITS[scale.transforms[predictor.molecules.layers[item]].kind]
        cases = reader.study(study)[0]
        logged = scale.logged(cases)[:, cases.positions == item].sum(axis=1)
        same_host = np.isin(cases.codes.get(HOST, np.full(len(cases), host)), [host, -1])
        values = pd.Series(logged, study.samples.index)[same_host & (item in cases.positions)]
    curves = {}
    for outcome, state in enumerate(predictor.parameters.discrete.variables[OUTCOME].states):
        mean, variance = (part[item] for part in fitted.within([outcome]))
        curves[state] = float(centre + spread * mean), float(spread * np.sqrt(variance))
    return Distribution(units, curves, values.dropna())
