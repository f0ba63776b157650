"""One fit asked with few molecules, beside logistic regression refitted on just those.

No method is given the load. The third fits all molecules and imputes the rest at their mean.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.studies import NAMES, calls_on, read
from modeling import Study, fit
from modeling.analysis.accuracy import accuracy
from modeling.evaluation.baselines import RIDGE
from modeling.learning.folds import held_out_rows
from modeling.learning.training import Training
from modeling.workers import process_pool

SIZES, DRAWS = (10, 100), 8  # random sets of each size, in each fold


def fold(study: Study, held: np.ndarray) -> dict[tuple[str, str], list[pd.DataFrame]]:
    whole, rng = Training.of(study), np.random.default_rng(int(held.argmax()))
    training, model, test = whole.select(~held), fit(study.select(~held)), study.select(held)
    test = replace(test, samples=test.samples.drop(columns="load", errors="ignore"))
    known, count = np.nan_to_num(training.scaled), len(study.molecules)
    sets = [(f"{n} random", rng.choice(count, n, replace=False)) for n in SIZES * DRAWS]
    sets += study.molecules.by_layer.items() if len(study.layers) > 1 else []
    given = np.full((len(sets), held.sum(), count), np.nan)
    for values, (_, at) in zip(given, sets, strict=True):
        cases = whole.cases().select(held).only(np.sort(at))
        values[:, cases.positions] = training.scales[0].standardise(cases)[0]
    filled = np.nan_to_num(given)
    imputed = np.split(RIDGE.calls(known, training.sheet, np.vstack(filled), 0), len(sets))
    calls = defaultdict(list)
    for (name, at), values, by_imputing in zip(sets, filled, imputed, strict=True):
        layers = {
            layer: test.layers[layer].loc[:, np.isin(members, at)]
            for layer, members in study.molecules.by_layer.items()
        }
        ours = calls_on(model, replace(test, layers=layers))
        refitted = RIDGE.calls(known[:, at], training.sheet, values[:, at], 0)
        calls[name, "crom3top"].append(ours)
        for method, chances in [("refitted", refitted), ("imputed", by_imputing)]:
            columns = dict(zip(ours.filter(regex="^p_"), chances.T, strict=True))
            calls[name, method].append(ours.assign(**columns))
    return calls


def main(data: Path, names: list[str]) -> None:
    print("study,given,crom3top,refitted,imputed")
    with process_pool() as pool:
        for name in names or NAMES:
            study = read(data, name)
            folds = held_out_rows(Training.of(study).sheet, 0)
            results = list(pool.map(fold, [study] * len(folds), folds))
            losses = defaultdict(list)
            for given, method in results[0]:
                calls = pd.concat([table for own in results for table in own[given, method]])
                losses[given].append(f"{accuracy(calls).log_loss:.3f}")
            for given, row in losses.items():
                print(name, given, *row, sep=",", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
