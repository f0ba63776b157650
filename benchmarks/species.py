"""Borrowing across species: on simulated hosts, and from macaques to people with tuberculosis."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.speed import timed
from benchmarks.studies import calls_on, read
from modeling import Model, Study, fit
from modeling.analysis.accuracy import accuracy
from modeling.simulation.relatives import RELATIONS, pooled, related_hosts

DRAWS = 20


def score(model: Model, study: Study, align: bool = False) -> tuple[float, float]:
    scored = accuracy(calls_on(model, study, align))
    return scored.log_loss, scored.auc


def simulated() -> None:
    print("relation,target_only,naive_pooling,rescaled_pooling,borrowing")
    for relation in RELATIONS:
        losses = []
        for seed in range(DRAWS):
            target, source, test = related_hosts(6 + 2 * (seed % 3), relation, seed)
            models = map(
                fit, [target, *(pooled(target, source, r) for r in (False, True)), [target, source]]
            )
            losses.append([score(model, test)[0] for model in models])
        print(relation, *np.mean(losses, axis=0).round(3), sep=",", flush=True)


def real(data: Path) -> None:
    macaque, london, africa = (read(data, f"tb_{n}") for n in ("macaque", "london", "south_africa"))
    late = macaque.select((macaque.samples["time"].astype(float) >= 90).to_numpy())
    print("macaques alone on tb_south_africa,log_loss,auc")
    for name, study in [("all visits", macaque), ("from day 90", late)]:
        print(name, *np.round(score(fit(study), africa, align=True), 3), sep=",", flush=True)
    timed("macaque and London joined: fit (s)", 30, lambda: fit([london, macaque]))
    print("people,log_loss_alone,log_loss_with_macaques,standard_error_of_gain")
    for people in (6, 10, 20):
        losses = []
        for seed in range(DRAWS if people == 6 else DRAWS // 2):
            drawn = london.samples.groupby("outcome").sample(people // 2, random_state=seed).index
            chosen = london.samples.index.isin(drawn)
            few, rest = london.select(chosen), london.select(~chosen)
            losses.append([score(model, rest)[0] for model in (fit(few), fit([few, macaque]))])
        error = pd.Series(np.diff(losses).ravel()).sem()
        print(people, *np.round([*np.mean(losses, axis=0), error], 3), sep=",", flush=True)


if __name__ == "__main__":
    simulated()
    if sys.argv[1:]:
        real(Path(sys.argv[1]))
