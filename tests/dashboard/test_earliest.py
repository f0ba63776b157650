import pandas as pd
import pytest

from dashboard.pages.time.earliest import NEVER, how_early


def sentence(aucs, overall=True):
    scores = pd.DataFrame({"time": range(0, 10 * len(aucs), 10), "auc": aucs, "high": 1.0})
    scores = scores.assign(low=scores["auc"] - 0.2, beats_chance=scores["auc"] > 0.7)
    return how_early(scores, "h", overall)


@pytest.mark.parametrize(
    ("aucs", "phrases"),
    [
        ([0.5, 0.8, 0.5, 0.8, 0.95, 1], ["From 30 h on", "From 40 h the AUC is 0.90"]),
        ([0.5, 0.95, 0.8, 0.5], ["From 10 h to 20 h,", "do not settle"]),
        ([0.95, 0.95], ["From 0 h on", "differed from the start"]),
        ([0.5, 0.999], ["At 10 h,", "AUC 0.99,"]),
    ],
)
def test_the_sentence_reports_the_longest_run(aucs, phrases):
    assert [phrase for phrase in phrases if phrase not in sentence(aucs)] == []


def test_a_lucky_time_is_not_an_early_call():
    assert sentence([0.5, 0.9, 0.5, 0.5], overall=False) == NEVER
    assert sentence([0.5, 0.6]) == NEVER
