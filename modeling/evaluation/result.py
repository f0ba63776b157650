"""What an evaluation found, in tables and in words."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from modeling import archive
from modeling.analysis.accuracy import WORTHWHILE, Accuracy, Scored, accuracy
from modeling.wording import count, examples

PRODUCT, RIVAL, VARIANT = "crom3top", "rival", "variant"
BETTER, WORSE, NOISE = "better", "worse", "within noise"
LEVEL, TIE = 0.05, 1e-6
CONFIDENCE = 0.99  # for each difference, since a dozen are looked at together
TOO_SMALL = (
    "The model did no better than chance, but this study is too small to test it fairly: with a "
    "fold held out, too few subjects or groups are left to calibrate on."
)


@dataclass(frozen=True, eq=False)
class Permutations:
    real: float  # the evidence of a signal in held-out scores, as a log Bayes factor
    shuffled: np.ndarray
    unchanged: int  # shuffles that split the subjects as the real outcomes do

    @property
    def as_good(self) -> int:
        return int((self.shuffled >= self.real - TIE).sum())

    @property
    def p(self) -> float:
        return (1 + self.as_good) / (1 + len(self.shuffled))

    @property
    def least(self) -> float:
        """The smallest p that these shuffles could have given."""
        return (1 + self.unchanged) / (1 + len(self.shuffled))

    @property
    def sentence(self) -> str:
        limit = ", the smallest that these shuffles can show" * (self.p <= self.least)
        return (
            f"Fitted again to shuffled outcomes, it did as well in {self.as_good} of "
            f"{count(len(self.shuffled), 'shuffle')} (p = {self.p:.2g}{limit})."
        )


@dataclass(frozen=True, eq=False)
class Evaluation:
    name: str
    states: tuple[str, ...]
    labels: dict[str, str]  # outcome -> the user's own word for it
    unit: str  # what was held out whole: "subject", or a column's name
    methods: pd.DataFrame  # method, label, kind
    calls: pd.DataFrame  # method, repeat, fold, sample, subject, group, outcome, p_<state>
    permutations: Permutations | None
    too_small: bool  # a fold left too few groups to calibrate on
    notes: tuple[str, ...]  # what was run, as sentences

    def calls_of(self, method: str = PRODUCT) -> pd.DataFrame:
        """Each sample is there once for each repeat."""
        return self.calls[self.calls["method"] == method].reset_index(drop=True)

    @cached_property
    def accuracy(self) -> Accuracy:
        return accuracy(self.calls_of())

    @property
    def beats_chance(self) -> bool:
        return self.accuracy.beats_chance and not self._could_be_luck

    @property
    def _could_be_luck(self) -> bool:
        """A test too coarse to reach the level counts only if the real labels did not come top."""
        test = self.permutations
        return test is not None and test.p > max(LEVEL, test.least)

    @property
    def sentence(self) -> str:
        said = self.accuracy.sentence
        if self.unit != "subject":
            said = said.replace("it had not seen", f"from a {self.unit} it had not seen", 1)
        if self.too_small and not self.accuracy.beats_chance:
            return TOO_SMALL
        if not self.accuracy.beats_chance or not self.permutations or self.permutations.p <= LEVEL:
            return said
        doubt = "there were too few subjects, groups or shuffles to rule out luck"
        if self._could_be_luck:
            doubt = "shuffled outcomes can do as well, so it may be no better than chance"
        return f"{said.removesuffix('.')}, but {doubt}."

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a method. `difference` is its log loss less the product's, paired over subjects."""
        product, rows = Scored.of(self.calls_of()), []
        for method in self.methods["method"]:
            calls = self.calls_of(method)
            own = accuracy(calls)
            difference, margin = _paired(Scored.of(calls).losses - product.losses, product)
            beyond = abs(difference) > max(margin, WORTHWHILE)
            verdict = (WORSE if difference > 0 else BETTER) if beyond else NOISE
            rows.append(
                {
                    "method": method,
                    "auc": own.auc,
                    "log_loss": own.log_loss,
                    "brier": own.brier,
                    "auc_low": own.auc_interval[0],
                    "auc_high": own.auc_interval[1],
                    "right": own.right,
                    "difference": difference,
                    "difference_low": difference - margin,
                    "difference_high": difference + margin,
                    "verdict": "" if method == PRODUCT else verdict,
                }
            )
        return pd.DataFrame(rows).merge(self.methods)

    @property
    def comparison(self) -> str:
        """Which differences are beyond noise; empty if nothing was compared."""
        table = self.table
        better, worse = (
            examples(table["label"][table["verdict"] == v], 4) for v in (BETTER, WORSE)
        )
        said = [f"Clearly better than CROM3TOP here: {better}."] * bool(better)
        said = said or ["No other method did clearly better than CROM3TOP."]
        said += [f"Clearly worse: {worse}."] * bool(worse)
        if (table["verdict"] == NOISE).any():
            which = "The other differences" if better or worse else "All differences"
            said.append(f"{which} are within noise.")
        return " ".join(said) if len(table) > 1 else ""

    @cached_property
    def samples(self) -> pd.DataFrame:
        """Each sample's call, averaged over repeats, and the share of repeats that were right."""
        calls, columns = self.calls_of(), [f"p_{state}" for state in self.states]
        calls["right"] = calls[columns].idxmax(axis=1) == "p_" + calls["outcome"]
        about = list(calls.columns.intersection(["sample", "subject", "time", "outcome"]))
        table = calls.groupby(about, sort=False, dropna=False)[[*columns, "right"]].mean()
        called = table[columns].idxmax(axis=1).str.removeprefix("p_")
        return table.assign(called=called)[["called", *columns, "right"]].reset_index()

    def save(self, path: str | Path) -> None:
        archive.save(self, path)


def load_evaluation(path: str | Path) -> Evaluation:
    return archive.load(Evaluation, path)


def _paired(gaps: np.ndarray, scored: Scored) -> tuple[float, float]:
    """Their mean and its margin, from Student's t over independent units."""
    mean = float(scored.weights @ gaps)
    apart = np.bincount(scored.units, scored.weights * (gaps - mean))
    error = np.sqrt(apart @ apart * len(apart) / (len(apart) - 1))
    return mean, float(stdtrit(len(apart) - 1, (1 + CONFIDENCE) / 2) * error)
