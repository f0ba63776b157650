"""How far the subjects bear a ranking out: false discovery rates, and ranges of ranks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.analysis.comparison import Comparison
from modeling.analysis.contrast import Contrast
from modeling.analysis.ranking import marginals
from modeling.inference.discrete import OUTCOME
from modeling.inference.heat import INTERVAL
from modeling.learning.engine import Engine
from modeling.learning.training import Training

SHUFFLES, RESAMPLES = 199, 100
FALSE_DISCOVERY = 0.05  # the rate at which a molecule is said to pass
# Finding the modules again moves ranks further than the subjects' weights alone do. So widened,
# the ranges hold about 90% of the ranks from whole refits.
WIDENING = 1.75


@dataclass(frozen=True, eq=False)
class Support:
    """For one ranking: fdr, rank_low and rank_high, in the model's order of each."""

    molecules: pd.DataFrame
    modules: pd.DataFrame


def support_for(training: Training, engine: Engine, seed: int) -> dict[str, Support]:
    """By the outcome ranked for, in the target host and over all times.

    Of two outcomes, only the first is ranked for unless the other is asked for by name.
    """
    states, found = training.sheet.states[OUTCOME], {}
    varied = engine.predictor.scales[training.sheet.target].varied
    for state in states if len(states) > 2 else states[:1]:
        contrast = Contrast.of(states, state)
        if (comparison := Comparison.of(training, contrast)).possible:
            tables = []
            for of_modules, values in enumerate([training.scaled, engine.activities.T]):
                scores = _scores(engine, contrast, bool(of_modules)) * (of_modules or varied)
                levels = comparison.apart(values[comparison.rows])
                wobbles = WIDENING * comparison.wobbles(levels, RESAMPLES, seed)
                low, high = rank_ranges(scores, wobbles)
                rates = comparison.false_discovery(levels, SHUFFLES, seed)
                tables.append(pd.DataFrame({"fdr": rates, "rank_low": low, "rank_high": high}))
            found[state] = Support(*tables)
    return found


def _scores(engine: Engine, contrast: Contrast, of_modules: bool) -> np.ndarray:
    """The ranking's KL divergences, each as the gap in standard deviations that would give it."""
    predictor = engine.predictor
    fitted = marginals(
        predictor.parameters,
        predictor.target,
        of_modules=of_modules,
        adjusted=predictor.load_scale.known,
    )
    divergence, gap = fitted.expression(contrast)
    return np.copysign(np.sqrt(2 * divergence), gap)


def rank_ranges(scores: np.ndarray, wobbles: np.ndarray) -> np.ndarray:
    """(Best, worst) × items: the ranks in 90% of resamples."""
    order = np.argsort(-np.abs(scores + wobbles).astype(np.float32), axis=1)
    ranks = np.empty(order.shape, np.int32)
    np.put_along_axis(ranks, order, np.arange(1, len(scores) + 1), axis=1)
    ends = np.round(np.array(INTERVAL) * (len(ranks) - 1)).astype(int)
    return np.sort(ranks.T, axis=1)[:, ends].T
