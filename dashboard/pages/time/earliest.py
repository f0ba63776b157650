"""How early the outcome can be told, in plain words."""

from itertools import groupby, takewhile

import pandas as pd

from dashboard.figures.words import auc, moment
from modeling import Model

FEWEST_SUBJECTS = 6  # fewer can all be put in the right order by luck
GOOD_AUC = 0.9
NEVER = "At no time can we tell: held-out calls did not steadily beat chance."


def scores_by_time(model: Model) -> pd.DataFrame:
    scores = model.accuracy_by_time()
    return scores.drop(columns="auc_interval").assign(
        low=[low for low, _ in scores["auc_interval"]],
        high=[high for _, high in scores["auc_interval"]],
        beats_chance=scores["beats_chance"] & (scores["subjects"] >= FEWEST_SUBJECTS),
    )


def how_early(scores: pd.DataFrame, unit: str, beats_chance: bool) -> str:
    """From the longest run of times that beat chance: among many times, one may do so by luck."""
    rows = scores.to_dict("records")
    runs = [list(run) for beats, run in groupby(rows, lambda row: row["beats_chance"]) if beats]
    run = max(runs, key=len, default=[])
    if not run or not (beats_chance or (len(run) > 1 and run[-1] is rows[-1])):
        return NEVER
    first, start, end = run[0], moment(run[0]["time"], unit), moment(run[-1]["time"], unit)
    when = f"From {start} to {end}" if len(run) > 1 else f"At {start}"
    when = f"From {start} on" if len(run) > 1 and run[-1] is rows[-1] else when
    text = (
        f"{when}, calls on subjects the model had not seen beat chance (at {start}: AUC "
        f"{auc(first['auc'])}, between {auc(first['low'])} and {auc(first['high'])})."
    )
    if first is rows[0]:
        text += " That is the first time sampled, so the subjects may have differed from the start."
    good = list(takewhile(lambda row: row["auc"] >= GOOD_AUC, reversed(run)))
    if not good:
        text += f" They do not settle at an AUC of {GOOD_AUC:.2f} or more."
    elif good[-1] is not first:
        text += f" From {moment(good[-1]['time'], unit)} the AUC is {GOOD_AUC:.2f} or more."
    return text
