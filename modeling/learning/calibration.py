"""Learning temperatures from held-out scores.

Each temperature gets a posterior on a grid, from a flat prior. Beside it stands the chance that the
molecules say nothing at all, which starts at one half and is judged on all amounts of evidence
together. It is what keeps answers near the base rate on noise.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from modeling.inference.discrete import OUTCOME
from modeling.inference.posterior import Scores, log_sum, normalise
from modeling.inference.temperature import COURSE, DRAWS, Calibration, Curve, bend_for, tempered
from modeling.learning.training import Training
from modeling.learning.trials import Choice, Trial
from modeling.study.coding import Sheet

GRID = (np.arange(32) + 0.5) / 32
HOTTEST = 1.25  # a little over 1, since shrinkage can leave a good model timid
STEEPEST = 10.0  # log-odds, before bending, that a typical score may be worth
USUAL = 0.98  # the quantile of held-out misfit beyond which evidence is unfamiliar
MARGIN = 1.25


@dataclass(frozen=True, eq=False)
class Likelihood:
    """How well each temperature on a grid did, in logs and against a temperature of zero."""

    grid: np.ndarray
    logs: np.ndarray

    @property
    def support(self) -> float:
        """The log Bayes factor for there being any signal."""
        return float(log_sum(self.logs, 0) - np.log(len(self.logs)))

    def draws(self, support: float) -> np.ndarray:
        """Equally likely temperatures, zero among them as far as `support` leaves room."""
        nothing = normalise(np.array([0, support]))[0]
        edges = np.append(0, self.grid + self.grid[0])
        shares = nothing + (1 - nothing) * np.append(0, np.cumsum(normalise(self.logs)))
        return np.interp((np.arange(DRAWS) + 0.5) / DRAWS, shares, edges)


def calibrate(
    trials: dict[tuple[str, Choice], Trial], training: Training, host: int, backing: float = 0
) -> Calibration:
    """From one host's trials. With none, every answer is the base rate.

    `backing` is how many subjects of other hosts vouch for a signal that this host shares.
    """
    sheet, molecules = training.sheet, max(len(training.measured(host)), 1)
    sizes = sorted({molecules, *(size for _, (_, size) in trials if isinstance(size, int))})
    subjects = _independent(sheet, host)
    curves, bend = {}, bend_for(subjects.sum() + backing)
    for key in dict.fromkeys(key for key, _ in trials):
        own = {choice: t for (k, choice), t in trials.items() if k == key and len(t.rows)}
        if ("random", molecules) in own:
            curves[key] = _curve(own, sizes, sheet, key.split()[0], bend, np.log1p(backing / 10))
    usual = [_usual_misfit(trials, size) for size in sizes]
    return Calibration(curves, np.array(sizes), np.array(usual), subjects, bend)


def vouching(calibration: Calibration) -> float:
    """A host's subjects, as far as its held-out calls showed any signal."""
    curve = calibration.curves.get(COURSE) or calibration.curves.get(OUTCOME)
    return (
        float(calibration.subjects.sum() * (2 * (curve.random[-1] > 0).mean() - 1).clip(0))
        if curve
        else 0.0
    )


def held_out_calls(
    trials: dict[tuple[str, Choice], Trial], training: Training, folds: list[np.ndarray]
) -> pd.DataFrame:
    """The target's samples, called from their molecules at the other folds' temperature."""
    sheet, states = training.sheet, training.sheet.states[OUTCOME]
    probabilities = np.full((len(sheet), len(states)), np.nan)
    bend = bend_for(_independent(sheet, sheet.target).sum())
    key = COURSE if sheet.has_time else OUTCOME, ("random", len(training.measured(sheet.target)))
    for held in folds if key in trials else []:
        trial = trials[key]
        own, others = trial.select(held[trial.rows]), trial.select(~held[trial.rows])
        fit = _likelihood(others, sheet, OUTCOME, 0.0, bend)
        draws = fit.draws(fit.support)[:, None]
        probabilities[own.rows] = tempered(own.scores, 0 * draws, draws, bend).mean(axis=0)
    outcomes = np.array(states)[sheet.codes[OUTCOME]]
    calls = pd.DataFrame({"sample": training.samples, "subject": sheet.subjects, OUTCOME: outcomes})
    calls["group"] = sheet.groups
    calls[[f"p_{state}" for state in states]] = probabilities
    if sheet.has_time:
        calls["time"] = sheet.times
    return calls.dropna().reset_index(drop=True)


def _independent(sheet: Sheet, host: int) -> np.ndarray:
    own = sheet.of_host(host)
    return own.count(own.units) if len(own) else np.zeros(len(sheet.states[OUTCOME]))


def _curve(
    trials: dict[Choice, Trial],
    sizes: list[int],
    sheet: Sheet,
    target: str,
    bend: float,
    head_start: float,
) -> Curve:
    everything = trials["random", sizes[-1]]
    load_alone = replace(everything.scores, molecules=everything.scores.load)
    of_load = _likelihood(replace(everything, scores=load_alone), sheet, target, 0.0, bend)
    load = of_load.draws(of_load.support)
    fits = {c: _likelihood(trial, sheet, target, load.mean(), bend) for c, trial in trials.items()}
    strong = [f.support for c, f in fits.items() if c[0] != "random" or c[1] == sizes[-1]]
    support = float(log_sum(np.array(strong), 0) - np.log(len(strong))) + head_start
    draws = {choice: fit.draws(support) for choice, fit in fits.items()}
    random, top = (
        np.array([draws.get((kind, size), draws["random", sizes[-1]]) for size in sizes])
        for kind in ("random", "top")
    )
    # A layer must earn its own temperature: the signal may all be in the others.
    layers = {str(c[1]): fit.draws(fit.support) for c, fit in fits.items() if c[0] == "layer"}
    return Curve(np.array(sizes), random, top, layers, load)


def _likelihood(trial: Trial, sheet: Sheet, target: str, load: float, bend: float) -> Likelihood:
    scores, truth = trial.scores, sheet.codes[target][trial.rows]
    weights = trial_weights(trial, sheet)
    gains = log_sum(scores.prior + scores.molecules, -1) - log_sum(scores.prior, -1)
    typical = np.average(np.ptp(gains, axis=1), weights=weights)
    grid = GRID * min(HOTTEST, STEEPEST / max(typical, 1e-9))
    logs = np.log(_chance_of(truth, scores, load, np.append(0, grid), bend)) @ weights
    return Likelihood(grid, logs[1:] - logs[0])


def _chance_of(
    truth: np.ndarray, scores: Scores, load: float, temperatures: np.ndarray, bend: float
) -> np.ndarray:
    probabilities = tempered(scores, np.full((1, 1), load), temperatures[:, None], bend)
    return probabilities[:, np.arange(len(truth)), truth]


def trial_weights(trial: Trial, sheet: Sheet) -> np.ndarray:
    """Each subject counts alike, and all together count as the independent units among them."""
    subjects = sheet.subjects[trial.rows]
    weights = 1 / np.bincount(subjects)[subjects]
    return weights * min(1, len(np.unique(sheet.units[trial.rows])) / weights.sum())


def _usual_misfit(trials: dict[tuple[str, Choice], Trial], size: int) -> float:
    """At least what a chi-squared distance would reach by chance."""
    by_chance = 1 + 3 * np.sqrt(2 / size) + 3 / size
    seen = [t.misfit for (_, (_, given)), t in trials.items() if given == size and len(t.misfit)]
    return MARGIN * max([by_chance, *(float(np.quantile(misfit, USUAL)) for misfit in seen)])
