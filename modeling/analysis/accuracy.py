"""How good held-out calls were, and one plain sentence about it."""

from dataclasses import astuple, dataclass, fields

import numpy as np
import pandas as pd

from modeling.study.coding import ENOUGH_GROUPS

RESAMPLES = 400
SURE = 0.99
WORTHWHILE = 0.02  # in log loss; calls that all but equal the base rate can fall in order by luck


@dataclass(frozen=True)
class Accuracy:
    """Each subject counts once, however often it was sampled."""

    subjects: int
    auc: float  # with three or more outcomes, the mean of each against the rest
    auc_interval: tuple[float, float]  # 90%, over resampled subjects or groups
    log_loss: float
    base_log_loss: float  # of always answering with the base rate
    brier: float
    right: float  # the share of calls whose likeliest outcome was the true one
    sure_and_wrong: float

    @property
    def beats_chance(self) -> bool:
        return self.auc_interval[0] > 0.5 and self.log_loss < self.base_log_loss - WORTHWHILE

    @property
    def sentence(self) -> str:
        if not self.beats_chance:
            return (
                "On subjects it had not seen, the model did no better than chance, so its answers "
                "stay near the base rate. Treat its rankings and knockouts as guesses."
            )
        # Rounded down, so that a few wrong calls never read as perfect.
        right, auc, low, high = (
            np.floor(np.round([self.right, self.auc, *self.auc_interval], 9) * 100 + 1e-6) / 100
        )
        return (
            f"On subjects it had not seen, the model called {right:.0%} of samples right "
            f"(AUC {auc:.2f}, between {low:.2f} and {high:.2f}; {self.subjects} subjects)."
        )


def accuracy(calls: pd.DataFrame) -> Accuracy:
    """`calls` has `subject`, `outcome`, a `p_<state>` for each state, and perhaps `group`."""
    columns = [name for name in calls if name.startswith("p_")]
    probabilities = calls[columns].to_numpy(float)
    truth = ("p_" + calls["outcome"]).to_numpy()[:, None] == np.array(columns)
    subjects = pd.factorize(calls["subject"])[0]
    count = subjects.max() + 1
    weights = 1 / np.bincount(subjects)[subjects] / count
    groups = pd.factorize(calls.get("group", calls["subject"]))[0]
    groups = groups if groups.max() + 1 >= ENOUGH_GROUPS else subjects
    resampled = np.random.default_rng(0).exponential(size=(RESAMPLES, count))[:, groups]
    aucs = _auc(probabilities, truth, np.vstack([weights, resampled * weights]))
    given, shares = probabilities[truth], weights @ truth
    wrong = given < probabilities.max(axis=1)
    return Accuracy(
        subjects=int(count),
        auc=float(aucs[0]),
        auc_interval=tuple(np.quantile(aucs[1:], [0.05, 0.95]).tolist()),
        log_loss=float(weights @ -np.log(given)),
        base_log_loss=float(-shares @ np.log(shares.clip(1e-300))),
        brier=float(weights @ np.square(probabilities - truth).sum(axis=1) / 2),
        right=float(weights @ ~wrong),
        sure_and_wrong=float(weights @ (wrong & (probabilities.max(axis=1) > SURE))),
    )


def _auc(probabilities: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row of `weights`."""
    aucs = []
    for scores, positive in zip(probabilities.T, truth.T, strict=True):
        if positive.any() and not positive.all():
            wins = (np.sign(scores[positive, None] - scores[~positive]) + 1) / 2
            first, second = weights[:, positive], weights[:, ~positive]
            aucs.append(
                (first @ wins * second).sum(axis=1) / first.sum(axis=1) / second.sum(axis=1)
            )
    return np.mean(aucs, axis=0)


def accuracy_by_time(calls: pd.DataFrame, knots: np.ndarray) -> pd.DataFrame:
    """Each call goes to its nearest knot."""
    columns = ["time", *(field.name for field in fields(Accuracy)), "beats_chance"]
    nearest = knots[np.abs(calls["time"].to_numpy(float)[:, None] - knots).argmin(axis=1)]
    groups = [(time, own) for time, own in calls.groupby(nearest) if own["outcome"].nunique() > 1]
    scores = [(time, accuracy(own)) for time, own in groups]
    return pd.DataFrame(
        [[t, *astuple(own), own.beats_chance] for t, own in scores], columns=columns
    )
