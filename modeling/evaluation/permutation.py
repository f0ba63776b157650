"""How often shuffled outcomes look as predictable as the real ones.

The test has folds of its own, dealt without regard to outcomes: folds balanced on the real labels
would give those a head start over the shuffled ones.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from modeling.evaluation.result import TIE, Permutations
from modeling.inference.discrete import HOST, OUTCOME
from modeling.inference.signatures import KINDS
from modeling.inference.temperature import COURSE, bend_for, question
from modeling.learning.engine import QUICK_ROUNDS, STRUCTURES, Settings
from modeling.learning.folds import FOLDS
from modeling.learning.judging import Judge
from modeling.learning.markers import with_lone_markers
from modeling.learning.modules import find_clusters
from modeling.learning.pipeline import fit_uncalibrated, join_trials
from modeling.learning.temporal.trials import try_courses
from modeling.learning.training import Training
from modeling.learning.trials import Trials, try_samples
from modeling.study.coding import Sheet


@dataclass(frozen=True, eq=False)
class Shuffled:
    training: Training
    folds: list[np.ndarray]
    labels: np.ndarray  # the real outcomes, then a row for each shuffle of the target's

    @classmethod
    def of(cls, training: Training, groups: np.ndarray, count: int, seed: int) -> "Shuffled":
        """`groups` are held out whole."""
        sheet, rng = training.sheet, np.random.default_rng([seed, 1])
        scored = sheet.labelled & (sheet.codes[HOST] == sheet.target)
        dealt = rng.permutation(np.unique(groups[scored]))
        folds = [np.isin(groups, dealt[fold::FOLDS]) for fold in range(min(FOLDS, len(dealt)))]
        if any(pd.Series(sheet.times[sheet.labelled & ~held]).nunique() < 2 for held in folds):
            sheet = replace(sheet, times=sheet.times * np.nan, clock=None)
        mixed = all(np.ptp(sheet.codes[OUTCOME][held & scored]) for held in folds)
        if len(dealt) <= FOLDS and mixed:  # a few cohorts: each keeps its own outcomes
            blocks = [held & scored for held in folds]
        else:
            blocks, sheet = [scored], replace(sheet, groups=groups)
        return cls(replace(training, sheet=sheet), folds, shuffles(sheet, blocks, count, rng))

    def result(self, by_fold: list[list[Trials]]) -> Permutations:
        """From each fold's `try_labels`."""
        real, *shuffled = (
            _signal(list(tried), _labelled(self.training.sheet, outcomes))
            for outcomes, *tried in zip(self.labels, *by_fold, strict=True)
        )
        splits = np.array([pd.factorize(outcomes)[0] for outcomes in self.labels])
        as_good = np.array(shuffled) >= real - TIE
        unchanged = (splits[1:] == splits[0]).all(axis=1) & as_good
        return Permutations(real, np.array(shuffled), int(unchanged.sum()))


def shuffles(
    sheet: Sheet, blocks: list[np.ndarray], count: int, rng: np.random.Generator
) -> np.ndarray:
    """In each block, whole groups trade outcomes, and a group's subjects trade among themselves."""
    real, visits = sheet.codes[OUTCOME], np.argsort(sheet.times, kind="stable")
    labels = np.tile(real, (1 + count, 1))
    for block in blocks:
        rows = visits[block[visits]]
        groups = [_split(own, sheet.subjects) for own in _split(rows, sheet.groups)]
        for shuffled in labels[1:]:
            for takers, giver in zip(groups, rng.permutation(len(groups)), strict=True):
                givers = np.resize(rng.permutation(len(groups[giver])), len(takers))
                for taker, subject in zip(takers, givers, strict=True):
                    course = real[groups[giver][subject]]
                    shuffled[taker] = course[np.arange(len(taker)) * len(course) // len(taker)]
    return labels


def _split(rows: np.ndarray, owners: np.ndarray) -> list[np.ndarray]:
    return [rows[owners[rows] == owner] for owner in np.unique(owners[rows])]


def try_labels(
    training: Training,
    edges: pd.DataFrame,
    settings: Settings,
    labels: np.ndarray,
    held: np.ndarray,
) -> list[Trials]:
    """The held samples' scores from a fit to each row of labels.

    Only what sees no outcomes is kept between fits: the clustering, and the activities of any
    module whose equations are unchanged.
    """
    sheet, rest = training.sheet, training.select(~held)
    rows = np.flatnonzero(held & (sheet.codes[HOST] == sheet.target))
    score = try_courses if sheet.has_time else try_samples
    has_modules = STRUCTURES[settings.structure].modules
    with_markers = has_modules and (sheet.has_time or len(training.hosts) > 1)
    start = fit_uncalibrated(rest, edges, settings, QUICK_ROUNDS).start
    clusters = find_clusters(rest, settings.modules, settings.seed) if with_markers else None
    tried = []
    for outcomes in labels:
        whole = replace(training, sheet=_labelled(sheet, outcomes), only_complete=True)
        rest = rest.relabelled(whole.sheet.select(~held))
        if clusters:
            start = replace(start, clusters=with_lone_markers(rest, clusters))
        engine = fit_uncalibrated(rest, edges, settings, QUICK_ROUNDS, start)
        tried.append(score(engine, whole, rows, np.random.default_rng(settings.seed)))
    return tried


def _labelled(sheet: Sheet, outcomes: np.ndarray) -> Sheet:
    return replace(sheet, codes=sheet.codes | {OUTCOME: outcomes})


def _signal(tried: list[Trials], sheet: Sheet) -> float:
    """The log Bayes factor that held-out scores, of the molecules or of the load, say anything."""
    trials = {key: trial for (key, _), trial in join_trials(tried).items() if len(trial.rows)}
    target, bend = COURSE if sheet.has_time else OUTCOME, bend_for(len(np.unique(sheet.units)))
    supports = [Judge(trials[target], sheet, OUTCOME, 0.0, bend).signatures()[1].support]
    if trial := trials.get(question(target, load=True, other=False)):
        trial = replace(trial, scores=replace(trial.scores, molecules=trial.scores.load))
        judge = Judge(trial, sheet, OUTCOME, 0.0, bend)
        supports.append(judge.temperatures(np.zeros(len(KINDS))).support)
    return max(supports)
