"""Held-out accuracy on real studies beside ridge, lasso and a forest; and on other cohorts."""

import sys
from pathlib import Path

from benchmarks.studies import NAMES, calls_on, read
from modeling import evaluate, fit
from modeling.analysis.accuracy import accuracy
from modeling.workers import process_pool

BASELINES = ["ridge", "lasso", "random_forest"]


def main(data: Path, names: list[str]) -> None:
    print("study,auc,crom3top", *BASELINES, "base_rate,over_the_best,sure_and_wrong", sep=",")
    with process_pool() as pool:
        for name in names or NAMES:
            found = evaluate(read(data, name), methods=BASELINES, permutations=0, executor=pool)
            own, losses = found.accuracy, found.table.set_index("method")["log_loss"][BASELINES]
            gap = own.log_loss - losses.min()
            row = own.auc, own.log_loss, *losses, own.base_log_loss, gap, own.sure_and_wrong
            print(name, *(f"{number:.3f}" for number in row), sep=",", flush=True)
    print("fitted_on,tested_on,aligned,log_loss,wrong")
    for train, test, align in [
        ("tb_london", "tb_south_africa", True),
        ("breast_train", "breast_test", False),
    ]:
        scored = accuracy(calls_on(fit(read(data, train)), read(data, test), align))
        wrong = f"{(1 - scored.right) * scored.subjects:.0f} of {scored.subjects}"
        print(train, test, align, f"{scored.log_loss:.3f}", wrong, sep=",")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
