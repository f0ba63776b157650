"""The dynamic model beside the static one and a random forest, on the same held-out subjects."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score

from benchmarks.studies import read
from modeling import evaluate
from modeling.workers import process_pool

LATE = {"flu": 45, "cdiff": 0, "tb_macaque": 0}  # the AUC is over samples from this time on
METHODS = ["no_time", "random_forest"]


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
        with process_pool() as pool:
            found = evaluate(read(data, name), methods=METHODS, permutations=0, executor=pool)
        for method in found.methods["method"]:
            row = np.round(scores(found.calls_of(method), LATE[name]), 3)
            print(name, method, *row, sep=",", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
