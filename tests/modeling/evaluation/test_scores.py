from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import confusion_matrix, roc_auc_score

from modeling import Evaluation, Study
from modeling.analysis.accuracy import accuracy
from modeling.evaluation.curves import calibration_table, confusion_table, roc_table
from modeling.evaluation.permutation import shuffles
from modeling.evaluation.splits import groups_of, splits
from modeling.study.coding import Sheet


def honest_calls(seed, subjects=40):
    """With ties, and with one to four visits a subject."""
    rng = np.random.default_rng(seed)
    given = rng.integers(1, 10, subjects) / 10
    outcomes = np.where(rng.random(subjects) < given, "sensitive", "tolerant")
    calls = pd.DataFrame({"outcome": outcomes, "p_tolerant": 1 - given, "p_sensitive": given})
    return calls.loc[calls.index.repeat(rng.integers(1, 5, subjects))].reset_index(names="subject")


@pytest.mark.parametrize("seed", range(3))
def test_curves_agree_with_scikit_learn_on_one_row_a_subject(seed):
    calls = honest_calls(seed)
    once = calls.drop_duplicates("subject")
    ill, curve = once["outcome"] == "sensitive", roc_table(calls)
    expected = roc_auc_score(ill, once["p_sensitive"])
    assert accuracy(calls).auc == pytest.approx(expected)
    assert np.trapezoid(curve["found"], curve["false_alarms"]) == pytest.approx(expected)
    shares = confusion_matrix(ill, once["p_sensitive"] > 0.5, normalize="true")
    assert np.allclose(confusion_table(calls)["share"], shares.ravel())
    pd.testing.assert_frame_equal(confusion_table(calls), confusion_table(once))


def test_intervals_mostly_hold_honest_probabilities():
    table = pd.concat([calibration_table(honest_calls(seed)) for seed in range(30)])
    assert 0.82 < table["given"].between(table["low"], table["high"]).mean() < 0.98


def test_a_difference_is_a_paired_t_test_over_subjects():
    calls = honest_calls(0).assign(method="crom3top")
    coin = calls.assign(method="coin", p_tolerant=0.5, p_sensitive=0.5)
    methods = pd.DataFrame({"method": ["crom3top", "coin"], "label": "", "kind": ""})
    both = pd.concat([calls, coin])
    row = Evaluation("", (), {}, "subject", methods, both, None, False, ()).table.iloc[1]
    once = calls.drop_duplicates("subject")
    given = once["p_sensitive"].where(once["outcome"] == "sensitive", once["p_tolerant"])
    interval = stats.ttest_1samp(np.log(given / 0.5), 0).confidence_interval(0.99)
    assert (row["difference_low"], row["difference_high"]) == pytest.approx(tuple(interval))


def test_each_repeat_holds_out_every_sample_once_with_its_group_and_subject():
    cages = np.arange(73) // 3  # so that some subjects are in two
    samples = pd.DataFrame({"subject": np.arange(73) // 2, "cage": cages})
    samples["outcome"] = np.where(samples["subject"] % 2, "tolerant", "sensitive")
    study = Study("", samples, {})
    dealt = splits(replace(Sheet.of(study), groups=groups_of(study, "cage")), "cage", 3, 0)
    assert len(dealt) == 3
    for folds in dealt:
        assert (np.sum(folds, axis=0) == 1).all()
        fold = pd.Series(np.argmax(folds, axis=0))
        assert all(fold.groupby(samples[by]).nunique().max() == 1 for by in ("subject", "cage"))


def test_cages_trade_outcomes_whole():
    cages = np.arange(72) // 6
    samples = pd.DataFrame({"subject": np.arange(72) // 2, "holdout_group": cages})
    samples["outcome"] = np.where(cages % 2, "tolerant", "sensitive")
    sheet = Sheet.of(Study("", samples, {}))
    labels = shuffles(sheet, [sheet.labelled], 20, np.random.default_rng(0))
    assert (labels[0] == sheet.codes["outcome"]).all()
    assert len(np.unique(labels, axis=0)) > 10
    assert not np.ptp(labels.reshape(21, 12, 6), axis=2).any()
    assert (labels.sum(axis=1) == 36).all()
