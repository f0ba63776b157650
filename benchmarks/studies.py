"""The real studies, and calls made on them with whole subjects or groups held out."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegressionCV

from modeling import Study, read_study
from modeling.learning.folds import held_out_rows
from modeling.learning.training import Training
from modeling.study.cases import Cases
from modeling.study.coding import Sheet

Method = Callable[[Study, Study], pd.DataFrame]  # training and test studies -> p_<state> columns
NAMES = ("flu", "tb_london", "tb_south_africa", "tb_macaque", "covid", "cdiff", "breast_train")


def read(data: Path, name: str) -> Study:
    study = read_study(data / "studies" / name)
    if name == "cdiff":  # moribund mice are gone by day 3, so a later day gives the outcome away
        study = study.select((study.samples["time"].astype(float) <= 2).to_numpy())
    return study


def held_out(study: Study, method: Method, seed: int) -> pd.DataFrame:
    """The sheet, with `subject` and each sample's probabilities from a fit without its group."""
    sheet, calls = Sheet.of(study), []
    for held in held_out_rows(sheet, seed):
        test = study.select(held)
        blind = Study(test.name, test.samples.drop(columns="outcome"), test.layers)
        calls.append(
            method(study.select(~held), blind).filter(regex="^p_").set_axis(test.samples.index)
        )
    return study.samples.assign(subject=sheet.subjects).join(pd.concat(calls))


def ridge(train: Study, test: Study) -> pd.DataFrame:
    """Logistic regression, with its penalty chosen on held-out training groups."""
    training, known, new = _standardised(train, test)
    folds = [(np.flatnonzero(~h), np.flatnonzero(h)) for h in held_out_rows(training.sheet, 0)]
    basis = np.linalg.svd(known, full_matrices=False)[2].T  # the same fit, in far fewer columns
    model = LogisticRegressionCV(
        Cs=np.logspace(-5, 0, 11),
        l1_ratios=(0,),
        cv=folds,
        scoring="neg_log_loss",
        max_iter=1000,
        use_legacy_attributes=False,
    ).fit(known @ basis, train.samples["outcome"])
    return pd.DataFrame(model.predict_proba(new @ basis), columns=model.classes_).add_prefix("p_")


def forest(train: Study, test: Study) -> pd.DataFrame:
    _, known, new = _standardised(train, test)
    model = RandomForestClassifier(300, random_state=0).fit(known, train.samples["outcome"])
    probabilities = model.predict_proba(new).clip(0.005, 0.995)
    return pd.DataFrame(probabilities, columns=model.classes_).add_prefix("p_")


def _standardised(train: Study, test: Study) -> tuple[Training, np.ndarray, np.ndarray]:
    training = Training.of(train)
    new = training.scales[0].standardise(
        Cases.of_values(test.values, np.arange(len(test.molecules)))
    )[0]
    return training, np.nan_to_num(training.scaled), np.nan_to_num(new)
