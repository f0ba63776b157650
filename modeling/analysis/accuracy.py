"""How good held-out calls were, and one plain sentence about it."""

from dataclasses import astuple, dataclass, fields
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.inference.heat import INTERVAL
from modeling.study.coding import ENOUGH_GROUPS

RESAMPLES = 400
SURE = 0.99
WORTHWHILE = 0.02  # in log loss; calls that all but equal the base rate can fall in order by luck
CONVINCING = 2.0  # nats over all subjects; with few, a larger gain is needed to rule out luck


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
        return self.auc_interval[0] > 0.5 and self.base_log_loss - self.log_loss > max(
            WORTHWHILE, CONVINCING / self.subjects
        )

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


@dataclass(frozen=True, eq=False)
class Scored:
    """A table of calls as numbers."""

    states: list[str]
    probabilities: np.ndarray  # calls × states
    truth: np.ndarray  # the same, as a mask
    subjects: np.ndarray  # a number for each call's subject
    units: np.ndarray  # the same for what is resampled: groups or, where they are few, subjects

    @classmethod
    def of(cls, calls: pd.DataFrame) -> "Scored":
        """`calls` has `subject`, `outcome`, a `p_<state>` for each state, and perhaps `group`."""
        columns = [name for name in calls if name.startswith("p_")]
        truth = ("p_" + calls["outcome"]).to_numpy()[:, None] == np.array(columns)
        subjects = pd.factorize(calls["subject"])[0]
        groups = pd.factorize(calls.get("group", calls["subject"]))[0]
        units = groups if groups.max() + 1 >= ENOUGH_GROUPS else subjects
        states = [name.removeprefix("p_") for name in columns]
        return cls(states, calls[columns].to_numpy(float), truth, subjects, units)

    @cached_property
    def weights(self) -> np.ndarray:
        """They add up to one, with an equal share for each subject."""
        return 1 / np.bincount(self.subjects)[self.subjects] / (self.subjects.max() + 1)

    @cached_property
    def resampled(self) -> np.ndarray:
        """The weights, then a row for each draw of a Bayesian bootstrap."""
        draws = np.random.default_rng(0).exponential(size=(RESAMPLES, self.subjects.max() + 1))
        return np.vstack([self.weights, draws[:, self.units] * self.weights])

    @property
    def losses(self) -> np.ndarray:
        return -np.log(self.probabilities[self.truth])

    @property
    def contested(self) -> np.ndarray:
        """The states that some calls truly had, and others not."""
        return np.flatnonzero(self.truth.any(axis=0) & ~self.truth.all(axis=0))

    def roc(self, state: int) -> tuple[np.ndarray, np.ndarray]:
        """False and true positive rates, each as `resampled` × thresholds."""
        scores = self.probabilities[:, state]
        order = np.argsort(-scores, kind="stable")
        ends = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)
        positive, weights = self.truth[order, state], self.resampled[:, order]
        false, true = (
            np.pad(np.cumsum(weights * side, axis=1)[:, ends], [(0, 0), (1, 0)])
            for side in (~positive, positive)
        )
        return false / false[:, -1:], true / true[:, -1:]


def accuracy(calls: pd.DataFrame) -> Accuracy:
    """`calls` are as `Scored.of` takes them."""
    scored = Scored.of(calls)
    probabilities, truth, weights = scored.probabilities, scored.truth, scored.weights
    aucs = np.mean([np.trapezoid(*scored.roc(state)[::-1]) for state in scored.contested], axis=0)
    shares, wrong = weights @ truth, probabilities[truth] < probabilities.max(axis=1)
    return Accuracy(
        subjects=int(scored.subjects.max() + 1),
        auc=float(aucs[0].round(12)),
        auc_interval=tuple(np.quantile(aucs[1:], INTERVAL).round(12).tolist()),
        log_loss=float(weights @ scored.losses),
        base_log_loss=float(-shares @ np.log(shares.clip(1e-300))),
        brier=float(weights @ np.square(probabilities - truth).sum(axis=1) / 2),
        right=float(weights @ ~wrong),
        sure_and_wrong=float(weights @ (wrong & (probabilities.max(axis=1) > SURE))),
    )


def accuracy_by_time(calls: pd.DataFrame, knots: np.ndarray) -> pd.DataFrame:
    """Each call goes to its nearest knot."""
    columns = ["time", *(field.name for field in fields(Accuracy)), "beats_chance"]
    nearest = knots[np.abs(calls["time"].to_numpy(float)[:, None] - knots).argmin(axis=1)]
    groups = [(time, own) for time, own in calls.groupby(nearest) if own["outcome"].nunique() > 1]
    scores = [(time, accuracy(own)) for time, own in groups]
    return pd.DataFrame(
        [[t, *astuple(own), own.beats_chance] for t, own in scores], columns=columns
    )
