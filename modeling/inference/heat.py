"""The temperatures for some evidence, and the probabilities and intervals that they give."""

from dataclasses import dataclass, replace

import numpy as np

from modeling.inference.posterior import Scores, normalise
from modeling.inference.predictor import Predictor
from modeling.inference.signatures import KINDS
from modeling.inference.temperature import DRAWS, Calibration, Curve, heated, tempered

INTERVAL = (0.05, 0.95)
INTERVAL_DRAWS = 10 * DRAWS
STRAIGHT = 1e3  # a bend that no score reaches
MOLECULES_A_MODULE = 10  # a module's activity is calibrated like this many leading molecules
AT_ONCE = 50_000  # scores; with every draw, about what the processor's cache holds


@dataclass(frozen=True, eq=False)
class Heat:
    calibration: Calibration
    drawn: np.ndarray  # (load, molecules, votes) × draws × samples, or × 1 for all alike
    trust: np.ndarray  # samples; how familiar the evidence is, from 0 to 1
    votes: np.ndarray  # samples × states; the signatures'

    def moved(self, votes: np.ndarray) -> "Heat":
        """For one sample after changes, each of which adds a row of these votes."""
        return replace(self, votes=self.votes + votes)

    def probabilities(self, scores: Scores) -> np.ndarray:
        """Samples × states."""
        count = len(scores.prior)
        heats = np.broadcast_to(self.drawn * self.trust, (3, DRAWS, count))
        votes = np.broadcast_to(self.votes, scores.prior.shape[:2])
        parts = []
        for rows in np.array_split(np.arange(count), 1 + scores.prior.size // AT_ONCE):
            part = Scores(scores.prior[rows], scores.load[rows], scores.molecules[rows])
            load, molecules, worth = heats[:, :, rows]
            bend = self.calibration.bend
            drawn = tempered(part, load, molecules, bend, worth[..., None] * votes[rows])
            parts.append(drawn.mean(axis=0))
        return np.vstack(parts)

    def weights(self, scores: Scores) -> np.ndarray:
        """Samples × states × ways: `probabilities`, shared among the ways they come about."""
        load, molecules, worth = self.drawn * self.trust
        votes, bend = worth[..., None] * self.votes, self.calibration.bend
        within = normalise(heated(scores, load, molecules))
        return (tempered(scores, load, molecules, bend, votes)[..., None] * within).mean(axis=0)

    def intervals(self, scores: Scores, doubts: np.ndarray, mixes: np.ndarray) -> np.ndarray:
        """(Low, high) × samples × outcomes: from doubt about base rates, means and heat.

        `doubts` are `Predictor.doubts`, and `mixes` what each signature is worth in each sample.
        """
        subjects, rng = self.calibration.subjects, np.random.default_rng(0)
        noise = rng.standard_normal(
            (INTERVAL_DRAWS // 2, 1, len(subjects), 1 + scores.prior.shape[2])
        )
        noise = np.concatenate([noise, -noise])
        # As under a Dirichlet prior, a rare way's probability is less certain than a common one's.
        behind = subjects[:, None] * normalise(scores.prior)
        prior = scores.prior + noise[..., 1:] / np.sqrt(behind + 0.5)
        doubt = noise[..., :1] * np.sqrt(doubts[:, 0] / (subjects + 0.5))[..., None]
        drawn = Scores(prior, scores.load, scores.molecules + doubt)
        load, heat, worth = np.tile(self.drawn * self.trust, (1, INTERVAL_DRAWS // DRAWS, 1))
        wobble = noise[..., 0] * np.einsum("nk,nks->ns", mixes, np.sqrt(doubts[:, 1:]))
        votes = worth[..., None] * (self.votes + wobble)
        # The bend is caution, not knowledge: the truth may well be as extreme as the scores say.
        both = [
            tempered(drawn, load, heat, bend, votes) for bend in (self.calibration.bend, STRAIGHT)
        ]
        ends, middle = np.quantile(both, INTERVAL, axis=1), self.probabilities(scores)
        low, high = np.minimum(ends[0].min(axis=0), middle), np.maximum(ends[1].max(axis=0), middle)
        # Evidence that cannot be read leaves the answer open; it does not confirm the base rate.
        return np.array([low * self.trust[:, None], 1 - (1 - high) * self.trust[:, None]])


def temperatures(
    predictor: Predictor,
    curve: Curve | None,
    measured: np.ndarray,
    gaps: np.ndarray,
    modules: int = 0,
) -> np.ndarray:
    """(Load, molecules, votes) × draws × 1, for these molecules and this many modules' activities.

    `gaps` are all molecules' separations: they tell a blind choice from one of the best.
    """
    if curve is None:
        return np.zeros((3, DRAWS, 1))
    selected = 1.0
    if len(measured):
        best = np.partition(gaps, -len(measured))[-len(measured) :].mean()
        usual = gaps.sum() / max((gaps > 0).sum(), 1)
        selected = (gaps[measured].mean() - usual) / max(best - usual, 1e-12)
    size, selected = len(measured) + MOLECULES_A_MODULE * modules, float(np.clip(selected, 0, 1))
    draws = [own.at(size, selected) for own in (curve, curve.votes)]
    for name in curve.layers:
        members = predictor.molecules.by_layer[name]
        inside = ((members[0] <= measured) & (measured <= members[-1])).sum()
        if inside >= max(0.95 * len(measured), 0.5 * len(members)):
            draws = [own.layers[name] for own in (curve, curve.votes)]
    return np.array([curve.load, *draws])[..., None]


def mix_of(curve: Curve | None) -> np.ndarray:
    return curve.mix if curve else np.zeros(len(KINDS))
