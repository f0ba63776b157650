"""Turning the model's overconfident scores into honest probabilities.

Log-likelihood ratios are multiplied by a temperature learned from held-out subjects. It is kept as
equally likely values, not as one number, so that doubt about it reaches the answer.
"""

from dataclasses import dataclass

import numpy as np

from modeling.inference.posterior import IMPOSSIBLE, Scores, log_sum, normalise

DRAWS = 40
NO_VOTES = np.zeros(1)
COURSE = "outcome over time"  # the target of questions that give a time


@dataclass(frozen=True, eq=False)
class BySize:
    """Temperatures by the number of molecules given."""

    sizes: np.ndarray
    random: np.ndarray  # sizes × DRAWS, for molecules chosen blindly
    top: np.ndarray  # sizes × DRAWS, for the molecules that differ most between states
    layers: dict[str, np.ndarray]  # DRAWS, for one whole layer

    def at(self, size: float, selected: float) -> np.ndarray:
        """Temperatures for `size` molecules, chosen from blindly (0) to as the very best (1)."""
        table = selected * self.top + (1 - selected) * self.random
        place = np.interp(np.log(max(size, 1)), np.log(self.sizes), np.arange(len(self.sizes)))
        below, share = int(place), place % 1
        return table[below] ** (1 - share) * table[int(np.ceil(place))] ** share


@dataclass(frozen=True, eq=False)
class Curve(BySize):
    """The network's temperatures for one kind of question, and those of what speaks beside it."""

    load: np.ndarray  # DRAWS
    mix: np.ndarray  # kinds; what each signature's vote is worth, in log-odds, with all molecules
    votes: BySize  # multiples of that


@dataclass(frozen=True, eq=False)
class Calibration:
    curves: dict[str, Curve]  # by `question`
    sizes: np.ndarray
    usual_misfit: np.ndarray  # sizes; distance a molecule that few held-out samples passed
    subjects: np.ndarray  # outcome; how many independent subjects or groups stand behind each
    bend: float
    borrowed: bool = False  # learned on another host, as this one had too few subjects


def question(target: str, *, load: bool, other: bool) -> str:
    """Molecules add less once the load, or the other of outcome and pathogen, is known."""
    return target + " given load" * load + " given other" * other


def bend_for(subjects: float) -> float:
    """The log-odds past which confidence grows only slowly: few subjects cannot vouch for more."""
    return float(np.log(subjects + 2) / 2)


def heated(
    scores: Scores, load: np.ndarray, molecules: np.ndarray, votes: np.ndarray = NO_VOTES
) -> np.ndarray:
    """Draws × samples × states × ways: log weights at these temperatures (draws × samples).

    `votes` (draws × samples × states) are the signatures', in log-odds.
    """
    terms = load[..., None, None] * scores.load + molecules[..., None, None] * scores.molecules
    return scores.prior + terms + votes[..., None]


def tempered(
    scores: Scores,
    load: np.ndarray,
    molecules: np.ndarray,
    bend: float,
    votes: np.ndarray = NO_VOTES,
) -> np.ndarray:
    """Draws × samples × states: probabilities at each pair of temperatures."""
    # States and ways are few, and NumPy sums over short axes far faster if they are outermost.
    logs = np.asfortranarray(heated(scores, load, molecules, votes))
    prior = np.asfortranarray(log_sum(scores.prior, -1))
    gains = log_sum(logs, -1) - prior.clip(IMPOSSIBLE)
    return normalise(prior + bend * np.arcsinh((gains - gains.max(-1, keepdims=True)) / bend))
