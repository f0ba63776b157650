"""What was borrowed from other hosts, whether it helped, and where hosts agree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from modeling.analysis.accuracy import Accuracy, accuracy
from modeling.analysis.contrast import Contrast

NOISE = 0.03  # in log loss; smaller differences mean little with so few subjects


@dataclass(frozen=True, eq=False)
class Transfer:
    target: str
    sharing: float  # from 0, the target alone, to 1, all hosts alike
    subjects: pd.DataFrame  # subject, host, outcome, weight, then each module's mean activity
    together: pd.DataFrame  # held-out calls on the target; empty if it has too few subjects
    alone: pd.DataFrame  # the same, from fits on the target only
    states: tuple[str, ...]

    @property
    def weights(self) -> pd.DataFrame:
        """subject, host, outcome, weight: each borrowed subject, against one for its peers."""
        borrowed = self.subjects[self.subjects["host"] != self.target]
        return borrowed[["subject", "host", "outcome", "weight"]].reset_index(drop=True)

    @cached_property
    def accuracy(self) -> dict[str, Accuracy]:
        """On held-out target subjects, "with" and "without" borrowing; empty if not checked."""
        if self.together.empty or self.alone.empty:
            return {}
        return {"with": accuracy(self.together), "without": accuracy(self.alone)}

    @property
    def sentence(self) -> str:
        if not self.accuracy:
            return (
                f"{self.target} has too few labelled subjects to check on, so its probabilities "
                "rest on the other hosts and are not checked for it."
            )
        together, alone = (self.accuracy[key].log_loss for key in ("with", "without"))
        verb = "helped" if together < alone else "hurt"
        verb = "made no clear difference" if abs(together - alone) < NOISE else verb
        return (
            f"Borrowing {verb}: on held-out {self.target} subjects, log loss was {together:.2f} "
            f"with the other hosts and {alone:.2f} without (lower is better)."
        )

    def effects(self) -> pd.DataFrame:
        """module, host, difference, low, high, agreement: tolerant less sensitive, by host.

        The interval is 95%. `agreement` with the target is "alike" or "opposite" where both hosts
        show a clear difference, "differs" where the two differences clearly differ, else "unclear".
        """
        contrast, rows = Contrast.of(self.states), []
        sides = [[self.states[i] for i in side] for side in ([contrast.focus], contrast.against)]
        for host, own in self.subjects.groupby("host", sort=False):
            first, second = (own[own["outcome"].isin(side)].iloc[:, 4:] for side in sides)
            freedom = (first.count() + second.count() - 2).where(lambda count: count > 0)
            pooled = sum((part - part.mean()).pow(2).sum() for part in (first, second)) / freedom
            error = np.sqrt(pooled * (1 / first.count() + 1 / second.count()))
            reach = special.stdtrit(freedom, 0.975) * error
            rows.append(
                pd.DataFrame(
                    {"host": host, "difference": first.mean() - second.mean(), "reach": reach}
                )
            )
        table = pd.concat(rows).astype({"difference": float, "reach": float})
        table = table.rename_axis("module").reset_index().dropna(ignore_index=True)
        own, reach = table["difference"], table.pop("reach")
        target = table.assign(reach=reach)[table["host"] == self.target].set_index("module")
        theirs, their_reach = (
            target[name].reindex(table["module"]).to_numpy() for name in ("difference", "reach")
        )
        clear = (own.abs() > reach) & (np.abs(theirs) > their_reach)
        agreement = np.select(
            [
                table["host"] == self.target,
                clear & (own * theirs > 0),
                clear,
                (own - theirs).abs() > np.hypot(reach, their_reach),
            ],
            ["", "alike", "opposite", "differs"],
            "unclear",
        )
        return table.assign(low=own - reach, high=own + reach, agreement=agreement)
