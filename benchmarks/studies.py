"""The real studies, and calls made on them without their outcomes."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from modeling import Model, Study, read_study

NAMES = ("flu", "tb_london", "tb_south_africa", "tb_macaque", "covid", "cdiff", "breast_train")


def read(data: Path, name: str) -> Study:
    study = read_study(data / "studies" / name)
    if name == "cdiff":  # moribund mice are gone by day 3, so a later day gives the outcome away
        study = study.select((study.samples["time"].astype(float) <= 2).to_numpy())
    return study


def calls_on(model: Model, study: Study, align: bool = False) -> pd.DataFrame:
    """subject, outcome and p_<state>."""
    blind = replace(study, samples=study.samples.drop(columns="outcome"))
    calls = model.predict(blind, align=align).set_index("sample").filter(regex="^p_")
    return calls.assign(subject=study.subjects, outcome=study.samples["outcome"])
