"""Held-out accuracy on real studies, and how often a call is both very sure and wrong."""

import sys
from pathlib import Path

import pandas as pd

from benchmarks.studies import NAMES, held_out, read, ridge
from modeling import Study, fit
from modeling.analysis.accuracy import accuracy


def crom3top(train: Study, test: Study) -> pd.DataFrame:
    return fit(train).predict(test)


def main(data: Path, names: list[str]) -> None:
    print("study,method,auc,log_loss,base_log_loss,sure_and_wrong")
    for name in names or NAMES:
        study = read(data, name)
        for method in (crom3top, ridge):
            scores = pd.DataFrame([accuracy(held_out(study, method, seed)) for seed in range(2)])
            means = scores[["auc", "log_loss", "base_log_loss", "sure_and_wrong"]].mean()
            print(name, method.__name__, *means.round(3), sep=",", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
