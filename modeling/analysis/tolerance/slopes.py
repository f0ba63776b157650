"""How much health changes with load, with an interval that respects repeated samples."""

import numpy as np
import pandas as pd
from scipy import stats

from modeling.analysis.tolerance.points import LoadAxis

LEVEL = 0.95
FEWEST_UNITS = 5
COLUMNS = ["group", "subjects", "units", "slope", "low", "high", "intercept", "start", "end", "why"]


def slopes(points: pd.DataFrame, axis: LoadAxis) -> pd.DataFrame:
    """A line for each group of `points`, from `start` to `end` on the axis, or `why` there is none.

    The slope is health for each tenfold load on a log axis, and otherwise for each unit of load.
    """
    usable = points.assign(x=axis.position(points["load"])).dropna(subset=["x", "health"])
    groups = sorted(points["group"].dropna().unique())
    rows = [{"group": group} | _line(usable[usable["group"] == group]) for group in groups]
    return pd.DataFrame(rows, columns=COLUMNS)


def _line(points: pd.DataFrame) -> dict[str, object]:
    """Least squares in which each subject weighs the same."""
    counts = {"subjects": points["subject"].nunique(), "units": points["unit"].nunique()}
    if counts["units"] < FEWEST_UNITS:
        return counts | {"why": "too few"}
    x, units = points["x"].to_numpy(), points["unit"].to_numpy()
    if any(np.ptp(x[units != unit]) == 0 for unit in np.unique(units)):
        return counts | {"why": "loads too alike"}
    root = points.groupby("subject")["x"].transform("size").to_numpy() ** -0.5
    design = root[:, None] * np.column_stack([np.ones(len(x)), (x - x.mean()) / x.std()])
    health = root * points["health"].to_numpy()
    fitted = np.linalg.lstsq(design, health)[0]
    slope = fitted[1] / x.std()
    reach = _reach(design, health - design @ fitted, units) / x.std()
    interval = {"slope": slope, "low": slope - reach, "high": slope + reach, "why": ""}
    line = {"intercept": fitted[0] - slope * x.mean(), "start": x.min(), "end": x.max()}
    return counts | interval | line


def _reach(design: np.ndarray, residuals: np.ndarray, units: np.ndarray) -> float:
    """Half the slope's interval: a jackknife over units, with Satterthwaite's degrees of freedom.

    Those are few when a few units hold most of the spread in load, however many there are.
    """
    gram = design.T @ design
    moves, lengths, shadows = [], [], []
    for unit in np.unique(units):
        own = design[units == unit]
        pull = own @ np.linalg.solve(gram - own.T @ own, [0, 1])
        moves.append(pull @ residuals[units == unit])  # the slope's change without this unit
        lengths.append(pull @ pull)
        shadows.append(own.T @ pull)
    covariance = np.diag(lengths) - np.array(shadows) @ np.linalg.solve(gram, np.transpose(shadows))
    freedom = np.trace(covariance) ** 2 / np.square(covariance).sum()
    bias = np.trace(covariance) / np.linalg.inv(gram)[1, 1]
    return float(stats.t.ppf((1 + LEVEL) / 2, freedom) * np.sqrt(np.square(moves).sum() / bias))
