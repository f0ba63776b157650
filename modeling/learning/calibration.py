"""Learning temperatures from held-out scores.

Each temperature gets a posterior on a grid, from a flat prior. Beside it stands the chance that the
molecules say nothing at all, which starts at one half and is judged on all amounts of evidence
together. It is what keeps answers near the base rate on noise.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from modeling.inference.discrete import OUTCOME
from modeling.inference.posterior import log_sum
from modeling.inference.signatures import KINDS
from modeling.inference.temperature import COURSE, BySize, Calibration, Curve, bend_for, tempered
from modeling.learning.judging import Judge
from modeling.learning.training import Training
from modeling.learning.trials import Choice, Trial
from modeling.study.coding import Sheet

USUAL = 0.98  # the quantile of held-out misfit beyond which evidence is unfamiliar
MARGIN = 1.25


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
        judge = Judge(others, sheet, OUTCOME, 0.0, bend)
        mix, whole = judge.signatures()
        draws = judge.temperatures(mix).draws(whole.support)[:, None]
        votes = whole.draws(whole.support)[:, None, None] * (mix @ own.votes)
        probabilities[own.rows] = tempered(own.scores, 0 * draws, draws, bend, votes).mean(axis=0)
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
    judge = Judge(replace(everything, scores=load_alone), sheet, target, 0.0, bend)
    of_load = judge.temperatures(np.zeros(len(KINDS)))
    load = of_load.draws(of_load.support)
    judges = {c: Judge(trial, sheet, target, load.mean(), bend) for c, trial in trials.items()}
    complete = ("random", sizes[-1])
    mix, whole = judges[complete].signatures()
    worths = {c: (1.0, whole) if c == complete else j.worth(mix) for c, j in judges.items()}
    strong = [fit.support for c, (_, fit) in worths.items() if c[0] != "random" or c == complete]
    support = float(log_sum(np.array(strong), 0) - np.log(len(strong))) + head_start
    network, votes = {}, {}
    for choice, (worth, together) in worths.items():
        # A layer must earn its own temperature: the signal may all be in the others.
        own = together.support if choice[0] == "layer" else support
        network[choice] = judges[choice].temperatures(worth * mix).draws(own)
        votes[choice] = worth * together.draws(own)
    return Curve(*_by_size(network, sizes), load, mix, BySize(*_by_size(votes, sizes)))


def _by_size(
    draws: dict[Choice, np.ndarray], sizes: list[int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    random, top = (
        np.array([draws.get((kind, size), draws["random", sizes[-1]]) for size in sizes])
        for kind in ("random", "top")
    )
    layers = {str(name): own for (kind, name), own in draws.items() if kind == "layer"}
    return np.array(sizes), random, top, layers


def _usual_misfit(trials: dict[tuple[str, Choice], Trial], size: int) -> float:
    """At least what a chi-squared distance would reach by chance."""
    by_chance = 1 + 3 * np.sqrt(2 / size) + 3 / size
    seen = [t.misfit for (_, (_, given)), t in trials.items() if given == size and len(t.misfit)]
    return MARGIN * max([by_chance, *(float(np.quantile(misfit, USUAL)) for misfit in seen)])
