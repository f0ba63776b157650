"""Asking a fold's model about the samples it has not seen, with little evidence and with much."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from modeling.inference.discrete import CONDITIONS, HOST
from modeling.inference.posterior import Scores
from modeling.inference.predictor import Predictor
from modeling.inference.temperature import question
from modeling.learning.engine import Engine
from modeling.learning.training import Training
from modeling.study.cases import Cases

BLIND_DRAWS = {1: 6, 3: 4, 10: 4, 30: 3, 100: 2, 300: 1}  # molecules given -> subsets a fold

Choice = tuple[str, int | str]  # ("random", size), ("top", size) or ("layer", name)


@dataclass(frozen=True, eq=False)
class Trial:
    """Held-out samples' scores. A sample is there once for each subset that it was asked with."""

    rows: np.ndarray
    scores: Scores
    misfit: np.ndarray
    votes: np.ndarray  # rows × kinds of signature × states

    @classmethod
    def join(cls, trials: list["Trial"]) -> "Trial":
        names = "rows", "misfit", "votes"
        rows, misfit, votes = (np.concatenate([getattr(t, n) for t in trials]) for n in names)
        ways = max(trial.scores.prior.shape[2] for trial in trials)
        terms = np.zeros((3, len(rows), trials[0].scores.prior.shape[1], ways))
        terms[0], start = -np.inf, 0
        for trial in trials:
            count, _, own = trial.scores.prior.shape
            terms[:, start : start + count, :, :own] = list(vars(trial.scores).values())
            start += count
        return cls(rows, Scores(*terms), misfit, votes)

    def select(self, mask: np.ndarray) -> "Trial":
        scores = Scores(*(term[mask] for term in vars(self.scores).values()))
        return Trial(self.rows[mask], scores, self.misfit[mask], self.votes[mask])


Trials = dict[tuple[str, Choice], list[Trial]]  # by question and choice of molecules


def choices(
    gaps: np.ndarray, training: Training, host: int, draws: dict[int, int], rng: np.random.Generator
) -> list[tuple[Choice, np.ndarray, list[int]]]:
    """The sets of a host's molecules to ask with, each with its targets (outcome 0, pathogen 1).

    `gaps` (targets × molecules) say which are the best.
    """
    pool, targets = training.measured(host), list(range(len(gaps)))
    asks: list[tuple[Choice, np.ndarray, list[int]]] = [(("random", len(pool)), pool, targets)]
    if training.only_complete:
        return asks
    for size in (size for size in draws if size < len(pool)):
        for _ in range(draws[size]):
            asks.append((("random", size), rng.choice(pool, size, replace=False), targets))
        for axis in targets:
            asks.append((("top", size), np.argsort(-gaps[axis], kind="stable")[:size], [axis]))
    layers = {name: np.intersect1d(at, pool) for name, at in training.molecules.by_layer.items()}
    own = [(("layer", name), at, targets) for name, at in layers.items() if 0 < len(at) < len(pool)]
    return [*asks, *own]


def try_samples(
    engine: Engine, training: Training, rows: np.ndarray, rng: np.random.Generator
) -> Trials:
    """Score these samples, all of one host, which the engine has not seen."""
    predictor, cases = engine.predictor, training.cases().select(rows)
    host, several = cases.codes[HOST][0], len(training.sheet.states[CONDITIONS[1]]) > 1
    asks = choices(predictor.separation[: 1 + several, host], training, host, BLIND_DRAWS, rng)
    trials: Trials = defaultdict(list)
    for choice, columns, axes in asks:
        for key, trial in _ask(predictor, cases.only(columns), axes, choice != asks[0][0]):
            trials[key, choice].append(replace(trial, rows=rows[trial.rows]))
    return dict(trials)


def _ask(
    predictor: Predictor, cases: Cases, axes: list[int], fill_gaps: bool
) -> list[tuple[str, Trial]]:
    """Scores for each target, with and without the load and the other of outcome and pathogen."""
    discrete, asked = predictor.parameters.discrete, []
    host_only = replace(cases, codes={HOST: cases.codes[HOST]})
    contexts = [replace(host_only, load=np.full(len(cases), np.nan))]
    if predictor.load_scale.known:
        contexts.append(host_only)
    for with_load, context in enumerate(contexts):
        for batch in predictor.batches(context, fill_gaps=fill_gaps):
            if with_load and batch.posterior.evidence.load is None:
                continue
            for axis, with_other in product(axes, (False, True)):
                target, other = CONDITIONS[axis], CONDITIONS[1 - axis]
                likelihoods = batch.posterior.likelihoods
                if with_other:
                    if len(discrete.variables[other].states) == 1:
                        continue
                    codes = {name: cases.codes[name][batch.rows] for name in (HOST, other)}
                    likelihoods = replace(
                        likelihoods, prior=discrete.log_prior(codes, len(batch.rows))
                    )
                votes = predictor.votes(batch, axis)
                trial = Trial(batch.rows, likelihoods.scores(axis), batch.misfit, votes)
                key = question(target, load=bool(with_load), other=with_other)
                asked.append((key, trial.select(cases.codes[target][batch.rows] >= 0)))
    return asked
