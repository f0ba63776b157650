"""The dynamic model beside the static one and a random forest, on the same held-out subjects."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score

from benchmarks.studies import forest, held_out, read
from modeling import Study, fit

LATE = {"flu": 45, "cdiff": 0, "tb_macaque": 0}  # the AUC is over samples from this time on
REPEATS = 3


def dynamic(train: Study, test: Study) -> pd.DataFrame:
    return fit(train).predict(test)


def static(train: Study, test: Study) -> pd.DataFrame:
    return fit(train, static=True).predict(test)


def scores(calls: pd.DataFrame, late: float) -> list[float]:
    """Over samples, not subjects."""
    truth, chance, time = (
        calls["outcome"] == "tolerant",
        calls["p_tolerant"],
        calls["time"].astype(float),
    )
    return [
        log_loss(truth, chance),
        roc_auc_score(truth[time >= late], chance[time >= late]),
        (chance - truth.groupby(calls["subject"]).first().mean())[time == 0].abs().mean(),
        (np.where(truth, chance, 1 - chance) < 0.01).mean(),
    ]


def main(data: Path, names: list[str]) -> None:
    print("study,method,log_loss,late_auc,off_base_rate_at_0,sure_and_wrong")
    for name in names or LATE:
        study = read(data, name)
        for method in (dynamic, static, forest):
            runs = [scores(held_out(study, method, seed), LATE[name]) for seed in range(REPEATS)]
            print(name, method.__name__, *np.mean(runs, axis=0).round(3), sep=",", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
