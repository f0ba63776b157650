"""How well each temperature, and each mix of the signatures' votes, did on held-out subjects."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from modeling.inference.posterior import log_sum, normalise
from modeling.inference.signatures import KINDS
from modeling.inference.temperature import DRAWS, tempered
from modeling.learning.trials import Trial
from modeling.study.coding import Sheet

GRID = (np.arange(32) + 0.5) / 32
HOTTEST = 1.25  # a little over 1, since shrinkage can leave a good model timid
STEEPEST = 10.0  # log-odds, before bending, that a typical score may be worth
LOUDEST = 50.0  # log-odds for a whole vote, so that rounding error is never amplified


@dataclass(frozen=True, eq=False)
class Likelihood:
    """How well each temperature on a grid did, in logs and against leaving the molecules out."""

    grid: np.ndarray
    logs: np.ndarray

    @property
    def support(self) -> float:
        """The log Bayes factor for there being any signal.

        It is halved where positive: folds train on each other, so a chance likeness between two
        subjects is counted once for each.
        """
        support = float(log_sum(self.logs, 0) - np.log(len(self.logs)))
        return min(support, support / 2)

    def draws(self, support: float) -> np.ndarray:
        """Equally likely temperatures, zero among them as far as `support` leaves room."""
        nothing = normalise(np.array([0, support]))[0]
        edges = np.append(0, self.grid + self.grid[0])
        shares = nothing + (1 - nothing) * np.append(0, np.cumsum(normalise(self.logs)))
        return np.interp((np.arange(DRAWS) + 0.5) / DRAWS, shares, edges)


@dataclass(frozen=True, eq=False)
class Judge:
    """One trial, with the load's temperature settled."""

    trial: Trial
    sheet: Sheet
    target: str
    load: float
    bend: float

    def temperatures(self, mix: np.ndarray) -> Likelihood:
        """The network's, beside this mix of the signatures' votes."""
        grid = GRID * min(HOTTEST, STEEPEST / self._typical(self._gains))
        return Likelihood(grid, self._logs(grid, (mix @ self.trial.votes)[None]))

    def signatures(self) -> tuple[np.ndarray, Likelihood]:
        """Their posterior mean mix, and how well the whole call did at each multiple of it."""
        return self._shared(self.trial.votes, LOUDEST)

    def worth(self, mix: np.ndarray) -> tuple[float, Likelihood]:
        """The same for one multiple of a mix. Fewer molecules never vote louder than all."""
        worth, whole = self._shared((mix @ self.trial.votes)[:, None], HOTTEST)
        return worth[0], whole

    def _shared(self, votes: np.ndarray, loudest: float) -> tuple[np.ndarray, Likelihood]:
        """Every sharing of the call between the network and the votes, in quarters, counts as far
        as it did well. Picking the best one would follow noise."""
        kinds = votes.shape[1]
        if not votes.any():
            return np.zeros(kinds), self.temperatures(np.zeros(len(KINDS)))
        parts = np.array([self._gains, *votes.swapaxes(0, 1)])
        shares = np.array([s for s in product(range(5), repeat=1 + kinds) if sum(s) == 4])
        worths = shares / [self._typical(part) for part in parts]
        limits, logs = np.array([HOTTEST, *[loudest] * kinds]), []
        for worth in worths:
            worth *= STEEPEST / self._typical(np.tensordot(worth, parts, 1))
            worth /= max(1, (worth / limits).max())
            logs.append(self._logs(GRID * worth[0], GRID[:, None, None] * (worth[1:] @ votes)))
        posterior = normalise(np.array(logs), (0, 1))
        overall = log_sum(np.array(logs), 0) - np.log(len(logs))
        multiples = GRID / (posterior.sum(axis=0) @ GRID)
        return posterior @ GRID @ worths[:, 1:], Likelihood(multiples, overall)

    @cached_property
    def _weights(self) -> np.ndarray:
        """Each subject counts alike, and all together count as the independent units among them."""
        rows = self.trial.rows
        subjects = self.sheet.subjects[rows]
        weights = 1 / np.bincount(subjects)[subjects]
        return weights * min(1, len(np.unique(self.sheet.units[rows])) / weights.sum())

    @cached_property
    def _gains(self) -> np.ndarray:
        scores = self.trial.scores
        return log_sum(scores.prior + scores.molecules, -1) - log_sum(scores.prior, -1)

    def _typical(self, scores: np.ndarray) -> float:
        return max(float(np.average(np.ptp(scores, axis=1), weights=self._weights)), 1e-9)

    def _logs(self, temperatures: np.ndarray, votes: np.ndarray) -> np.ndarray:
        """Log-likelihoods at each temperature, with its votes, over that with no molecules."""
        return self._log_likelihood(temperatures, votes) - self._without_molecules

    @cached_property
    def _without_molecules(self) -> np.ndarray:
        return self._log_likelihood(np.zeros(1), np.zeros(1))

    def _log_likelihood(self, temperatures: np.ndarray, votes: np.ndarray) -> np.ndarray:
        truth, load = self.sheet.codes[self.target][self.trial.rows], np.full((1, 1), self.load)
        chances = tempered(self.trial.scores, load, temperatures[:, None], self.bend, votes)
        return np.log(chances[:, np.arange(len(truth)), truth]) @ self._weights
