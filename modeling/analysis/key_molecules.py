"""The KL rankings as tables."""

import numpy as np
import pandas as pd

from modeling.analysis.contrast import Contrast
from modeling.analysis.ranking import divergence, marginals
from modeling.analysis.support import Support
from modeling.inference.discrete import OUTCOME
from modeling.inference.predictor import Predictor
from modeling.inference.temperature import Calibration, question, tempered
from modeling.learning.modules import Modules
from modeling.study.scaling import HIGH, LOW

NO_DIFFERENCE = 1e-9  # standard deviations


def rank_molecules(
    predictor: Predictor,
    calibration: Calibration,
    modules: Modules,
    contrast: Contrast,
    host: int,
    support: Support | None = None,
) -> pd.DataFrame:
    marks = predictor.scales[host].range.marks
    scores = _scores(predictor, calibration, contrast, host, marks[1:3], of_modules=False)
    names = modules.table()
    scores = scores.join(support.molecules) if support else scores
    scores = scores.assign(**_against_controls(predictor, contrast.states, host))
    if len(predictor.scales) > 1:  # a host is not ranked on molecules that it lacks
        scores, names = (table[predictor.scales[host].varied] for table in (scores, names))
    return _ordered(
        pd.concat([names[["molecule", "layer", "module"]], scores, names["id"]], axis=1)
    )


def rank_modules(
    predictor: Predictor,
    calibration: Calibration,
    modules: Modules,
    contrast: Contrast,
    host: int,
    support: Support | None = None,
) -> pd.DataFrame:
    marks = np.quantile(modules.clusters.activities, [LOW, HIGH], axis=1).reshape(2, -1)
    scores = _scores(predictor, calibration, contrast, host, marks, of_modules=True)
    scores.insert(0, "module", modules.names)
    assignment = modules.clusters.assignment
    scores["molecules"] = np.bincount(assignment[assignment >= 0], minlength=len(modules))
    return _ordered(scores.join(support.modules) if support else scores)


def _against_controls(
    predictor: Predictor, states: tuple[str, ...], host: int
) -> dict[str, np.ndarray]:
    """Each outcome's fitted mean less the baseline's: a log2 fold change, on a log2 scale."""
    scale = predictor.scales[host]
    if scale.baseline is None:
        return {}
    fitted = marginals(predictor.parameters, host, of_modules=False, adjusted=False)
    offset, spread = scale.range.centre - scale.baseline, np.nan_to_num(scale.range.spread)
    return {
        f"{state}_vs_controls": offset + spread * fitted.within([code])[0]
        for code, state in enumerate(states)
    }


def _scores(
    predictor: Predictor,
    calibration: Calibration,
    contrast: Contrast,
    host: int,
    marks: np.ndarray,
    of_modules: bool,
) -> pd.DataFrame:
    """`marks` are each item's low and high; NaN for one that never varied, which scores zero."""
    with_load, varied = predictor.load_scale.known, ~np.isnan(marks[0])
    plain = main = marginals(predictor.parameters, host, of_modules=of_modules, adjusted=False)
    if with_load:
        main = marginals(predictor.parameters, host, of_modules=of_modules, adjusted=True)
    expression, gap = (score * varied for score in main.expression(contrast))
    heat = np.zeros((1, 1))
    if curve := calibration.curves.get(question(OUTCOME, load=with_load, other=False)):
        gaps = predictor.separation[0, host]
        selected = (
            1.0 if of_modules else (gaps - gaps.mean()) / max(gaps.max() - gaps.mean(), 1e-12)
        )
        heat = curve.random[0, :, None] + (curve.top - curve.random)[0, :, None] * np.clip(
            selected, 0, 1
        )
    low, high = (
        tempered(main.scores(mark), 0 * heat, heat, calibration.bend).mean(axis=0)
        for mark in np.nan_to_num(marks)
    )
    higher_in = np.where(gap > 0, *(f"higher in {name}" for name in contrast.names))
    table = {
        "kl_expression": expression,
        "kl_tolerance": divergence(low, high),
        "direction": np.where(np.abs(gap) > NO_DIFFERENCE, higher_in, "no difference"),
        "difference": gap,
    }
    if with_load:
        table["kl_unadjusted"] = unadjusted = plain.expression(contrast)[0] * varied
        table["rank_unadjusted"] = np.argsort(np.argsort(-unadjusted, kind="stable")) + 1
    return pd.DataFrame(table)


def _ordered(table: pd.DataFrame) -> pd.DataFrame:
    """The rate breaks ties, as among the molecules in which the model sees no difference."""
    if "fdr" in table:
        table = table.sort_values("fdr", kind="stable")
    table = table.sort_values("kl_expression", ascending=False, kind="stable", ignore_index=True)
    if "fdr" in table:  # a likely range must hold the rank that is shown
        table["rank_low"] = np.minimum(table["rank_low"], table.index + 1)
        table["rank_high"] = np.maximum(table["rank_high"], table.index + 1)
    return table
